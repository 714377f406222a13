"""Whether a group of settings is passed on whole, so that its keys need no reader here."""

from collections.abc import Sequence
from itertools import islice

from ctxlint.code import ir
from ctxlint.code.calls import callees, passed
from ctxlint.code.identifiers import parts
from ctxlint.code.ir import Node, name_of
from ctxlint.code.meanings import Instance, lineage, meanings
from ctxlint.code.modules import family, mentions, project_mentions, search_word
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import Project, memo
from ctxlint.project.source import CODE, Kind, SourceFile
from ctxlint.settings.mere_reads import is_log, outwards
from ctxlint.settings.names import is_limit, known, snake
from ctxlint.settings.namesakes import are_related, sections_of_type

_CALLED = lazy_pattern(rb"\)?\(")
_MOST_CALLS = 20
_MOST_KEYS = 12
_LOOKUPS = (b".", b'["', b'("', b"['", b"('")
_HOLDERS = ("onfig", "CONFIG", "cfg", "ettings", "options", "DEFAULTS", ".model")
_STEPS_IN = (".", '["', "['", '.get("', ".get('", "().")
_ITERATIONS = frozenset({"items", "values", "entries"})


def is_handed_over(node: Node, depth: int = 3, *, surely: bool = False) -> bool:
    """Whether a mapping goes to a library or another program, is looped over or is indexed.

    With `surely`, only the first counts: the others are mostly how settings are shown and saved.
    """
    holder = node.parent
    if isinstance(holder, ir.Index):
        return holder.base is node and not surely
    if isinstance(holder, ir.Attr):
        return not surely and (holder.name in _ITERATIONS or _is_looked_into(holder))
    if isinstance(holder, (ir.Choice, ir.Spread, ir.Field, ir.Record)):
        return is_handed_over(holder, depth, surely=surely)
    if isinstance(holder, ir.Call) and node is not holder.callee:
        if holder.name in known("writers") or is_log(holder):
            return False
        is_unpacked = isinstance(node, ir.Field) and node.name is None and holder.name[:1].islower()
        return is_unpacked or not callees(holder) or _sends(holder, node)
    if isinstance(holder, ir.Exit) and depth and not (surely and holder.scope.owner):
        calls = project_mentions(
            holder, holder.scope.name or "_", family(holder.file), after=_CALLED
        )
        return any(
            is_handed_over(name.parent, depth - 1, surely=surely)
            for name in islice(calls, _MOST_CALLS)
            if isinstance(name.parent, ir.Call) and name.parent.callee is name
        )
    if isinstance(holder, ir.Binding) and depth and holder.scope.kind is ScopeKind.FUNCTION:
        within = holder.scope.owner if holder.path else holder.scope
        return any(
            isinstance(read, (ir.Name, ir.Attr)) and is_handed_over(read, depth - 1, surely=surely)
            for read in mentions(node.file, name_of(holder), within=within)
        )
    return False


def is_taken_apart(entry: ir.Field) -> bool:
    """Whether the project itself looks up most other keys of an entry's object."""
    record = entry.parent
    if record is None or any(isinstance(each, (ir.Call, ir.Items)) for each in outwards(record)):
        return False
    names = (name_of(each) for each in record.children() if each is not entry)
    keys = [name for name in names if len(parts(name)) > 1][:_MOST_KEYS]
    leads = _LOOKUPS[entry.file.kind is Kind.PYTHON :]

    def is_looked_up(key: str) -> bool:
        word = search_word(key)
        inside = sum(
            entry.file.data.endswith(leads, 0, at)
            for at in entry.file.offsets_between(word, record.start, record.end)
        )
        return entry.project.count(word, family(entry.file), leads) > inside

    return sum(map(is_looked_up, keys)) > len(keys) / 2 and not is_handed_over(record, surely=True)


def is_section_handed_over(file: SourceFile, section: str, *, surely: bool = False) -> bool:
    reads = islice(project_mentions(file, section), 2 * _MOST_CALLS)
    return any(isinstance(read, ir.Attr) and is_handed_over(read, surely=surely) for read in reads)


def _is_looked_into(method: ir.Attr) -> bool:
    return method.name == "get" and method.parent is not None


def are_read_one_by_one(
    project: Project, keys: Sequence[str], leads: tuple[bytes, ...] = _LOOKUPS
) -> bool:
    """Whether the text shows most of some keys being looked up, as only a project's own are."""
    sample = [key for key in keys if not is_limit(key)][:_MOST_KEYS]  # those may be dead too
    read = sum(project.holds(search_word(key), CODE, leads) for key in sample)
    return read > len(sample) / 2


def are_read_from_settings(project: Project, keys: Sequence[str], section: str = "") -> bool:
    """The same, for keys that a library's options have too: the object must be named as well."""
    holders = (*_HOLDERS, f"onfig.{section}") if section else _HOLDERS
    leads = tuple((holder + step).encode() for holder in holders for step in _STEPS_IN)
    return are_read_one_by_one(project, keys, leads)


@memo
def is_read_by_name(project: Project, key: str) -> bool:
    """Whether code looks a key up, which shows that it reads the key's mapping one by one."""
    reads = project_mentions(project, key, before=_LOOKUPS)
    return any(not isinstance(read, (ir.Binding, ir.Field)) for read in reads)


@memo
def exports_of(cls: Scope) -> list[Node]:
    """Return the expressions that may turn an instance into a mapping."""
    names = [snake(cls.name), *(ancestor.name for ancestor in lineage(cls)), *sections_of_type(cls)]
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
                    # What a method such as `to_dict` makes is judged where that is called.
                    made = node.scope.results if node.scope.name in known("exports") else ()
                    found += [each.value for each in made if each.value] or [result]
    return found


def _may_be(node: Node, cls: Scope) -> bool:
    if snake(name_of(node)) == snake(cls.name):
        return True
    if classes := [meaning.of for meaning in meanings(node) if isinstance(meaning, Instance)]:
        return any(are_related(cls, other) for other in classes)
    return isinstance(node, ir.Attr) and node.name in sections_of_type(cls)


def _sends(call: ir.Call, given: Node) -> bool:
    """Tell a function that is named for sending, and that passes a value on whole."""
    if known("senders").isdisjoint(parts(call.name)[:1]):
        return False
    params = (param for function in callees(call) for param in function.params)
    takers = (p for p in params if any(value in given.walk() for value, _ in passed(call, p)))
    uses = (use for p in takers for use in p.scope.facts.mentions.get(p.name, ()))
    return any(isinstance(use.parent, (ir.Call, ir.Field, ir.Spread)) for use in uses)
