"""Listings of tools and skills, judged where they stand.

They reach a request through registries, imports and templates that a flow often cannot follow. So
one counts unless the project sorts such things somewhere other than for display.
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from ctxlint.code import ir, text_outline
from ctxlint.code.builtins import words
from ctxlint.code.calls import callers, passed
from ctxlint.code.identifiers import last_word, words_in
from ctxlint.code.ir import Call, Node, name_of
from ctxlint.code.ir_questions import facts_of, words_of, words_under
from ctxlint.code.modules import mentions, project_mentions, search_word, words_matching
from ctxlint.code.scopes import Scope
from ctxlint.code.stale import is_out_of_use
from ctxlint.harness.bundles import bundled_package
from ctxlint.harness.dispatch import files_with_tool_messages
from ctxlint.harness.keeping import is_kept
from ctxlint.harness.matching import CALLED
from ctxlint.harness.mcp import client_calls, starts_own_server
from ctxlint.harness.model_call import call_of
from ctxlint.harness.sources import source_kind, source_names
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import Project, memo
from ctxlint.project.source import CODE, SourceFile

SORTS = ("sorted", "sort", "toSorted", "sortBy", "orderBy")
FOLDER_KINDS = ("listing", "file-search")
_MOST_USERS = 6
_IMPORTERS = ("import_module", "spec_from_file_location", "__import__", "run_path")
_TESTS = ("any", "next", "len")
_EXTENSIONS = words("tool tools skill skills plugin plugins")
_SUBJECTS = {
    "tools": words("tools definitions schemas defs"),
    "skills": words("skills"),
}
_STATISTICS = words("call calls slots usage count counts stats unmatched unknown missing active")
_SHOWING = words("print echo show display help cmd command commands table complete completions")
_DESCRIBING = words("schemas schema definitions specs prompt openai anthropic")
_UPKEEP = words(
    """install uninstall copy sync remove delete validate check count import export seed package
    execute probe test health ping"""
)
_OFFERS = ((b"available_skills", b"<"), (b"skills", b"Available "), (b"Skills", b"Available "))
_SKILLS_IN_PROMPT = lazy_pattern(
    rb"(?i)skills?_?(?:for_?)?(?:prompt|summary|section|index|catalog|block|context|xml|template)"
    rb"|(?:format|describe|render)_?skills"
)

Subject = Literal["tools", "skills"]


class Listing(NamedTuple):
    place: Node
    part: Literal["system", "tools"]
    noun: str = "a directory listing"


def unsorted_listings(file: SourceFile) -> Iterator[Listing]:
    return (listing for listing in _listings(file) if not is_out_of_use(file))


def _listings(file: SourceFile) -> Iterator[Listing]:
    project, listers = file.project, set()
    for call in client_calls(file, "tool-listing"):
        if bundled_package(file, call.start) or is_own_registry(call):
            continue
        function = call.scope.named
        if words_in(function.name) & _UPKEEP - {"sync"} or gives_names(function):
            continue
        if starts_own_server(file) or _is_unused_wrapper(call) or name_of(call.parent) in _TESTS:
            continue
        if function in listers:
            continue  # a retry, or the next page
        listers.add(function)
        if files_with_tool_messages(project) and not _sorts(project, "tools"):
            yield Listing(_place_of(call), "tools", "an MCP server's tool listing")
    has_skills = b"SKILL" in file.words
    if not has_skills and file.words.isdisjoint(name.encode() for name in _IMPORTERS):
        return
    for call in _folder_listings(file):
        if _loads_tools(call):
            if files_with_tool_messages(project) and not _sorts(project, "tools"):
                yield Listing(call, "tools")
        elif has_skills and _finds_skills(call) and (part := _use_of_skills(file)):
            is_sorted = _sorts(project, "skills") or (part == "tools" and _sorts(project, part))
            if not is_sorted and not _is_a_lookup_table(call.scope.named):
                yield Listing(call, part)


def gives_names(function: Scope) -> bool:
    """A list of the tools' names is mostly for permissions or for display."""
    return "[str]" in function.annotation or "string[]" in function.annotation


def _is_unused_wrapper(listing: Call) -> bool:
    """Tell a method that is named nowhere else, or never called with the arguments it needs."""
    function = listing.scope.named
    is_plain = function.owner and not (function.owner.bases or function.decorators)
    if (
        is_plain
        and "tools" in words_in(function.name)
        and listing.project.count(search_word(function.name), CODE) == 1
    ):
        return True
    needed = [p for p in function.params if p.position >= 0 and not (p.default or p.rest)]
    if function.name != listing.name or not needed:
        return False
    named = map(call_of, project_mentions(listing, function.name, after=CALLED))
    others = [call for call in named if call and call is not listing]
    return bool(others) and not any(call.args or passed(call, needed[0]) for call in others)


def _is_a_lookup_table(function: Scope) -> bool:
    """Tell a function whose callers only look up an entry of its result, or show it."""
    calls = [call for call in callers(function) if not _is_for_display(call)]
    return bool(calls) and all(map(_is_looked_up, calls))


