"""Words and tables that the terminal report and the page share."""

from collections.abc import Iterator

from msgspec import Struct

from ctxlint.cost.wording import amount, counted, dollars, duration
from ctxlint.trace.carry import COMPACTED, EARLIER, UNATTRIBUTED
from ctxlint.trace.model import Notes
from ctxlint.trace.rows import AgentRow, FindingRow, RebuildRow
from ctxlint.trace.summary import Summary, Totals

_CAUSES = {
    "tools": "changed tools",
    "system": "changed system prompt",
    "history": "changed history",
    "model": "model switch",
    "settings": "changed settings",
}
_SOURCE_NOTES = {
    EARLIER: "what the first request already held, as the record starts part of the way through"
    " a conversation: the system prompt, the tools and the earlier turns",
    COMPACTED: "the summary and whatever else a compaction left in the context",
    UNATTRIBUTED: "tokens that were billed with no text in the record to explain them, such as"
    " images, what a host adds without logging it, and totals with no listed request",
}
_WAITS = {
    "person": "a person",
    "permission": "permission for",
    "notice": "a background task",
    "tool": "",
    "unknown": "",
}


class Figure(Struct, frozen=True):
    """A cell that is aligned and sorted as a number."""

    text: str
    value: float | None


Cell = str | Figure


class Table(Struct, frozen=True):
    title: str
    columns: tuple[str, ...]
    rows: list[tuple[Cell, ...]]
    left_out: int = 0
    notes: tuple[str, ...] = ()


def cost(ite: float, usd: float | None) -> str:
    return f"{amount(ite)} ITE" + ("" if usd is None else f", {dollars(usd)}")


def finding_cost(finding: FindingRow) -> str:
    if not finding.shared_ite:
        return cost(finding.ite, finding.usd)
    shared = f"{amount(finding.shared_ite)} ITE charged to another finding"
    return f"{cost(finding.ite, finding.usd)}, and {shared}" if finding.ite else shared


def price(totals: Totals) -> str:
    if totals.usd is not None:
        return dollars(totals.usd)
    models = ", ".join(model or "an unnamed model" for model in totals.unpriced_models[:3])
    unknown = f"no price for {models}"
    return f"over {dollars(totals.priced_usd)} ({unknown})" if totals.priced_usd else unknown


def rate(share: float | None) -> str:
    return "unavailable" if share is None else f"{share:.1%}"


def label(session: str, agent: str, summary: Summary) -> str:
    """Name an agent, with its session if there are several."""
    if summary.totals.sessions < 2:
        return agent[:40]
    name = session.rpartition("/")[2]
    is_id = len(name) == 36 and name.count("-") == 4
    if is_id:  # ids of version 7 start with the time
        name = name[-8:] if name[14] == "7" else name[:8]
    return f"{name[-24:]}/{agent[:40]}"


def no_changes(summary: Summary) -> str:
    """Head a report that has no change to rank. Pauses for a person cost, but break no rule."""
    if not summary.totals.requests:
        return "No model request is listed, so no rule had one to check."
    verdict = "No rule finds avoidable cost."
    if away := sum(rebuild.extra_ite for rebuild in summary.rebuilds if rebuild.away):
        verdict += (
            f" The cache expired while a person was away, at {_share(away, summary).text} of the"
            " total. `--what-if ttl=1h` shows whether a longer lifetime would pay."
        )
    return verdict


def remarks(notes: Notes) -> Iterator[str]:
    for count, noun, fate in (
        (notes.uncounted_calls, "model call", "could not be counted"),
        (notes.skipped_records, "record", "of an unknown type skipped"),
        (notes.cut_off_lines, "cut-off last line", "skipped"),
        (notes.corrupt_lines, "corrupt record", "skipped"),
        (notes.undated_requests, "request", "with no time left out"),
        (notes.other_files, "file", "skipped as no trace"),
    ):
        if count:
            yield f"{counted(count, noun)} {fate}"


