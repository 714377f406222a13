"""Traces each request's new tokens to their source, and charges it for carrying them."""

from collections.abc import Container

from ctxlint.trace.ledger import Account, Load, Step
from ctxlint.trace.model import Request
from ctxlint.trace.tools import read_source

INSTRUCTIONS = "instructions"
SHELL = "shell output"
WRITTEN = "written files"
OTHER_TOOLS = "other tools"
OUTPUT = "model output"
MISSES = "cache misses"
EARLIER = "earlier context"
COMPACTED = "compacted history"
UNATTRIBUTED = "unattributed"
SOURCES = (
    INSTRUCTIONS,
    SHELL,
    WRITTEN,
    "source reads",
    "template reads",
    "reference reads",
    OTHER_TOOLS,
    OUTPUT,
    MISSES,
    EARLIER,
    COMPACTED,
    UNATTRIBUTED,
)
NO_SOURCES = dict.fromkeys(SOURCES, 0.0)

_BY_KIND = {"shell": SHELL, "wait": SHELL, "write": WRITTEN, "edit": WRITTEN, "read": ""}
_USUAL_BYTES = 4  # in a token
_MOST_BYTES = 8
_FRAMING = 100  # tokens that a provider or host may put around one message


def later_weights(steps: list[Step], skipped: Container[Step] = ()) -> list[float]:
    """Return, for each step, what later requests pay for one token of its context."""
    weights = []
    weight = 0.0
    for step in reversed(steps):
        weights.append(weight)
        weight = step.survival * (weight if step in skipped else weight + step.reread_weight)
    weights.reverse()
    return weights


def attribute(account: Account) -> None:
    """Fill in an account's loads and sources."""
    cost = account.sources = NO_SOURCES.copy()
    tokens = account.source_tokens = NO_SOURCES.copy()
    agent, steps, loads = account.agent, account.steps, account.loads
    opening = 0 if agent.continued else steps[0].context
    misses = output = 0.0
    for step, later in zip(steps, later_weights(steps), strict=True):
        step.later_weight = later
        misses += step.miss_ite
        output += step.output_ite
        if step.context == step.kept:
            continue
        added = float(step.context - step.kept)  # Python is slower on a mix of floats and integers
        price = step.entry_ite / added + later
        previous = step.previous
        if previous is None or not step.survival:
            # After a compaction the opening is there again, and the rest stands for the history.
            known = min(opening, added)
            if known:
                loads.append(Load(step, None, INSTRUCTIONS, known, known * price))
                tokens[INSTRUCTIONS] += known
                cost[INSTRUCTIONS] += known * price
            left = added - known
            source = COMPACTED if previous else EARLIER
        else:
            left, source = _divide(account, step, previous, added, price), UNATTRIBUTED
        if left:
            tokens[source] += left
            cost[source] += left * price
    first = steps[0]  # it keeps what a request that is counted elsewhere held
    tokens[EARLIER] += first.kept
    cost[EARLIER] += first.kept * (first.reread_weight + first.later_weight)
    cost[MISSES] = misses
    cost[OUTPUT] += output


def _divide(account: Account, step: Step, previous: Request, added: float, price: float) -> float:
    """Share out what a turn added, and return the part that nothing recorded can explain."""
    cost, tokens, calls = account.sources, account.source_tokens, previous.calls
    prompt_size = size = step.request.prompt_size
    for call in calls:
        size += call.result_size
    output, output_size = previous.usage.output, previous.output_size
    # Some logs never record the final count.
    own = output_size / _USUAL_BYTES if output * _MOST_BYTES < output_size else float(output)
    room = added - size / _MOST_BYTES
    if own > room:
        own = room if room > 0.0 else 0.0
    left = given = added - own
    per_byte = 0.0
    if size:
        # A token takes at least a byte, so the recorded text sets a bound.
        if given > (most := size + _FRAMING * (len(calls) + 1)):
            given = most
        left -= given
        per_byte = given / size
    written = 0.0
    for call in calls:
        count = per_byte * call.result_size
        source = _BY_KIND.get(call.kind, OTHER_TOOLS) or read_source(call.path)
        if source == WRITTEN and output_size:
            share = own * (call.argument_size / output_size)
            written += share
            count += share
        ite = count * price
        tokens[source] += count
        cost[source] += ite
        account.loads.append(Load(step, call, source, count, ite))
    if prompt_size:
        count = per_byte * prompt_size
        tokens[INSTRUCTIONS] += count
        cost[INSTRUCTIONS] += count * price
    own -= written
    tokens[OUTPUT] += own
    cost[OUTPUT] += own * price
    return left
