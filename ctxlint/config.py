"""The settings of a run, as `[tool.ctxlint]` or `ctxlint.toml` gives them."""

from msgspec import Struct

from ctxlint.findings import Confidence, Severity


class Config(Struct, frozen=True, kw_only=True, rename="kebab", forbid_unknown_fields=True):
    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    fail_on: Severity = Severity.WARNING
    min_confidence: Confidence = Confidence.MEDIUM
    model: str | None = None
    host: str | None = None
    cache_ttl: int | None = None  # seconds
    weights: dict[str, float] = {}
    prompts: tuple[str, ...] = ()
    libraries: tuple[str, ...] = ()
    prefix_budget: int = 10_000  # tokens
