"""One call that sends a request to a model or sets up an agent, and what it is given."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from ctxlint.code import ir
from ctxlint.code.calls import target_of
from ctxlint.code.flow import Step
from ctxlint.code.ir import Node
from ctxlint.findings import Confidence, Span
from ctxlint.harness.arguments import given, has_unseen_options, is_off
from ctxlint.harness.libraries import CallModel, Library
from ctxlint.harness.origins import Origins, origins
from ctxlint.project.project import Project, memo

_MOST_SENDERS = 6


class ModelCall(Struct, frozen=True, eq=False):
    """A call that a library model describes. Arguments are the steps at which each is written."""

    call: ir.Call
    library: Library
    form: CallModel
    confidence: Confidence
    holders: Sequence[Step]  # the keywords, objects or HTTP body that hold its options
    is_http: bool = False

    @property
    def project(self) -> Project:
        return self.call.project

    @property
    def span(self) -> Span:
        """The name that is called."""
        return target_of(self.call).span

    @property
    def name(self) -> str:
        callee = target_of(self.call)
        return ir.name_of(callee.base if isinstance(callee, ir.Index) else callee)

    def given(self, places: Iterable[str]) -> list[Step]:
        """Return what is written at any of some places, such as `config.tools`, but for nulls."""
        return [step for place in places for step in _given(self, place) if not is_off(step)]

    @property
    def has_unseen_options(self) -> bool:
        """Some of its options are spread from a value that the code here does not show."""
        return has_unseen_options(self.holders)

    @property
    def is_opaque(self) -> bool:
        """It sends a request whose messages are among the options that the code does not show."""
        return self.form.does == "request" and not self.messages and self.has_unseen_options

    @property
    def system(self) -> list[Step]:
        return self.given(self.form.system)

    @property
    def tools(self) -> list[Step]:
        return self.given(self.form.tools)

    @property
    def messages(self) -> list[Step]:
        return self.given(self.form.messages)

    @property
    def model(self) -> list[Step]:
        return self.given(self.form.model)

    @property
    def settings(self) -> dict[str, list[Step]]:
        """The options whose change loses the cache."""
        return {place: found for place in self.form.settings if (found := self.given([place]))}

    @property
    def markers(self) -> list[Step]:
        """The cache markers that flow into the request, in cache order."""
        return self.given(self.form.markers)

    @property
    def cache_key(self) -> list[Step]:
        return self.given(self.library.cache_keys)

    @property
    def history(self) -> Origins:
        """Where the list of messages comes from."""
        return _history(self)

    @property
    def is_one_shot(self) -> bool:
        """It sends one request, whose messages are all written out in place."""
        return self.form.does == "request" and self.history.is_fixed


@memo
def _given(call: ModelCall, place: str) -> list[Step]:
    return given(call.call, call.holders, place, climbs=int(_is_built_by_caller(call)))


@memo
def _is_built_by_caller(call: ModelCall) -> bool:
    """A function that only sends a request is handed all of it."""
    sender = call.call.scope
    if call.is_http and sender.file.data.count(f"{sender.name}(".encode()) > _MOST_SENDERS:
        return False  # it posts all sorts of things
    places = call.form.messages[:1] if call.form.does == "request" else ()
    return any(not given(call.call, call.holders, place) for place in places)


@memo
def _history(call: ModelCall) -> Origins:
    return origins(call.messages)


Named = tuple[Library, CallModel, str]


def call_of(node: Node) -> ir.Call | None:
    if isinstance(node.parent, ir.Index) and node.parent.base is node:
        node = node.parent  # `Agent[Deps](...)`
    call = node.parent
    return call if isinstance(call, ir.Call) and target_of(call) is node else None