def _is_looked_up(table: Node) -> bool:
    user = table.parent
    if isinstance(user, ir.Binding) and isinstance(table, Call) and not is_kept(user):
        named = mentions(user.file, user.name, within=user.scope)
        reads = [node for node in named if isinstance(node, ir.Name)]
        return bool(reads) and not user.path and all(map(_is_looked_up, reads))
    if isinstance(user, ir.Op):
        return user.operator in ("in", "not in")
    is_method = isinstance(user, ir.Attr) and user.name in ("get", "has")
    return is_method or (isinstance(user, ir.Index) and user.base is table and bool(user.key))


def _place_of(listing: Call) -> Node:
    """In a request that is written out, the method's name tells more than the call."""
    methods = facts_of(listing).mentions.get("method", ())
    named = (each for each in methods if isinstance(each, ir.Field))
    asking = (each for each in named if ir.text_of(each.value) == "tools/list")
    return listing if source_kind(listing) else next(asking, listing)


def is_own_registry(listing: Call) -> bool:
    """A project's registry, or its bridge to a page, often has the method of an MCP client."""
    holder = words_of(listing.receiver)
    is_a_pages = name_of(ir.place_of(listing.callee)[0]) == "window"
    return ("registry" in holder or is_a_pages) and "mcp" not in holder


def _folder_listings(file: SourceFile) -> Iterator[Call]:
    """Yield the listings of folders in functions that neither sort nor print."""
    names = (name for kind in FOLDER_KINDS for name in source_names(file.project, kind))
    for name in dict.fromkeys(name.rpartition(".")[2] for name in names):
        for call in filter(None, map(call_of, mentions(file, name, CALLED))):
            others = {each.name for each in facts_of(call).calls}
            is_used = name_of(call.parent) not in _TESTS and not _is_for_display(call)
            if is_used and others.isdisjoint(SORTS) and source_kind(call) in FOLDER_KINDS:
                yield call


def _loads_tools(listing: Call) -> bool:
    """Tell a listing whose modules are imported, so that each registers its tools."""
    if not any(
        call.name in _IMPORTERS and call.start > listing.start for call in facts_of(listing).calls
    ):
        return False
    function = listing.scope.named
    users = listing.project.containing(function.name.encode(), CODE) if function.name else []
    paths = (file.path for file in (listing.file, *users[:_MOST_USERS]))
    places = [function.name, *(path.split("/", 1)[-1] for path in paths)]  # not the package's name
    return any(words_in(place) & _EXTENSIONS for place in places)


def _finds_skills(listing: Call) -> bool:
    """Tell the discovery of all skills from a search for one, and from their upkeep."""
    function = listing.scope.named
    if not function.name or words_in(function.name) & _UPKEEP:
        return False
    is_for_one = any("name" in words_in(param.name) for param in function.params)
    return (
        not is_for_one and b"skill.md" in listing.file.data[function.start : function.end].lower()
    )


def _use_of_skills(file: SourceFile) -> Literal["system", "tools"] | None:
    """Say where the skills that a file finds are listed for the model, if anywhere."""
    offered = words_matching(file, [_SKILLS_IN_PROMPT]) or any(
        file.project.holds(word, CODE, (before,)) for word, before in _OFFERS
    )
    if offered and files_with_tool_messages(file.project):
        return "system"
    for call in filter(None, map(call_of, mentions(file, "tool", CALLED))):
        if any(
            block.source and "skills" in words_under(block.source)
            for block in call.block.outwards()
        ):
            return "tools"
    return None


@memo
def _sorts(project: Project, subject: Subject) -> bool:
    files = (file for name in SORTS for file in project.containing(name.encode(), CODE))
    return any(_sorts_in(file, subject) for file in dict.fromkeys(files))


def _sorts_in(file: SourceFile, subject: Subject) -> bool:
    nouns = _SUBJECTS[subject]
    is_home = subject[:-1] in file.path.lower()

    def may_be_about(at: int) -> bool:
        line = text_outline.line_at(file.data, at).decode(errors="ignore")
        return bool(words_in(line) & nouns) or (is_home and "name" in line)

    for name in SORTS:
        for call in filter(None, map(call_of, mentions(file, name, CALLED, where=may_be_about))):
            items = call.receiver or next(iter(call.args), call)
            about = {last_word(name_of(part)) for part in (*items.walk(), call.parent)}
            in_registry = is_home and (subject == "skills" or "regist" in file.path.lower())
            is_other = words_under(items) & _STATISTICS
            if (about & nouns or in_registry) and not is_other and _serves_model(call):
                return True
    return False


def _serves_model(sort: Call) -> bool:
    function = sort.scope.named
    if "names" in words_in(function.name):
        return any(words_in(call.scope.named.name) & _DESCRIBING for call in callers(function))
    return not _is_for_display(sort)


def _is_for_display(node: Node) -> bool:
    return bool(words_in(f"{node.scope.named.name} {node.file.path.rpartition('/')[2]}") & _SHOWING)
