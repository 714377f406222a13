"""The geometry of one agent's chart of context over time."""

from itertools import pairwise

from msgspec import Struct, msgpack

from ctxlint.cost.wording import amount, duration
from ctxlint.report.trace.steps import marked_steps
from ctxlint.trace.ledger import Account
from ctxlint.trace.rows import AgentRow
from ctxlint.trace.times import parse_time, spell_time

WIDTH, HEIGHT = 460, 130
_MOST_POINTS = 900  # two for each unit of width


class Mark(Struct, frozen=True):
    x: float
    y: float
    title: str


class Chart(Struct, frozen=True):
    context: str  # the points of a line
    cached: str  # the points of an area
    rebuilds: list[Mark]
    polls: list[Mark]
    peak: str
    start: str
    end: str


class _Point(Struct, array_like=True, gc=False):
    time: float | None
    context: int
    cache_read: int
    rebuild: str | None  # its cause
    miss_ite: float
    poll: bool


def pack_requests(account: Account, agent: AgentRow) -> bytes:
    """Return an agent's points. Few agents are drawn, so they stay packed until then."""
    return msgpack.encode(
        [
            _Point(
                step.request.time,
                step.context,
                step.request.usage.cache_read,
                cause,
                step.miss_ite,
                is_poll,
            )
            for step, cause, is_poll in marked_steps(account)
        ]
    )


def chart_of(packed: bytes) -> Chart:
    """Use the clock where the record has one that runs forwards, and else the request's number."""
    requests = msgpack.decode(packed, type=list[_Point])
    times = [parse_time(spell_time(request.time)) or 0.0 for request in requests]  # as in the CSV
    timed = all(times) and times[-1] > times[0] and all(a <= b for a, b in pairwise(times))
    places = [time - times[0] for time in times] if timed else list(map(float, range(len(times))))
    peak = max(request.context for request in requests) or 1
    xs = [round(place / (places[-1] or 1) * WIDTH, 1) for place in places]

    def y(tokens: int) -> float:
        return round(HEIGHT - tokens / peak * HEIGHT, 1)

    def stairs(tokens: list[int]) -> str:
        stride = len(tokens) // _MOST_POINTS + 1
        kept = [*range(0, len(tokens) - 1, stride), len(tokens) - 1]
        corners = ((xs[at], xs[to], y(tokens[at])) for at, to in pairwise([*kept, kept[-1]]))
        return " ".join(
            f"{left},{top} {right or WIDTH * (len(xs) == 1)},{top}" for left, right, top in corners
        )

    def marks(titles: dict[int, str]) -> list[Mark]:
        found = (
            Mark(xs[at], y(requests[at].context), f"request {at + 1}: {t}")
            for at, t in titles.items()
        )
        return list({round(mark.x): mark for mark in found}.values())

    rebuilds = {
        at: f"rebuild ({request.rebuild}), {amount(round(request.miss_ite, 3))} extra ITE"
        for at, request in enumerate(requests)
        if request.rebuild
    }
    return Chart(
        stairs([request.context for request in requests]),
        f"0,{HEIGHT} {stairs([request.cache_read for request in requests])} {WIDTH},{HEIGHT}",
        marks(rebuilds),
        marks({at: "poll" for at, request in enumerate(requests) if request.poll}),
        amount(peak),
        "0" if timed else "request 1",
        duration(places[-1]) if timed else f"request {len(requests):,}",
    )
