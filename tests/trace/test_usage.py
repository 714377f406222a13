"""Usage figures whose meaning is easy to mistake."""

import pytest

from ctxlint.cost.rates import Usage
from ctxlint.trace.wire.usage import Billed, billed


@pytest.mark.parametrize(("short", "long"), [(5_000, 0), (0, 5_000), (1_000, 4_000)])
def test_writes_by_lifetime_from_langchain_and_bedrock(short, long):
    details = {"ephemeral_5m_input_tokens": short, "ephemeral_1h_input_tokens": long}
    langchain = {
        "input_tokens": 5_210,
        "output_tokens": 7,
        "input_token_details": {"cache_read": 200, "cache_creation": 0, **details},
    }
    bedrock = {
        "inputTokens": 10,
        "outputTokens": 7,
        "cacheReadInputTokens": 200,
        "cacheWriteInputTokens": 5_000,
        "cacheDetails": [{"ttl": "1h", "inputTokens": long}, {"ttl": "5m", "inputTokens": short}],
    }
    expected = Billed(Usage(10, 7, 200, 5_000, long), True, True)
    assert (billed(langchain), billed(bedrock)) == (expected, expected)


def test_a_write_with_no_lifetime_leaves_it_unknown():
    figures = {"input_tokens": 5_010, "input_token_details": {"cache_creation": 5_000}}
    assert billed(figures) == Billed(Usage(10, 0, 0, 5_000), True, False)


def test_results_of_gemini_s_own_tools_are_input():
    figures = {"promptTokenCount": 30, "toolUsePromptTokenCount": 900, "candidatesTokenCount": 7}
    assert billed(figures).usage == Usage(930, 7)
