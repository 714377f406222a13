"""What is known about hosts, commands and wording. The facts are the YAML files beside this one."""

from functools import cache
from pathlib import Path
from typing import Any

from ctxlint.data.knowledge import load_knowledge


@cache
def load(name: str) -> Any:
    return load_knowledge(Path(__file__).parent / f"{name}.yaml")
