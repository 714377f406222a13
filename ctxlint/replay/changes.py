"""The changes that `--what-if` takes: `NAME[=VALUE][@AGENT]`."""

from collections.abc import Callable, Iterable, Mapping
from fnmatch import fnmatchcase
from typing import Any

from msgspec import Struct

from ctxlint.cost.model_names import fault_in
from ctxlint.cost.quantities import MULTIPLES, SECONDS, quantity
from ctxlint.errors import UsageError, did_you_mean
from ctxlint.patterns import lazy_pattern
from ctxlint.trace.model import Agent

_LARGEST = 10**15
_SHORTEST_TICK = 10  # seconds


class Policy(Struct, frozen=True, kw_only=True):
    """The changes that apply to one agent."""

    stable_prefix: bool = False
    cache: bool = False
    ttl: int | None = None
    tick: int | None = None
    cap: int | None = None
    render_templates: bool = False
    mask: int | None = None
    compact: int | None = None
    split: frozenset[int] = frozenset()
    model: str | None = None
    batch: bool = False


class Change(Struct, frozen=True):
    text: str
    field: str  # of `Policy`
    value: Any
    agents: str  # a glob of names, or `subagents`

    def applies_to(self, name: str, is_subagent: bool) -> bool:
        return fnmatchcase(name, self.agents) or (self.agents == "subagents" and is_subagent)


def _quantity(units: Mapping[str, float], least: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        given = quantity(text, units)
        if given is None or given > _LARGEST:
            raise ValueError(f"cannot read {text!r}")
        value = round(given)
        if value < least:
            raise ValueError(f"the least value is {least}")
        return value

    return read


def _request_numbers(text: str) -> frozenset[int]:
    return frozenset(map(_quantity({}, 2), text.split(",")))


def _model(name: str) -> str:
    if fault := fault_in(name):
        raise UsageError(f"--what-if: {fault}")
    return name


# Each change's reader, if it takes a value, and an example.
_CHANGES: dict[str, tuple[Callable[[str], Any] | None, str]] = {
    "none": (None, "none"),
    "stable-prefix": (None, "stable-prefix"),
    "cache": (None, "cache"),
    "ttl": (_quantity(SECONDS, 1), "ttl=1h"),
    "tick": (_quantity(SECONDS, _SHORTEST_TICK), "tick=4m"),
    "cap": (_quantity(MULTIPLES, 1), "cap=2k"),
    "render-templates": (None, "render-templates"),
    "mask": (_quantity({}, 1), "mask=5"),
    "compact": (_quantity(MULTIPLES, 1), "compact=100k"),
    "split": (_request_numbers, "split=40,80"),
    "model": (_model, "model=claude-haiku-4-5"),
    "batch": (None, "batch"),
}


def parse_changes(texts: Iterable[str]) -> list[Change]:
    """Read the values of `--what-if`. Commas also separate changes, unless a digit follows."""
    parts = (part.strip() for text in texts for part in _BETWEEN_CHANGES.split(text))
    return [_parse(part) for part in parts if part != "none"]


_BETWEEN_CHANGES = lazy_pattern(r",(?!\d)")


def _parse(text: str) -> Change:
    change, _, agents = text.partition("@")
    name, has_value, value = change.partition("=")
    if name == "none":
        raise UsageError(f"--what-if {text}: write it as `none`")
    if name not in _CHANGES:
        hint = did_you_mean(name, _CHANGES) or "."
        raise UsageError(
            f"--what-if: unknown change `{name}`{hint} `ctxlint trace --help` lists the changes."
        )
    read, example = _CHANGES[name]
    if bool(read) != bool(has_value):
        raise UsageError(f"--what-if {text}: write it as `{example}`")
    try:
        return Change(text, name.replace("-", "_"), read(value) if read else True, agents or "*")
    except ValueError as error:
        raise UsageError(f"--what-if {text}: {error}; an example is `{example}`") from None


def policy_for(agent: Agent, changes: Iterable[Change]) -> Policy:
    """Of two changes with one name, the later holds."""
    chosen = (change for change in changes if change.applies_to(agent.name, agent.is_subagent))
    return Policy(**{change.field: change.value for change in chosen})
