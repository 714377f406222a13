"""What each request cost, divided so that the parts add up and no token is in two of them.

A request pays to read again what the last one held, a surcharge for the part of that which the
cache did not serve, for what is new, and for its output. What is new is traced to its source.
"""

from functools import cache
from typing import Literal

from msgspec import Struct, structs

from ctxlint.config import Config
from ctxlint.cost.prices import PRICED_TOKENS, Tier, tier_for, tiers_at
from ctxlint.cost.rates import Rates, Usage, rates_for, weighed
from ctxlint.trace.model import Agent, Difference, Request, Session, ToolCall

Cause = Literal[
    "expiry", "tools", "system", "history", "model", "settings", "compaction", "unknown"
]

_HOT_SECONDS = 30
_PRICE_SECONDS = 1_800.0  # prices change only on the half hour
_SMALLEST_COMPACTED = 10_000  # tokens; a context that then halves was compacted, marked or not
_NO_RATES = Rates()


class Step(Struct, gc=False, eq=False):
    """A request's line in the ledger. The four parts of `ite` add up to it."""

    request: Request
    previous: Request | None
    number: int  # from 1, within the agent
    rates: Rates  # with the lifetime that the cache had when the request arrived
    context: int
    kept: int  # tokens that the last request held too; none after a compaction
    missed: int  # tokens that the cache could have served and did not
    ite: float
    usd: float | None
    reread_weight: float
    miss_ite: float
    entry_ite: float
    output_ite: float
    survival: float  # the share of the last request's context that is still there
    later_weight: float = 0.0  # what later requests pay for each token of this context

    @property
    def added(self) -> int:
        return self.context - self.kept

    @property
    def reread_ite(self) -> float:
        return self.kept * self.reread_weight

    @property
    def carry_ite(self) -> float:
        """What the tokens that this request added cost, from here to the end or a compaction."""
        return self.entry_ite + self.later_weight * (self.context - self.kept)

    @property
    def is_compaction(self) -> bool:
        return self.previous is not None and not self.survival


class Load(Struct, gc=False, eq=False):
    """Tokens that entered the context from one tool call, or as its opening."""

    step: Step  # the first request that held them
    call: ToolCall | None
    source: str
    tokens: float
    ite: float  # to enter, and to be read by each later request


class Wait(Struct, frozen=True, gc=False):
    """What an agent was doing between two requests."""

    on: Literal["tool", "person", "permission", "notice", "unknown"]
    call: ToolCall | None = None

    @property
    def is_person(self) -> bool:
        return self.on in ("person", "permission")


class Rebuild(Struct, frozen=True, eq=False):
    step: Step  # its `miss_ite` is the extra cost
    cause: Cause
    gap: float | None  # seconds from the end of one reply to the start of the next
    wait: Wait
    difference: Difference | None

    @property
    def tokens(self) -> int:
        """The tokens that were written, or processed again where writes are not recorded."""
        usage = self.step.request.usage
        return usage.cache_write or usage.input

    @property
    def away(self) -> bool:
        """Whether the cache lapsed while a person was away, which is no fault of the harness."""
        return self.cause == "expiry" and self.wait.is_person


class Poll(Struct, frozen=True, eq=False):
    """A run of requests that only check on something and sleep."""

    steps: list[Step]
    check: ToolCall
    checks: int
    interval: float | None  # seconds from one check to the next, by the clock
    sleep: float | None  # seconds, as the commands state them
    waits: bool  # it sleeps or uses a tool made for waiting

    @property
    def seconds(self) -> float | None:
        """The interval that was chosen, unless the clock shows that checks took much longer."""
        if self.sleep is None or (self.interval or 0) > self.sleep + _HOT_SECONDS:
            return self.interval
        return self.sleep

    @property
    def is_hot(self) -> bool:
        return self.seconds is not None and self.seconds <= _HOT_SECONDS


class Account(Struct, eq=False):
    """One agent's part of the ledger."""

    agent: Agent
    steps: list[Step]
    usage: Usage
    ite: float
    usd: float  # of the requests that have a price
    models: list[str]
    unpriced: list[str]  # models
    loads: list[Load] = []  # in order
    sources: dict[str, float] = {}  # adds up to `ite`
    source_tokens: dict[str, float] = {}
    rebuilds: list[Rebuild] = []
    polls: list[Poll] = []


