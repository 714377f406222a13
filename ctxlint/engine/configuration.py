"""Reads and validates the config."""

import glob
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import msgspec

from ctxlint.config import Config, Override
from ctxlint.cost.quantities import SECONDS, quantity
from ctxlint.errors import UsageError, did_you_mean
from ctxlint.findings import Confidence, Severity
from ctxlint.project.libraries import parse_model, read_model
from ctxlint.project.reading import Unreadable, normalize, read_bytes
from ctxlint.project.source import Kind
from ctxlint.registry import Registry
from ctxlint.results import shown_path

_PACKAGE = Path(__file__).parent.parent

DURATION = r"^\s*(\d+(?:\.\d+)?)\s*([A-Za-z]*)\s*$"


def load_config(path: Path | None, registry: Registry) -> Config:
    if path is None:
        return Config()
    import tomllib

    try:
        table = tomllib.loads(normalize(read_bytes(str(path)), Kind.TOML).decode())
        if path.name == "pyproject.toml" or "tool" in table:
            table = table.get("tool", {}).get("ctxlint", {})
        return parse_config(table, path.parent, registry)
    except (Unreadable, tomllib.TOMLDecodeError, UsageError, RecursionError) as error:
        kind = "not valid TOML: " if isinstance(error, tomllib.TOMLDecodeError) else ""
        raise UsageError(f"{shown_path(Path(), str(path))}: {kind}{error}") from None


def parse_config(table: Mapping[str, Any], folder: Path, registry: Registry) -> Config:
    """Validate a config's table. The files that it names are relative to `folder`."""
    if not isinstance(table, Mapping):
        raise UsageError("`tool.ctxlint` must be a table")
    table = _checked_keys(table, Config)
    if isinstance(table.get("cache-ttl"), str):
        table["cache-ttl"] = _seconds(table["cache-ttl"])
    if isinstance(table.get("overrides"), list):
        table["overrides"] = [
            _checked_keys(entry, Override) if isinstance(entry, dict) else entry
            for entry in table["overrides"]
        ]
    try:
        config = msgspec.convert(table, Config)
    except msgspec.ValidationError as error:
        from ctxlint.engine.config_faults import fault_in_table

        raise UsageError(fault_in_table(table, Config) or str(error)) from None
    registry.require_rules([*config.select, *config.ignore, *config.severity])
    for override in config.overrides:
        registry.require_rules([*override.ignore, *override.severity])
    _check_costs(config)
    if config.host is not None:
        from ctxlint.prose.hosts import hosts

        _require("host", config.host, hosts())
    return msgspec.structs.replace(
        config,
        baseline=config.baseline and str(folder / config.baseline),
        libraries=tuple(path for entry in config.libraries for path in _models(entry, folder)),
    )


def _checked_keys(table: Mapping[str, Any], shape: type[msgspec.Struct]) -> dict[str, Any]:
    for key in table:
        if key not in shape.__struct_encode_fields__:
            raise UsageError(
                f"unknown key `{key}`{did_you_mean(key, shape.__struct_encode_fields__)}"
            )
    for key, levels in ("fail-on", Severity), ("min-confidence", Confidence):
        if key in table:
            _require(f"`{key}` level", table[key], levels)
    if isinstance(table.get("severity"), dict):
        for level in table["severity"].values():
            _require("severity", level, Severity)
    return dict(table)


def _require(noun: str, value: object, valid: Iterable[str]) -> None:
    names = list(map(str, valid))
    if value not in names:
        hint = did_you_mean(str(value), names) or "."
        raise UsageError(f"unknown {noun} `{value}`{hint} The choices are {', '.join(names)}.")


def _seconds(text: str) -> int:
    if (seconds := quantity(text, SECONDS)) is None:
        raise UsageError(f'`cache-ttl` must be seconds or a duration such as "5m", not "{text}"')
    return round(seconds)


def _check_costs(config: Config) -> None:
    if config.model is None and not config.weights:
        return
    from ctxlint.cost.model_names import fault_in
    from ctxlint.cost.rates import rates_for

    rates_for(config)  # this checks the weights
    if config.model is not None and not config.weights and (fault := fault_in(config.model)):
        raise UsageError(f"{fault} A model of your own needs `weights`.")


def _models(pattern: str, folder: Path) -> list[str]:
    paths = [folder / name for name in sorted(glob.glob(pattern, root_dir=folder, recursive=True))]
    if not paths:
        raise UsageError(f"no library model matches `{pattern}`")
    for path in paths:
        _check_model(path)
    return list(map(str, paths))


def usable_models(registry: Registry) -> Iterator[Path]:
    """Yield the plugins' models. A faulty one is left out, or it would stop every rule."""
    for plugin, path in registry.library_models:
        with registry.blaming(plugin):
            if not path.is_relative_to(_PACKAGE):
                _check_model(path)
            yield path


def _check_model(path: Path) -> None:
    from ctxlint.harness.libraries import library_from

    library_from(parse_model(str(path), read_model(path)), str(path))
