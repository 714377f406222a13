"""Keeps the editor's diagnostics up to date, and answers its requests."""

import asyncio
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer

from .documents import Documents, path_of
from .garbage import Collector
from .projects import Project, Projects
from .view import View

Answer = TypeVar("Answer")
Diagnostics = dict[str, list[lsp.Diagnostic]]  # by URI

_SETTLING_SECONDS = 1  # a checkout, a build or a log can change files without a break
_IDLE_SECONDS = 5


class Server(LanguageServer):
    """Analysis runs on one thread of its own, so edits that arrive meanwhile share one check."""

    def __init__(self) -> None:
        # Whole texts, since pygls misplaces partial edits after a form feed or U+2028.
        super().__init__("ctxlint", version("ctxlint"), lsp.TextDocumentSyncKind.Full)
        self.was_shut_down = False
        self._projects = Projects()
        self._analyst = ThreadPoolExecutor(1)
        self._collector = Collector()
        self._turn = asyncio.Lock()
        self._documents: Documents | None = None  # as they were last checked
        self._outdated = self._disk_changed = self._settling = False
        self._published: dict[str, tuple[int | None, list[lsp.Diagnostic]]] = {}
        self._told: set[tuple[lsp.MessageType, str]] = set()
        self._idle: asyncio.TimerHandle | None = None

    async def refresh(self, *, disk_changed: bool = False) -> None:
        self._outdated = True
        self._disk_changed |= disk_changed
        await self._catch_up()

    async def refresh_soon(self) -> None:
        """Take up a change on disk, together with those that follow it."""
        if not self._settling:
            self._settling = True
            await asyncio.sleep(_SETTLING_SECONDS)
            self._settling = False
            await self.refresh(disk_changed=True)

    async def ask(self, uri: str, question: Callable[[View, Path], Answer]) -> Answer | None:
        """Put a question about a document to findings that match its present text."""

        def answer() -> Answer | None:
            path = path_of(uri)
            project = path and self._projects.owner(path)
            view = project and self._view(project)
            return question(view, path) if view and path else None

        # Editors cancel requests freely, and a check that is half published must still finish.
        await asyncio.shield(self._catch_up())
        return await self._analyse(answer)

    def complain(self, message: str) -> None:
        self.window_show_message(lsp.ShowMessageParams(lsp.MessageType.Error, message))

    async def _catch_up(self) -> None:
        async with self._turn:
            while self._outdated:
                documents, disk_changed = Documents(self.workspace), self._disk_changed
                self._outdated = self._disk_changed = False
                projects, diagnostics = await self._analyse(self._check, documents, disk_changed)
                self._tell(projects)
                self._publish(diagnostics, documents)
                self._collect_garbage()

    def _collect_garbage(self) -> None:
        """Free the last checks' garbage now. Going through the whole heap waits for a pause."""
        self._analyst.submit(self._collector.after_a_check)
        if self._idle:
            self._idle.cancel()
        loop = asyncio.get_running_loop()
        self._idle = loop.call_later(_IDLE_SECONDS, self._analyst.submit, self._collector.free_all)

    def _analyse(self, work: Callable[..., Answer], *arguments: object) -> asyncio.Future[Answer]:
        return asyncio.wrap_future(self._analyst.submit(work, *arguments))

    def _check(self, documents: Documents, disk_changed: bool) -> tuple[list[Project], Diagnostics]:
        self._documents = documents
        projects = self._projects.update(documents.snapshot(disk_changed))
        return projects, {
            documents.uri(path): diagnostics
            for project in projects
            if (view := self._view(project))
            for path, diagnostics in view.diagnostics().items()
            if self._projects.owner(path) is project
        }

    def _view(self, project: Project) -> View | None:
        if project.workspace and project.report and self._documents:
            return View(project.workspace, project.report, self._documents)
        return None

    def _publish(self, diagnostics: Diagnostics, documents: Documents) -> None:
        """Send what differs from the last time, and an answer to each new version of a document."""
        for uri in sorted({*self._published, *diagnostics, *documents.versions}):
            checked = documents.versions.get(uri)
            if checked != self.workspace.get_text_document(uri).version:
                continue  # its places are out of date, and the next check is due
            latest = checked, diagnostics.get(uri, [])
            if self._published.get(uri, (None, [])) != latest:
                self._published[uri] = latest
                self.text_document_publish_diagnostics(
                    lsp.PublishDiagnosticsParams(uri, latest[1], checked)
                )

    def _tell(self, projects: Iterable[Project]) -> None:
        """Show each error and log each unreadable file, once for as long as it lasts."""
        messages = set()
        for project in projects:
            messages |= {(lsp.MessageType.Error, error) for error in project.errors}
            for problem in project.report.problems if project.report else ():
                messages.add((lsp.MessageType.Info, f"{problem.path}: {problem.message}"))
        for kind, message in sorted(messages - self._told):
            if kind is lsp.MessageType.Error:
                self.complain(message)
            else:
                self.window_log_message(lsp.LogMessageParams(kind, message))
        self._told = messages


def create_server() -> Server:
    server = Server()

    @server.feature(lsp.INITIALIZED)
    def watch_files(_: lsp.InitializedParams) -> None:
        capabilities = server.client_capabilities.workspace
        watching = capabilities and capabilities.did_change_watched_files
        if watching and watching.dynamic_registration:
            # The config can make a prompt, a library model or the baseline of any file.
            options = lsp.DidChangeWatchedFilesRegistrationOptions([lsp.FileSystemWatcher("**/*")])
            watch = lsp.Registration("files", lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
            server.client_register_capability(lsp.RegistrationParams([watch]))

    @server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)
    async def edited(_: lsp.DidChangeTextDocumentParams) -> None:
        await server.refresh()

    async def reread(_: Any) -> None:
        await server.refresh(disk_changed=True)

    for method in (
        lsp.TEXT_DOCUMENT_DID_OPEN,
        lsp.TEXT_DOCUMENT_DID_SAVE,
        lsp.TEXT_DOCUMENT_DID_CLOSE,
        lsp.WORKSPACE_DID_CHANGE_CONFIGURATION,
        lsp.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS,
    ):
        server.feature(method)(reread)

    @server.feature(lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    async def files_changed(params: lsp.DidChangeWatchedFilesParams) -> None:
        if any("/.git/" not in change.uri for change in params.changes):
            await server.refresh_soon()

    @server.feature(
        lsp.TEXT_DOCUMENT_CODE_ACTION, lsp.CodeActionOptions([lsp.CodeActionKind.QuickFix])
    )
    async def code_actions(params: lsp.CodeActionParams) -> list[lsp.CodeAction] | None:
        if params.context.only and lsp.CodeActionKind.QuickFix not in params.context.only:
            return None
        failures: list[str] = []
        actions = await server.ask(
            params.text_document.uri,
            lambda view, path: list(view.actions(path, params.range, failures.append)),
        )
        for failure in failures:
            server.complain(failure)
        return actions

    @server.feature(lsp.TEXT_DOCUMENT_HOVER)
    async def hover(params: lsp.HoverParams) -> lsp.Hover | None:
        uri = params.text_document.uri
        return await server.ask(uri, lambda view, path: view.hover(path, params.position))

    @server.feature(lsp.SHUTDOWN)
    def shut_down(_: None) -> None:
        server.was_shut_down = True

    return server
