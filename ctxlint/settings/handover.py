"""Whether a group of settings is passed on whole, so that its keys need no reader here."""

from itertools import islice

from ctxlint.code import ir
from ctxlint.code.calls import callees
from ctxlint.code.ir import Node, name_of
from ctxlint.code.meanings import Instance, lineage, meanings
from ctxlint.code.modules import family, mentions, project_mentions, search_word
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import Project, memo
from ctxlint.settings.names import known, snake
from ctxlint.settings.value_trail import are_related, is_log

_CALLED = lazy_pattern(rb"\)?\(")
_MOST_CALLS = 20
_ITERATIONS = frozenset({"items", "values", "entries"})


def is_handed_over(node: Node, depth: int = 3) -> bool:
    """Whether a mapping goes to a library, is looped over or is indexed at run time."""
    holder = node.parent
    if isinstance(holder, ir.Index):
        return holder.base is node
    if isinstance(holder, ir.Attr):
        return holder.name in _ITERATIONS or (holder.name == "get" and holder.parent is not None)
    if isinstance(holder, (ir.Choice, ir.Spread, ir.Field, ir.Record)):
        return is_handed_over(holder, depth)
    if isinstance(holder, ir.Call) and node is not holder.callee:
        if holder.name in known("writers") or is_log(holder):
            return False
        is_unpacked = isinstance(node, ir.Field) and node.name is None and holder.name[:1].islower()
        return is_unpacked or not callees(holder)
    if isinstance(holder, ir.Exit) and depth:
        calls = project_mentions(
            holder, holder.scope.name or "_", family(holder.file), after=_CALLED
        )
        return any(
            is_handed_over(name.parent, depth - 1)
            for name in islice(calls, _MOST_CALLS)
            if isinstance(name.parent, ir.Call) and name.parent.callee is name
        )
    if isinstance(holder, ir.Binding) and depth and holder.scope.kind is ScopeKind.FUNCTION:
        within = holder.scope.owner if holder.path else holder.scope
        return any(
            isinstance(read, (ir.Name, ir.Attr)) and is_handed_over(read, depth - 1)
            for read in mentions(node.file, name_of(holder), within=within)
        )
    return False


@memo
def is_read_by_name(project: Project, key: str) -> bool:
    """Whether code looks a key up, which shows that it reads the key's mapping one by one."""
    reads = project_mentions(project, key, before=(b".", b'["', b'("', b"['", b"('"))
    return any(not isinstance(read, (ir.Binding, ir.Field)) for read in reads)


@memo
def exports_of(cls: Scope) -> list[Node]:
    """Return the expressions that may turn an instance into a mapping."""
    names = [snake(cls.name), *(ancestor.name for ancestor in lineage(cls))]
    files = (
        f for name in names for f in cls.project.containing(search_word(name), family(cls.file))
    )
    found: list[Node] = []
    for file in dict.fromkeys(files):
        for export in sorted(known("exports")):
            for node in mentions(file, export, before=(b".",) if export == "dict" else ()):
                call = node.parent if isinstance(node.parent, ir.Call) else None
                result = call if call and call.callee is node else node
                subject = node.base if isinstance(node, ir.Attr) else None
                subject = call.args[0] if call and call is result and call.args else subject
                if subject and _may_be(subject, cls):
                    found.append(result)
    return found


def _may_be(node: Node, cls: Scope) -> bool:
    return snake(name_of(node)) == snake(cls.name) or any(
        isinstance(meaning, Instance) and are_related(cls, meaning.of) for meaning in meanings(node)
    )
