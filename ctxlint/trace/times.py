"""Times as traces spell them."""

from datetime import UTC, datetime

_LATEST = 1e11  # in seconds, the year 5138
_EPOCH = datetime.fromtimestamp(0, UTC)
_from_iso = datetime.fromisoformat


def parse_time(value: str | float | None) -> float | None:
    """Read ISO 8601 (UTC unless it says otherwise) or a Unix time in s, ms, µs or ns."""
    if isinstance(value, str):
        try:
            seconds = (_from_iso(value) - _EPOCH).total_seconds()
        except TypeError:  # it has no offset
            seconds = (_from_iso(value).replace(tzinfo=UTC) - _EPOCH).total_seconds()
        except ValueError:
            return parse_time(float(value)) if value.isascii() and _is_number(value) else None
        return seconds if 0.0 < seconds < _LATEST else None
    if value is None or not 0 < value < _LATEST * 1e9:
        return None
    while value >= _LATEST:
        value /= 1000
    return float(value)


def _is_number(text: str) -> bool:
    return text.replace(".", "", 1).isdigit()


def spell_time(seconds: float | None) -> str:
    if seconds is None:
        return ""
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds")[:-6] + "Z"
