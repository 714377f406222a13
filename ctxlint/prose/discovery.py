"""Which files and values are prompts."""

from collections.abc import Iterator
from functools import cache

from ctxlint.data import Value, values
from ctxlint.data.tool_schemas import SCHEMA_KEYS
from ctxlint.patterns import lazy_pattern
from ctxlint.project.excerpt import Excerpt
from ctxlint.project.globs import Globs
from ctxlint.project.project import Project, memo
from ctxlint.project.source import CODE, INSTRUCTION_FILES, STRUCTURED, Kind, SourceFile
from ctxlint.prose import hosts
from ctxlint.prose.hosts import UNKNOWN_HOST, Host, Role
from ctxlint.prose.knowledge import load
from ctxlint.prose.markdown import Document
from ctxlint.prose.prompt import Prompt
from ctxlint.prose.references import references_from
from ctxlint.prose.sentences import lower
from ctxlint.prose.wording import cues, says
from ctxlint.scanning import matches_at

_MARKDOWN = frozenset({Kind.MARKDOWN})
_SHORTEST_VALUE = 30  # characters; a shorter string is a name or a path
_ADDRESSES_A_MODEL = lazy_pattern(r"\s*(?:(?:#[^\n]*|<\w+>|\{[#%][^\n]*)\s+){0,3}You(?: are|'re) ")
_ORDERS_A_READ = lazy_pattern(r"(?i)\b(?:read|follow|load|obey)\b")
_PROMPT_ENDINGS = (b"rompt", b"ROMPT", b"nstructions", b"NSTRUCTIONS")
_GIVEN_A_TEXT = lazy_pattern(
    rb"\w{0,40}(?:: ?\w+)? ?[=:][\s(]{0,80}(?:[\w.]+\(\s*)?[fr]?"
    rb"(?:\"{3}|'{3}|`|[\"'](?=[^\n]{30}))[\s\\]*(.)"
)
_ROLES = {"tool": Role.TOOL, "result": Role.RESULT}
_CUE_REACH = 100
_COMMENT = lazy_pattern(rb"\s*(?://|/\*|\* |# )")
_KEY_STEMS = b"""rompt nstruction ystem _template backstory persona preamble Definition chema
parameters""".split()
_KEY_END = lazy_pattern(
    rb"(?:(?<=rompt)s|(?<=nstruction)s|(?<=ystem)\w{1,9}|(?<!chema)|(?<=[_t][sS]chema))"
    rb"[\"']?[ \t]*[:=\]]"
)


@memo
def prompts_in(file: SourceFile) -> list[Prompt]:
    """Return the file as a prompt, or the prompts that stand in it."""
    if file.kind in INSTRUCTION_FILES:
        role = _own_role(file) or (Role.REFERENCE if _is_handed_to_a_model(file) else None)
        return [Prompt(Excerpt.verbatim(file), role, _host(file))] if role else []
    if file.kind in STRUCTURED:
        return list(_prompt_values(file))
    return _prompt_literals(file) if file.kind in CODE else []


def _host(file: SourceFile) -> Host:
    named = hosts.named_role(file.path)
    configured = hosts.hosts().get(file.project.config.host or "")
    host = configured or hosts.host_by_folder(file.path) or (named[1] if named else UNKNOWN_HOST)
    if host is UNKNOWN_HOST and file.kind is Kind.MARKDOWN:
        keys = Document(file.text).front_matter.keys()
        return next((h for h in hosts.hosts().values() if keys & set(h.front_matter)), host)
    return host


@memo
def _own_role(file: SourceFile) -> Role | None:
    """Return the role that a file's path or opening gives it."""
    path = file.path
    by_folder = hosts.role_by_folder(path)
    if Globs(file.project.config.prompts).match(path):
        return by_folder or Role.SYSTEM
    if hosts.is_named_for_people(path):
        return None
    named = hosts.named_role(path)
    if hosts.is_in_documentation(path) and not hosts.host_by_folder(path):
        return Role.MEMORY if named and named[0] is Role.MEMORY else None
    if named:
        return named[0]
    name = path.rpartition("/")[2].lower()
    document = Document(file.text)
    keys = document.front_matter.keys()
    if "description" in keys and keys & {"tools", "model"} and by_folder is not Role.COMMAND:
        return Role.SUBAGENT
    if any(keys & set(host.front_matter) for host in hosts.hosts().values()):
        return by_folder or Role.COMMAND
    if _ADDRESSES_A_MODEL.match(file.text, document.body_start):
        return by_folder or Role.SYSTEM
    if "prompt" in name or name.startswith(("system.", "instructions.")):
        return by_folder or Role.SYSTEM
    if file.kind is Kind.TEMPLATE:
        return Role.SYSTEM if "prompt" in path.lower() else None
    if by_folder is None and keys >= {"name", "description"}:
        return Role.SKILL
    return by_folder or (Role.REFERENCE if _is_in_a_skill(file.project, path) else None)


