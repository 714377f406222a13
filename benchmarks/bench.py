"""What every benchmark works with: ctxlint, the peers, the inputs and a way to race them."""

import shutil
from collections.abc import Callable, Collection, Sequence
from functools import partial
from pathlib import Path

from msgspec import Struct

from .fetching import REPOSITORY, download, made_once, pip
from .inputs import Package
from .peers import SEMGREP, Peer, count_findings
from .results import Comparison, Target
from .timing import Command, interleave


class Bench(Struct, frozen=True):
    folder: Path  # keeps programs and inputs from one run to the next
    scratch: Path  # lasts for this run
    program: Path  # ctxlint
    rounds: int
    skipped: Collection[str]  # names of peers
    semgrep_rules: Path

    def ctxlint(
        self,
        *arguments: str | Path,
        cwd: Path,
        name: str = "ctxlint",
        prepare: Callable[[], object] | None = None,
        describe: Callable[[bytes], str] | None = None,
    ) -> Command:
        env = {"CTXLINT_CACHE_DIR": str(self.scratch / "cache")}
        return Command(name, [self.program, *arguments], cwd, (0, 1), env, prepare, describe)

    def peer(self, peer: Peer, cwd: Path) -> Command:
        pin = f"{peer.name}=={peer.version}"
        home = made_once(self.folder / "programs" / pin, lambda folder: pip(folder, "install", pin))
        argv: list[str | Path] = [home / "bin" / peer.name, *peer.arguments.split()]
        if peer is SEMGREP:
            argv += ["--config", self.semgrep_rules]
        describe = partial(count_findings, peer.findings)
        return Command(peer.name, argv, cwd, peer.statuses, describe=describe)

    def package(self, package: Package) -> Path:
        """Return the folder to check, which must be left as it is."""

        def fetch(folder: Path) -> None:
            download(package.source, folder, self.folder / "programs/pip")
            # The first stops the search for a project's top. The second turns off default skips.
            for marker in "ctxlint.toml", ".semgrepignore":
                (folder / package.folder / marker).touch()

        name = package.source.replace(":", "-").replace("/", "+")
        return made_once(self.folder / "inputs" / name, fetch) / package.folder

    def example(self) -> Path:
        """Return a copy of the example agent, which has ten files."""
        return self.copy(REPOSITORY / "examples/agent", "example")

    def copy(self, source: Path, name: str) -> Path:
        shutil.rmtree(self.scratch / name, ignore_errors=True)
        return shutil.copytree(source, self.scratch / name)

    def race(
        self, title: str, subject: Command, rivals: Sequence[tuple[Command, Target]] = ()
    ) -> Comparison:
        ours, *others = interleave([subject, *(command for command, _ in rivals)], self.rounds)
        targets = (target for _, target in rivals)
        return Comparison(title, ours, list(zip(others, targets, strict=True)))
