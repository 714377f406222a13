"""A result file, CSV or JSON Lines, as rows of cells under normalised column names."""

import csv
import io
import json
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import chain
from pathlib import Path
from typing import Any

from msgspec import Struct

from ctxlint.errors import UsageError
from ctxlint.patterns import lazy_pattern

MAX_BYTES = 256 * 1024 * 1024
_LARGEST = 1e100  # sums and ratios of larger values may overflow
_HEADER_SEARCH_LINES = 50
_SEPARATORS = ",;\t|"
_TABLE_SUFFIXES = (".csv", ".tsv")
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_JSON = json.JSONDecoder(parse_constant=str)  # Python writes NaN, which msgspec refuses
_LABELS = ("task", "group")
_SYNONYMS = {
    "task_id": "task",
    "instance_id": "task",
    "resolved": "success",
    "passed": "success",
    "cost": "cost_usd",
    "usd": "cost_usd",
}
_TRUE = frozenset({"true", "t", "yes", "y", "1", "1.0", "1,0", "pass", "passed", "success", "ok"})
_FALSE = frozenset({"false", "f", "no", "n", "0", "0.0", "0,0", "fail", "failed", "failure"})
_BLANK = frozenset({"", "-", "na", "n/a", "#n/a", "nan", "none", "null"})

_WORD_BREAK = lazy_pattern(r"[\W_]+|(?<=[a-z])(?=[A-Z])")
_DECORATION = lazy_pattern(r"US\$|USD|[\s$'\u2019]")
_EITHER_WAY = lazy_pattern(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_NUMBER = {
    ".": lazy_pattern(r"[+-]?(?:\d+|[1-9]\d{0,2}(?:,\d{3})+)?(?:\.\d*)?(?:[eE][+-]?\d+)?"),
    ",": lazy_pattern(r"[+-]?(?:\d+|[1-9]\d{0,2}(?:\.\d{3})+)?(?:,\d*)?(?:[eE][+-]?\d+)?"),
}


class Row(Struct, gc=False):
    line: int
    cells: dict[str, Any]  # blank cells are left out


class Table:
    def __init__(self, path: Path, rows: list[Row], separator: str = ",") -> None:
        self.path = path
        self.rows = rows
        self.columns = list(dict.fromkeys(chain.from_iterable(row.cells for row in rows)))
        self._separator = separator

    def error(self, row: Row, message: str) -> UsageError:
        return UsageError(f"{self.path}:{row.line}: {message}")

    def required(self, row: Row, column: str) -> Any:
        if column not in row.cells:
            raise self.error(row, f"`{column}` is empty; every row needs it, failed runs too")
        return row.cells[column]

    def truth(self, row: Row, column: str) -> bool:
        word = str(self.required(row, column)).lower()
        if word not in _TRUE and word not in _FALSE:
            raise self.error(
                row, f"`{column}` is {word[:40]!r}; use true or false, yes or no, 1 or 0"
            )
        return word in _TRUE

    def number(self, row: Row, column: str, *, whole: bool = False) -> float:
        """Read a cell as a number. In a `whole` column, `1,234` and `1.234` are thousands."""
        cell = row.cells.get(column, "")
        if self._separator == "," and type(cell) is not bool:
            try:
                if abs(value := float(cell)) < _LARGEST:
                    return value
            except (ValueError, OverflowError):
                pass  # it may have a currency sign or separators
        text = _DECORATION.sub("", str(self.required(row, column)))
        parsed = _parse(text, self._decimal_mark_for(row, column, text, whole))
        if parsed is None:
            raise self.error(row, f"`{column}` is {str(cell)[:40]!r}, which is not a usable number")
        return parsed

    def _decimal_mark_for(self, row: Row, column: str, text: str, whole: bool) -> str:
        if not _EITHER_WAY.fullmatch(text):
            return "." if _NUMBER["."].fullmatch(text) else ","
        if whole and ("," in text or self._separator != ","):
            return "." if "," in text else ","
        if len(self._decimal_marks) == 1:
            return next(iter(self._decimal_marks))
        if "." in text:
            return "."
        raise self.error(
            row,
            f"`{column}` is {text!r}, where the comma may mark decimals or thousands;"
            f" write {text.replace(',', '.')} or {text.replace(',', '')}",
        )

    @cached_property
    def _decimal_marks(self) -> set[str]:
        """The marks that the file's unambiguous numbers use."""
        cells = {
            cell
            for row in self.rows
            for name, cell in row.cells.items()
            if isinstance(cell, str) and name not in _LABELS
        }
        marks = set()
        for cell in cells:
            text = _DECORATION.sub("", cell)
            fits = [mark for mark, pattern in _NUMBER.items() if pattern.fullmatch(text)]
            if len(fits) == 1:
                marks.add(fits[0])
        return marks


def _parse(text: str, mark: str) -> float | None:
    if not _NUMBER[mark].fullmatch(text):
        return None
    try:
        value = float(text.replace("," if mark == "." else ".", "").replace(",", "."))
    except ValueError:
        return None
    return value if abs(value) < _LARGEST else None


@cache
def column_name(heading: str) -> str:
    name = _WORD_BREAK.sub("_", heading).strip("_").lower()
    return _SYNONYMS.get(name, name)


def _row(line: int, cells: Iterable[tuple[str, Any]]) -> Row:
    kept = {}
    for name, cell in cells:
        if type(cell) is str:
            cell = cell.strip()
            if len(cell) < 5 and cell.lower() in _BLANK and not (cell and name in _LABELS):
                continue
        elif cell is None or type(cell) in (list, dict):
            continue
        if name:
            kept[name] = cell
    return Row(line, kept)


def holds_results(path: Path) -> bool:
    """Tell a result file from a trace, by its suffix or the names on its first line."""
    if path.is_dir():
        return False
    if path.suffix.lower() in _TABLE_SUFFIXES:
        return True
    with path.open(encoding="utf-8-sig", errors="replace") as stream:
        start = stream.read(1 << 20).lstrip("[ \t\n")
    try:
        record, _ = _JSON.raw_decode(start)
    except (ValueError, RecursionError):
        return _header_separator(start[:10_000].partition("\n")[0]) is not None
    if not isinstance(record, dict):
        return False
    names = set(map(column_name, record))
    is_flat = not any(isinstance(cell, list | dict) for cell in record.values())
    return "success" in names or ("task" in names and is_flat)  # a trace may name its task too


def read_table(path: Path) -> Table:
    if path.stat().st_size > MAX_BYTES:
        raise UsageError(f"{path}: a result file may hold {MAX_BYTES >> 20} MB at most")
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise UsageError(f"{path}: not UTF-8 text; save it as CSV UTF-8 or JSON Lines") from None
    is_json = text.lstrip().startswith("{") or path.suffix.lower() in _JSON_SUFFIXES
    table = Table(path, list(_json_rows(path, text))) if is_json else _read_csv(path, text)
    if not table.rows:
        raise UsageError(f"{path}: has no rows of results")
    return table


def _json_rows(path: Path, text: str) -> Iterator[Row]:
    """Read one object a line, or one array of objects, whose rows are numbered by position."""
    number = 1
    try:
        if text.lstrip().startswith("["):
            records: Iterable[Any] = _JSON.decode(text)
        else:
            records = text.split("\n")
        for number, entry in enumerate(records, 1):
            record = _JSON.decode(entry.strip() or "{}") if isinstance(entry, str) else entry
            if not isinstance(record, dict):
                raise ValueError("this is another kind of value")
            if record:
                yield _row(number, zip(map(column_name, record), record.values(), strict=True))
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path}:{number}: expected one JSON object a line: {error}") from None


