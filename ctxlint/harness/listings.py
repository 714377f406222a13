"""Listings of tools and skills, judged where they stand.

They reach a request through registries, imports and templates that a flow often cannot follow. So
one counts unless the project sorts such things somewhere other than for display.
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from ctxlint.code import ir
from ctxlint.code.builtins import words
from ctxlint.code.calls import callees, callers, passed
from ctxlint.code.identifiers import words_in
from ctxlint.code.ir import Call, Node, name_of
from ctxlint.code.ir_questions import (
    expanded,
    facts_of,
    loops_around,
    words_of,
    words_under,
)
from ctxlint.code.modules import mentions, project_mentions, words_matching
from ctxlint.code.scopes import Scope
from ctxlint.code.stale import is_out_of_use
from ctxlint.code.unwired import is_uncalled
from ctxlint.harness.bundles import bundled_package
from ctxlint.harness.changing_values import READDIR
from ctxlint.harness.dispatch import files_with_tool_messages, tool_messages
from ctxlint.harness.keeping import is_kept
from ctxlint.harness.matching import CALLED
from ctxlint.harness.mcp import adapter_calls, client_calls, starts_own_server
from ctxlint.harness.model_call import call_of
from ctxlint.harness.names import is_history
from ctxlint.harness.races import racing_calls, racing_maps
from ctxlint.harness.sorting import (
    FOLDER_KINDS,
    OF_TOOL_CALLS,
    SORTS,
    gives_names,
    is_for_display,
    is_sorted_when_read,
    sorts,
)
from ctxlint.harness.sources import source_kind, source_names
from ctxlint.harness.tools import tools
from ctxlint.harness.usual_tools import WEB_ROUTES
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import Project, memo
from ctxlint.project.source import CODE, Kind, SourceFile

MCP_LISTING, COMPLETION = "an MCP server's tool listing", "tasks as they finish"
_MOST_USERS, _LONGEST_USE = 6, 3
_NAMING = ("name", "description", "length")
_PARTS_OF_A_SKILL = words("script scripts refs references assets resources")
_IMPORTERS = ("import_module", "spec_from_file_location", "__import__", "run_path")
_STARTS_BUN = lazy_pattern(
    rb'(?:"(?:start|dev)": *"bun |"bun (?:run )?(?:\./)?src/)[^"]*\.[jt]sx?\b'
)
_NAMES_MCP = lazy_pattern(rb"[Mm]cp|MCP|tools/list|modelcontextprotocol")
_CONNECTIONS = words("session sessions client clients")
_OF_CONVERSATIONS = (b"role", b"messages", b"history", b"prompt", b"tool_result", b"Observation")
_TESTS = ("any", "next", "len", "length")
_EXTENSIONS = words("tool tools skill skills plugin plugins")
_WANTS_A_SKILL = lazy_pattern(rb"(?i)(?<!!= [\"'])(?<!!== [\"'])skill\.md")
_FINDING = words("load discover scan reload refresh")
_BROWSING = words("list describe search inspect")
_UPKEEP = words(
    """install uninstall copy sync remove delete validate check count import export seed package
    execute probe test health ping"""
)
_OFFERS = ((b"available_skills", b"<"), (b"skills", b"Available "), (b"Skills", b"Available "))
_SKILLS_IN_PROMPT = lazy_pattern(
    rb"(?i)skills?_?(?:for_?)?(?:prompt|summary|section|index|catalog|block|context|xml|template"
    rb"|guidance|metadata_?prompt|descriptions|listing|manifest)"
    rb"|(?:format|describe|render)_?skills"
)


class Listing(NamedTuple):
    place: Node
    part: Literal["system", "tools"]
    noun: str = "a directory listing"


def unsorted_listings(file: SourceFile) -> Iterator[Listing]:
    listings = (*_server_listings(file), *_extension_listings(file))
    return (listing for listing in listings if not is_out_of_use(file))


def _server_listings(file: SourceFile) -> Iterator[Listing]:
    project, listers = file.project, set()
    for race in racing_maps(file) if "mcp" in file.path.lower() else ():
        if offers_tools(project) and not (sorts(project, "tools") or is_sorted_when_read(race)):
            yield Listing(race, "tools", COMPLETION)
    adapted = adapter_calls(file)
    for call in (*client_calls(file, "tool-listing"), *adapted):
        if bundled_package(file, call.start) or is_own_registry(call):
            continue
        function = call.scope.named
        if not is_for_the_model(call) or gives_names(function) or _is_only_named(call):
            continue
        if starts_own_server(file) or _is_unused_wrapper(call) or name_of(call.parent) in _TESTS:
            continue
        if function in listers:
            continue  # a retry, or the next page
        listers.add(function)
        is_offered = call in adapted or offers_tools(project)
        if is_offered and not (sorts(project, "tools") or is_sorted_when_read(call)):
            if _answers_a_tool(call):
                continue
            yield Listing(_place_of(call), "tools", MCP_LISTING)
            yield from (Listing(race, "tools", COMPLETION) for race in racing_calls(call))


def _answers_a_tool(listing: Call) -> bool:
    """Tell a listing that the model asks for with a tool, and so gets as a result."""
    askers = list(_askers(listing.scope.named, _LONGEST_USE))
    return all(askers) and any(words_in(name) & _BROWSING for name in askers)


def _askers(function: Scope, levels: int) -> Iterator[str]:
    """Yield the tools that lead to a function, and an empty name for each other way to it."""
    named = [t.name or function.name for t in tools(function.file) if t.handler is function]
    calls = callers(function) if levels and not named else []
    calls = calls if len(calls) <= _MOST_USERS else []
    if any("register" in words_of(each) for each in function.facts.calls) or not (named or calls):
        yield ""
    yield from named
    for call in calls:
        yield from _askers(call.scope.named, levels - 1)


def _is_only_named(value: Node, depth: int = _LONGEST_USE) -> bool:
    """Tell a listing of which only the names or their number are used, and so no schema."""
    user = value.parent
    if isinstance(user, ir.Binding) and user.write is ir.Write.ASSIGN and not user.path:
        return bool(depth) and not is_kept(user) and _holds_only_names(user.scope, user.name, depth)
    if isinstance(user, (ir.Attr, ir.Index)):
        is_items = name_of(user) in ("", "tools")
        return name_of(user) in _NAMING or (is_items and _is_only_named(user, depth))
    if isinstance(user, ir.Choice):
        return user.test is value or _is_only_named(user, depth)
    is_tested = user is None and not isinstance(value, Call)
    return is_tested or name_of(user) == "len" or isinstance(user, ir.Op)


@memo
def _holds_only_names(scope: Scope, variable: str, depth: int) -> bool:
    named = mentions(scope.file, variable, within=scope)
    reads = [each for each in named if isinstance(each, ir.Name)]
    return bool(reads) and all(_is_only_named(read, depth - 1) for read in reads)


def _serves_upkeep(function: Scope, levels: int = 2) -> bool:
    said = words_in(function.name)
    # An agent's own run is often called `execute`.
    if said & _UPKEEP - {"sync", "execute"} or said >= {"execute", "tool"}:
        return True
    if _is_a_command(function):
        return True
    calls = callers(function) if levels and function.name else []
    return bool(calls) and all(_serves_upkeep(call.scope.named, levels - 1) for call in calls)


def _is_a_command(function: Scope) -> bool:
    is_a_page = any(name_of(each) in WEB_ROUTES for each in function.decorators)
    # A route that handles a history is where the agent runs.
    is_a_page = is_a_page and not any(map(is_history, function.facts.mentions))
    return is_a_page or not words_in(function.name).isdisjoint(("cmd", "print", "show", "display"))


def is_for_the_model(listing: Call) -> bool:
    """Tell an MCP listing from a namesake in another protocol, and from one for a person."""
    file = listing.file
    is_of_mcp = bool(_NAMES_MCP.search(file.path.encode()) or _NAMES_MCP.search(file.data))
    is_of_mcp = is_of_mcp or bool(words_under(listing.callee) & _CONNECTIONS)
    if isinstance(listing.parent, Call) and listing.parent.callee is listing:
        return False  # a server registers its own handler
    is_for_a_person = not words_in(file.path).isdisjoint(("health", "stores"))
    return is_of_mcp and not (is_for_a_person or _serves_upkeep(listing.scope.named))


def offers_tools(project: Project) -> bool:
    """Say whether any code answers a tool call, or has a framework do so."""
    if any(project.holds(word, CODE) for word in OF_TOOL_CALLS):
        return True
    # Those files are picked by words such as "Result of", which any comment may hold.
    return any(
        not file.words.isdisjoint(_OF_CONVERSATIONS) or any(tool_messages(file))
        for file in files_with_tool_messages(project)
    )


def _extension_listings(file: SourceFile) -> Iterator[Listing]:
    project = file.project
    has_skills = b"SKILL" in file.words or "skill" in file.path.lower()
    has_skills = has_skills and not (file.path.startswith("scripts/") or "/scripts/" in file.path)
    if not has_skills and file.words.isdisjoint(name.encode() for name in _IMPORTERS):
        return
    for call in _folder_listings(file):
        if _loads_tools(call):
            if offers_tools(project) and not sorts(project, "tools"):
                yield Listing(call, "tools")
        elif has_skills and _finds_skills(call) and (part := _use_of_skills(file)):
            is_sorted = sorts(project, "skills") or (part == "tools" and sorts(project, part))
            if not is_sorted and not _is_a_lookup_table(call.scope.named):
                yield Listing(call, part)


def _is_unused_wrapper(listing: Call) -> bool:
    """Tell a method that is named nowhere else, or never called with the arguments it needs."""
    function = listing.scope.named
    if function.owner and "tools" in words_in(function.name) and is_uncalled(function):
        return True
    needed = [p for p in function.params if p.position >= 0 and not (p.default or p.rest)]
    if function.name != listing.name or not needed:
        return False
    named = map(call_of, project_mentions(listing, function.name, after=CALLED))
    others = [call for call in named if call and call is not listing]
    return bool(others) and not any(call.args or passed(call, needed[0]) for call in others)


def _is_a_lookup_table(function: Scope) -> bool:
    """Tell a function whose callers only look up an entry of its result, or show it."""
    calls = [call for call in callers(function) if not is_for_display(call)]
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
    if shared := common_caller(listing):
        return shared
    methods = facts_of(listing).mentions.get("method", ())
    named = (each for each in methods if isinstance(each, ir.Field))
    asking = (each for each in named if ir.text_of(each.value) == "tools/list")
    return listing if source_kind(listing) else next(asking, listing)


def common_caller(listing: Call) -> Call | None:
    """Return the call that asks any of several transports, where one sort serves them all."""
    function = listing.scope.named
    if not function.owner or words_in(function.name) != {"list", "tools"}:
        return None
    shared = (call for call in callers(function) if len(callees(call)) > 1)
    return next((c for c in shared if is_for_the_model(c) and not _is_only_named(c)), None)


def is_own_registry(listing: Call) -> bool:
    """A project's registry, or its bridge to a page, often has the method of an MCP client."""
    holder = words_of(listing.receiver)
    is_a_pages = name_of(ir.place_of(listing.callee)[0]) == "window"
    return ("registry" in holder or is_a_pages) and "mcp" not in holder


