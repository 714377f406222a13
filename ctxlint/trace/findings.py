"""What a trace check reports, and how its cost is settled so that no token is charged twice."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec import Struct

from ctxlint.findings import Confidence, Evidence, Severity
from ctxlint.rule import TraceCheck
from ctxlint.trace.carry import later_weights
from ctxlint.trace.ledger import Account, Ledger, Load, Step
from ctxlint.trace.model import Difference, ToolCall

_MINOR_SHARE = 0.02  # of a session's cost; a fault that costs less is only a note


class Premium(Struct, frozen=True):
    """A part of the price of a request's cache writes."""

    step: Step
    ite: float


class TraceFinding(Struct, kw_only=True, eq=False):
    """A fault in one agent's run. A check names the waste, and the engine prices it."""

    message: str
    help: str
    account: Account
    turns: Sequence[Step] = ()  # needless requests: their reading of the context, and their output
    rereads: Sequence[Step] = ()  # requests that could be part of the last: only their reading
    misses: Sequence[Step] = ()  # what these paid for tokens that the cache did not serve
    loads: Sequence[Load] = ()  # tokens that need not have been carried
    premiums: Sequence[Premium] = ()
    shown_by: Sequence[Step] = ()  # other requests that show it
    precedence: int = 0  # of two findings that name the same waste, the higher is charged
    severity: Severity = Severity.WARNING
    confidence: Confidence = Confidence.HIGH
    evidence: Evidence = Evidence()  # not masked
    # The engine fills in the rest.
    rule: str = ""
    ite: float = 0.0
    shared_ite: float = 0.0  # waste that it names too, but another finding is charged for

    @property
    def steps(self) -> list[Step]:
        """Every request involved, in order."""
        others = [part.step for part in self.loads] + [part.step for part in self.premiums]
        steps = dict.fromkeys([*self.turns, *self.rereads, *self.misses, *others, *self.shown_by])
        return sorted(steps, key=lambda step: step.number)

    @property
    def usd(self) -> float | None:
        """The cost at the agent's average price for an ITE."""
        account = self.account
        if account.unpriced:
            return None
        return self.ite * account.usd / account.ite if account.ite else 0.0


def evidence_of(found: Difference | ToolCall, seconds: float | None = None) -> Evidence:
    """Return what ties a difference or a call to the source that produced it."""
    if isinstance(found, Difference):
        return Evidence(text_before=found.before, text_after=found.after, tool=found.tool)
    return Evidence(tool=found.name, command=found.command, path=found.path, seconds=seconds)


def findings_of(ledger: Ledger, checks: Iterable[TraceCheck]) -> list[TraceFinding]:
    """Run checks on a session, and return their findings with their costs, dearest first."""
    findings: list[TraceFinding] = []
    for check in checks:
        for finding in check.run(ledger):
            finding.rule = check.rule
            findings.append(finding)
    if findings:
        findings.sort(key=lambda finding: (-finding.precedence, finding.rule))
        _settle(findings)
        minor = ledger.ite * _MINOR_SHARE
        for finding in findings:
            if finding.ite + finding.shared_ite < minor and finding.severity != Severity.ERROR:
                finding.severity = Severity.NOTE
        findings.sort(key=lambda finding: -finding.ite)
    return findings


def _charge(finding: TraceFinding, full: float, unclaimed: float) -> None:
    finding.ite += unclaimed
    finding.shared_ite += full - unclaimed


def _settle(findings: list[TraceFinding]) -> None:
    turns: set[Step] = set()
    outputs: set[Step] = set()
    misses: set[Step] = set()
    with_turns: set[Account] = set()
    entered: defaultdict[Step, float] = defaultdict(float)  # written tokens that are charged
    for finding in findings:
        for step in *finding.turns, *finding.rereads:
            _charge(finding, step.reread_ite, 0 if step in turns else step.reread_ite)
            turns.add(step)
            with_turns.add(finding.account)
        for step in finding.turns:
            _charge(finding, step.output_ite, 0 if step in outputs else step.output_ite)
            outputs.add(step)
        for step in finding.misses:
            _charge(finding, step.miss_ite, 0 if step in misses else step.miss_ite)
            entered[step] += 0 if step in misses else step.missed
            misses.add(step)
    # A needless request is charged for all that it read, so carry leaves those reads out.
    weights = {account: later_weights(account.steps, turns) for account in with_turns}
    loads: set[tuple[Step, object]] = set()
    for finding in findings:
        later = weights.get(finding.account)
        for load in finding.loads:
            step, cost = load.step, load.ite
            if later:
                cost -= load.tokens * (step.later_weight - later[step.number - 1])
            is_taken = (step, load.call) in loads
            _charge(finding, cost if finding.turns else load.ite, 0 if is_taken else cost)
            entered[step] += 0 if is_taken else load.tokens
            loads.add((step, load.call))
    for finding in findings:
        for premium in finding.premiums:
            written = premium.step.request.usage.cache_write
            free = max(1 - entered[premium.step] / written, 0) if written else 0
            _charge(finding, premium.ite, premium.ite * free)
            entered[premium.step] = written
