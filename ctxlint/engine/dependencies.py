"""The graph of answers and their inputs: what an edit makes stale, and its form as plain data."""

from collections.abc import Iterable, Mapping, Set

from msgspec import Struct

from ctxlint.engine.tasks import Outcomes, Result, Task
from ctxlint.findings import Problem
from ctxlint.project.project import Answer, FileRead, Input, Listing
from ctxlint.project.search import Found
from ctxlint.project.source import SourceFile


def reachable(roots: Iterable[Answer]) -> dict[Answer, None]:
    """Return the roots and the answers that they rest on, each after all of its inputs."""
    ordered: dict[Answer, None] = {}
    for root in roots:
        pending = [(root, iter(root.inputs))]
        while pending:
            for entry in pending[-1][1]:
                if type(entry) is Answer and entry not in ordered:
                    pending.append((entry, iter(entry.inputs)))
                    break
            else:
                ordered[pending.pop()[0]] = None
    return ordered


def problems_in(answers: Iterable[Answer]) -> set[Problem]:
    return {entry for answer in answers for entry in answer.inputs if type(entry) is Problem}


def searches_in(answers: Iterable[Answer]) -> list[Found]:
    return [entry for answer in answers for entry in answer.inputs if type(entry) is Found]


def stale(
    ordered: Iterable[Answer],
    changed: Set[str],
    relisted: Set[str],
    files: Mapping[str, SourceFile],
) -> set[Answer]:
    """Return the answers that may differ now that some paths were edited, added or removed.

    `ordered` comes from `reachable`. `relisted` holds those of the paths that came or went.
    """
    found: set[Answer] = set()
    relisted_text = "\0".join(relisted)

    def is_stale(entry: Input) -> bool:
        if type(entry) is Answer:
            return entry in found
        if type(entry) is FileRead:
            return entry.path in changed
        if type(entry) is Found:
            return any(entry.is_changed_by(path, files.get(path)) for path in changed)
        return type(entry) is Listing and bool(relisted) and entry.part in relisted_text

    for answer in ordered:
        if any(map(is_stale, answer.inputs)):
            found.add(answer)
    return found


class _Reported(Struct, frozen=True, tag=True):
    problem: Problem


# A path that was read is a string, and an answer the positions of earlier nodes.
_Node = str | Listing | Found | _Reported | tuple[int, ...]


class Packed(Struct, array_like=True):
    """Outcomes without the values of the answers that they rest on."""

    nodes: list[_Node]
    tasks: list[tuple[Task, Result, tuple[int, ...]]]


def pack(outcomes: Outcomes) -> Packed:
    positions: dict[_Node, int] = {}
    # Most answers have no input or one, and need no node of their own.
    parts: dict[Answer, tuple[int, ...]] = {}
    for answer in reachable(outcomes.values()):
        inputs: set[int] = set()
        for entry in answer.inputs:
            if isinstance(entry, Answer):
                inputs.update(parts[entry])
            else:
                inputs.add(positions.setdefault(_pack_leaf(entry), len(positions)))
        node = tuple(sorted(inputs))
        parts[answer] = node if len(node) < 2 else (positions.setdefault(node, len(positions)),)
    tasks = [(task, answer.value, parts[answer]) for task, answer in outcomes.items()]
    return Packed(list(positions), [entry for entry in tasks if entry[2] or entry[1] != Result()])


def unpack(packed: Packed) -> Outcomes:
    entries: list[Input] = []
    for node in packed.nodes:
        if isinstance(node, tuple):
            entries.append(Answer([entries[position] for position in node]))
        elif isinstance(node, str):
            entries.append(FileRead(node))
        elif isinstance(node, _Reported):
            entries.append(node.problem)
        else:
            entries.append(node)
    return {
        task: Answer([entries[position] for position in inputs], result)
        for task, result, inputs in packed.tasks
    }


def _pack_leaf(entry: FileRead | Found | Listing | Problem) -> _Node:
    if isinstance(entry, FileRead):
        return entry.path
    if isinstance(entry, Problem):
        return _Reported(entry)
    return entry