def _folder_listings(file: SourceFile) -> Iterator[Call]:
    """Yield the listings of folders in functions that neither sort nor print."""
    names = (name for kind in FOLDER_KINDS for name in source_names(file.project, kind))
    of_bun = () if file.kind is Kind.PYTHON or not _runs_on_bun(file.project) else READDIR
    for name in dict.fromkeys((*(name.rpartition(".")[2] for name in names), *of_bun)):
        for call in filter(None, map(call_of, mentions(file, name, CALLED))):
            others = {each.name for each in facts_of(call).calls}
            is_used = call.parent and name_of(call.parent) not in _TESTS
            is_used = is_used and not is_for_display(call)
            is_listing = name in of_bun or source_kind(call) in FOLDER_KINDS
            if is_used and is_listing and others.isdisjoint(SORTS) and not _takes_only_one(call):
                yield call


@memo
def _runs_on_bun(project: Project) -> bool:
    """Node sorts what `readdir` gives, and Bun does not."""
    manifest = project.get("package.json")
    return manifest is not None and bool(_STARTS_BUN.search(manifest.data))


def _takes_only_one(listing: Call) -> bool:
    """Tell a list that is only counted, or asked for its first item."""
    writes = (write for group in facts_of(listing).bindings.values() for write in group)
    for write in writes:
        if write.start <= listing.start < write.end and not write.path and not is_kept(write):
            named = facts_of(write).mentions.get(write.name, ())
            users = {name_of(read.parent) for read in named if isinstance(read, ir.Name)}
            return "len" in users and users <= {"len", "0"}
    return False


