"""The calls that ask an MCP server for whichever tool the model names, and the cuts after them."""

from collections.abc import Iterator

from ctxlint.code import ir
from ctxlint.code.calls import callees, callers, is_popular
from ctxlint.code.identifiers import last_word
from ctxlint.code.scopes import ScopeKind
from ctxlint.code.values import values
from ctxlint.harness.dispatch import is_a_trial
from ctxlint.harness.mcp import asked_tool, client_calls
from ctxlint.harness.results import dispatches
from ctxlint.harness.shared_caps import may_cut_results
from ctxlint.harness.spawns import has_cut
from ctxlint.harness.usual_tools import calls_a_model
from ctxlint.harness.wrappers import cuts_after, is_cut_by_a_helper
from ctxlint.patterns import lazy_pattern
from ctxlint.project.source import SourceFile

_NAMES_A_CAP = lazy_pattern(rb"(?i)truncat\w*[(\]]|max_?\w{0,9}(?:result|output|response|chars)")
_LOCAL = ("options", "opts", "registry")  # their `call_tool` runs the program's own code
_DEPTH = 3  # levels of callers


def uncut_bridges(file: SourceFile) -> Iterator[ir.Call]:
    project = file.project
    for call in client_calls(file, "mcp") if not is_a_trial(file) else ():
        is_probe = any(isinstance(arg, ir.Record) and not arg.fields for arg in call.args)
        is_local = last_word(ir.name_of(call.receiver)) in _LOCAL
        if is_probe or is_local or _names_fixed_tools(call):
            continue
        is_harness = dispatches(project) or calls_a_model(project)
        if is_harness and not may_cut_results(project) and not _is_cut(call):
            yield call


def uses_of(call: ir.Call, depth: int = _DEPTH) -> list[ir.Call]:
    """Return the calls of the function that holds a call, and those of their functions in turn."""
    function = call.scope.named
    if not depth or function.kind is not ScopeKind.FUNCTION or is_popular(function):
        return []
    return [each for use in callers(function) for each in (use, *uses_of(use, depth - 1))]


def _names_fixed_tools(call: ir.Call) -> bool:
    """Tell a program's own use of a server from a bridge, whose tool a model or a listing names."""
    name = asked_tool(call)
    made = [step.node for step in values(name, climbs=3)] if name else []
    prefixed = (n for n in made if isinstance(n, ir.Concat) and n.scope is call.scope)
    return bool(made) and (
        all(map(_is_fixed, made)) or any(ir.text_of(n.parts[0]) for n in prefixed)
    )


def _is_fixed(name: ir.Node) -> bool:
    """A text that stands in for a missing name, as in `entry.get("name", "")`, fixes nothing."""
    holder = name.parent
    is_default = isinstance(holder, ir.Call) and holder.name in ("get", "getattr")
    is_fallback = isinstance(holder, ir.Choice) and holder.test is None
    return bool(ir.text_of(name)) and not (is_default or is_fallback)


def _is_cut(call: ir.Call) -> bool:
    """A client's cut is for its results. A dispatcher's may be for its other tools."""
    uses = uses_of(call)
    own = [call, *(use for use in uses if "mcp" in use.file.path.lower())]
    later = (c for each in own for c in each.scope.facts_at(each.start).calls if c.end > each.end)
    helpers = (helper for each in later for helper in callees(each))
    return (
        any(_NAMES_A_CAP.search(each.file.data) for each in own)
        or any(map(has_cut, (*(each.scope for each in own), *helpers)))
        or any(cuts_after(use) or is_cut_by_a_helper(use) for use in (call, *uses))
    )
