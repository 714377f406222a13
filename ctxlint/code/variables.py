"""Which variable a name refers to, and which writes to it can reach a read."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import takewhile
from operator import attrgetter

from ctxlint.code import ir
from ctxlint.code.ir import ANY, Binding, Block, BlockKind, Name, Node, Path, Write, name_of
from ctxlint.code.modules import module_of, search_word
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import memo
from ctxlint.project.source import Kind

# What follows a name where it may be written. It only decides which functions to lower.
WRITTEN = lazy_pattern(
    rb"(?:[?!]?\.\w+|\[[^\n=]*?\])*\s*(?:(?::[^=\n]+|[-+|?]{0,2})=(?![=>])|\+\+)|(?:\[[^\n=]*?\]|\.\w+)*?"
    rb"\??\.(?:append|push|unshift|add|insert|set|setdefault|put|extend|update|write)\w{0,7}\("
)
# Each read weighs each write, so a generated function would take time by the square of its size.
_MOST_WRITES, _NEARBY_WRITES = 1000, 20
_COPYING = ("list", "dict", "copy", "deepcopy", "slice", "structuredClone")
_DOT = ord(".")
_ALWAYS_RUN = (BlockKind.TRY, BlockKind.WITH)


def _owns(scope: Scope, name: str, offset: int) -> bool:
    bindings = scope.bindings(name)
    if not bindings or scope.kind is ScopeKind.MODULE:
        return bool(bindings)
    if scope.file.kind is not Kind.PYTHON:
        return any(binding.declared and binding.block.holds(offset) for binding in bindings)
    return name not in scope.facts_at(offset).outer_names and any(
        not binding.path and binding.call is None and binding.key is None for binding in bindings
    )


def home(node: Name | Binding) -> Scope | None:
    """Return the scope whose variable a name is. A builtin or a global of the host has none."""
    start = node.block.scope
    scope: Scope | None = start
    while scope is not None:
        if (scope is start or scope.kind is not ScopeKind.CLASS) and _owns(
            scope, node.name, node.start
        ):
            return scope
        scope = scope.parent
    return None


def writing_scopes(outer: Scope, name: str, before: tuple[bytes, ...] = ()) -> list[Scope]:
    """Return the scopes inside another whose text may write to a name."""
    data, word = outer.file.data, search_word(name)
    size = len(word)
    found: dict[Scope, None] = {}
    for at in _occurrences(outer, word):
        is_led = data.endswith(before, 0, at) if before else data[at - 1] != _DOT
        if is_led and WRITTEN.match(data, at + size):
            found[module_of(outer.file).innermost(at)] = None
    return [scope for scope in found if scope is not outer]


def _occurrences(scope: Scope, word: bytes) -> Iterable[int]:
    file = scope.file
    if scope.kind is ScopeKind.MODULE:
        return file.offsets(word)
    places = scope.facts.scopes if scope.kind is ScopeKind.FUNCTION else [scope]
    found = file.offsets_between(word, places[0].start, scope.end) if places else ()
    return [at for at in found if any(each.start <= at < each.end for each in places)]


@memo
def _closure_writes(scope: Scope, name: str) -> list[Binding]:
    return [
        binding
        for nested in writing_scopes(scope, name)
        for binding in nested.bindings(name)
        if home(binding) is scope
    ]


def writes(scope: Scope, name: str) -> Sequence[Binding]:
    """Return every write to a scope's variable, also those made by functions inside it."""
    own = scope.bindings(name)
    if scope.kind is ScopeKind.FUNCTION and not scope.facts.scopes:
        return own
    if scope.kind is ScopeKind.MODULE and all(
        binding.value.start == binding.start for binding in own
    ):
        return own  # functions, classes and imports are not written to
    return [*own, *_closure_writes(scope, name)]


@memo
def reaching(use: Name, path: Path = ()) -> Sequence[Binding]:
    """Return the writes whose value a read of `use`, or of the part `path` of it, may see."""
    scope = home(use)
    if scope is None:
        return ()
    candidates = writes(scope, use.name)
    if len(candidates) == 1:
        return candidates
    if len(candidates) > _MOST_WRITES:
        candidates = _nearest(candidates, use)
    here = use.block.scope
    elsewhere = [b for b in candidates if b.block.scope is not here and _in_sight(b, use, scope)]
    local = [b for b in candidates if b.block.scope is here and _can_precede(b, use)]
    cut = _last_overwrite(local, use, path)
    if cut < 0:
        return [*elsewhere, *local]
    fresh = [b for b in local if b.start >= cut and not _overwritten_next_round(b, use, cut)]
    return [*elsewhere, *fresh] if here is scope else fresh