def _loads_tools(listing: Call) -> bool:
    """Tell a listing whose modules are imported, so that each registers its tools."""
    later = [call for call in facts_of(listing).calls if call.start > listing.start]
    in_its_loop = (c for c in later if any(_runs_over(b, listing) for b in loops_around(c)))
    helpers = (each for call in in_its_loop for each in callees(call) if each.file is listing.file)
    calls = (*later, *(call for each in helpers for call in each.facts.calls))
    if not any(call.name in _IMPORTERS for call in calls):
        return False
    function = listing.scope.named
    if function.owner and is_uncalled(function):
        return False
    if b"tool" not in listing.file.data.lower() and "tool" not in listing.file.path:
        return False  # plugins of another sort, such as commands
    users = listing.project.containing(function.name.encode(), CODE) if function.name else []
    paths = (file.path for file in (listing.file, *users[:_MOST_USERS]))
    places = [function.name, *(path.split("/", 1)[-1] for path in paths)]  # not the package's name
    return any(words_in(place) & _EXTENSIONS for place in places)


def _runs_over(loop: ir.Block, listing: Call) -> bool:
    return loop.source is not None and listing in expanded(loop.source, 1)


def _finds_skills(listing: Call) -> bool:
    """Tell the discovery of all skills from a search for one, and from their upkeep."""
    function = listing.scope.named
    if not function.name or words_in(function.name) & (_UPKEEP | {"status"}):
        return False
    if not words_in(listing.file.path).isdisjoint(("installer", "install", "hub", "marketplace")):
        return False
    if words_under(listing) & _PARTS_OF_A_SKILL:
        return False
    is_for_one = any("name" in words_in(param.name) for param in function.params)
    if is_for_one:
        return False
    if _WANTS_A_SKILL.search(listing.file.data, function.start, function.end):
        return True
    # Each entry of a folder of skills is mostly read by a helper.
    return "skills" in words_under(listing) and bool(words_in(function.name) & _FINDING)


def _use_of_skills(file: SourceFile) -> Literal["system", "tools"] | None:
    """Say where the skills that a file finds are listed for the model, if anywhere."""
    offered = words_matching(file, [_SKILLS_IN_PROMPT]) or any(
        file.project.holds(word, CODE, (before,)) for word, before in _OFFERS
    )
    if offered and offers_tools(file.project):
        return "system"
    for call in filter(None, map(call_of, mentions(file, "tool", CALLED))):
        if any(
            block.source and "skills" in words_under(block.source)
            for block in call.block.outwards()
        ):
            return "tools"
    return None