def _is_in_a_skill(project: Project, path: str) -> bool:
    while "/" in path:
        path = path.rpartition("/")[0]
        if project.has(f"{path}/SKILL.md"):
            return True
    return False


def _is_handed_to_a_model(file: SourceFile) -> bool:
    """Whether a prompt imports this document or orders it read."""
    if file.kind is not Kind.MARKDOWN or hosts.is_named_for_people(file.path):
        return False
    return file.path in _handed_documents(file.project)


@memo
def _handed_documents(project: Project) -> frozenset[str]:
    handed = set()
    for suffix in b"md", b"mdc", b"mdx":
        for path, line in project.lines(suffix, _MARKDOWN, before=(b".",)):
            is_read = _ORDERS_A_READ.search(line)
            if (is_read or "@" in line) and _is_loaded(path):
                found = references_from(project, path, line)
                handed |= {r.resolved for r in found if r.resolved and (is_read or r.is_import)}
    return frozenset(handed)


def _is_loaded(path: str) -> bool:
    is_named = path.endswith(".md") and hosts.named_role(path) is not None
    return is_named and not hosts.is_in_documentation(path)


def _prompt_literals(file: SourceFile) -> list[Prompt]:
    """Return the prompts in code that a name or a phrase gives away. Others are never parsed."""
    offsets = [
        literal.start(1)
        for ending in _PROMPT_ENDINGS
        for literal in matches_at(file.data, ending, _GIVEN_A_TEXT)
    ]
    for word in sorted(file.words & _code_cues()):
        for at in file.offsets(word):
            before = file.data[max(0, at - _CUE_REACH) : at]
            nearby = (before + file.data[at : at + _CUE_REACH]).decode(errors="ignore")
            if not _COMMENT.match(before.rpartition(b"\n")[2]) and says(
                "may_instruct", lower(nearby)
            ):
                offsets.append(at)
    if not offsets:
        return []
    from ctxlint.harness.prompt_literals import prompt_texts

    return [
        Prompt(text.excerpt, _ROLES.get(text.use, Role.SYSTEM), _host(text.excerpt.file))
        for text in prompt_texts(file, offsets)
    ]


@cache
def _code_cues() -> frozenset[bytes]:
    words = (word for cue in cues("may_instruct") for word in cue.words)
    return frozenset(form for word in words for form in (word, word.title(), word.upper()))


def _prompt_values(file: SourceFile) -> Iterator[Prompt]:
    if not any(any(matches_at(file.data, stem, _KEY_END)) for stem in _KEY_STEMS):
        return
    named = hosts.named_role(file.path)
    for value in values(file):
        if len(value.text) >= _SHORTEST_VALUE and (role := _value_role(value)):
            if role is Role.SYSTEM and (named or hosts.role_by_folder(file.path) is Role.COMMAND):
                role = Role.COMMAND
            tool = value.parent.text_at("name") if value.parent and role is Role.TOOL else ""
            yield Prompt(value.excerpt(), role, _host(file), tool or ".".join(value.path))


def _value_role(value: Value) -> Role | None:
    holder = value.parent
    if holder is None or not value.path:
        return None
    if value.key == "description" and holder.get("name"):
        return Role.TOOL if any(map(holder.get, SCHEMA_KEYS)) else None
    if value.key == "content":
        return Role.SYSTEM if holder.text_at("role") in ("system", "developer") else None
    keys = load("hosts")["prompt_keys"]
    *above, key = (part.lower().replace("-", "_") for part in value.path)
    is_prompt = (
        key in keys or key.endswith(("_prompt", "_instructions")) or above[-1:] == ["prompts"]
    )
    return Role.SYSTEM if is_prompt else None
