"""An agent's long-term memory: the calls that read it, and whether a run writes to it."""

from collections.abc import Iterator
from itertools import islice

from ctxlint.code import ir
from ctxlint.code.builtins import words
from ctxlint.code.calls import callees
from ctxlint.code.identifiers import last_word, words_in
from ctxlint.code.ir import name_of
from ctxlint.code.ir_questions import words_of
from ctxlint.code.modules import project_mentions
from ctxlint.harness.conversation.recurrence import is_newest_message, recurs
from ctxlint.harness.matching import CALLED
from ctxlint.harness.model_call import call_of
from ctxlint.harness.names import HISTORY_WORDS, is_history, spellings
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import Project, memo
from ctxlint.project.source import CODE, SourceFile

_MEMORY = words("memory memories recall journal lessons")
_ALL_FACTS = words("get load list read all known core user saved facts")
NO_RECALL = words(
    "dir path file paths instructions guidance guidelines enabled config usage rule rules"
)
_SECTION = lazy_pattern(r"mem(?:ory)?_?(?i:context|ctx|block|section)")
_SEARCHES = lazy_pattern(rb"\.a?(?:search|recall|retrieve|query)\w*\(")
_TOOLS = ["remember"] + [
    name
    for verb in ("save", "write", "add", "store", "update", "append", "remember")
    for noun in ("memory", "fact", "core_memory")
    for name in (f"{verb}_{noun}", f"{noun}_{verb}")
]
_ORDER_TO_WRITE = lazy_pattern(
    rb"(?i)(?<!not )(?<!never )(?<!n't )\b(?:write|save|append|update|record|store)\b"
    rb"[^\n(=]{1,70}\Z"
)
_LONGEST_ORDER = 90
_NAMES_TOOL = (b'"', b"'", b"tool\ndef ", b"tool\nasync def ")
_WRITER = lazy_pattern(
    rb"(?:def|function|async) ((?:add|save|store|update|upsert|write|append|create|extract)\w+"
    rb"|remember\w*)\("
)
_STORES = lazy_pattern(rb"\.(?:add|save|store|upsert|write|remember|put|record)\w*\(")
_HOLDERS = [
    name
    for each in ("memory", "memory_store", "memory_manager", "long_term_memory")
    for name in spellings(each)
]
_OF_A_TALK = HISTORY_WORDS | words("message user assistant turn step tool session")
_KEPT = _MEMORY | words("fact facts lesson summary remember")
_MOST_MODULES, _MOST_CALLS = 16, 6
_LITERALS = (ir.Const, ir.Items, ir.Concat)


def reads_memory(call: ir.Call) -> bool:
    own = words_of(call)
    is_named = (own | words_of(call.receiver)) & _MEMORY or ("facts" in own and own <= _ALL_FACTS)
    is_of_a_store = words_of(call.receiver) in ({"fact", "store"}, {"facts", "store"})
    kept_as = name_of(call.parent) if isinstance(call.parent, ir.Binding) else ""
    is_kept_as = last_word(kept_as) == "memories" or bool(_SECTION.fullmatch(kept_as))
    if not (is_named or is_of_a_store or (is_kept_as and call.receiver)) or own & NO_RECALL:
        return False
    return not (call.name[:1].isupper() or is_history(call.name) or looks_nothing_up(call))


def reads_whole_memory(call: ir.Call) -> bool:
    """Recognise `memory.all()`, whose name is also that of a built-in function."""
    is_bare = not (call.args or call.keywords)
    is_of_memory = last_word(name_of(call.receiver)) in ("memory", "memories")
    return is_bare and is_of_memory and call.name in ("all", "get", "dump", "format", "render")


def looks_nothing_up(call: ir.Call) -> bool:
    """Tell a fixed text, and a field, whose writes the flow goes on to."""
    results = [result.value for each in callees(call) for result in each.results]
    return bool(results) and all(
        (isinstance(each, ir.Attr) and name_of(each.base) == ir.THIS) or _is_fixed_prose(each)
        for each in results
    )


def _is_fixed_prose(result: ir.Node | None) -> bool:
    """An empty result is that of a method which subclasses fill in."""
    parts = list(result.walk()) if result else []
    is_fixed = all(isinstance(part, _LITERALS) or name_of(part) == "join" for part in parts)
    return is_fixed and any(" " in (ir.text_of(part) or "") for part in parts)


@memo
def is_memory_written(project: Project) -> bool:
    """Say whether the model, or code that runs on every turn, stores memories."""
    names = (name for snake in _TOOLS for name in (snake, spellings(snake)[3]))
    if any(project.holds(name.encode(), CODE, _NAMES_TOOL) for name in names):
        return True
    if any(map(_tells_to_write, project.containing(b"MEMORY", CODE))):
        return True
    files = [project.get(path) for path in project.paths() if "memor" in path.lower()]
    if any(file and _is_a_tool_that_stores(file) for file in files):
        return True
    if any("tool" in call.file.path.lower() or recurs(call) for call in _stores(project)):
        return True
    files += project.containing(b"memories", CODE)
    modules = islice(
        (file for file in dict.fromkeys(files) if file and file.kind in CODE), _MOST_MODULES
    )
    writers = dict.fromkeys(name.decode() for f in modules for name in _WRITER.findall(f.data))
    return any(
        "tool" in call.file.path.lower() or recurs(call)
        for name in writers
        if words_in(name) & _KEPT and not words_in(name) & (NO_RECALL | HISTORY_WORDS)
        for call in islice(
            filter(None, map(call_of, project_mentions(project, name, after=CALLED))), _MOST_CALLS
        )
    )


@memo
def is_memory_searched(project: Project) -> bool:
    """What is recalled for each message differs from turn to turn, even if nothing is stored."""
    named = (n for name in _HOLDERS for n in project_mentions(project, name, after=_SEARCHES))
    calls = (call_of(node.parent) for node in named if isinstance(node.parent, ir.Attr))
    searches = (call for call in calls if call and _SEARCHES.match(f".{call.name}(".encode()))
    return any(any(map(is_newest_message, call.args)) for call in islice(searches, _MOST_CALLS))


def _stores(project: Project) -> Iterator[ir.Call]:
    """Yield calls such as `memory.save(fact)`, whatever stands behind them."""
    named = (node for name in _HOLDERS for node in project_mentions(project, name, after=_STORES))
    calls = (call_of(node.parent) for node in named if isinstance(node.parent, ir.Attr))
    storing = (
        call
        for call in calls
        if call and _STORES.match(f".{call.name}(".encode()) and not words_of(call) & _OF_A_TALK
    )
    return islice(storing, _MOST_CALLS)


def _is_a_tool_that_stores(file: SourceFile) -> bool:
    """Recognise a module such as `tools/memory.py`, whatever it calls its tools."""
    is_of_tools = file.kind in CODE and words_in(file.path) & {"tool", "tools"}
    return bool(is_of_tools and _STORES.search(file.data))


def _tells_to_write(file: SourceFile) -> bool:
    """Recognise a prompt that has the model keep a `MEMORY.md` with its ordinary tools."""
    return any(
        _ORDER_TO_WRITE.search(file.data, max(at - _LONGEST_ORDER, 0), at)
        for at in file.offsets(b"MEMORY")
        if file.data.startswith(b"MEMORY.md", at)
    )
