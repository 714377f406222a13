"""A file's bytes as blocks of whole lines, within limits of size and expansion."""

import io
from collections.abc import Iterable, Iterator
from typing import Protocol

MAX_RECORD = 512 << 20  # bytes in one line, or in what is held of a file that is one document
MAX_EXPANSION = 300  # times the compressed size; logs reach about 20
FREE_EXPANSION = 32 << 20  # bytes that any compressed input may give
CHUNK = 1 << 20
GZIP = b"\x1f\x8b"


class Unreadable(Exception):
    """The rest of a file cannot be read. The message does not name the file."""


class TooLarge(Unreadable):
    """A file passes a limit, which does not tell whether it is a trace."""


class Store(Protocol):
    """A file or a spool."""

    def read(self, size: int, /) -> bytes: ...

    def seek(self, offset: int, /) -> object: ...


def chunks_of(stream: Store) -> Iterator[bytes]:
    while chunk := stream.read(CHUNK):
        yield chunk


def in_whole_lines(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Yield blocks that end where a line does. A line that spans chunks is a block of its own."""
    pending = io.BytesIO()
    for chunk in chunks:
        start, end = 0, chunk.rfind(b"\n") + 1
        if pending.tell() or not end:
            start = chunk.find(b"\n") + 1 or len(chunk)
            pending.write(chunk[:start])
            if pending.tell() >= MAX_RECORD:
                raise TooLarge(f"it has a line of over {MAX_RECORD >> 20} MiB")
            if not end:
                continue
            line, pending = pending.getvalue(), io.BytesIO()
            yield line
        if start < end:
            yield chunk[start:end]
        pending.write(chunk[end:])
    if pending.tell():
        yield pending.getvalue()


def joined(chunks: Iterable[bytes]) -> bytes:
    whole = io.BytesIO()
    for chunk in chunks:
        whole.write(chunk)
        if whole.tell() >= MAX_RECORD:
            raise TooLarge(f"it is one document of over {MAX_RECORD >> 20} MiB")
    return whole.getvalue()


def failing(error: Unreadable) -> Iterator[bytes]:
    """Raise an error when the next chunk is asked for."""
    yield from ()
    raise error


class _Counted:
    """Chunks as a stream that knows how much of it has been read, as a pipe does not."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = chunks
        self._chunk = io.BytesIO()
        self.count = 0

    def read(self, size: int = -1) -> bytes:
        if not (data := self._chunk.read(size)):
            self._chunk = io.BytesIO(next(self._chunks, b""))
            data = self._chunk.read(size)
        self.count += len(data)
        return data


def inflated(chunks: Iterator[bytes]) -> Iterator[bytes]:
    import gzip
    import zlib

    packed = _Counted(chunks)
    source = gzip.GzipFile(fileobj=packed, mode="rb")  # type: ignore[call-overload]
    try:
        while chunk := source.read1(CHUNK):
            if source.tell() > max(FREE_EXPANSION, packed.count * MAX_EXPANSION):
                raise TooLarge(f"it expands more than {MAX_EXPANSION} times")
            yield chunk
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise Unreadable(f"its compression is damaged: {error}") from None


def unpack(data: bytes) -> bytes:
    """Return a body that may be compressed with gzip, within the limit of expansion."""
    if not data.startswith(GZIP):
        return data
    import zlib

    inflater = zlib.decompressobj(wbits=31)
    try:
        text = inflater.decompress(data, min(len(data) * MAX_EXPANSION + (1 << 20), MAX_RECORD))
    except zlib.error as error:
        raise ValueError(f"a compressed body is damaged ({error})") from None
    if inflater.unconsumed_tail:
        raise ValueError(f"a compressed body expands more than {MAX_EXPANSION} times")
    return text
