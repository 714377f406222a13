"""Words a value of the wrong type in a config: its key, what was given and what is wanted."""

import json
from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec import inspect

_LONGEST_VALUE = 60
_NOUNS = {inspect.StrType: "string", inspect.FloatType: "number", inspect.StructType: "table"}


def fault_in_table(table: Mapping[str, Any], shape: type[msgspec.Struct], prefix: str = "") -> str:
    """Describe the first key that is missing or does not fit, or return nothing."""
    for field in msgspec.structs.fields(shape):
        key, wanted = prefix + field.encode_name, _bare(inspect.type_info(field.type))
        if field.encode_name not in table:
            if field.required:
                return f"`{key}` is missing; it must be {_described(wanted)}"
        elif not _fits(value := table[field.encode_name], field.type):
            fault = f"`{key}` must be {_described(wanted)}, not {_shown(value)}"
            return _fault_in_entries(key, value, wanted) or fault + _hint(value, field.type)
    return ""


def _fits(value: object, annotation: Any) -> bool:
    try:
        msgspec.convert(value, annotation)
    except msgspec.ValidationError:
        return False
    return True


def _fault_in_entries(key: str, value: object, wanted: inspect.Type) -> str:
    item = _bare(wanted.item_type) if isinstance(wanted, inspect.VarTupleType) else None
    if isinstance(item, inspect.StructType) and isinstance(value, list):
        for number, entry in enumerate(value):
            prefix = f"{key}[{number}]."
            if isinstance(entry, dict) and (fault := fault_in_table(entry, item.cls, prefix)):
                return fault
    return ""


def _bare(kind: inspect.Type) -> inspect.Type:
    """Drop a type's description, and the `None` that TOML cannot write."""
    if isinstance(kind, inspect.Metadata):
        return _bare(kind.type)
    return _bare(kind.types[0]) if isinstance(kind, inspect.UnionType) else kind


def _described(kind: inspect.Type) -> str:
    match kind:
        case inspect.VarTupleType(item_type=inner):
            return f"a list of {_noun(inner)}s"
        case inspect.DictType(value_type=inner):
            return f"a table of {_noun(inner)}s"
        case inspect.IntType(gt=int(least)):
            return f"a whole number above {least}"
    return f"a {_noun(kind)}"


def _noun(kind: inspect.Type) -> str:
    return _NOUNS.get(type(_bare(kind)), "level")


def _shown(value: object) -> str:
    text = json.dumps(value, default=str, ensure_ascii=False)
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}..."


def _hint(value: object, annotation: Any) -> str:
    is_one_entry = isinstance(value, str) and _fits([value], annotation)
    return f"; write {_shown([value])}" if is_one_entry else ""
