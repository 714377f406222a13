"""Keeps a session's snapshot between runs, in the user's cache folder.

The file is MessagePack behind a checksum that also covers the config and the installed code. One
that is corrupt, or was made under other conditions or on another machine, counts as missing.
"""

import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from ctxlint.config import Config
from ctxlint.engine.files import write_atomically
from ctxlint.engine.session import Snapshot
from ctxlint.project.libraries import read_model
from ctxlint.registry import Registry
from ctxlint.scanning import digest

_SUFFIX = ".results"
_KEPT_SECONDS = 30 * 24 * 3600
_CHECKSUM_SIZE = 8
# These are applied to the findings afterwards, so changing them keeps the cache.
_REPORTING_KEYS = (
    "select",
    "ignore",
    "fail_on",
    "min_confidence",
    "severity",
    "overrides",
    "baseline",
)


def cache_folder() -> str:
    base = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return os.environ.get("CTXLINT_CACHE_DIR") or os.path.join(base, "ctxlint")


class Cache:
    def __init__(self, root: Path, config: Config, registry: Registry) -> None:
        # Two installations, such as a hook's and the user's, do not evict each other's results.
        name = format(digest(os.fsencode(f"{root}\0{sys.prefix}")), "016x")
        self._path = os.path.join(cache_folder(), name + _SUFFIX)
        settings = [
            getattr(config, k) for k in config.__struct_fields__ if k not in _REPORTING_KEYS
        ]
        models = [read_model(Path(path)) for path in config.libraries]
        self._key = ascii((sys.version, settings, models, sorted(_code_stamps(registry)))).encode()

    def load(self) -> Snapshot | None:
        try:
            with open(self._path, "rb") as file:
                checksum, payload = file.read(_CHECKSUM_SIZE), file.read()
            if checksum == self._checksum(payload):
                return msgspec.msgpack.decode(payload, type=Snapshot)
        except (OSError, msgspec.DecodeError):
            pass
        return None

    def save(self, snapshot: Snapshot) -> None:
        # A cache that cannot be written, or a finding that cannot be stored, only costs time.
        with suppress(OSError, TypeError, UnicodeError):
            payload = msgspec.msgpack.encode(snapshot)
            if not os.path.exists(self._path):
                os.makedirs(os.path.dirname(self._path), mode=0o700, exist_ok=True)
                self._remove_old_files()
            write_atomically(self._path, self._checksum(payload) + payload)

    def _checksum(self, payload: bytes) -> bytes:
        return digest(self._key + payload).to_bytes(_CHECKSUM_SIZE)

    def _remove_old_files(self) -> None:
        for path in Path(self._path).parent.glob(f"*{_SUFFIX}"):
            with suppress(OSError):
                if path.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    path.unlink()


def _code_stamps(registry: Registry) -> Iterator[tuple[str, int, int]]:
    # Installing or upgrading any library changes the folder that holds them all.
    paths = [os.path.dirname(msgspec.__path__[0]), *(str(p) for _, p in registry.library_models)]
    for name in registry.packages:
        module = sys.modules.get(name)
        folders = getattr(module, "__path__", ())
        paths += _files_in(folders) if folders else [getattr(module, "__file__", None) or ""]
    for path in paths:
        with suppress(OSError):
            status = os.stat(path)
            yield path, status.st_size, status.st_ctime_ns


def _files_in(folders: Iterable[str]) -> Iterator[str]:
    pending = list(folders)
    while pending:
        with suppress(OSError), os.scandir(pending.pop()) as entries:
            for entry in entries:
                if not entry.is_dir(follow_symlinks=False):
                    yield entry.path
                elif entry.name != "__pycache__":
                    pending.append(entry.path)
