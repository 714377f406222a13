"""What a name says about a setting."""

from functools import cache
from itertools import pairwise
from pathlib import Path

from ctxlint.code.identifiers import parts
from ctxlint.data.knowledge import load_knowledge
from ctxlint.project.source import SourceFile
from ctxlint.project.vocabulary import words_with

_UNITS = {
    "ms millis milliseconds": 0.001,
    "minutes mins": 60,
    "hours": 3600,
    "s sec secs seconds": 1,
}


@cache
def known(topic: str) -> frozenset[str]:
    """Return a list of `knowledge.yaml`."""
    return frozenset(_knowledge()[topic].split())


@cache
def _knowledge() -> dict[str, str]:
    return dict(load_knowledge(Path(__file__).with_name("knowledge.yaml")))


def snake(name: str) -> str:
    return "_".join(parts(name))


def has_part(name: str, topic: str) -> bool:
    return not known(topic).isdisjoint(parts(name))


@cache
def is_limit(name: str) -> bool:
    is_window = "window" in parts(name) and has_part(name, "windows")
    is_target = "target" in parts(name) and has_part(name, "upkeep")
    if any(f"{first}+{second}" in known("limit_pairs") for first, second in pairwise(parts(name))):
        return True
    if not (is_window or is_target or has_part(name, "limits")) or has_part(name, "not_limits"):
        return False
    *others, last = parts(name)
    return last not in known("notices") or "per" in others


@cache
def is_a_carrier(title: str) -> bool:
    """Go by the last telling word: a `QueryResult` carries data, and a `QueryEngine` does not."""
    kinds = known("carriers") | known("holders") | known("actors") | known("machines")
    telling = [part for part in parts(title) if part in kinds]
    return bool(telling) and telling[-1] in known("carriers")


def is_monitor_interval(name: str) -> bool:
    return has_part(name, "pauses") and has_part(name, "monitors")


def is_library_option(name: str) -> bool:
    return snake(name) in known("library_options")


def is_a_coinage(name: str) -> bool:
    """Whether a name is so long that only code which spells it out is likely to apply it."""
    return len(parts(name)) > 2 and not is_library_option(name)


def is_loader(function: str) -> bool:
    return has_part(function, "holders") and has_part(function, "loaders")


def is_about_quality(name: str) -> bool:
    """Whether a name is that of a score's threshold, which limits no time or size."""
    return known("limits") & set(parts(name)) == {"threshold"} and not has_part(name, "resources")


def share_a_subject(first: str, second: str) -> bool:
    """Whether two names are about one feature, as `cache_ttl` and `enable_caching` are."""
    stems = [{part[:4] for part in set(parts(name)) - known("units")} for name in (first, second)]
    return not stems[0].isdisjoint(stems[1])


def spellings(name: str) -> list[str]:
    """Return the name, then the forms that code may give it."""
    pascal = "".join(part.title() for part in parts(name))
    forms = (name, snake(name), snake(name).upper(), pascal[:1].lower() + pascal[1:], pascal)
    return list(dict.fromkeys(filter(None, forms)))


def seconds_in(name: str, number: float, stated_unit: str = "") -> float | None:
    """Return the length of time that a setting stands for, if its name is that of a time.

    `stated_unit` is the word that follows the setting where it is used.
    """
    for found in map(set, (parts(name), parts(stated_unit))):
        for unit, size in _UNITS.items():
            if found.intersection(unit.split()):
                return number * size
    if not set(parts(name)) & {"timeout", "ttl", *known("pauses")}:
        return None
    # Long times in seconds are round in hours (7200, 86400), and those in milliseconds in seconds.
    return number / 1000 if number >= 5000 and number % 500 == 0 else number


def limit_words(file: SourceFile) -> list[str]:
    """Return the words of a file that could name a limit: the filter that decides what to parse."""
    return sorted(map(bytes.decode, file.project.vocabulary.pick(file, _limits_among)))


def _limits_among(words: bytes) -> list[bytes]:
    found = words_with(words, _stems())
    return [word for word in found if word.isascii() and is_limit(word.decode())]


@cache
def _stems() -> list[bytes]:
    limits = known("limits") | {"window", "target"}
    limits |= {pair.replace("+", gap) for pair in known("limit_pairs") for gap in ("", "_")}
    return [w.encode() for w in limits if not any(w.startswith(o) for o in limits - {w})]
