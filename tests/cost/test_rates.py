import json
from datetime import UTC, datetime
from importlib.resources import files

import genai_prices
import pytest
import yaml
from genai_prices.data_snapshot import get_snapshot

from ctxlint.api.cost import Rates, Usage, rates_for
from ctxlint.config import Config
from ctxlint.cost.prices import usd, usd_of_ite
from ctxlint.cost.quantities import SECONDS, quantity
from ctxlint.cost.rates import maker_name
from ctxlint.errors import UsageError


@pytest.mark.parametrize(
    ("model", "read", "write", "ttl", "minimum"),
    [
        ("claude-sonnet-4-5-20250929", 0.1, 1.25, 300, 1024),
        ("us.anthropic.claude-haiku-4-5-20251001-v1:0", 0.1, 1.25, 300, 4096),
        ("anthropic/claude-opus-5.5", 0.05, 1.25, 300, 512),
        ("claude-opus-4-6[1m]", 0.1, 1.25, 300, 4096),
        ("openai:gpt-4o-mini", 0.5, 1, 300, 1024),
        ("o3-mini", 0.5, 1, 300, 1024),
        ("gpt-5.6-sol", 0.1, 1.25, 1800, 1024),
        ("models/gemini-2.5-pro", 0.1, 1, 300, 2048),
        ("openai", 0.1, 1, 300, 1024),
    ],
)
def test_rates_by_model(model, read, write, ttl, minimum):
    rates = rates_for(Config(model=model))
    assert (rates.cache_read, rates.write, rates.ttl, rates.min_prefix) == (
        read,
        write,
        ttl,
        minimum,
    )


def test_an_unknown_model_has_default_weights_and_no_price():
    assert rates_for(model="home-made") == rates_for() == Rates()
    assert usd("home-made", Usage(1_000)) is None
    assert usd_of_ite(None, 1_000) is None


def test_the_provider_table_is_made_from_the_yaml():
    """When this fails, run `scripts/make_cost_tables.py`."""
    made, source = (files("ctxlint.cost") / f"providers.{suffix}" for suffix in ("json", "yaml"))
    assert json.loads(made.read_text()) == yaml.safe_load(source.read_text())


def test_config_overrides():
    rates = rates_for(Config(model="gpt-4o", cache_ttl=3600, weights={"cache-read": 0.2}), "opus")
    assert (rates.provider, rates.ttl, rates.write, rates.cache_read) == ("anthropic", 3600, 2, 0.2)


@pytest.mark.parametrize(
    ("weights", "message"),
    [({"cache-red": 1}, "did you mean `cache-read`"), ({"output": -1}, "zero or more")],
)
def test_bad_weights(weights, message):
    with pytest.raises(UsageError, match=message):
        rates_for(Config(weights=weights))


@pytest.mark.parametrize(
    "model",
    [
        "claude-sonnet-4-6",
        "claude-fable-5-2",
        "gpt-4o",
        "gpt-4.1",
        "gpt-5",
        "gpt-5.5",
        "gpt-6.1-sol",
    ],
)
def test_weights_agree_with_prices(model):
    usage = Usage(1_000, 2_000, 50_000, 4_000)
    assert usd_of_ite(model, rates_for(model=model).ite(usage)) == pytest.approx(usd(model, usage))


@pytest.mark.parametrize(
    ("scale", "moment"),
    [(1, datetime(2025, 9, 1, 3, tzinfo=UTC)), (9, datetime(2026, 12, 1, 20, tzinfo=UTC))],
)
def test_the_price_table_agrees_with_genai_prices(scale, moment):
    """When this fails after an upgrade, run `scripts/make_cost_tables.py`."""
    usage = Usage(*(scale * count for count in (3_000, 500, 30_000, 8_000, 2_000)))
    theirs = genai_prices.Usage(
        input_tokens=usage.context,
        output_tokens=usage.output,
        cache_read_tokens=usage.cache_read,
        cache_write_tokens=usage.cache_write,
        cache_write_1h_tokens=usage.cache_write_long,
    )
    names = {
        model.id
        for maker in get_snapshot().providers
        if maker.model_match
        for model in maker.models
    }
    compared = 0
    for name in sorted(name for name in names if name == maker_name(name)):
        try:
            expected = genai_prices.calc_price(theirs, name, genai_request_timestamp=moment)
        except LookupError:
            assert usd(name, usage) is None, name
            continue
        if getattr(expected.model_price, "input_mtok", None) is not None:
            compared += 1
            tokens_only = float(expected.input_price + expected.output_price)
            assert usd(name, usage, moment.timestamp()) == pytest.approx(tokens_only), name
    assert compared > 200


@pytest.mark.parametrize(
    ("model", "meant"),
    [
        ("claude-sonet-4-5", "claude-sonnet-4-5"),
        ("anthropic/claude-sonet-4-5-20250929", "claude-sonnet-4-5"),
        ("claude-sonnet-45", "claude-sonnet-4"),
        ("cluade-opus-4-5", "claude-opus-4-5"),
        ("gpt-5-mni", "gpt-5-mini"),
        ("claude-sonnet-4-5", None),
        ("claude-sonnet-9-1", None),  # newer than the table
        ("sonnet", None),
    ],
)
def test_a_mistyped_model_gets_the_nearest_name(write, cli, model, meant):
    write({"ctxlint.toml": f'model = "{model}"\n', "a.py": ""})
    status, _, err = cli("check")
    assert (status, f"did you mean `{meant}" in err) == ((2, True) if meant else (0, False))


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("90", 90),
        ("1.5 H", 5_400),
        ("2d", 172_800),
        ("5 parsecs", None),
        ("-1s", None),
        ("inf", None),
    ],
)
def test_lengths_of_time(text, seconds):
    assert quantity(text, SECONDS) == seconds
