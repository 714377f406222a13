"""The benchmark of the language server."""

import asyncio
import os
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median, quantiles

from lsprotocol import types as lsp
from msgspec import structs
from pygls.lsp.client import LanguageClient

from .bench import Bench
from .inputs import NANOBOT
from .peers import CACHEDRIFT
from .results import Comparison, Target
from .timing import Command, Failure, Timing, environment, interleave, memory_of

_TYPED = 'label = f"{name}: {len(items)}"'  # most of its beginnings do not parse
_PATIENCE_SECONDS = 120


def editor(bench: Bench) -> Iterator[Comparison]:
    """from a keystroke to its diagnostics, over stdio"""
    folder = bench.package(NANOBOT)
    server = bench.ctxlint("server", cwd=folder, name="keystroke, 95th percentile")
    rival = bench.peer(CACHEDRIFT, folder)
    ours, theirs = asyncio.run(_session(server, rival, bench.rounds))
    yield Comparison("Typing in nanobot-ai", ours, [(theirs, Target(faster=10))])


class _Typist(LanguageClient):
    def __init__(self) -> None:
        super().__init__("benchmark", "1")
        self.wall: list[float] = []  # of each keystroke
        self.cpu: list[float] = []
        self.memory = 0
        self._answers: asyncio.Queue[object] = asyncio.Queue()
        self.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(
            lambda params: self._answers.put_nowait((params.uri, params.version))
        )
        self.feature(lsp.WINDOW_SHOW_MESSAGE)(lambda params: self._answers.put_nowait(params))
        self.feature(lsp.WINDOW_LOG_MESSAGE)(lambda params: None)

    async def type_into(self, path: Path) -> None:
        """Type a line ahead of a `return` in the middle of a file, and time each keystroke."""
        uri, text = path.as_uri(), path.read_text(encoding="utf-8")
        at = text.index("\n        return ", len(text) // 2)
        item = lsp.TextDocumentItem(uri, "python", 0, text)
        self.text_document_did_open(lsp.DidOpenTextDocumentParams(item))
        await self._diagnostics(uri, 0)
        for length in range(1, len(_TYPED) + 1):
            typed = f"{text[:at]}\n        {_TYPED[:length]}{text[at:]}"
            document = lsp.VersionedTextDocumentIdentifier(length, uri)
            change = lsp.TextDocumentContentChangeWholeDocument(typed)
            cpu, start = self._cpu_so_far(), time.perf_counter()
            self.text_document_did_change(lsp.DidChangeTextDocumentParams(document, [change]))
            await self._diagnostics(uri, length)
            self.wall.append(time.perf_counter() - start)
            self.cpu.append(self._cpu_so_far() - cpu)
        self.memory = max(self.memory, memory_of(self._pid))
        self.text_document_did_close(
            lsp.DidCloseTextDocumentParams(lsp.TextDocumentIdentifier(uri))
        )

    async def leave(self) -> None:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            await self.shutdown_async(None)
        self.exit(None)
        await self.stop()  # type: ignore[no-untyped-call]

    @property
    def _pid(self) -> int:
        assert self._server
        return self._server.pid

    def _cpu_so_far(self) -> float:
        user, system = Path(f"/proc/{self._pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    async def _diagnostics(self, uri: str, version: int) -> None:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            while (answer := await self._answers.get()) != (uri, version):
                if isinstance(answer, lsp.ShowMessageParams):
                    raise Failure(f"the server reported an error: {answer.message}")


async def _session(server: Command, rival: Command, rounds: int) -> tuple[Timing, Timing]:
    typist, runs = _Typist(), []
    await typist.start_io(*map(str, server.argv), cwd=server.cwd, env=environment(server.env))
    try:
        root = server.cwd.as_uri()
        await typist.initialize_async(lsp.InitializeParams(lsp.ClientCapabilities(), root_uri=root))
        typist.initialized(lsp.InitializedParams())
        for _ in range(rounds):
            for name in NANOBOT.edited:
                await typist.type_into(server.cwd / name)
            runs += interleave([rival], rounds=1)
    finally:
        await typist.leave()
    wall, cpu = typist.wall, typist.cpu
    note = f"{len(wall)} keystrokes, median {median(wall):.3f} s"
    ours = Timing(server.name, _p95(wall), _p95(cpu), typist.memory, wall, note)
    samples = [run.wall for run in runs]
    middle = sorted(runs, key=lambda run: run.wall)[len(runs) // 2]
    return ours, structs.replace(middle, wall=median(samples), samples=samples)


def _p95(samples: list[float]) -> float:
    return quantiles(samples, n=20)[-1]