def _header_separator(line: str) -> str | None:
    for separator in _SEPARATORS:
        if {"task", "success"} <= set(map(column_name, line.split(separator))):
            return separator
    return None


def _read_csv(path: Path, text: str) -> Table:
    stream = io.StringIO(text)
    for above in range(_HEADER_SEARCH_LINES):
        start = stream.tell()
        if separator := _header_separator(stream.readline()):
            stream.seek(start)
            return Table(path, list(_csv_rows(path, stream, separator, above)), separator)
    raise UsageError(
        f"{path}: found no header with the columns `task` and `success`,"
        " separated by commas, semicolons, tabs or bars"
    )


def _csv_rows(path: Path, stream: io.StringIO, separator: str, above: int) -> Iterator[Row]:
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=True)
    try:
        names = [column_name(heading) for heading in next(reader)]
        if twice := [name for name in set(names) if name and names.count(name) > 1]:
            raise csv.Error(f"two columns are read as `{min(twice)}`; rename or remove one")
        for cells in reader:
            if len(cells) > len(names) and "".join(cells[len(names) :]).strip():
                raise csv.Error(
                    f"{len(cells)} cells under {len(names)} headings;"
                    f" put quotes round a value that holds {separator!r}"
                )
            row = _row(above + reader.line_num, zip(names, cells, strict=False))
            if row.cells:
                yield row
    except csv.Error as error:
        raise UsageError(f"{path}:{above + reader.line_num}: {error}") from None
