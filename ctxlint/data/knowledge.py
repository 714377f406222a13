"""Reads the YAML files of facts and word lists that ship with ctxlint."""

from pathlib import Path
from typing import Any

from ctxlint.project.yaml_copies import parse_yaml


def load_knowledge(path: Path) -> Any:
    return parse_yaml(path.read_bytes())
