"""Whether the cache markers that a project has anywhere may end up in one request."""

from ctxlint.code import ir
from ctxlint.code.calls import callees
from ctxlint.code.imports import imported_file
from ctxlint.code.meanings import library_names
from ctxlint.code.modules import in_comment, mentions, module_of, search_word, words_matching
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.code.stale import is_out_of_use
from ctxlint.code.text_outline import scope_at
from ctxlint.code.unwired import is_an_entry, is_uncalled
from ctxlint.code.variables import home
from ctxlint.harness.arguments import given
from ctxlint.harness.bundles import bundled_package
from ctxlint.harness.libraries import Library
from ctxlint.harness.markers import MARKER_NAMES, is_about_models, is_removal
from ctxlint.harness.matching import names_package
from ctxlint.harness.model_call import ModelCall
from ctxlint.harness.requests import model_calls
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import Project, memo
from ctxlint.project.source import CODE, DATA, SourceFile

_HELPER_DEPTH = 2
_OF_CACHING = lazy_pattern(rb"ach(?:e|ing)")
_EVERYTHING = lazy_pattern(rb" \*")
_MARKS = lazy_pattern(
    r"(?i)_?(?:set|add|apply|with|inject|insert|enable)\w*"
    r"(?:cache_?(?:control|(?:break)?point|marker)s?|prompt_?cach(?:e|ing))"
)


@memo
def switching_files(project: Project, library: Library) -> list[SourceFile]:
    """Return the files that name one of the library's ways to ask for caching."""
    found = {
        file: None
        for word in (library.caching.switches if library.caching else ())
        for file in project.containing(word.encode(), CODE | DATA)
        if is_about_models(file) or names_package(file, library)
        if not all(_is_inert(file, at) for at in file.offsets(word.encode()))
        if file.kind in DATA or not is_out_of_use(file)
        if file.kind in DATA
        or (b"ephemeral" in file.words and f"{word}?:".encode() not in file.data)
        # Code that only takes markers out, for a provider that refuses them, sets none.
        or not all(map(is_removal, mentions(file, word)))
    }
    return list(found)


def _is_inert(file: SourceFile, at: int) -> bool:
    return bool(bundled_package(file, at)) or in_comment(file.data, at)


def _is_left_unused(marking: SourceFile, call: ModelCall) -> bool:
    """Tell markers that nothing sets, in a project that makes the request itself."""
    switches = call.library.caching.switches if call.library.caching else ()
    places = (at for word in switches for at in marking.offsets(word.encode()))
    setters = (scope_at(marking, at).named for at in places if not _is_inert(marking, at))
    return all(map(_is_forgotten, setters)) and not is_uncalled(call.call.scope.named)


@memo
def _is_forgotten(function: Scope) -> bool:
    """Tell a plain function that nothing calls, and that no entry offers to the project's users."""
    file = function.file
    if function.kind is not ScopeKind.FUNCTION or function.owner or is_an_entry(file):
        return False
    naming = file.project.containing(search_word(function.name))
    if any(each.kind not in CODE or is_an_entry(each) for each in naming):
        return False
    helpers = (each for call in function.facts.calls for each in callees(call))
    # One that leads to a request is where a user starts.
    if not is_uncalled(function) or any(model_calls(each.file) for each in (function, *helpers)):
        return False
    exporting = file.project.containing(b"export", CODE, after=_EVERYTHING)
    return not any(_imports(each, file) for each in exporting)


def borrows_a_marker(file: SourceFile) -> bool:
    """Say whether a file imports a dependency's helper that is named for setting markers."""
    names = filter(_MARKS.fullmatch, words_matching(file, [_OF_CACHING]))
    bound = (n for name in names for n in mentions(file, name) if isinstance(n, ir.Binding))
    return any(isinstance(each.value, ir.Import) and library_names(each.value) for each in bound)


def may_reach(marking: SourceFile, call: ModelCall) -> bool:
    """A marker may be added anywhere on the way, unless it belongs to another client's requests."""
    file = call.call.file
    if marking is file or marking.kind in DATA:
        return True
    if _is_left_unused(marking, call):
        return False
    if call.form.does != "request":
        return True
    own_client = any(each.library is call.library for each in model_calls(marking))
    return (
        not own_client or _imports(file, marking) or _imports(marking, file) or bool(call.markers)
    )


def _imports(importer: SourceFile, imported: SourceFile) -> bool:
    stem = imported.path.rpartition("/")[2].partition(".")[0].rpartition("-")[2]
    module = module_of(importer)
    return any(
        isinstance(binding.value, ir.Import)
        and imported in (imported_file(importer, name) for name in _module_names(binding.value))
        for facts in {module.innermost(at).facts_at(at) for at in importer.offsets(stem.encode())}
        for bindings in facts.bindings.values()
        for binding in bindings
    )


def _module_names(node: ir.Import) -> tuple[str, str]:
    return node.module, f"{node.module.removesuffix('.')}.{node.name}"


def is_sealed(call: ModelCall) -> bool:
    """Tell a request whose function keeps the history to itself, and to which no marker flows."""
    if call.library.provider != "anthropic" or call.form.does != "request" or call.markers:
        return False
    history = call.history
    writes = [step.node for step in history.additions if isinstance(step.node, ir.Binding)]
    if not writes or not history.grows or history.parameters or history.cut_short:
        return False
    around = [scope for scope in call.call.scope.outwards() if scope.kind is ScopeKind.FUNCTION]
    if any(write.name == ir.THIS or home(write) not in around for write in writes):
        return False
    if call.has_unseen_options or not all(isinstance(s.node, ir.Name) for s in call.messages):
        return False
    if any(_may_mark(scope, _HELPER_DEPTH) for scope in around):
        return False
    return not any(given(call.call, call.holders, place, climbs=2) for place in call.form.markers)


def _may_mark(function: Scope, depth: int) -> bool:
    """Look for a marker in a function and in its helpers, which may set one in place."""
    if any(mentions(function.file, name, within=function) for name in MARKER_NAMES):
        return True
    calls = (call for call in function.facts.calls if depth and (call.args or call.keywords))
    helpers = (each for call in calls for each in callees(call) if each.kind is ScopeKind.FUNCTION)
    return any(_may_mark(helper, depth - 1) for helper in helpers)
