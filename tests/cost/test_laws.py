from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxlint.api.cost import Rates, Usage, amount, dollars, duration, estimates, laws

DEFAULT = Rates()
seeded = settings(derandomize=True, max_examples=50, deadline=None, database=None)
tokens = st.integers(0, 1_000_000)
any_rates = st.builds(
    Rates,
    cache_read=st.floats(0.01, 0.5),
    cache_write=st.floats(1, 2),
    ttl=st.sampled_from([300, 3600]),
)
usages = st.builds(Usage, tokens, tokens, tokens, tokens)


def bill(rates, **options):
    return sum(map(rates.ite, laws.growing_run(10_000, 5, 1_000, 200, rates, **options)))


def test_prefix_worked_values():
    assert bill(DEFAULT, cached=False) == 65_000
    assert bill(Rates(cache_write=1)) == pytest.approx(23_600)
    assert bill(DEFAULT) == pytest.approx(27_100)
    assert bill(Rates(cache_write=1, cache_read=0.05)) == pytest.approx(21_300)
    broken = [laws.cached_request(10_000 + 1_000 * step, 0, 200, DEFAULT) for step in range(5)]
    assert sum(map(DEFAULT.ite, broken)) == 80_000
    assert 80_000 - laws.rebuild_cost(46_000, DEFAULT) == pytest.approx(27_100)


def test_reuse_needs_a_stored_position_and_the_minimum_length():
    assert laws.reusable(9_000, None, DEFAULT) == 9_000
    assert laws.reusable(9_000, [2_000, 8_000, 10_000], DEFAULT) == 8_000
    assert laws.reusable(9_000, [10_000], DEFAULT) == 0
    assert laws.reusable(9_000, None, Rates(cache_step=128)) == 8_960
    assert laws.reusable(1_000, None, DEFAULT) == 0
    assert laws.cached_request(1_000, 0, 5, DEFAULT) == Usage(1_000, 5)


def test_carry_worked_values():
    assert laws.carry_cost(26_644, 352 - 5, DEFAULT) == pytest.approx(0.92e6, abs=5e3)
    assert laws.carry_cost(26_644, 352 - 300, DEFAULT) == pytest.approx(0.14e6, abs=5e3)


def test_wait_worked_values():
    assert laws.crossover_ticks(DEFAULT) == 12.5
    assert laws.crossover_seconds(DEFAULT) == 50 * 60
    assert amount(laws.polling_cost(433_000, 24 * 240, 240, DEFAULT)) == "1.04M"
    assert amount(laws.polling_cost(433_000, 5 * 1200, 1200, DEFAULT)) == "2.71M"


def test_reuse_worked_values():
    assert laws.prefill_change(-75_100, -135_900) == 60_800
    assert round(laws.break_even_hit_fraction(75_100, 135_900), 2) == 0.55
    assert laws.break_even_hit_fraction(75_100, 0) is None


def test_quality_worked_values():
    assert laws.cost_per_success(120, 80) == 1.5
    assert laws.cost_per_success(90, 75) == 1.2
    assert laws.cost_per_success(90, 0) is None
    assert laws.reaches_floor(80 / 100, 0.8)
    assert not laws.reaches_floor(75 / 100, 0.8)
    assert laws.clears_margin(0.75 - 0.8, 0.05)
    assert not laws.clears_margin(-0.051, 0.05)


@seeded
@given(usages, usages, any_rates)
def test_costs_add_and_prefill_follows_the_reuse_law(one, other, rates):
    assert rates.ite(one + other) == pytest.approx(rates.ite(one) + rates.ite(other))
    assert other.prefill - one.prefill == laws.prefill_change(
        other.context - one.context, other.cache_read - one.cache_read
    )


@seeded
@given(st.integers(1024, 100_000), st.integers(1, 30), st.integers(0, 5_000), any_rates)
def test_an_append_only_run_writes_each_token_once(opening, requests, growth, rates):
    run = laws.growing_run(opening, requests, growth, 0, rates)
    assert sum(usage.cache_write for usage in run) == run[-1].context
    assert all(later.cache_read == earlier.context for earlier, later in pairwise(run))


@seeded
@given(tokens, st.lists(tokens), any_rates)
def test_breakpoints_never_add_reuse(shared, stored, rates):
    assert laws.reusable(shared, stored, rates) <= laws.reusable(shared, None, rates) <= shared


@seeded
@given(st.integers(2, 300), any_rates)
def test_ticking_is_cheaper_exactly_up_to_the_crossover(ticks, rates):
    tick = laws.tick_interval(rates)
    saving = laws.wait_cost(1e5, ticks * tick, rates) - laws.polling_cost(
        1e5, ticks * tick, tick, rates
    )
    assert saving == pytest.approx(
        (laws.crossover_ticks(rates) - ticks) * 1e5 * rates.cache_read, abs=1e-3
    )


@seeded
@given(any_rates)
def test_a_rarer_or_later_break_costs_less(rates):
    each_request, each_turn, once = (
        estimates.broken_prefix(rates, every).ite for every in ("request", "turn", "session")
    )
    assert each_request > each_turn > once > 0
    whole, window = (estimates.rewritten_history(rates, window_tokens=n).ite for n in (None, 5_000))
    assert each_request > whole > window > 0


@pytest.mark.parametrize(
    ("estimate", "ite", "words"),
    [
        (estimates.broken_prefix(DEFAULT), 1_666_000 * 1.15, "50 requests that open at 10k"),
        (estimates.uncached_loop(DEFAULT), 1_725_000 - 166_600 - 73_750, "none is cached"),
        (estimates.carried(DEFAULT, 10_000), 12_500 + 25_000, "request 25 of 50"),
        (estimates.polls(DEFAULT, 30), (60 - 8) * 6_000, "every 30 s through a wait of 30 min"),
        (estimates.expired_wait(DEFAULT, 600), 75_000 - 3 * 6_000, "lifetime of 5 min"),
        (estimates.expired_wait(DEFAULT, 7_200), 0, "one wait of 2 h"),
        (estimates.expired_wait(DEFAULT, 600, repeats=True), 4 * 75_000, "5 waits"),
        (estimates.wasted_write(DEFAULT, 4_000, 1), 1_000, "4k tokens are stored"),
    ],
)
def test_estimates(estimate, ite, words):
    assert estimate.ite == pytest.approx(ite)
    assert words in estimate.assumptions


def test_wording():
    assert [amount(n) for n in (0, 950, 999.7, 26_644, 999_999, -60_800)] == [
        "0", "950", "1k", "26.6k", "1M", "-60.8k",
    ]  # fmt: skip
    assert [dollars(n) for n in (1.5, 0.0123, -1200)] == ["$1.50", "$0.0123", "-$1,200.00"]
    assert [duration(n) for n in (30, 240, 5_400)] == ["30 s", "4 min", "1.5 h"]
    assert "every 4 min" in estimates.crossover_advice(DEFAULT)
    assert "past 50 min" in estimates.crossover_advice(DEFAULT)
