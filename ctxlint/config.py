"""The settings of a run, as `[tool.ctxlint]` or `ctxlint.toml` gives them."""

from msgspec import Struct

from ctxlint.findings import Confidence, Severity


class Override(Struct, frozen=True, kw_only=True, rename="kebab", forbid_unknown_fields=True):
    """Rule settings for some paths. A later override wins over an earlier one."""

    paths: tuple[str, ...]
    ignore: tuple[str, ...] = ()
    severity: dict[str, Severity] = {}
    min_confidence: Confidence | None = None


class Config(Struct, frozen=True, kw_only=True, rename="kebab", forbid_unknown_fields=True):
    """ctxlint's settings."""

    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    fail_on: Severity = Severity.WARNING
    min_confidence: Confidence = Confidence.MEDIUM
    severity: dict[str, Severity] = {}
    overrides: tuple[Override, ...] = ()
    baseline: str | None = None
    model: str | None = None
    host: str | None = None
    cache_ttl: int | None = None  # seconds
    weights: dict[str, float] = {}
    prompts: tuple[str, ...] = ()
    libraries: tuple[str, ...] = ()
    prefix_budget: int = 10_000  # tokens
