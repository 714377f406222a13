"""A file of known findings, so that an old codebase fails only on new ones."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Literal

import msgspec
from msgspec import Struct

from ctxlint.engine.files import write_atomically
from ctxlint.errors import UsageError
from ctxlint.findings import Finding
from ctxlint.fingerprints import code_of, context_of
from ctxlint.project.reading import Unreadable, normalize, read_bytes
from ctxlint.project.source import Kind, SourceFile


class Entry(Struct, frozen=True, order=True):
    path: str
    rule: str
    code: str
    context: str
    message: str = ""  # for people only


class _File(Struct):
    version: Literal[1]
    entries: list[Entry]


def entry_for(finding: Finding, files: Mapping[str, SourceFile]) -> Entry:
    file = files[finding.primary.span.path]
    code, context = code_of(finding, file), context_of(finding, file)
    return Entry(file.path, finding.rule, code, context, finding.message)


def read_baseline(path: str) -> list[Entry]:
    try:
        return msgspec.json.decode(normalize(read_bytes(path), Kind.JSON), type=_File).entries
    except Unreadable as error:
        raise UsageError(f"baseline {path}: {error}; `--write-baseline` makes one") from None
    except (msgspec.DecodeError, RecursionError) as error:
        raise UsageError(f"baseline {path} is not a version 1 baseline: {error}") from None


def write_baseline(path: str, entries: Iterable[Entry]) -> None:
    text = msgspec.json.format(msgspec.json.encode(_File(1, sorted(entries))))
    try:
        write_atomically(path, text + b"\n")
    except OSError as error:
        raise UsageError(f"cannot write the baseline {path}: {error.strerror}") from None


def subtract(
    findings: list[Finding], entries: Iterable[Entry], files: Mapping[str, SourceFile]
) -> tuple[set[Finding], list[Entry]]:
    """Return the findings that are known, and the entries that are left. Each excuses only one."""
    unused = defaultdict(list)
    for entry in entries:
        unused[entry.path, entry.rule, entry.code].append(entry)
    current = [(finding, entry_for(finding, files)) for finding in findings]
    known: set[Finding] = set()
    for same_context in True, False:
        for finding, own in current:
            candidates = unused[own.path, own.rule, own.code]
            matches = [e for e in candidates if not same_context or e.context == own.context]
            if matches and finding not in known:
                candidates.remove(matches[0])
                known.add(finding)
    return known, sorted(entry for left in unused.values() for entry in left)
