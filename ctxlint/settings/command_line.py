"""Command-line options whose value is never used."""

from collections.abc import Iterator

from ctxlint.code import ir
from ctxlint.code.ir import Node
from ctxlint.code.modules import PYTHON, mentions, module_of
from ctxlint.code.values import number
from ctxlint.code.variables import home
from ctxlint.findings import Confidence
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import Project
from ctxlint.project.source import Kind, SourceFile
from ctxlint.settings.line_filters import is_plainly_used
from ctxlint.settings.names import is_limit, known, spellings
from ctxlint.settings.objects import reads_of_field
from ctxlint.settings.setting import DeadSetting, Setting
from ctxlint.settings.value_trail import Trail, Use
from ctxlint.settings.verdict import judge

# It only decides what to parse.
_OPTION = lazy_pattern(rb"--([a-z]+(?:-[a-z]+)*)(?=[\"'] ?[,)]| <)")
_OPTION_CALLS = ("add_argument", "option", "addOption")
# A test for a flag, and within a few lines the write of its value.
_PARSED_BY_HAND = lazy_pattern(
    rb"""["']--([a-z]+(?:-[a-z]+)*)=?["'](?=[:)]| (?:&&|\|\||and|or) )[^\n]*+\n"""
    rb"(?:[^\n-]*+\n){0,2}?[ \t]*+(?:\w+\.)?(\w+) = "
)


def dead_options(file: SourceFile) -> Iterator[tuple[DeadSetting, list[Node]]]:
    """Yield each with the places in which its value is stored."""
    yield from _dead_declared(file)
    if not file.words.isdisjoint((b"argv", b"parseArgs")):
        yield from _dead_parsed_by_hand(file)


def _dead_parsed_by_hand(file: SourceFile) -> Iterator[tuple[DeadSetting, list[Node]]]:
    for match in _PARSED_BY_HAND.finditer(file.data):
        flag, name = match[1].decode(), match[2].decode()
        if not (is_limit(flag) and is_limit(name)):
            continue
        for store in mentions(file, name, where=match.span(2).__contains__):
            if isinstance(store, ir.Binding):
                trail = Trail(file.project)
                setting = Setting(f"--{flag}", store.span)
                if dead := judge(setting, trail, _uses(trail, store, name), Confidence.MEDIUM):
                    yield dead, trail.stores


def _uses(trail: Trail, store: ir.Binding, name: str) -> Iterator[Use]:
    if not store.path:
        yield from trail.value(store.value)
        return
    for read in reads_of_field(home(store) or store.scope, store.name, name):
        yield from trail.value(read) if read else [None]


def _dead_declared(file: SourceFile) -> Iterator[tuple[DeadSetting, list[Node]]]:
    if file.words.isdisjoint(call.encode() for call in _OPTION_CALLS):
        return
    for match in _OPTION.finditer(file.data):
        flag = match[1].decode()
        name = spellings(flag)[1 if "-" in flag else 0]
        name = name if file.kind is Kind.PYTHON or "-" not in flag else spellings(flag)[3]
        if not is_limit(flag):
            continue
        is_bare = file.kind is not Kind.PYTHON or _unpacks_options(file.project)
        if is_plainly_used(file.project, name, is_bare, None):
            continue
        facts = module_of(file).innermost(match.start()).facts_at(match.start())
        for call in facts.calls:
            given = [arg for arg in call.args if arg.start <= match.start() < arg.end]
            if call.name not in _OPTION_CALLS or not given or call.option("dest"):
                continue
            if any((ir.text_of(arg) or "").isidentifier() for arg in call.args[1:]):
                continue  # it goes by another name
            trail = Trail(file.project)
            default = call.option("default")
            setting = Setting(f"--{flag}", given[0].span, number(default) if default else None)
            uses = trail.named(name, "any" if is_bare else "field")
            if dead := judge(setting, trail, uses, Confidence.MEDIUM):
                yield dead, trail.stores


def _unpacks_options(project: Project) -> bool:
    """Whether a parser's options may become variables."""
    return any(project.holds(word.encode(), PYTHON) for word in sorted(known("option_spreaders")))
