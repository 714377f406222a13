"""Dead settings among the keys of YAML, JSON and TOML files, env examples and shell scripts."""

from collections import Counter
from collections.abc import Iterable, Iterator

from ctxlint.code.identifiers import parts
from ctxlint.data import Value, documents, values
from ctxlint.findings import Confidence
from ctxlint.patterns import lazy_pattern
from ctxlint.project.excerpt import Excerpt
from ctxlint.project.project import Project, memo
from ctxlint.project.source import CODE, EVERY_KIND, Kind, SourceFile
from ctxlint.prose.discovery import prompts_in
from ctxlint.prose.durations import parse_duration
from ctxlint.prose.loading import imports_of
from ctxlint.settings import ownership
from ctxlint.settings.handover import are_read_one_by_one, is_read_by_name, is_section_handed_over
from ctxlint.settings.names import (
    has_part,
    is_a_coinage,
    is_library_option,
    is_limit,
    known,
    limit_words,
    spellings,
)
from ctxlint.settings.passages import Passage, index_word, script_of, uses_outside_code
from ctxlint.settings.setting import DeadSetting, Setting
from ctxlint.settings.value_trail import Trail, Use
from ctxlint.settings.verdict import judge

_ORDER_TO_READ = lazy_pattern(rb"\b(?:[Rr]ead|[Ll]oad|cat)\b(?!.*\| ?(?:grep|jq|yq)).*")
_VERSION = lazy_pattern(r"\d\.\d")
_PROGRAMS = CODE | {Kind.SHELL}
# What stands before the suffix of a file name that is built or matched.
_ANY_NAME = (
    b"*.",
    b"}.",
    *(lead + quote for lead in (b"(", b"+ ", b"= ") for quote in (b'".', b"'.")),
)
_MOST_NEIGHBOURS = 40
_MOST_SECTIONS = 20  # that have one key; more are the rows of a table, such as one of models
_FEW_VALUES = 12  # too few for a share of them to mean much


def dead_in_data(file: SourceFile) -> Iterator[DeadSetting]:
    if ownership.is_host_file(file.path):
        yield from _retired(file)
    if not ownership.is_own_settings_file(file) or not limit_words(file):
        return
    if not ownership.has_agent(file.project):
        return
    for document in documents(file):
        if document.shape == "mapping" and not ownership.is_foreign_document(document):
            yield from filter(None, map(_judge_key, document.walk()))


def _retired(file: SourceFile) -> Iterator[DeadSetting]:
    for key in sorted(known("retired_keys")):
        for document in documents(file) if key.encode() in file.words else ():
            if value := document.get(key):
                setting = Setting(key, value.key_span, value.number)
                yield DeadSetting(setting, "unread", Confidence.MEDIUM)


def _judge_key(value: Value) -> DeadSetting | None:
    default = parse_duration(value.text) if value.number is None else value.number
    if default is None or not is_limit(value.key) or ownership.is_foreign_key(value):
        return None
    if _is_in_a_table(value) or (is_library_option(value.key) and not _has_own_siblings(value)):
        return None
    trail = Trail(value.file.project)
    setting = Setting(value.key, value.key_span, default, "".join(value.path[-2:-1]))
    is_forgotten = _is_forgotten(value)
    uses = () if is_forgotten else _uses(trail, value)
    dead = judge(setting, trail, uses, Confidence.MEDIUM)
    if dead is None or dead.fate != "unread":
        return dead
    if _is_read_as_a_whole(value) and not is_forgotten:
        return None
    is_sure = _has_own_siblings(value) or _is_read_by_key(value.file) or is_forgotten
    is_sure &= not ownership.is_in_a_skills_samples(value.file.path)
    is_sure = is_sure and not _is_commented_out(value) and not _is_read_by_a_model(value.file)
    return dead if is_sure else DeadSetting(setting, "unread", Confidence.LOW)


def _is_in_a_table(value: Value) -> bool:
    is_a_models_name = _VERSION.search(value.key) is not None
    return is_a_models_name or _key_counts(value.file)[value.key] > _MOST_SECTIONS


@memo
def _key_counts(file: SourceFile) -> Counter[str]:
    return Counter(value.key for value in values(file))


def _is_forgotten(value: Value) -> bool:
    """Tell an agent's setting in a file that is never loaded."""
    is_an_agents = any(
        has_part(section, "actors") or section == "tools" for section in value.path[:-1]
    )
    return is_an_agents and _is_never_loaded(value.file)


@memo
def _is_never_loaded(file: SourceFile) -> bool:
    """Whether nothing names a file, although the code names the others that it loads there."""
    project, (folder, _, name) = file.project, file.path.rpartition("/")
    suffix = name.rpartition(".")[2]
    if name.count(".") != 1 or not folder or _naming(file, EVERY_KIND - {Kind.MARKDOWN}):
        return False
    if (
        project.holds(suffix.encode(), _PROGRAMS, _ANY_NAME)
        or _share_mentioned(values(file)) > 1 / 2
    ):
        return False
    paths = (
        p for p in project.paths(suffix) if p.rpartition("/")[0] == folder and p.endswith(suffix)
    )
    return any(_naming(other, CODE) for other in map(project.get, paths) if other)


def _is_commented_out(value: Value) -> bool:
    return value.file.line(value.key_span.line).lstrip().startswith("#")


