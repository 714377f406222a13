"""One session's ledger and findings as plain rows. Trace text in them is masked.

The rows of every session are held to the end, so what grows with the requests is packed as bytes.
"""

from array import array
from collections.abc import Callable
from heapq import nlargest
from operator import itemgetter
from typing import Literal

from msgspec import Struct, msgpack

from ctxlint.findings import Confidence, Severity
from ctxlint.trace.findings import TraceFinding
from ctxlint.trace.ledger import Account, Cause, Ledger, Rebuild
from ctxlint.trace.masking import both_sides, call_excerpt
from ctxlint.trace.model import Section, Session
from ctxlint.trace.times import spell_time
from ctxlint.trace.timing import Spells, add_spells

DEAREST = 10


class Tokens(Struct, kw_only=True):
    requests: int
    input: int  # uncached only
    output: int
    cache_read: int
    cache_write: int
    cache_write_long: int  # a part of `cache_write`
    ite: float
    usd: float | None  # None if a model has no known price
    hit_rate: float | None  # None if the record has no cache figures

    @property
    def context_tokens(self) -> int:
        return self.input + self.cache_read + self.cache_write


class Place(Struct):
    session: str
    agent: str
    path: str


class AgentRow(Tokens, kw_only=True):
    session: str
    name: str
    path: str
    format: str
    models: list[str]
    seconds: dict[str, float] | None
    sources: dict[str, float]
    peak_context: int


# What one output shows of an agent's requests. An unlisted total has a row with no requests.
PackRequests = Callable[[Account, AgentRow], bytes]


class DifferenceRow(Struct):
    section: Section
    block: int
    offset: int
    old: str
    new: str


class RebuildRow(Place):
    request: int
    line: int
    time: str
    gap_seconds: int | None
    waiting_on: Literal["tool", "person", "permission", "notice", "unknown"]
    call: str
    cause: Cause
    away: bool
    tokens: int
    cache_read: int
    extra_ite: float
    difference: DifferenceRow | None


class FindingRow(Place):
    rule: str
    severity: Severity
    confidence: Confidence
    message: str
    help: str
    ite: float
    usd: float | None
    shared_ite: float
    line: int
    requests: list[int]


class TurnRow(Place):
    request: int  # the first that held the tokens
    line: int
    source: str
    call: str
    tokens: int
    ite: float


class Candidate(Struct, array_like=True, gc=False):
    """A dear turn. Few are shown, so it is not masked until it is chosen."""

    ite: float
    agent: int
    request: int
    line: int
    source: str
    tokens: float
    name: str
    command: str
    path: str


class SessionRows(Struct, array_like=True):
    id: str
    failure: str  # of a check
    agents: list[AgentRow] = []
    rebuilds: list[RebuildRow] = []
    findings: list[FindingRow] = []
    dearest: float | None = None  # the ITE of the first candidate
    candidates: bytes = b""
    requests: list[bytes] = []  # for each agent, if the output shows them
    turns: list[int] = []  # the requests in each of the user's turns
    source_tokens: bytes = b""  # for each agent, in the order of `SOURCES`
    spells: list[bytes] = []  # in the order of `Spells`
    priced_usd: float = 0.0
    unpriced: list[str] = []


def rows_of(
    ledger: Ledger, findings: list[TraceFinding], failure: str, pack: PackRequests | None
) -> SessionRows:
    session = ledger.session
    rows = SessionRows(session.id, failure)
    spells = Spells()
    source_tokens: list[float] = []
    for account in ledger.accounts + ledger.unlisted:
        listed = len(rows.agents) < len(ledger.accounts)
        agent = _agent(account, session, spells, listed)
        rows.agents.append(agent)
        if account.rebuilds:
            rows.rebuilds += [_rebuild(found, account, session) for found in account.rebuilds]
        if pack:
            rows.requests.append(pack(account, agent))
        source_tokens += account.source_tokens.values()
        rows.priced_usd += account.usd
        rows.unpriced += account.unpriced
        if listed and not account.agent.is_subagent:
            starts = [s.number for s in account.steps[1:] if s.request.prompted_by == "person"]
            bounds = zip([1, *starts], [*starts, len(account.steps) + 1], strict=True)
            rows.turns += [end - start for start, end in bounds]
    rows.findings = [_finding(finding, session) for finding in findings]
    rows.source_tokens = _packed(source_tokens)
    rows.spells = [_packed(spells.model), _packed(spells.tools), _packed(spells.idle)]
    if candidates := _candidates(ledger.accounts):
        rows.dearest, rows.candidates = candidates[0].ite, msgpack.encode(candidates)
    return rows


