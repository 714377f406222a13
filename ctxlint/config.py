"""The settings of a run, as `[tool.ctxlint]` or `ctxlint.toml` gives them."""

from typing import Annotated

from msgspec import Meta, Struct

from ctxlint.findings import Confidence, Severity

_Names = tuple[str, ...]
_Positive = Annotated[int, Meta(gt=0)]
_Severities = Annotated[dict[str, Severity], Meta(description="A severity for each rule named.")]


def _about(description: str) -> Meta:
    """Describe a key for the JSON Schema, from which editors take their hints."""
    return Meta(description=description)


class Override(Struct, frozen=True, kw_only=True, rename="kebab", forbid_unknown_fields=True):
    """Rule settings for some paths. A later override wins over an earlier one."""

    paths: Annotated[_Names, _about("Globs, in the syntax of .gitignore.")]
    ignore: Annotated[_Names, _about("Rules whose findings are dropped there.")] = ()
    severity: _Severities = {}
    min_confidence: Confidence | None = None


class Config(Struct, frozen=True, kw_only=True, rename="kebab", forbid_unknown_fields=True):
    """The settings of ctxlint."""

    select: Annotated[_Names, _about("The rules to run. Empty means all.")] = ()
    ignore: Annotated[_Names, _about("Rules not to run.")] = ()
    exclude: Annotated[_Names, _about("Globs of files not to read.")] = ()
    fail_on: Annotated[Severity, _about("The lowest severity that fails.")] = Severity.WARNING
    min_confidence: Annotated[Confidence, _about("Hide what is less sure.")] = Confidence.MEDIUM
    severity: _Severities = {}
    overrides: tuple[Override, ...] = ()
    baseline: Annotated[str | None, _about("A file of known findings.")] = None
    model: Annotated[str | None, _about("The model or provider whose rates apply.")] = None
    host: Annotated[str | None, _about("The agent host that runs the prompts.")] = None
    cache_ttl: Annotated[_Positive | None, _about("The cache's lifetime, as 300 or '5m'.")] = None
    weights: Annotated[dict[str, float], _about("Prices, relative to an input token.")] = {}
    prompts: Annotated[_Names, _about("Globs of more instruction files.")] = ()
    libraries: Annotated[_Names, _about("Paths or globs of your own library models.")] = ()
    prefix_budget: Annotated[_Positive, _about("Tokens allowed in what is always loaded.")] = 10_000
