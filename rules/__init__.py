"""The built-in rules: one module a rule, registered like any other plugin."""

from importlib import import_module
from pathlib import Path

from ctxlint.api import RulePart, hookimpl, parts_in


@hookimpl
def ctxlint_rules() -> list[RulePart]:
    folder = Path(__file__).parent
    names = sorted(
        ".".join(path.relative_to(folder).with_suffix("").parts)
        for path in folder.rglob("*.py")
        if path.stem != "__init__"
    )
    return parts_in(*(import_module(f"{__name__}.{name}") for name in names))
