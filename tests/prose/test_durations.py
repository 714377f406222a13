import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxlint.prose.durations import find_durations, parse_duration

SEEDED = settings(derandomize=True, max_examples=300, deadline=None)
UNITS = {
    "ms": 0.001,
    "s": 1,
    "sec": 1,
    "seconds": 1,
    "m": 60,
    "minutes": 60,
    "h": 3600,
    "hrs": 3600,
}


def found(text):
    return [(each.low, each.high) for each in find_durations(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("every 10-30 seconds", [(10, 30)]),
        ("30s to 2 min", [(30, 120)]),
        ("a ten-minute test", [(600, 600)]),
        ("forty-five seconds", [(45, 45)]),
        ("eight or nine minutes", [(480, 540)]),
        ("half an hour", [(1800, 1800)]),
        ("an hour and a half", [(5400, 5400)]),
        ("a quarter of an hour", [(900, 900)]),
        ("a couple of minutes", [(120, 120)]),
        ("every minute", [(60, 60)]),
        ("1h30m", [(5400, 5400)]),
        ("600,000 ms", [(600, 600)]),
        ("10 分钟", [(600, 600)]),
        ("a second signal", []),
        ("5 steps, v1.2s, $5m and 3 months", []),
    ],
)
def test_spellings(text, expected):
    assert found(text) == expected


@SEEDED
@given(st.integers(0, 10**6), st.sampled_from(sorted(UNITS)), st.sampled_from(["", " ", "-"]))
def test_a_number_and_a_unit_are_their_product(number, unit, space):
    assert parse_duration(f"{number}{space}{unit}") == pytest.approx(number * UNITS[unit])


@SEEDED
@given(st.integers(1, 999), st.integers(1, 999), st.sampled_from(["-", " to ", "\u2013"]))
def test_a_range_is_ordered_and_shares_its_unit(first, second, dash):
    ends = (60 * min(first, second), 60 * max(first, second))
    assert found(f"wait {first}{dash}{second} minutes.") == [ends]


PIECES = [*UNITS, "1", "90", "9" * 40, ".", ",", "_", "-", " ", "\n", "a", "half", "ten", "to", "٣"]


@SEEDED
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text(max_size=30))
def test_any_text_gives_ordered_lengths_in_place(text):
    position = 0
    for each in find_durations(text):
        assert 0 <= each.low <= each.high
        assert position <= each.start < each.end <= len(text)
        position = each.end
    seconds = parse_duration(text)
    assert seconds is None or seconds >= 0
