"""The text of messages and results, kept out of memory and decoded only when it is asked for."""

from msgspec import Struct

from ctxlint.trace.recorder import plain_text
from ctxlint.trace.spool import Spool
from ctxlint.trace.tools import Text


class StoredText(Struct, gc=False):
    """`bytes` gives it as it was recorded, and `str` gives its words."""

    store: "TextStore"
    start: int
    size: int

    def __bytes__(self) -> bytes:
        return self.store.read(self.start, self.size)

    def __str__(self) -> str:
        return plain_text(bytes(self))


class TextStore:
    def __init__(self) -> None:
        self._spool = Spool()
        self._size = 0
        self._is_at_end = True

    def keep(self, text: Text) -> StoredText:
        if not self._is_at_end:  # a seek would empty the file's buffer
            self._spool.seek(self._size)
            self._is_at_end = True
        stored = StoredText(self, self._size, self._spool.write(text))
        self._size += stored.size
        return stored

    def read(self, start: int, size: int) -> bytes:
        self._is_at_end = False
        self._spool.seek(start)
        return self._spool.read(size)

    def close(self) -> None:
        self._spool.close()
