"""In a trace: the cache expired while the agent waited for a tool, a subagent or a notice.

A person who was away, a permission prompt and a wait past the crossover are left out. The cost is
what the rebuilds cost over reads.
"""

from collections import defaultdict
from collections.abc import Iterator

from ctxlint.api import Confidence, Evidence, trace_check
from ctxlint.api.cost import amount, duration, estimates, laws
from ctxlint.api.traces import (
    Ledger,
    Rebuild,
    ToolCall,
    TraceFinding,
    cache_age,
    evidence_of,
    quoted_call,
)


@trace_check("wait-exceeds-ttl")
def expired_waits(ledger: Ledger) -> Iterator[TraceFinding]:
    for account in ledger.accounts:
        if not account.rebuilds:
            continue
        by_tool: defaultdict[str, list[Rebuild]] = defaultdict(list)
        for rebuild in filter(_is_avoidable, account.rebuilds):
            by_tool[rebuild.wait.call.name if rebuild.wait.call else ""].append(rebuild)
        for rebuilds in by_tool.values():
            worst = max(rebuilds, key=lambda rebuild: rebuild.step.miss_ite)
            call, rates, seconds = (
                worst.wait.call,
                worst.step.rates,
                worst.gap or cache_age(worst.step),
            )
            # A host's log does not show how long it asked for permission before a command ran.
            is_unsure = ledger.session.hosted and len(rebuilds) == 1 and _could_be_quick(call)
            waits = f"{len(rebuilds)} waits, such as one" if len(rebuilds) > 1 else "one wait,"
            yield TraceFinding(
                message=f"{waits} of {int(seconds)} s for"
                f" {quoted_call(call) if call else 'a background task'},"
                f"{' or for permission to run it,' if is_unsure else ''} outlasted the"
                f" cache's {duration(rates.ttl)}, and"
                f" {amount(sum(rebuild.tokens for rebuild in rebuilds))} tokens were sent again",
                help=f"launch the job detached and {estimates.crossover_advice(rates)}",
                account=account,
                misses=[rebuild.step for rebuild in rebuilds],
                confidence=Confidence.MEDIUM if is_unsure else Confidence.HIGH,
                evidence=evidence_of(call, seconds) if call else Evidence(seconds=seconds),
            )


def _could_be_quick(call: ToolCall | None) -> bool:
    return bool(call and call.kind == "shell" and not call.timeout and "sleep" not in call.command)


def _is_avoidable(rebuild: Rebuild) -> bool:
    return (
        rebuild.cause == "expiry"
        and rebuild.wait.on in ("tool", "notice")
        and cache_age(rebuild.step) <= laws.crossover_seconds(rebuild.step.rates)
    )
