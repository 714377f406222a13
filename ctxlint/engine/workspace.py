"""A project on disk with its unsaved buffers. Checking it again repeats only what changed."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import structs

from ctxlint.config import Config
from ctxlint.engine.comments import suppressions_in
from ctxlint.engine.configuration import load_config, usable_models
from ctxlint.engine.session import Analysis, Session
from ctxlint.engine.suppression import suppressing_fix
from ctxlint.engine.syntax import report_syntax_errors, worth_parsing
from ctxlint.engine.tasks import Question, Scan
from ctxlint.engine.triage import Scope, merge, triage
from ctxlint.errors import UsageError, describe
from ctxlint.findings import Finding, Fix, Item, Problem
from ctxlint.processes import Progress
from ctxlint.project.discovery import Discovery
from ctxlint.project.project import Project
from ctxlint.project.root import StrPath, absolute, find_root
from ctxlint.project.source import CODE, DATA, Kind, SourceFile
from ctxlint.project.stamps import Seen
from ctxlint.registry import Registry, installed
from ctxlint.results import Report
from ctxlint.rule import Census, Check, FixMaker, Survey

if TYPE_CHECKING:
    from ctxlint.engine.cache import Cache

_SYNTAX = Scan("syntax error", CODE | DATA, report_syntax_errors)
_SUPPRESSIONS = Scan("suppression", frozenset(Kind) - {Kind.OTHER}, suppressions_in)


class Workspace:
    """Not safe to use from two threads at once. For a new config, make a new workspace."""

    def __init__(
        self,
        root: Path,
        config: Config,
        registry: Registry | None = None,
        *,
        cache: bool = False,
        processes: int | None = 1,
        progress: Progress | None = None,
    ) -> None:
        self.root, self.config = root, config
        self.registry = registry or installed()
        self.rules = self.registry.selected(config.select, config.ignore)
        self.buffers: dict[str, bytes] = {}  # by path relative to the root
        self._discovery: Discovery | None = None
        self._seen = self._saved = Seen()  # what the next walk relies on, and what the cache has
        self._processes, self._progress = processes, progress
        self._questions: list[Question] = [_SYNTAX, _SUPPRESSIONS]
        for sort in Check, Census, Survey:
            self._questions += self.registry.parts(sort)
        self._session = self._new_session()
        self._cache = self._open_cache() if cache and not self.registry.failures else None

    @classmethod
    def around(cls, *paths: StrPath, cache: bool = False) -> "Workspace":
        """Open the project that holds some paths, with its config."""
        root, config_file = find_root([absolute(path) for path in paths or ["."]])
        return cls(root, load_config(config_file, installed()), cache=cache)

    @property
    def project(self) -> Project:
        """The project as it was at the last check."""
        return self._session.project

    def relative(self, path: StrPath) -> str:
        """Return a path as findings give it."""
        try:
            return "/".join(absolute(path).relative_to(self.root).parts)
        except ValueError:
            raise UsageError(f"{path} is outside the project at {self.root}") from None

    def set_buffer(self, path: StrPath, text: str | None) -> None:
        """Let unsaved text stand in for a file, which need not exist. None undoes that."""
        if text is None:
            self.buffers.pop(self.relative(path), None)
        else:
            # The BOM says that this is UTF-8, whatever encoding the text declares.
            self.buffers[self.relative(path)] = text.lstrip("\ufeff").encode("utf-8-sig", "replace")

    def check(
        self,
        paths: Iterable[StrPath] = (),
        *,
        force_exclude: bool = False,
        count: bool = False,
        traces: Sequence[str] = (),
        reread: bool = True,
    ) -> Report:
        """Analyse the whole project, and report the findings that touch `paths`, or all of them.

        `force_exclude` skips tests and ignored files even when named. `count` also counts the
        prompts, tools and loops. `traces` are recorded runs to verify the findings against.
        Without `reread`, the caller knows that only the text of buffers has changed.
        """
        if reread:
            self._discovery = None
        analysis, scope = self._analyse(
            [*map(self.relative, paths)],
            force_exclude,
            lambda question: (
                question is _SUPPRESSIONS
                or (isinstance(question, Check) and question.rule in self.rules)
                or (isinstance(question, Census) and count)
            ),
        )
        report = self._report(analysis, scope)
        findings = merge(analysis.findings)
        if traces:
            from ctxlint.verify.verdicts import verify

            findings = verify(findings, self.project, traces, self.registry, report)
        triage(findings, analysis.suppressions, scope, self.config, self.registry, report)
        return report

    def inspect(self, paths: Iterable[StrPath] = ()) -> tuple[list[Item], Report]:
        """Return the prompts, tools and loops that touch `paths`, and a report with no findings."""
        self._discovery = None
        named = [*map(self.relative, paths)]
        analysis, scope = self._analyse(named, False, lambda question: isinstance(question, Survey))
        items = {(item.kind, item.span): item for item in analysis.items if item.span.path in scope}
        return [items[key] for key in sorted(items)], self._report(analysis, scope)

    def fix_for(self, finding: Finding, on_failure: Callable[[str], object]) -> Fix | None:
        """Return the fix for a finding of the last check. A fixer that fails is named."""
        for maker in self.registry.parts(FixMaker):
            if maker.rule == finding.rule:
                try:
                    if fix := maker.run(finding, self._file_of(finding)):
                        return fix
                except Exception as error:
                    path = finding.primary.span.path
                    on_failure(f"the fix for `{maker.rule}` failed on {path}: {describe(error)}")
        return None

    def suppression_for(self, finding: Finding) -> Fix | None:
        """Return the edit that adds a suppression comment for a finding of the last check."""
        return suppressing_fix(finding, self._file_of(finding))

    def discover(self, named: Iterable[str]) -> tuple[Collection[SourceFile], set[Problem]]:
        """Read the project's files, and those below the `named` relative paths."""
        discovery = self._discovery
        if discovery:
            discovery.refresh_overlay()
        else:
            discovery = self._discovery = Discovery(
                self.root, self.config, self.buffers, self._seen
            )
            # Later walks read each file, to compare it with the text that was analysed.
            self._seen = Seen(discovery.minified)
        for path in named:
            discovery.add_named(path)
        return discovery.files.values(), discovery.problems

    def _file_of(self, finding: Finding) -> SourceFile:
        return self._session.files[finding.primary.span.path]

    def _new_session(self) -> Session:
        models = [*usable_models(self.registry), *map(Path, self.config.libraries)]
        return Session(self.config, models, self._questions)

    def _open_cache(self) -> "Cache":
        from ctxlint.engine.cache import Cache

        cache = Cache(self.root, self.config, self.registry)
        if snapshot := cache.load():
            self._session.restore(snapshot)
            self._seen = self._saved = snapshot.seen or Seen()
        return cache

    def _analyse(
        self, named: list[str], force_exclude: bool, wants: Callable[[Question], bool]
    ) -> tuple[Analysis, Scope]:
        files, problems = self.discover(() if force_exclude else named)
        wanted = frozenset(n for n, question in enumerate(self._questions) if wants(question))
        scope = Scope(named)
        parsed = worth_parsing([file for file in files if file.path in scope])
        parses = {(path, self._questions.index(_SYNTAX)) for path in parsed}
        analysis = self._session.analyse(files, wanted, self._processes, self._progress, parses)
        if self._has_met_a_change(analysis):
            # This happens at most once, as the next walk reads every file at once.
            self._session, self._discovery = self._new_session(), None
            return self._analyse(named, force_exclude, wants)
        analysis.problems |= problems
        analysis.failures[:0] = self.registry.failures
        if self._cache and self._discovery and not self.buffers:
            seen = self._discovery.seen()
            if self._session.learned or seen != self._saved:
                self._cache.save(structs.replace(self._session.snapshot(), seen=seen))
                self._saved = seen
        return analysis, scope

    def _has_met_a_change(self, analysis: Analysis) -> bool:
        """Say whether a file changed between the walk and the reading of its text."""
        for finding in analysis.findings:
            for label in finding.primary, *finding.related:
                if file := self._session.files.get(label.span.path):
                    file.data  # noqa: B018  the report quotes it
        return bool(self._discovery and self._discovery.is_outdated)

    def _report(self, analysis: Analysis, scope: Scope) -> Report:
        files = [file for path, file in self._session.files.items() if path in scope]
        places = {(item.kind, item.span) for item in analysis.items if item.span.path in scope}
        problems = {p for p in analysis.problems if p.path in scope}
        return Report(
            root=self.root,
            findings=[],
            files=self._session.files,
            pages={name: page for name, page in self.registry.pages.items() if name in self.rules},
            recognised={"file": len(files), **Counter(sorted(noun for noun, _ in places))},
            problems=sorted(problems),
            failures=analysis.failures,
        )
