"""Parses YAML, or finds it ready among the JSON copies of the files that ship with ctxlint.

Loading PyYAML and parsing those files takes a sixth of a small check. A copy is found by the
digest of its source, so an edited file is never misread. Running this module renews the copies.
"""

from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from ctxlint.scanning import digest

COPIES = Path(__file__).with_name("yaml_copies.json")
_SOURCES = ("libraries/*.yaml", "prose/knowledge/**/*.yaml", "settings/*.yaml")


def parse_yaml(data: bytes) -> Any:
    """Raise `ValueError` for text that is not YAML."""
    copy = _copies().get(digest(data))
    return msgspec.json.decode(copy) if copy else _parse(data)


@cache
def _copies() -> dict[int, msgspec.Raw]:
    return msgspec.json.decode(COPIES.read_bytes(), type=dict[int, msgspec.Raw])


def _parse(data: bytes) -> Any:
    import yaml

    try:
        return yaml.load(data, yaml.CSafeLoader)
    except yaml.YAMLError as error:
        raise ValueError(" ".join(str(error).split())) from None


def sources() -> list[Path]:
    return sorted(path for glob in _SOURCES for path in COPIES.parent.parent.glob(glob))


def renew() -> None:
    texts = [path.read_bytes() for path in sources()]
    lines = [b'"%d": %b' % (digest(text), msgspec.json.encode(_parse(text))) for text in texts]
    COPIES.write_bytes(b"{\n%b\n}\n" % b",\n".join(lines))


if __name__ == "__main__":
    renew()
