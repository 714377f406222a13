"""Turns a file on disk into the bytes of a `SourceFile`, or says why it cannot."""

import codecs
import io
import os
import stat
import tokenize

from ctxlint.project.source import Kind

MAX_FILE_SIZE = 32 * 1024 * 1024


class Unreadable(Exception):
    """The message says why, without the file's name."""


def status_of(path: str) -> os.stat_result:
    try:
        return os.stat(path)
    except OSError as error:
        raise _unreadable(path, error) from None


def read_bytes(path: str, status: os.stat_result | None = None) -> bytes:
    status = status or status_of(path)
    if not stat.S_ISREG(status.st_mode):
        raise Unreadable("not a regular file")
    if status.st_size > MAX_FILE_SIZE:
        raise Unreadable(f"larger than the limit of {MAX_FILE_SIZE >> 20} MB")
    try:
        with io.FileIO(path) as file:
            data = file.read(status.st_size + 1)  # `readall` alone makes three more system calls
            return data if len(data) == status.st_size else data + file.readall()
    except OSError as error:
        raise _unreadable(path, error) from None


def _unreadable(path: str, error: OSError) -> Unreadable:
    broken = isinstance(error, FileNotFoundError) and os.path.islink(path)
    return Unreadable("broken link" if broken else str(error.strerror).lower())


def encoding_of(raw: bytes, kind: Kind) -> str:
    """Return the encoding that a file declares. Decoding with it keeps a BOM as a character."""
    if raw.startswith(codecs.BOM_UTF16_LE):
        return "utf-16-le"
    if raw.startswith(codecs.BOM_UTF16_BE):
        return "utf-16-be"
    if kind is Kind.PYTHON and not raw.startswith(codecs.BOM_UTF8):
        return tokenize.detect_encoding(io.BytesIO(raw).readline)[0]
    return "utf-8"


def normalize(raw: bytes, kind: Kind) -> bytes:
    """Return the content as UTF-8 with LF line ends and no BOM."""
    data = raw
    if not raw.isascii():
        try:
            encoding = encoding_of(raw, kind)
            text = raw.decode(encoding)
            data = (raw if encoding == "utf-8" else text.encode()).removeprefix(codecs.BOM_UTF8)
        except (UnicodeError, SyntaxError, LookupError):
            cause = "binary file" if b"\0" in raw else "not valid UTF-8 or its declared encoding"
            raise Unreadable(cause) from None
    # Source may hold a NUL in a string literal, but not as often as binary data does.
    if b"\0" in data and data.count(b"\0") * 100 > len(data):
        raise Unreadable("binary file")
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data