def _uses(trail: Trail, value: Value) -> Iterator[Use]:
    for form in _forms_in_code(value):
        yield from trail.named(form, "any")
    yield from uses_outside_code(trail.project, value.key)


def _forms_in_code(value: Value) -> list[str]:
    names = [value.key]
    if value.file.kind is Kind.ENV:
        # A settings library strips a prefix, and nests at a double underscore.
        words = value.key.split("_")
        names += [
            "_".join(words[cut:])
            for cut in range(1, len(words))
            if not words[cut - 1] or _is_a_prefix(value.file.project, "_".join(words[:cut]))
        ]
    forms = dict.fromkeys(form for name in names for form in spellings(name))
    return [form for form in forms if form.isidentifier()]


def _is_a_prefix(project: Project, prefix: str) -> bool:
    forms = (f"{prefix}_", f"{prefix.lower()}_")
    return any(project.holds(form.encode(), CODE) for form in forms)


def _is_mentioned(value: Value) -> bool:
    return _is_named(value.file, value)


@memo
def _is_named(_: SourceFile, value: Value) -> bool:
    """Whether code, shell or a prompt's text names a key."""
    project = value.file.project
    return any(project.holds(form.encode(), CODE) for form in _forms_in_code(value)) or any(
        True for _ in uses_outside_code(project, value.key)
    )


def _share_mentioned(values: Iterable[Value]) -> float:
    """Return the share of some keys that the project names. Long names say more than short."""
    own = [value for value in values if value.key and not ownership.is_foreign_key(value)]
    telling = [value for value in own if len(parts(value.key)) > 1][:_MOST_NEIGHBOURS]
    if telling or len(own) > _FEW_VALUES:
        return sum(map(_is_mentioned, telling)) / max(len(telling), 1)
    return sum(is_read_by_name(v.file.project, v.key) for v in own) / max(len(own), 1)


def _has_own_siblings(value: Value) -> bool:
    siblings = value.parent.children[:_MOST_NEIGHBOURS] if value.parent else []
    return _share_mentioned(other for other in siblings if other is not value) > 1 / 2


@memo
def _is_read_by_key(file: SourceFile) -> bool:
    """Whether the project is this file's reader, as far as its keys or its name tell."""
    if _share_mentioned(values(file)) >= 1 / 3:
        is_usual = file.kind is Kind.ENV or ownership.holds_settings(file)
        is_usual |= "/" not in file.path and has_part(file.path, "holders")
        return is_usual or bool(_naming(file, _PROGRAMS)) or _share_mentioned(values(file)) > 2 / 3
    if len(values(file)) > _FEW_VALUES:
        return ownership.holds_settings(file) and _is_read_by_section(file)
    is_named = bool(_naming(file, _PROGRAMS))
    return is_named and any(is_read_by_name(file.project, v.key) for v in values(file) if v.key)


def _is_read_by_section(file: SourceFile) -> bool:
    """Whether code names a file and looks up most of its sections, however few of their keys."""
    sections = [each.key for top in documents(file) for each in top.children if each.children]
    is_named = len(sections) > 2 and bool(_naming(file, CODE))
    return is_named and are_read_one_by_one(file.project, sections)


@memo
def _is_read_by_a_model(file: SourceFile) -> bool:
    """Whether a prompt imports it, or a model is its only reader. A model may heed any key."""
    name = file.path.rpartition("/")[2].encode()
    prompts = [p for each in _naming(file, frozenset({Kind.MARKDOWN})) for p in prompts_in(each)]
    if any(found.file is file for prompt in prompts for found in imports_of(prompt)):
        return True
    orders = (order for prompt in prompts for order in _ORDER_TO_READ.findall(prompt.file.data))
    return not _naming(file, _PROGRAMS) and any(name in order for order in orders)


def _naming(file: SourceFile, kinds: frozenset[Kind]) -> list[SourceFile]:
    name = file.path.rpartition("/")[2]
    found = file.project.containing(index_word(name), kinds)
    return [each for each in found if name.encode() in each.data]


def _is_read_as_a_whole(value: Value) -> bool:
    """Whether code hands the key's section to a library, or looks keys up in it at run time."""
    section = value.path[-2] if len(value.path) > 1 else ""
    surely = is_a_coinage(value.key)
    return bool(section) and is_section_handed_over(value.file, section, surely=surely)


def dead_in_shell(file: SourceFile) -> Iterator[DeadSetting]:
    """Yield the variables that take a limit from the environment or a command, and go unused."""
    project = file.project
    for name in limit_words(file):
        word = name.encode()
        places = list(file.offsets(word))
        if not places or not file.data.startswith((b"=$", b'="$'), places[0] + len(word)):
            continue
        if file.data.find(b"\n", places[0], places[-1]) >= 0:
            continue
        others = project.containing(word, CODE | {Kind.SHELL, Kind.TEMPLATE})
        if others != [file] or not ownership.has_agent(project):
            continue
        if any(isinstance(use, Passage) for use in uses_outside_code(project, name)):
            continue
        script = script_of(file)
        for assignment in script.assignments:
            value = assignment.value
            if assignment.name.text != name or assignment.exported or value is None:
                continue
            is_setting = value.text.startswith(f"${{{name}:") or "config" in value.text.lower()
            if is_setting and not any(
                r.text == name and r.start >= value.end for r in script.reads
            ):
                span = Excerpt.verbatim(file).span(assignment.name.start, assignment.name.end)
                yield DeadSetting(Setting(name, span), "unread", Confidence.MEDIUM)
