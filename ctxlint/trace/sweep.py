"""Goes through traces of any size: a batch of files at a time, on each core, keeping only rows."""

import os
from collections.abc import Callable, Iterator, Sequence
from typing import Generic, TypeVar

from msgspec import Raw, Struct, msgpack

from ctxlint.config import Config
from ctxlint.processes import Progress, cores, share
from ctxlint.trace.accounting import ledger_of
from ctxlint.trace.discovery import Group
from ctxlint.trace.ledger import Ledger
from ctxlint.trace.model import Notes
from ctxlint.trace.reading import (
    Claim,
    Window,
    claim_of,
    copies_in,
    merged_notes,
    read_group,
    sessions_of,
)
from ctxlint.trace.recorder import Kept, Reader, Recorder

_BYTES_A_PROCESS = 4_000_000  # below this, a fork costs more than it saves
_MOST_PROCESSES = 8
# A batch goes through each stage in turn, so that the stage's code stays in the CPU's cache.
_BYTES_A_BATCH = 3_000_000
_FEWEST_BATCHES = 16  # for each process, so that they end together

Row = TypeVar("Row")


class _Digest(Struct, Generic[Row], array_like=True):
    rows: list[Row]
    notes: Notes
    claim: Claim


class Sweep(Struct, frozen=True):
    readers: Sequence[Reader]
    config: Config
    window: Window = Window()
    kept: Kept = Kept.FIGURES
    processes: int | None = None  # if None, the size of the files and the number of cores decide
    progress: Progress | None = None

    def rows(
        self, groups: list[Group], rows_of: Callable[[list[Ledger]], list[Row]], shape: type[Row]
    ) -> tuple[list[Row], Notes]:
        """Return a row for each session. `rows_of` may run in another process, or twice."""
        # A pipe can be read only once, so what came from one is kept.
        piped = {at: self._read(group) for at, group in enumerate(groups) if not group.is_on_disk}
        digests: dict[int, _Digest[Row]] = {}

        def digest_all(copies: dict[int, set[int]]) -> None:
            def digest(batch: list[int]) -> dict[int, _Digest[Row]]:
                recorders = {at: piped.get(at) or self._read(groups[at]) for at in batch}
                return self._digests(recorders, copies, rows_of)

            sizes = {at: groups[at].size for at in copies}
            digests.update(self._in_parallel(sizes, digest, _Digest[shape]))  # type: ignore[valid-type]

        # Few files repeat another's requests, so all are read as if none did, and those few again.
        digest_all({at: set() for at in range(len(groups))})
        digest_all(copies_in([digests[at].claim for at in range(len(groups))]))
        ordered = [digests[at] for at in range(len(groups))]
        notes = merged_notes([digest.notes for digest in ordered])
        return [row for digest in ordered for row in digest.rows], notes

    def _in_parallel(
        self, sizes: dict[int, int], run: Callable[[list[int]], dict[int, Row]], shape: type[Row]
    ) -> dict[int, Row]:
        size = sum(sizes.values())
        count = self.processes or min(cores(), _MOST_PROCESSES, 1 + size // _BYTES_A_PROCESS)
        batches = list(_batches(sizes, min(_BYTES_A_BATCH, size // count // _FEWEST_BATCHES)))
        results: dict[int, Row] = {}
        packed: list[Raw] = []  # a worker packs as it goes, or its parent would wait for that
        parent = os.getpid()

        def work(position: int) -> None:
            found = run(batches[position])
            if os.getpid() == parent:
                results.update(found)
            else:
                packed.append(Raw(msgpack.encode(found)))

        def receive(data: bytes) -> None:
            for found in msgpack.decode(data, type=list[dict[int, shape]]):  # type: ignore[valid-type]
                results.update(found)

        def advance(done: int, total: int) -> None:
            if self.progress:
                self.progress(done * len(sizes) // total, len(sizes))

        share(len(batches), count, work, lambda: msgpack.encode(packed), receive, advance)
        return results

    def _read(self, group: Group) -> Recorder:
        return read_group(group, self.readers, self.kept)

    def _digests(
        self,
        recorders: dict[int, Recorder],
        copies: dict[int, set[int]],
        rows_of: Callable[[list[Ledger]], list[Row]],
    ) -> dict[int, _Digest[Row]]:
        digests: dict[int, _Digest[Row]] = {}
        owners, ledgers = [], []
        for at, recorder in recorders.items():
            digests[at] = _Digest([], recorder.notes, claim_of(recorder))
            for session in sessions_of(recorder, self.window, copies[at]):
                owners.append(digests[at])
                ledgers.append(ledger_of(session, self.config))
        for owner, row in zip(owners, rows_of(ledgers), strict=True):
            owner.rows.append(row)
        return digests


def _batches(sizes: dict[int, int], enough: int) -> Iterator[list[int]]:
    batch, total = [], 0
    for at, size in sizes.items():
        batch.append(at)
        total += size
        if total >= enough:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
