"""A store for text that is needed again. Once large, it is a file that has no name."""

import tempfile
from collections.abc import Iterator
from contextlib import suppress

from ctxlint.trace.streams import MAX_RECORD
from ctxlint.trace.tools import Text

_IN_MEMORY = 8 << 20


class Spool:
    """Its errors name the temporary folder, or they would pass for faults of the trace."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115

    def write(self, data: Text) -> int:
        try:
            return self._file.write(data)
        except OSError as error:
            raise _of_the_folder(error) from None

    def seek(self, offset: int) -> None:
        try:
            self._file.seek(offset)  # this writes out what is buffered
        except OSError as error:
            raise _of_the_folder(error) from None

    def read(self, size: int) -> bytes:
        return self._file.read(size)

    def copied(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        """Yield chunks and store each, until they are as long as a document may be."""
        while self._file.tell() < MAX_RECORD and (chunk := next(chunks, b"")):
            self.write(chunk)
            yield chunk

    def close(self) -> None:
        with suppress(OSError):  # nothing needs what is still buffered
            self._file.close()


def _of_the_folder(error: OSError) -> OSError:
    folder = f" {tempfile.tempdir}" if tempfile.tempdir else ""  # unset if none is usable
    return OSError(
        error.errno,
        f"cannot write to the temporary folder{folder} ({error.strerror});"
        " free some space there, or set TMPDIR to another folder",
    )
