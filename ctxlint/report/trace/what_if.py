"""The words and tables of a projection, which every format shares."""

from collections.abc import Iterator

from ctxlint.cost.wording import amount, counted, dollars
from ctxlint.replay.projection import Bill, Projection
from ctxlint.report.trace.wording import Cell, Figure, Table

_ROWS = 10
_MEASURES = {
    "requests": "requests",
    "prompt_tokens": "prompt tokens",
    "cache_hits": "cache hits",
    "uncached_prefill": "uncached prefill",
    "output_tokens": "output tokens",
    "ite": "ITE",
    "usd": "cost",
}


def tables(projection: Projection) -> list[Table]:
    changes = ", ".join(projection.changes) or "no change"
    columns = "recorded", "projected", "change", "share"
    before, after = projection.recorded, projection.projected
    totals: list[tuple[Cell, ...]] = [
        (label, *_figures(name, before, after))
        for name, label in _MEASURES.items()
        if getattr(before, name) is not None or getattr(after, name) is not None
    ]
    agents = [agent for agent in projection.agents if agent.projected.ite != agent.recorded.ite]
    agents.sort(key=lambda agent: -abs(agent.projected.ite - agent.recorded.ite))
    by_agent: list[tuple[Cell, ...]] = [
        (a.agent, *_figures("ite", a.recorded, a.projected)) for a in agents[:_ROWS]
    ]
    unexplained = projection.replay.unexplained
    wrong: list[tuple[Cell, ...]] = [
        (
            entry.agent,
            Figure(str(entry.request), entry.request),
            *(
                Figure(f"{n:,.0f}", n)
                for n in (entry.recorded_read, entry.replayed_read, entry.ite)
            ),
            f"{entry.path}:{entry.line}",
        )
        for entry in unexplained[:_ROWS]
    ]
    return [
        Table(f"What if: {changes}", ("", *columns), totals),
        Table(
            "ITE by agent",
            ("agent", *columns),
            by_agent if len(projection.agents) > 1 else [],
            len(agents[_ROWS:]),
        ),
        Table(
            "Requests that the unchanged replay cannot explain",
            ("agent", "request", "recorded read", "replayed read", "ITE off", "at"),
            wrong,
            len(unexplained[_ROWS:]),
        ),
    ]


def _figures(name: str, before: Bill, after: Bill) -> Iterator[Figure]:
    old, new = getattr(before, name), getattr(after, name)
    spell = {"usd": dollars, "requests": "{:,}".format}.get(name, amount)
    for value in old, new:
        yield Figure("no price" if value is None else spell(value), value)
    change = None if old is None or new is None else round(new - old, 6) + 0
    yield Figure("" if change is None else "+" * (change > 0) + spell(change), change)
    yield Figure(f"{change / old:+.1%}", change / old) if change and old else Figure("", None)


def remarks(projection: Projection) -> Iterator[str]:
    change, replay = projection.change, projection.replay
    if fraction := projection.break_even_hit_fraction:
        yield (
            f"The prompts are {amount(-change.prompt_tokens)} tokens shorter but lose"
            f" {amount(-change.cache_hits)} cache hits, so uncached prefill grows by"
            f" {amount(change.uncached_prefill)}. It breaks even at a hit fraction"
            f" of {fraction:.2f}."
        )
    kept = ""
    if replay.unexplained:
        kept = (
            f" It cannot explain the cache read of {counted(len(replay.unexplained), 'request')};"
            " the projection keeps those as recorded."
        )
    yield (
        f"The unchanged replay gives {amount(replay.replayed_ite)} ITE,"
        f" {abs(replay.error):.1%} from the recorded {amount(replay.recorded_ite)}.{kept}"
    )
    yield from projection.assumptions
