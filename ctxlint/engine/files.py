"""Writes a file so that a reader, or a run that is killed, never meets half of it."""

import errno
import os
import stat
from contextlib import suppress


def write_atomically(path: str, data: bytes) -> None:
    """Replace a file's content, keeping its mode and any link that leads to it."""
    if os.path.exists(path) and not os.path.isfile(path):  # a device or pipe would be replaced
        raise OSError(errno.EINVAL, "Not a regular file", path)
    path = os.path.realpath(path)
    temporary = os.path.join(os.path.dirname(path), f".ctxlint-{os.urandom(8).hex()}.tmp")
    try:
        with open(temporary, "xb") as file:
            with suppress(FileNotFoundError):
                os.chmod(temporary, stat.S_IMODE(os.stat(path).st_mode))
            file.write(data)
        os.replace(temporary, path)
    finally:
        with suppress(OSError):
            os.unlink(temporary)
