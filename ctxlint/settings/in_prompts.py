"""Dead settings among the options that a prompt offers."""

from collections.abc import Iterator
from itertools import chain, islice

from ctxlint.code.identifiers import parts
from ctxlint.findings import Confidence
from ctxlint.project.project import Project, memo
from ctxlint.project.source import CODE, SourceFile
from ctxlint.prose.discovery import prompts_in
from ctxlint.prose.durations import parse_duration
from ctxlint.prose.hosts import Role
from ctxlint.settings.line_filters import lead_of
from ctxlint.settings.names import has_part, is_limit, is_monitor_interval, limit_words, spellings
from ctxlint.settings.options import Option, options_in
from ctxlint.settings.passages import uses_in, uses_outside_code
from ctxlint.settings.setting import DeadSetting, Setting
from ctxlint.settings.value_trail import Trail, Use
from ctxlint.settings.verdict import judge

_MOST_NEIGHBOURS = 20


def dead_in_prompt(file: SourceFile) -> Iterator[DeadSetting]:
    offered = _possible_limits(file)
    roles = [prompt.role for prompt in prompts_in(file)] if offered else []
    if not roles:
        return
    if all(
        _is_in_code(file.project, word) and file.data.count(word.encode()) == 1
        for _, word in offered
    ):
        return
    if roles[0] is Role.REFERENCE:
        # A reference that describes the project's code leaves the verdict to that code.
        in_code = {word for _, word in offered if _is_in_code(file.project, word)}
        if not any(is_monitor_interval(cell) and word not in in_code for cell, word in offered):
            return
    for option in options_in(file):
        if roles[0] is Role.REFERENCE and not is_monitor_interval(option.name):
            continue
        default = parse_duration(option.default)
        if default is None or not is_limit(option.name):
            continue
        if _is_in_code(file.project, option.name) and not _is_named_in(file, option.name):
            continue
        trail = Trail(file.project)
        setting = Setting(option.name, option.span, default)
        dead = judge(setting, trail, _uses(trail, option.name), Confidence.MEDIUM)
        if dead and (dead.gate or (roles[0] is not Role.REFERENCE and _is_left_out(file, option))):
            yield dead


def _is_in_code(project: Project, name: str) -> bool:
    return any(project.holds(form.encode(), CODE) for form in spellings(name))


def _is_left_out(file: SourceFile, option: Option) -> bool:
    is_for_a_program = option.name.isupper()  # an environment variable
    return (
        not is_for_a_program
        and _acts_on_the_others(file, option)
        and not _is_spelt_out(file, option)
    )


def _possible_limits(file: SourceFile) -> list[tuple[str, str]]:
    """Return the limits that open a row or an item: the filter that decides what to parse."""
    if file.words.isdisjoint((b"Default", b"default", b"defaults", b"Defaults")):
        return []
    found = []
    for word in limit_words(file):
        for at in file.offsets(word.encode()):
            lead = lead_of(file.data, at).lstrip()
            if lead.startswith((b"|", b"- ", b"* ")) and b" " not in lead[1:].lstrip():
                found.append((lead.decode(errors="ignore") + word, word))
    return found


def _uses(trail: Trail, name: str) -> Iterator[Use]:
    forms = [form for form in spellings(name) if form.isidentifier()]
    return chain(
        *(trail.named(form, "any") for form in forms),
        *(uses_outside_code(trail.project, form) for form in dict.fromkeys([name, *forms])),
    )


def _acts_on_the_others(file: SourceFile, option: Option) -> bool:
    """Whether the prompt's own steps name most options beside this one.

    If they do not, the table describes another program, or is itself the instruction.
    """
    beside = (o for o in options_in(file) if o.section is option.section and o is not option)
    others = list(islice(beside, _MOST_NEIGHBOURS))
    named = sum(_is_named_in(file, other.name) for other in others)
    is_offered = has_part(" ".join(option.section.titles[:1]), "option_headings")
    return named > len(others) / 2 or (is_offered and not others)


@memo
def _is_named_in(file: SourceFile, name: str) -> bool:
    return any(True for form in spellings(name) for _ in uses_in(file, form))


def _is_spelt_out(file: SourceFile, option: Option) -> bool:
    """Whether the text outside the table refers to the option in plain words."""
    section = option.section
    rest = (file.text[: section.start] + file.text[section.end :]).lower()
    return " ".join(parts(option.name)[:2]) in rest