class Ledger(Struct, eq=False):
    """One session's cost. This is what a trace check is given."""

    session: Session
    config: Config
    accounts: list[Account]
    unlisted: list[Account]  # one for each of the session's unlisted totals
    refused: list[Account]  # one for each request that the provider refused

    @property
    def ite(self) -> float:
        return sum(account.ite for account in self.accounts + self.unlisted)


def open_account(agent: Agent, config: Config) -> Account:
    """Work out the steps of an agent. Their sources and rebuilds are filled in afterwards."""
    steps = []
    has_price: dict[str, bool] = {}
    tiers: tuple[Tier, ...] = ()
    since = until = 0.0  # the prices in hand hold between these times
    assumes_long = False
    previous = agent.earlier
    held = previous.usage.context if previous else 0
    model = None
    short = long = _NO_RATES
    is_long = previous is not None and previous.usage.cache_write_long > 0
    inputs = outputs = reads = writes = longs = 0
    total = dollars = 0.0
    for number, request in enumerate(agent.requests, 1):
        time = request.time
        if request.model != model or (time is not None and not since <= time < until):
            model, since = request.model, (time or 0.0) // _PRICE_SECONDS * _PRICE_SECONDS
            until = since + _PRICE_SECONDS
            short, long = _lifetimes(rates_for(config, model or None), agent.lifetimes_known)
            tiers = tiers_at(model or config.model, time)
            assumes_long = short.holds_long
            has_price[model] = bool(tiers)
        rates = long if is_long else short
        usage = request.usage
        read, written = usage.cache_read, usage.cache_write
        if written:
            if assumes_long and not usage.cache_write_long:
                usage = request.usage = structs.replace(usage, cache_write_long=written)
            is_long = usage.cache_write_long == written
        context = usage.input + read + written
        ite = weighed(rates, usage)
        output_ite = rates.output * usage.output
        weight = rates.cache_read
        prompt_ite = ite - output_ite
        if previous is None:
            kept, survival = 0, 0.0
            sent = request.sent
            reusable = int(context * sent.prefix_share) if sent and sent.shares_prefix else 0
        elif context >= held and not request.compacted:
            kept, survival, reusable = held, 1.0, held
        elif request.compacted or (held >= _SMALLEST_COMPACTED and context * 2 < held):
            kept, survival, reusable = 0, 0.0, context
        else:
            kept, survival, reusable = context, context / held, context
        missed, miss_ite = 0, 0.0
        if reusable > read or read == 0:
            fresh = (prompt_ite - weight * read) / (context - read) if context > read else weight
            if read == 0 and (reusable < rates.min_prefix or not request.cache_known):
                weight = fresh  # no cache was to be had, so carry is at the full price
            else:
                missed = reusable - read
                miss_ite = (fresh - weight) * missed
        price = None
        if tiers:
            tier = tiers[0] if len(tiers) == 1 else tier_for(tiers, context)
            price = weighed(tier, usage) / PRICED_TOKENS
            dollars += price
        steps.append(
            Step(
                request,
                previous,
                number,
                rates,
                context,
                kept,
                missed,
                ite,
                price,
                weight,
                miss_ite,
                prompt_ite - weight * kept - miss_ite,
                output_ite,
                survival,
            )
        )
        previous, held = request, context
        total += ite
        inputs += usage.input
        outputs += usage.output
        reads += read
        writes += written
        longs += usage.cache_write_long
    usage = Usage(inputs, outputs, reads, writes, longs)
    unpriced = [model for model, known in has_price.items() if not known]
    return Account(agent, steps, usage, total, dollars, list(has_price), unpriced)


@cache
def _lifetimes(rates: Rates, are_known: bool) -> tuple[Rates, Rates]:
    """Return the rates for a cache last written with the short lifetime, and with the long."""
    long = rates.with_ttl(rates.long_ttl or rates.ttl)
    # What the record shows outranks the configured lifetime.
    return (rates.with_ttl(rates.short_ttl) if are_known else rates), long
