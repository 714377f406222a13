"""Reads the YAML files that describe libraries."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from ctxlint.errors import UsageError
from ctxlint.project.reading import Unreadable, read_bytes
from ctxlint.project.yaml_copies import parse_yaml


def read_model(path: Path) -> bytes:
    try:
        return read_bytes(str(path))
    except Unreadable as error:
        raise UsageError(f"library model {path}: {error}") from None


@lru_cache(maxsize=256)
def parse_model(name: str, data: bytes) -> Mapping[str, Any]:
    try:
        model = parse_yaml(data) or {}
    except ValueError as error:
        raise UsageError(f"library model {name}: {error}") from None
    if not isinstance(model, dict):
        raise UsageError(f"library model {name}: expected a mapping at the top level")
    return model
