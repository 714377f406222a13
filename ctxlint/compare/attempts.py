"""What the rows of a result file mean: one attempt at a task each, with its measures."""

import math
from functools import cache
from itertools import islice
from pathlib import Path

from msgspec import Struct

from ctxlint.compare.table import Row, Table, read_table
from ctxlint.config import Config
from ctxlint.cost.prices import tiers_at, usd_in
from ctxlint.cost.rates import Usage, rates_for
from ctxlint.errors import UsageError

_TOKEN_COLUMNS = {
    "prompt": ("prompt_tokens",),  # cached tokens included
    "input": ("input", "input_tokens", "uncached_input", "uncached_input_tokens"),
    "output": ("output", "output_tokens", "completion_tokens"),
    "cache_read": ("cache_read", "cache_read_tokens", "cache_read_input_tokens"),
    "cached": ("cached_tokens", "cached_input_tokens"),  # OpenAI's names: a part of the input
    "cache_write": (
        "cache_write",
        "cache_write_tokens",
        "cache_creation_tokens",
        "cache_creation_input_tokens",
    ),
}
_NOT_MEASURES = frozenset({"task", "success", "group", "trace", "model", "id", "seed", "trial"})


class Attempt(Struct, gc=False):
    task: str
    group: str | None
    success: bool
    measures: dict[str, float]


class Results(Struct):
    """One side of a comparison."""

    path: str
    attempts: list[Attempt]
    notes: list[str]


def spend(usage: Usage, ite: float, dollars: float | None) -> dict[str, float]:
    """Return the measures that token counts give."""
    measures = {
        "ite": ite,
        "prompt_tokens": usage.context,
        "cache_hits": usage.cache_read,
        "uncached_prefill": usage.prefill,
        "output_tokens": usage.output,
    }
    return measures if dollars is None else {"usd": dollars, **measures}


def read_results(path: Path, config: Config) -> Results:
    reader = _Reader(read_table(path), config)
    attempts = reader.attempts()
    return Results(str(path), attempts, list(dict.fromkeys(reader.notes)))


class _Reader:
    def __init__(self, table: Table, config: Config) -> None:
        self.table = table
        self.config = config
        self.notes: list[str] = []
        self._traces: dict[Path, dict[str, float]] = {}
        self._prices = cache(lambda model: (rates_for(config, model), tiers_at(model)))
        for needed in ("task", "success"):
            if needed not in table.columns:
                raise UsageError(
                    f"{table.path}: no row has a value for `{needed}`, so it holds no results"
                )
        # `input` and `output` may as well hold a task's text.
        self._tokens = {
            kind: name
            for kind, names in _TOKEN_COLUMNS.items()
            for name in names
            if name in table.columns and ("_" in name or self._is_numeric(name))
        }
        if self._tokens.keys().isdisjoint({"prompt", "input"}):
            self._tokens = {}
        taken = {*_NOT_MEASURES, *self._tokens.values(), "cost_usd"}
        columns = {name: self._measure(name) for name in table.columns if name not in taken}
        self._others = {name: iter(values) for name, values in columns.items() if values}

    def _is_number(self, row: Row, column: str) -> bool:
        try:
            self.table.number(row, column, whole=True)
        except UsageError:
            return False
        return True

    def _is_numeric(self, column: str) -> bool:
        filled = list(islice((row for row in self.table.rows if column in row.cells), 100))
        return sum(self._is_number(row, column) for row in filled) > len(filled) / 2

    def _measure(self, column: str) -> list[float]:
        """Return a column's values, if it is one of numbers and has one in every row."""
        if not self._is_numeric(column):
            return []
        try:
            return [
                self.table.number(row, column, whole=column == "requests")
                for row in self.table.rows
            ]
        except UsageError as error:
            self.notes.append(f"`{column}` is not compared: {error}.")
            return []

    def attempts(self) -> list[Attempt]:
        return [self._attempt(row) for row in self.table.rows]

    def _attempt(self, row: Row) -> Attempt:
        table = self.table
        task = str(table.required(row, "task"))
        success = table.truth(row, "success")
        others = {name: next(values) for name, values in self._others.items()}
        measures = {}
        if "trace" in row.cells:
            measures = self._trace_spend(row)
        elif self._tokens:
            measures = self._token_spend(row, others.get("requests"))
        elif "trace" in table.columns and "cost_usd" not in row.cells:
            table.required(row, "trace")
        if "cost_usd" in row.cells or ("cost_usd" in table.columns and "usd" not in measures):
            measures["usd"] = self._amount(row, "cost_usd", whole=False)
        group = row.cells.get("group")
        return Attempt(task, None if group is None else str(group), success, measures | others)

    def _amount(self, row: Row, column: str, *, whole: bool) -> float:
        value = self.table.number(row, column, whole=whole)
        if value < 0 or (whole and not value.is_integer()):
            kind = "a count" if whole else "a cost"
            raise self.table.error(row, f"`{column}` is {value:g}, which cannot be {kind}")
        return value

    def _token_spend(self, row: Row, requests: float | None) -> dict[str, float]:
        counts = {
            kind: int(self._amount(row, name, whole=True))
            for kind, name in self._tokens.items()
            if name in row.cells or not kind.startswith("cache")
        }
        read = counts.get("cache_read", counts.get("cached", 0))
        written = counts.get("cache_write", 0)
        total = "prompt" if "prompt" in counts else "input" if "cached" in self._tokens else None
        uncached = counts[total] - read - written if total else counts["input"]
        if total and uncached < 0:
            raise self.table.error(
                row,
                f"`{self._tokens[total]}` should include the cached tokens, but is less than them;"
                " for counts that leave them out, use the columns `input` and `cache_read`",
            )
        model = str(row.cells.get("model", "")) or self.config.model
        rates, tiers = self._prices(model)
        usage = Usage(uncached, counts.get("output", 0), read, written, written * rates.holds_long)
        dollars = usd_in(tiers, usage, requests or math.inf)
        if dollars is None and model and "cost_usd" not in row.cells:
            self.notes.append(f"No price is known for the model `{model}`.")
        return spend(usage, rates.ite(usage), dollars)

    def _trace_spend(self, row: Row) -> dict[str, float]:
        from ctxlint.compare.traces import measures_of, read

        named = Path(str(row.cells["trace"]).replace("\\", "/"))
        path = next((p for p in (self.table.path.parent / named, named) if p.exists()), None)
        if path is None:
            raise self.table.error(
                row, f"the trace {named} is not beside this file or in the working folder"
            )
        if path not in self._traces:
            try:
                self._traces[path] = measures_of(read(path, self.config, self.notes))
            except UsageError as error:
                raise self.table.error(row, str(error)) from None
        return dict(self._traces[path])