def scale(summary: Summary) -> Iterator[str]:
    """Yield the factors of the bill and the suggested caps, if there are sessions enough."""
    factors, caps = summary.factors, summary.caps
    if factors and factors.sessions > 1:
        each = f"{factors.ite_per_token:.3g} ITE a token"
        if factors.usd_per_token is not None:
            each += f" ({dollars(factors.usd_per_token * 1e6)} a million)"
        terms = (
            counted(factors.sessions, "session"),
            f"{factors.turns_per_session:.1f} turns",
            f"{factors.steps_per_turn:.1f} steps",
            f"{amount(factors.tokens_per_step)} tokens",
            each,
        )
        yield "The bill is " + " \N{MULTIPLICATION SIGN} ".join(terms) + "."
    if caps:
        yield (
            f"Suggested caps, at twice the p95: {caps.steps_per_turn:,} steps a turn;"
            f" {caps.requests_per_session:,} requests and"
            f" {cost(caps.ite_per_session, caps.usd_per_session)} a session."
        )


def _amount(value: float) -> Figure:
    return Figure(amount(value), value)


def _exact(value: int) -> Figure:
    return Figure(f"{value:,}", value)


def _share(part: float, summary: Summary) -> Figure:
    return Figure(f"{part / (summary.totals.ite or 1):.1%}", part)


def sources(summary: Summary) -> Table:
    rows: list[tuple[Cell, ...]] = [
        (
            source.name,
            _amount(source.tokens) if source.tokens else Figure("", None),
            _amount(source.ite),
            _share(source.ite, summary),
        )
        for source in summary.sources
        if round(source.ite)
    ]
    shown = [row[0] for row in rows]
    notes = tuple(f"{name}: {note}." for name, note in _SOURCE_NOTES.items() if name in shown)
    return Table("Cost by source", ("source", "tokens added", "ITE", "share"), rows, notes=notes)


def dearest_turns(summary: Summary) -> Table:
    rows: list[tuple[Cell, ...]] = [
        (
            label(turn.session, turn.agent, summary),
            _exact(turn.request),
            _amount(turn.tokens),
            _amount(turn.ite),
            turn.call,
        )
        for turn in summary.dearest_turns
    ]
    return Table("Dearest turns", ("agent", "request", "added", "carry ITE", "call"), rows)


def agents(summary: Summary, most: int) -> Table:
    def row(agent: AgentRow) -> tuple[Cell, ...]:
        return (
            label(agent.session, agent.name, summary),
            ", ".join(agent.models)[:60],
            _exact(agent.requests),
            _amount(agent.peak_context),
            Figure(rate(agent.hit_rate), agent.hit_rate),
            _amount(agent.ite),
            Figure("no price" if agent.usd is None else dollars(agent.usd), agent.usd),
        )

    dearest = sorted(summary.agents, key=lambda agent: -agent.ite)
    columns = "agent", "model", "requests", "peak context", "hit rate", "ITE", "dollars"
    return Table("Agents", columns, list(map(row, dearest[:most])), len(dearest[most:]))


def cause(rebuild: RebuildRow) -> str:
    return _CAUSES.get(rebuild.cause, rebuild.cause)


def rebuilds(summary: Summary, most: int, *, away: bool) -> Table:
    def row(rebuild: RebuildRow) -> tuple[Cell, ...]:
        gap, found = rebuild.gap_seconds, rebuild.difference
        detail = f"{_WAITS[rebuild.waiting_on]} {rebuild.call}".strip()
        if found and rebuild.cause not in ("expiry", "model"):
            detail = (
                f"block {found.block}, offset {found.offset}: `{found.old}` became `{found.new}`"
            )
        return (
            label(rebuild.session, rebuild.agent, summary),
            _exact(rebuild.request),
            Figure("" if gap is None else f"{gap:,} s", gap),
            _exact(rebuild.tokens),
            _amount(rebuild.extra_ite),
            cause(rebuild),
            detail,
        )

    found = sorted((r for r in summary.rebuilds if r.away == away), key=lambda r: -r.extra_ite)
    title = "Rebuilds while a person was away" if away else "Cache rebuilds"
    last = "waiting on, or first difference" if any(r.difference for r in found) else "waiting on"
    return Table(
        f"{title}: {len(found):,}, at {amount(sum(r.extra_ite for r in found))} extra ITE",
        ("agent", "request", "gap", "tokens", "extra ITE", "cause", last),
        list(map(row, found[:most])),
        len(found[most:]),
    )


def wall_time(summary: Summary) -> Table:
    rows: list[tuple[Cell, ...]] = [
        (name, *(Figure(duration(s), s) for s in (spread.seconds, spread.p50, spread.p95)))
        for name, spread in summary.time.items()
        if spread
    ]
    title = "Wall time" + (", summed over agents" if len(summary.agents) > 1 else "")
    return Table(title, ("spent on", "total", "p50", "p95"), rows)
