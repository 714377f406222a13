"""The tests of size that let only a small value pass, and the helpers that hold one or a slice."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from ctxlint.code import ir
from ctxlint.code.builtins import ORDERINGS, words
from ctxlint.code.calls import callees
from ctxlint.code.flow import Step
from ctxlint.code.ir import ANY, THIS, Block, BlockKind, Node, Write, name_of
from ctxlint.code.ir_questions import expanded, facts_of, slices_in, words_under
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.code.values import number
from ctxlint.code.variables import definition_of, reaching, shared_loop
from ctxlint.harness.caps import (
    LIMIT_NAME,
    MEASURES,
    NO_CAP,
    SMALLEST_LIMIT,
    Cap,
    is_capping_call,
    limit_of,
)
from ctxlint.patterns import lazy_pattern, name_pattern
from ctxlint.project.project import memo

_SMALLEST_FILE = 1000  # below it, `size` counts the entries of a map
_TOTAL = "+"  # the subject of a test of a running total
_FILE_SIZES = words("st_size getsize size")
_JUDGES_SIZE = lazy_pattern(
    r"(?i)(?:check|evaluate|validate|exceeds)\w*(?:size|length)$|too_?(?:large|long|big)$"
)
_ROUNDS = words(
    """step steps turn turns iter iters iteration iterations round rounds retry retries attempt
    attempts loop loops depth calls"""
)
_CHECKS = name_pattern(r"(?i)check|ensure|validate|assert|guard|enforce")
_MEGABYTES = lazy_pattern(r"1024 ?\* ?1024|_mb\b|[a-z_]M[Bb]\b")
_ABOUT_SIZE = name_pattern(
    r"(?i)limit|fits|size|large|long|big|exceed|truncat|(?:should|needs)_?summar"
)


class _Guard(NamedTuple):
    """A test of size. In `block` the value is large or, with `small`, small."""

    block: Block
    small: bool
    subjects: frozenset[str]  # ANY stands for a size that is not tied to one variable
    limit: float | None
    bound: Node
    optional: bool = False  # it tests whether there is a limit, not a size


@memo
def may_cut(call: ir.Call, smallest: float = 0, depth: int = 2) -> bool:
    """Check a name against the body: `run_with_limit` may limit concurrency, and cut nothing."""
    functions = [each for each in callees(call) if each.kind is ScopeKind.FUNCTION]
    if not functions or not depth:
        return is_capping_call(call)
    for scope in (each for function in functions for each in (function, *function.facts.scopes)):
        uses = (node.parent for found in scope.facts.mentions.values() for node in found)
        bounds = (use.high or use.low for use in uses if isinstance(use, ir.Slice))
        sizes = (number(bound) for bound in filter(None, bounds))
        limits = (guard.limit for guard in _guards(scope) if not guard.optional)
        if any(size is None or abs(size) >= smallest for size in chain(limits, sizes)):
            return True
        if any(may_cut(inner, smallest, depth - 1) for inner in scope.facts.calls):
            return True
    return False


def checked_cap(node: Node) -> Cap | None:
    """Recognise `cut = truncate(text)`, then `cut.text if cut.was_cut else text`."""
    block = node.block
    if (
        not isinstance(node, ir.Name)
        or len(block.arms) != 2
        or (test := block.arms[0].test) is None
    ):
        return None
    for made in (definition_of(each) for each in test.walk() if isinstance(each, ir.Name)):
        if (
            isinstance(made, ir.Call)
            and is_capping_call(made)
            and node.name in map(name_of, made.args)
        ):
            return Cap("some", made)
    return None


def _variables(node: Node, depth: int = 2) -> Iterator[str]:
    """Yield the variables and fields that a value is made from."""
    for each in node.walk():
        is_called = isinstance(each.parent, ir.Call) and each.parent.callee is each
        if isinstance(each, (ir.Name, ir.Attr)) and each.name != THIS and not is_called:
            yield each.name
            is_local = depth and each.scope.bindings(each.name)
            for binding in reaching(each) if isinstance(each, ir.Name) and is_local else ():
                if binding.scope is each.scope and not isinstance(binding.value, ir.Param):
                    yield from _variables(binding.value, depth - 1)


def _measured(node: Node, depth: int = 2) -> Iterator[str]:
    """Yield the variables whose size an expression is."""
    for each in node.walk():
        name = name_of(each)
        if isinstance(each, (ir.Attr, ir.Call)) and name in _FILE_SIZES:
            yield ANY
        elif isinstance(each, ir.Call) and MEASURES.fullmatch(name) and each.args:
            yield from _variables(each.args[0])
        elif isinstance(each, ir.Attr) and MEASURES.fullmatch(name):
            yield from _variables(each.base)
        elif isinstance(each, ir.Name) and depth:
            for binding in reaching(each):
                if binding.write is Write.EXTEND or "enumerate(" in binding.value.source_text[:12]:
                    yield _TOTAL
                elif binding.scope is each.scope:
                    yield from _measured(binding.value, depth - 1)


@memo
def _guards(scope: Scope) -> list[_Guard]:
    guards: list[_Guard] = []
    for block in scope.facts.blocks if scope.kind is ScopeKind.FUNCTION else ():
        if block.test is not None and block.kind is not BlockKind.WITH:
            guards += (each for test in _reasons(block.test) for each in _size_tests(block, test))
            guards += _optional_limits(block, block.test)
            guards += _refusals(block, block.test)
            guards += _size_predicates(block, block.test)
    return guards


def _reasons(test: Node) -> list[Node]:
    """Return a test's value or, for `is_large or is_binary`, that of each part."""
    is_either = isinstance(test, ir.Choice) and test.test is None
    return [definition_of(each) for each in (test.children() if is_either else [test])]


