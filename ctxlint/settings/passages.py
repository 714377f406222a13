"""Uses of a setting outside Python and TypeScript: in shell, templates, data and prose."""

from collections.abc import Iterator

from msgspec import Struct

from ctxlint.findings import Span
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import Project, memo
from ctxlint.project.source import CODE, DATA, EVERY_KIND, Kind, SourceFile
from ctxlint.prose import hosts
from ctxlint.prose.discovery import prompts_in
from ctxlint.prose.markdown import Block, Document
from ctxlint.settings.line_filters import is_comment, lead_of
from ctxlint.settings.ownership import has_agent_code
from ctxlint.shell import Script, parse_shell

_WORD = lazy_pattern(rb"\w+")
_GIVEN_A_VALUE = lazy_pattern(rb"""["']?[ \t]*(?::(?![-=?])|=)""")
_DEFINED = lazy_pattern(r"(?i)\W*[\w.-]+[`*]*\s*(?:[(:=\u2013\u2014]|- ).*\bdefault")
_DEFINING = DATA | {Kind.SHELL, Kind.TEMPLATE}
_DATA_LANGUAGES = frozenset({"yaml", "yml", "json", "jsonc", "json5", "toml", "ini", "env", ""})


class Passage(Struct, frozen=True):
    """A place in a prompt at which the model is given a setting to act on."""

    file: SourceFile
    start: int  # in bytes
    end: int

    @property
    def span(self) -> Span:
        return self.file.span(self.start, self.end)

    @property
    def index(self) -> int:
        return len(self.file.data[: self.start].decode())

    @property
    def block(self) -> Block | None:
        """The block that holds it. A heading and front matter have none."""
        index = self.index
        blocks = document_of(self.file).section_at(index).blocks
        return next((block for block in blocks if block.start <= index < block.end), None)


@memo
def document_of(file: SourceFile) -> Document:
    return Document(file.text)


@memo
def script_of(file: SourceFile) -> Script:
    return parse_shell(file.text)


def occurrences(file: SourceFile, name: str) -> Iterator[int]:
    """Yield the byte offsets of a name, which may hold hyphens."""
    whole = name.encode()
    word = index_word(name)
    lead = whole.find(word)
    return (at - lead for at in file.offsets(word) if file.data.startswith(whole, at - lead))


def index_word(name: str) -> bytes:
    return max(_WORD.findall(name.encode()), key=len, default=b"_")


def uses_outside_code(
    project: Project, name: str, *, as_attribute: bool = False
) -> Iterator[Passage | None]:
    """Yield each use. A declaration, a reference table, an example and a comment are none."""
    kinds = EVERY_KIND - CODE if name.isidentifier() else EVERY_KIND
    files = project.containing(index_word(name), kinds)
    for file in sorted(files, key=lambda file: file.kind is Kind.MARKDOWN):
        if file.kind is not Kind.MARKDOWN or _may_be_a_prompt(file):
            yield from uses_in(file, name, as_attribute=as_attribute)


def uses_in(file: SourceFile, name: str, *, as_attribute: bool = False) -> Iterator[Passage | None]:
    for at in occurrences(file, name):
        passage = Passage(file, at, at + len(name.encode()))
        line = lead_of(file.data, at)
        if as_attribute and not _is_slot(line):
            continue
        if file.kind is Kind.MARKDOWN:
            yield from [passage] if _is_instruction(passage, line) else []
        elif not is_comment(line) and not (
            file.kind in _DEFINING and _is_definition(passage, line)
        ):
            yield None


@memo
def _may_be_a_prompt(file: SourceFile) -> bool:
    """Beside an agent's code, most other Markdown is plans and reports about that code."""
    if _is_for_people(file.path):
        return False
    if not has_agent_code(file.project) or prompts_in(file):
        return True
    name = file.path.rpartition("/")[2]
    users = file.project.containing(index_word(name), EVERY_KIND - {Kind.MARKDOWN})
    return any(name.encode() in user.data for user in users)


def _is_for_people(path: str) -> bool:
    return hosts.is_named_for_people(path) or (
        hosts.is_in_documentation(path) and hosts.role_by_folder(path) is None
    )


def _is_slot(line: bytes) -> bool:
    return line.rfind(b"{") > line.rfind(b"}") or (line.endswith(b".") and b"`" not in line)


def _is_definition(passage: Passage, line: bytes) -> bool:
    if line.endswith((b', "', b',"', b'{"')) and passage.file.data.startswith(b'":', passage.end):
        return True  # JSON on one line
    is_key = not line.endswith((b".", b"{", b"$", b"^")) and line.count(b'"') + line.count(b"'") < 2
    starts_line = not line.strip(b" \t\"'-[{") or line.rstrip(b' "').endswith((b",", b"{"))
    given = _GIVEN_A_VALUE.match(passage.file.data, passage.end)
    return is_key and starts_line and given is not None


def _is_instruction(passage: Passage, line: bytes) -> bool:
    is_first_cell = line.lstrip().startswith(b"|") and line.count(b"|") == 1
    if is_first_cell or line.startswith(b"argument-hint"):
        return False
    block = passage.block
    if block is None:
        return not line.startswith(b"#") and not _is_definition(passage, line)
    if block.kind == "fence":
        return not (block.language in _DATA_LANGUAGES and _is_definition(passage, line))
    defined = _DEFINED.match(block.text) if block.kind == "item" else None
    return defined is None or b" " in line.strip(b" \t-*")
