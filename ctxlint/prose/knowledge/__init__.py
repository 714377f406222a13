"""What is known about hosts, commands and wording. The facts are the YAML files beside this one."""

from functools import cache
from pathlib import Path
from typing import Any


@cache
def load(name: str) -> Any:
    import yaml

    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    return yaml.load((Path(__file__).parent / f"{name}.yaml").read_bytes(), loader)