def _size_tests(block: Block, test: Node) -> Iterator[_Guard]:
    for node in test.walk():
        if isinstance(node, ir.Op) and node.operator in ORDERINGS and len(node.operands) == 2:
            for side, (size, bound) in enumerate((node.operands, node.operands[::-1])):
                if isinstance(bound, ir.Const) and bound.value in (0, 1):
                    continue  # as with most tests; what they measure is not worth following
                subjects = frozenset(_measured(size))
                if name_of(size) in ("len", "length"):
                    subjects -= {ANY}  # its entries may hold the sizes of files
                limit = number(bound) if subjects else None
                if limit is None:
                    measures = any(MEASURES.fullmatch(name_of(each)) for each in bound.walk())
                    is_named = not measures and bool(LIMIT_NAME.search(bound.source_text))
                    is_limit = is_named or bool(subjects and _is_a_length_to_keep(bound))
                    is_limit = is_limit and not _MEGABYTES.search(bound.source_text)
                else:
                    smallest = _SMALLEST_FILE if ANY in subjects else SMALLEST_LIMIT
                    is_limit = smallest <= limit < NO_CAP
                is_of_the_run = "usage" in words_under(size) or words_under(bound) & _ROUNDS
                if subjects and is_limit and not is_of_the_run:
                    yield _Guard(
                        block, node.operator.startswith("<") != bool(side), subjects, limit, bound
                    )
                    break


def _is_a_length_to_keep(bound: Node) -> bool:
    """Recognise a parameter, whatever its name, by which its function also slices."""
    if not isinstance(bound, ir.Name) or not isinstance(definition_of(bound), ir.Param):
        return False
    lengths = (cut.low if cut.high is None else cut.high for cut in slices_in(bound.scope))
    return any(each and each.source_text.lstrip("-") == bound.name for each in lengths)


def _refusals(block: Block, test: Node) -> Iterator[_Guard]:
    """Recognise `error = check_size(text)`, then `if error: return error`."""
    if block.exits and isinstance(test, (ir.Name, ir.Call)):
        for call in definition_of(test).walk():
            if isinstance(call, ir.Call) and call.args and _JUDGES_SIZE.search(call.name):
                yield _Guard(block, False, frozenset(_variables(call.args[0])), None, test)


def _size_predicates(block: Block, test: Node) -> Iterator[_Guard]:
    """Recognise `if fits(text)`, where the function returns a test of size."""
    is_negated = isinstance(test, ir.Op) and test.operator == "not"
    asked = test.children()[0] if is_negated else test
    writes = facts_of(block).bindings.get(asked.name, ()) if isinstance(asked, ir.Name) else ()
    call = writes[0].value if len(writes) == 1 else asked
    if isinstance(call, ir.Call) and call.args and _ABOUT_SIZE.search(call.name):
        results = (result for each in callees(call)[:1] for result in each.results)
        tests = (part for result in results for part in expanded(result) if isinstance(part, ir.Op))
        for inner in islice((guard for each in tests for guard in _size_tests(block, each)), 1):
            subjects = frozenset(_variables(call.args[0]))
            yield inner._replace(small=inner.small != is_negated, subjects=subjects)


def _optional_limits(block: Block, test: Node) -> Iterator[_Guard]:
    """`if limit: text = text[:limit]` is a cap where the limit has a default or is given."""
    if isinstance(test, ir.Op) and test.operator in ("!=", ">"):
        if isinstance(other := test.operands[-1], ir.Const) and other.value:
            return
        test = test.operands[0]
    if isinstance(test, (ir.Name, ir.Attr)) and LIMIT_NAME.search(test.name):
        bindings = block.scope.facts_at(block.start).bindings
        cut = [name for name, writes in bindings.items() if any(b.block is block for b in writes)]
        # What runs only without the limit is not on the default path.
        yield _Guard(block, False, frozenset([*cut, ANY]), None, test, optional=True)


