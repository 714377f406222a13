"""Reads the YAML files of facts and word lists that ship with ctxlint."""

from pathlib import Path
from typing import Any


def load_knowledge(path: Path) -> Any:
    import yaml

    return yaml.load(path.read_bytes(), yaml.CSafeLoader)