def _packed(figures: list[float]) -> bytes:
    return array("d", figures).tobytes()


def unpacked(parts: list[bytes]) -> list[float]:
    """Return the figures of several sessions, in order."""
    return array("d", b"".join(parts)).tolist()


def _agent(account: Account, session: Session, spells: Spells, listed: bool) -> AgentRow:
    usage, steps = account.usage, account.steps
    model, tools, idle = len(spells.model), len(spells.tools), len(spells.idle)
    add_spells(spells, account, session)
    seconds = {
        "model": round(sum(spells.model[model:], 0.0), 1),
        "tools": round(sum(spells.tools[tools:], 0.0), 1),
        "idle": round(sum(spells.idle[idle:], 0.0), 1),
    }
    context = usage.context
    cache_known = context and any(step.request.cache_known for step in steps)
    return AgentRow(
        session=session.id,
        name=account.agent.name,
        path=account.agent.path,
        format=session.format,
        models=account.models,
        requests=len(steps) if listed else 0,
        input=usage.input,
        output=usage.output,
        cache_read=usage.cache_read,
        cache_write=usage.cache_write,
        cache_write_long=usage.cache_write_long,
        ite=round(account.ite, 3),
        usd=None if account.unpriced else round(account.usd, 6),
        hit_rate=round(usage.cache_read / context, 4) if cache_known else None,
        seconds=seconds if len(spells.model) > model else None,
        sources={name: round(ite, 3) for name, ite in account.sources.items() if ite},
        peak_context=max([step.context for step in steps]) if listed else 0,
    )


def _rebuild(rebuild: Rebuild, account: Account, session: Session) -> RebuildRow:
    step, call, found = rebuild.step, rebuild.wait.call, rebuild.difference
    return RebuildRow(
        session.id,
        account.agent.name,
        account.agent.path,
        step.number,
        step.request.line,
        spell_time(step.request.time),
        None if rebuild.gap is None else int(rebuild.gap),
        rebuild.wait.on,
        call_excerpt(call.name, call.command, call.path) if call else "",
        rebuild.cause,
        rebuild.away,
        rebuild.tokens,
        step.request.usage.cache_read,
        round(step.miss_ite, 3),
        DifferenceRow(found.section, found.block, found.offset, *both_sides(found))
        if found
        else None,
    )


def _finding(finding: TraceFinding, session: Session) -> FindingRow:
    steps, agent, usd = finding.steps, finding.account.agent, finding.usd
    return FindingRow(
        session.id,
        agent.name,
        agent.path,
        finding.rule,
        finding.severity,
        finding.confidence,
        finding.message,
        finding.help,
        round(finding.ite, 3),
        usd and round(usd, 6),
        round(finding.shared_ite, 3),
        (steps or finding.account.steps)[0].request.line,
        [step.number for step in steps],
    )


def _candidates(accounts: list[Account]) -> list[Candidate]:
    loads = [
        (load.ite, index, load, call)
        for index, account in enumerate(accounts)
        for load in account.loads
        if (call := load.call) is not None
    ]
    loads.sort(key=itemgetter(0), reverse=True)
    return [
        Candidate(
            ite,
            index,
            load.step.number,
            load.step.request.line,
            load.source,
            load.tokens,
            call.name,
            call.command,
            call.path,
        )
        for ite, index, load, call in loads[:DEAREST]
        if ite
    ]


def dearest_turns(sessions: list[SessionRows]) -> list[TurnRow]:
    """Each comes from one of as many sessions, those whose first candidates are the dearest."""
    dearest = {at: rows.dearest for at, rows in enumerate(sessions) if rows.dearest is not None}
    chosen = nlargest(DEAREST, dearest, dearest.__getitem__)
    candidates = [
        (turn.ite, turn, sessions[at])
        for at in sorted(chosen)
        for turn in msgpack.decode(sessions[at].candidates, type=list[Candidate])
    ]
    return [_turn(turn, rows) for _, turn, rows in nlargest(DEAREST, candidates, itemgetter(0))]


def _turn(turn: Candidate, rows: SessionRows) -> TurnRow:
    agent = rows.agents[turn.agent]
    call = call_excerpt(turn.name, turn.command, turn.path)
    cost = round(turn.tokens), round(turn.ite, 3)
    return TurnRow(
        rows.id, agent.name, agent.path, turn.request, turn.line, turn.source, call, *cost
    )