def _passes_only_small(guard: _Guard, node: Node) -> bool:
    block = guard.block
    if block.holds(node.start):
        return guard.small
    later = block.arms[block.arms.index(block) + 1 :] if block.arms else ()
    if any(arm.holds(node.start) for arm in later):
        return not guard.small
    if node.start < block.end:
        return False
    if guard.small:
        return bool(later) and later[-1].test is None and all(arm.exits for arm in later)
    return block.exits or block.kind is BlockKind.LOOP


def _rewrites(guard: _Guard, binding: ir.Binding, read: Node) -> bool:
    """Recognise `if len(text) > LIMIT: text = ...` between a write and a read."""
    block = guard.block
    after_write = binding.scope is not block.scope or binding.start < block.start
    before_read = read.scope is not block.scope or read.start >= block.end
    large = [arm for arm in block.arms if arm is not block] if guard.small else [block]
    return (
        after_write
        and before_read
        and any(
            other.write is Write.ASSIGN and arm.holds(other.start)
            for other in block.scope.bindings(binding.name)
            for arm in large
        )
    )


def guard_cap(step: Step) -> Cap | None:
    """Return the test of size that lets only a small value pass this step."""
    node = step.node
    guards = _guards(node.block.scope)
    if (
        isinstance(node, ir.Binding)
        and step.previous
        and step.previous.node.scope is not node.scope
    ):
        guards = guards + _guards(step.previous.node.scope)
    for guard in guards:
        if _guarded(guard, step):
            limit: float | None
            if guard.optional:
                limit = limit_of(guard.bound, step.frame) or NO_CAP
            else:
                limit = number(guard.bound, step.frame) if step.frame else guard.limit
            if limit is None or limit < NO_CAP:
                keeps_head = _stops_growth(guard, node)
                return Cap("head" if keeps_head else "some", guard.block.test or node, limit)
    return None


def _stops_growth(guard: _Guard, node: Node) -> bool:
    """Recognise text that is added to only until it is long enough, so that its end is lost."""
    block = guard.block
    if isinstance(node, ir.Name) and not (guard.optional or guard.small):
        grown = (b for b in reaching(node) if b.write is not Write.ASSIGN)
        return any(shared_loop(b, block.test or b) and _stops_growth(guard, b) for b in grown)
    if guard.optional or not isinstance(node, ir.Binding) or node.write is Write.ASSIGN:
        return False
    if guard.small:
        # Another branch may add a notice, but one that takes the text too keeps an end.
        added = set(_variables(node.value, 0))
        uses = (use for name in added for use in facts_of(block).mentions.get(name, ()))
        others = [arm for arm in block.arms if arm is not block]
        is_dropped = not any(arm.holds(use.start) for use in uses for arm in others)
        return block.kind is BlockKind.BRANCH and is_dropped and block.holds(node.start)
    exits = block.scope.facts_at(block.start).exits
    return any(each.block is block and each.keyword == "break" for each in exits)


def refusal_before(read: ir.Call) -> Cap | None:
    """Recognise an earlier call of a helper that raises where a file is too large."""
    earlier = (call for call in facts_of(read).calls if call.end <= read.start)
    checks = (call for call in earlier if _CHECKS.search(call.name))
    for helper in (each for call in checks for each in callees(call)):
        for guard in _guards(helper):
            raises = any(
                e.keyword == "raise" and e.block is guard.block for e in helper.facts.exits
            )
            if raises and ANY in guard.subjects and not (guard.small or guard.optional):
                return Cap("some", guard.bound, guard.limit)
    return None


def has_size_test(scope: Scope) -> bool:
    return any(not guard.optional and (guard.limit or NO_CAP) > 100 for guard in _guards(scope))


def _guarded(guard: _Guard, step: Step) -> bool:
    node, subjects, block = step.node, guard.subjects, guard.block
    if not isinstance(node, ir.Binding):
        about = ANY in subjects or (not isinstance(node, ir.Call) and name_of(node) in subjects)
        return about and _passes_only_small(guard, node)
    read = step.previous.node if step.previous else node
    about = name_of(node) in subjects or node.name in subjects
    if (
        node.write is not Write.ASSIGN
        and block.scope is node.scope
        and (about or _TOTAL in subjects)
    ):
        # A value that grows piece by piece, in a loop or a callback, is tested as it grows.
        if node.scope is not read.scope or shared_loop(node, block.test or node):
            return True
        if guard.small and block.holds(node.start):
            return True
    is_copy = isinstance(node.value, ir.Name) and node.value.name in subjects
    return (about or is_copy) and _rewrites(guard, node, read)
