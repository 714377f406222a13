"""What each source puts into the context, all routes and the dispatcher's cap considered."""

from functools import cached_property

from ctxlint.code import ir
from ctxlint.code.scopes import Scope
from ctxlint.harness.caps import NO_CAP, Cap
from ctxlint.harness.inputs import Subject, subject_of
from ctxlint.harness.results import Carried, buffer_size, carried, dispatches
from ctxlint.harness.shared_caps import library_caps, shared_caps
from ctxlint.harness.sources import source_kind
from ctxlint.harness.spawns import RUNNING_KINDS
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import memo
from ctxlint.project.source import SourceFile

_PREVIEW = 300  # characters; less than this is a label, not the output
_RUNS_COMMANDS = lazy_pattern(r"(?i)exec|command|shell|bash")


class Payload:
    """Everything that one source sends into one tool's result."""

    def __init__(self, routes: list[Carried]) -> None:
        self.routes = routes
        self.first = routes[0]
        self.call = self.first.call

    @cached_property
    def subject(self) -> Subject:
        handler = self.first.tool.handler if self.first.tool else None

        def is_handler(scope: Scope) -> bool:
            return scope is handler

        return subject_of(self.call, self.first.step.frame, is_handler)

    @property
    def runs_any_command(self) -> bool:
        """The model can run what it likes, or the tool's name says so of a remote shell."""
        is_remote = source_kind(self.call) not in (*RUNNING_KINDS, "terminal")
        return self.subject.is_any_command or (
            is_remote and bool(_RUNS_COMMANDS.search(self.first.tool_name))
        )

    @property
    def expects_much(self) -> bool:
        """The author raised Node's buffer far above its default, so the output can be long."""
        return (
            self.call.file.holds(b"maxBuffer") and (buffer_size(self.first.step) or 0) > 4 * NO_CAP
        )

    @property
    def shared_caps(self) -> list[Cap]:
        """The caps that the harness puts on results, whichever tool gives them."""
        return shared_caps(self.call.project).caps if self.first.tool else []

    @property
    def uncapped(self) -> Carried | None:
        """A route on which nothing bounds the size."""
        route = next((route for route in self.routes if route.cap is None), None)
        capped = (
            route is None
            or library_caps(route.step.root.node.file)
            or (self.first.tool and self._is_capped_by_the_harness())
        )
        return None if capped else route

    def _is_capped_by_the_harness(self) -> bool:
        shared = shared_caps(self.call.project)
        return shared.on_errors_too if self.first.is_output else shared.in_every_loop

    def _has_tail_elsewhere(self, caps: list[Cap]) -> bool:
        """A dispatcher's file that keeps the end somewhere has its head cut as a backstop."""
        shared = (
            {cap.node.file for cap in self.shared_caps if cap in caps}
            if not all(r.cap for r in self.routes)
            else set()
        )
        return any(
            isinstance(step.mark, Cap)
            and step.mark.keeps == "tail"
            and step.mark.node.file in shared
            for step in (dispatches(self.call.project) if shared else ())
        )

    @property
    def head_cut(self) -> tuple[Carried, Cap] | None:
        """The cut that keeps only the start, where no route keeps the end."""
        caps = [(route, route.cap) for route in self.routes if route.cap]
        caps += [(route, cap) for route in self.routes if not route.cap for cap in self.shared_caps]
        if any(cap.keeps == "tail" for _, cap in caps) or self._has_tail_elsewhere(
            [cap for _, cap in caps]
        ):
            return None
        heads = [(route, cap) for route, cap in caps if cap.keeps == "head" and _is_only_cut(cap)]
        return max(heads, key=lambda head: head[1].limit or NO_CAP, default=None)


def _is_only_cut(cap: Cap) -> bool:
    """Tell whether a function takes nothing but the start of the value that it cuts."""
    cut = cap.node
    if not isinstance(cut, ir.Slice):
        return True
    if any(block.kind is ir.BlockKind.HANDLER for block in cut.block.outwards()):
        return False  # a fallback for when the proper cut fails
    if (cap.limit or NO_CAP) < _PREVIEW and "line" not in cut.base.source_text.lower():
        return False
    uses = cut.scope.facts_at(cut.start).mentions.get(ir.name_of(cut.base), ())
    others = (
        use.parent for use in uses if isinstance(use.parent, ir.Slice) and use.parent.base is use
    )
    return not any(other.low and other.low.source_text != "0" for other in others)


@memo
def payloads(file: SourceFile, whole: bool = False) -> list[Payload]:
    grouped: dict[tuple[object, ...], list[Carried]] = {}
    for route in carried(file, whole):
        frame = route.step.frame
        key = (route.call, route.tool, route.tool_name, frame.call if frame else None)
        grouped.setdefault(key, []).append(route)
    return [Payload(routes) for routes in grouped.values()]