def assigning(use: Name) -> Sequence[Binding]:
    """Like `reaching`, but spares the additions to a variable that has many and one assignment."""
    scope = use.block.scope
    is_busy = scope.kind is ScopeKind.FUNCTION and len(scope.bindings(use.name)) > _NEARBY_WRITES
    if not is_busy:
        return reaching(use)
    assigned = _assignments(scope, use.name)
    if len(assigned) == 1 and assigned[0].block.holds(use.start):
        return assigned
    return [each for each in reaching(use) if not _is_chained(each)]


@memo
def _assignments(scope: Scope, name: str) -> list[Binding]:
    whole = (each for each in writes(scope, name) if each.write is Write.ASSIGN and not each.path)
    return [each for each in whole if not _is_chained(each)]


def _is_chained(write: Binding) -> bool:
    """Recognise `builder = builder.add(...)`, after which it is the same sort of thing."""
    receiver = write.value.receiver if isinstance(write.value, ir.Call) else None
    return isinstance(receiver, Name) and receiver.name == write.name


def _nearest(bindings: Sequence[Binding], use: Name) -> Sequence[Binding]:
    use.project.report_problem(
        use.file.path,
        f"`{use.name}` is written more than {_MOST_WRITES:,} times; only the nearest are followed",
    )
    at = bisect_left(bindings, use.start, key=attrgetter("start"))
    return bindings[max(at - _NEARBY_WRITES, 0) : at + _NEARBY_WRITES]


def _in_sight(binding: Binding, use: Name, scope: Scope) -> bool:
    return not binding.declared or binding.scope is not scope or binding.block.holds(use.start)


def shared_loop(first: Node, second: Node) -> Block | None:
    """Return the innermost loop that holds both nodes."""
    for block in first.block.outwards():
        if block.kind is BlockKind.LOOP and block.holds(second.start):
            return block
    return None


def is_used_up(collection: Node, later: Node) -> bool:
    """Tell a collection that is joined into a text before some later code can add to it."""
    is_earlier = collection.scope is later.scope and collection.end <= later.start
    is_joined = name_of(collection.parent) == "join"
    return is_earlier and is_joined and shared_loop(collection, later) is None


def fillings(param: ir.Param) -> list[Binding]:
    """Return a function's writes to a parameter, up to where it takes a copy to work on."""
    found = (write for write in writes(param.scope, param.name) if write.value is not param)
    return list(takewhile(lambda write: not _takes_a_copy(write), found))


def _takes_a_copy(write: Binding) -> bool:
    if write.write is not Write.ASSIGN or write.path or write.block.parent:
        return False
    is_called = isinstance(write.value, ir.Call) and write.value.name in _COPYING
    return is_called or isinstance(write.value, (ir.Items, ir.Record, ir.Slice))


def _can_precede(binding: Binding, use: Name) -> bool:
    if binding.declared and not binding.block.holds(use.start):
        return False
    if binding.end > use.start:
        hoisted = binding.value.start == binding.start and binding.declared
        return hoisted or shared_loop(binding, use) is not None
    for block in binding.block.outwards():
        if block.holds(use.start):
            return True
        if _leaves_function(block) or any(arm.holds(use.start) for arm in block.arms):
            return shared_loop(binding, use) is not None
    return True


def _leaves_function(block: Block) -> bool:
    return block.returns and block.exits and block.kind is BlockKind.BRANCH


def _last_overwrite(bindings: list[Binding], use: Name, path: Path) -> int:
    """Return where the last write that always replaces the value begins, or -1."""
    replacing = [
        binding
        for binding in bindings
        if binding.write is Write.ASSIGN
        and binding.end <= use.start
        and binding.path == path[: len(binding.path)]
        and ANY not in binding.path
    ]
    covered: set[Block] = set()
    for binding in reversed(replacing):
        block = binding.block
        while not block.holds(use.start) and block.parent:
            covered.add(block)
            exhaustive = len(block.arms) > 1 and block.arms[-1].test is None
            if block.kind not in _ALWAYS_RUN and not (
                exhaustive and all(arm in covered or arm.exits for arm in block.arms)
            ):
                break
            block = block.parent
        else:
            return binding.start
    return -1


def _overwritten_next_round(binding: Binding, use: Name, cut: int) -> bool:
    loop = shared_loop(binding, use) if binding.end > use.start else None
    return loop is not None and loop.holds(cut)


def definition_of(node: Node) -> Node:
    """See through variables that have a single plain assignment in reach."""
    for _ in range(5):
        if not isinstance(node, Name):
            break
        assigned = [b for b in reaching(node) if b.write is Write.ASSIGN and not b.path]
        if len(assigned) != 1:
            break
        node = assigned[0].value
    return node
