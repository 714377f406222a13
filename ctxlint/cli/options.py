"""Options that several subcommands share."""

import argparse
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from msgspec import structs

from ctxlint.config import Config
from ctxlint.cost.quantities import quantity
from ctxlint.engine.configuration import load_config
from ctxlint.errors import UsageError
from ctxlint.findings import Confidence, Severity
from ctxlint.project.root import absolute, find_root
from ctxlint.registry import installed


def add_config(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--config", metavar="FILE", help="read this config, not the project's")


def add_selection(parser: argparse.ArgumentParser) -> None:
    """Add `--select`, `--ignore`, `--fail-on` and `--config`."""
    for flag, summary in ("--select", "run only these rules"), ("--ignore", "skip these rules"):
        parser.add_argument(flag, metavar="RULE,...", action="extend", type=_names, help=summary)
    parser.add_argument(
        "--fail-on",
        choices=choices(Severity),
        help="exit with 1 for a finding of this severity or above",
    )
    add_config(parser)


def choices(levels: Iterable[Severity | Confidence]) -> list[str]:
    return [level.value for level in levels]


def configured(args: argparse.Namespace, paths: Sequence[str] = ()) -> tuple[Path, Config]:
    """Return the root and config of the project around `paths`, with the options applied."""
    given = {key: value for key, value in vars(args).items() if value is not None}
    root, config_file = find_root([absolute(path) for path in paths or ["."]])
    config = load_config(
        absolute(given["config"]) if "config" in given else config_file, installed()
    )
    select, ignore = tuple(given.get("select", ())), tuple(given.get("ignore", ()))
    if "select" in given and not select:
        raise UsageError("`--select` names no rule")
    return root, structs.replace(
        config,
        select=select or config.select,
        # Asking for a rule by name overrides the config's `ignore`.
        ignore=(*(rule for rule in config.ignore if rule not in select), *ignore),
        fail_on=Severity(given.get("fail_on", config.fail_on)),
        min_confidence=Confidence(given.get("min_confidence", config.min_confidence)),
    )


def number(text: str, units: Mapping[str, float] | None = None, like: str = "0 or 2.5") -> float:
    if (value := quantity(text, units)) is None:
        raise argparse.ArgumentTypeError(f"expected a number such as {like}, not {text!r}")
    return value


def share(text: str) -> float:
    """Read `0.8`, `80` or `80%`."""
    value = number(text, {"%": 1}, "0.9 or 90%")
    if value > 100:
        raise argparse.ArgumentTypeError(f"{text} is more than 100%")
    return value / 100 if value > 1 or "%" in text else value


def _names(text: str) -> list[str]:
    return text.replace(",", " ").split()
