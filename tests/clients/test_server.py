import asyncio
import sys

import pytest
import pytest_asyncio
from lsprotocol import types as lsp
from pytest_lsp import client_capabilities, make_test_lsp_client

pytestmark = pytest.mark.asyncio

CLOCK = "volatile-prefix"
STEADY = 'def system_prompt():\n    return "You maintain this repository."\n'
ALONE = """\
from datetime import datetime

def build(history, text):
    system = f"Help desk. It is {datetime.now():%H:%M}."
    return [{"role": "system", "content": system}, *history, {"role": "user", "content": text}]
"""


class Editor:
    """A client on a folder, whose every action waits until the server has dealt with it."""

    def __init__(self, folder):
        self.folder = folder
        self.client = make_test_lsp_client()
        self.versions = {}
        self.registrations = []
        self.client.feature(lsp.CLIENT_REGISTER_CAPABILITY)(
            lambda params: self.registrations.extend(params.registrations)
        )

    async def start(self, profile="visual-studio-code", *, with_folder=True):
        await self.client.start_io(sys.executable, "-m", "ctxlint", "server", "--stdio")
        folders = [lsp.WorkspaceFolder(self.folder.as_uri(), "agent")] if with_folder else None
        params = lsp.InitializeParams(client_capabilities(profile), workspace_folders=folders)
        return await self.client.initialize_session(params)

    def uri(self, name):
        return (self.folder / name).as_uri()

    def id(self, name):
        return lsp.TextDocumentIdentifier(self.uri(name))

    def found(self, name, rule=CLOCK):
        return [d for d in self.client.diagnostics.get(self.uri(name), ()) if d.code == rule]

    async def hover(self, name, position):
        request = self.client.text_document_hover_async(lsp.HoverParams(self.id(name), position))
        return await asyncio.wait_for(request, 60)

    async def settle(self):
        """A request is answered only after the diagnostics that were due."""
        await self.hover("nothing.py", lsp.Position(0, 0))

    async def open(self, name, text=None):
        text = (self.folder / name).read_text() if text is None else text
        self.versions[name] = 1
        item = lsp.TextDocumentItem(self.uri(name), "plaintext", 1, text)
        self.client.text_document_did_open(lsp.DidOpenTextDocumentParams(item))
        await self.settle()

    async def type(self, name, *texts):
        for text in texts:
            self.versions[name] += 1
            document = lsp.VersionedTextDocumentIdentifier(self.versions[name], self.uri(name))
            change = lsp.TextDocumentContentChangeWholeDocument(text)
            self.client.text_document_did_change(
                lsp.DidChangeTextDocumentParams(document, [change])
            )
        await self.settle()

    async def save(self, name, text):
        (self.folder / name).write_text(text)
        self.client.text_document_did_save(lsp.DidSaveTextDocumentParams(self.id(name)))
        await self.settle()

    async def close(self, name):
        self.client.text_document_did_close(lsp.DidCloseTextDocumentParams(self.id(name)))
        await self.settle()

    async def change_on_disk(self, name, text):
        (self.folder / name).write_text(text)
        event = lsp.FileEvent(self.uri(name), lsp.FileChangeType.Changed)
        self.client.workspace_did_change_watched_files(lsp.DidChangeWatchedFilesParams([event]))
        published = self.client.wait_for_notification(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        await asyncio.wait_for(published, 60)
        await self.settle()

    async def actions(self, name, place, only=None):
        params = lsp.CodeActionParams(self.id(name), place, lsp.CodeActionContext([], only))
        return await self.client.text_document_code_action_async(params) or []


@pytest_asyncio.fixture
async def unstarted(agent):
    editor = Editor(agent)
    yield editor
    await editor.client.shutdown_session()
    await editor.client.stop()
    assert editor.client._server.returncode == 0


@pytest_asyncio.fixture
async def editor(unstarted):
    await unstarted.start()
    return unstarted


def around(text, place, encoding="utf-16-le", width=2):
    """Split a text into what stands before, in and after a range, as the protocol counts."""
    lines = [f"{line}\n".encode(encoding) for line in text.split("\n")]
    start, end = (
        sum(map(len, lines[: at.line])) + at.character * width for at in (place.start, place.end)
    )
    data = text.encode(encoding)
    return [part.decode(encoding) for part in (data[:start], data[start:end], data[end:])]


def applied(action, text):
    [edits] = action.edit.changes.values()
    for edit in sorted(edits, key=lambda edit: edit.range.start, reverse=True):
        before, _, after = around(text, edit.range)
        text = before + edit.new_text + after
    return text


async def test_a_diagnostic_has_its_route(editor, agent):
    await editor.open("wording.py")
    assert not editor.client.messages
    [clock] = editor.found("wording.py")
    assert (clock.source, clock.severity) == ("ctxlint", lsp.DiagnosticSeverity.Error)
    assert "\nhelp: " in clock.message
    assert around((agent / "wording.py").read_text(), clock.range)[1] == "datetime.now()"
    sent = clock.related_information[-1].location
    assert sent.uri == editor.uri("agent.py")
    assert around((agent / "agent.py").read_text(), sent.range)[1] == "system_prompt()"


async def test_unsaved_text_counts_until_the_file_is_closed(editor, agent):
    await editor.open("wording.py", STEADY)
    assert not editor.found("wording.py")
    await editor.type("wording.py", "\n\n" + (agent / "wording.py").read_text())
    [moved] = editor.found("wording.py")
    await editor.close("wording.py")
    [on_disk] = editor.found("wording.py")
    assert moved.range.start.line == on_disk.range.start.line + 2


async def test_an_edit_updates_a_file_that_is_not_open(editor, agent):
    # The name alone would make it a system prompt, whether or not it is sent.
    for path in agent / "agent.py", agent / "wording.py":
        path.write_text(path.read_text().replace("system_prompt", "opening"))
    sender = (agent / "agent.py").read_text()
    await editor.open("agent.py")
    assert editor.found("wording.py")
    await editor.type("agent.py", sender.replace("system=opening()", 'system="Be brief."'))
    assert not editor.found("wording.py")
    await editor.type("agent.py", sender)
    assert editor.found("wording.py")


async def test_a_file_that_was_never_saved_is_checked(editor):
    await editor.open("new/désk.py", ALONE)
    assert editor.found("new/désk.py")
    await editor.close("new/désk.py")
    assert not editor.found("new/désk.py")


@pytest.mark.parametrize(
    ("profile", "encoding", "width"),
    [("visual-studio-code", "utf-16-le", 2), ("neovim@v0.11.0", "utf-8", 1)],
)
async def test_positions_are_in_the_agreed_units(unstarted, profile, encoding, width):
    result = await unstarted.start(profile)
    assert encoding.startswith(result.capabilities.position_encoding)
    wide = ALONE.replace("Help desk.", "Hëlp 🛎🛎 \u2028 desk.")
    one_line = 'import time; a = [{"role": "system", "content": f"🛎{time.time()}"}, *history]'
    await unstarted.open("desk.py", "")
    for text, clock in [
        (wide, "datetime.now()"),
        ("# \f page\r\n" + wide.replace("\n", "\r\n"), "datetime.now()"),
        (f"\ufeff{one_line}", "time.time()"),
    ]:
        await unstarted.type("desk.py", text)
        [diagnostic] = unstarted.found("desk.py")
        assert around(text, diagnostic.range, encoding, width)[1] == clock


async def test_hover_shows_the_rules_page(editor):
    await editor.open("wording.py")
    [clock] = editor.found("wording.py")
    page = (await editor.hover("wording.py", clock.range.start)).contents.value
    assert page.startswith(f"# {CLOCK}\n")
    assert "## Use instead" in page
    assert await editor.hover("wording.py", lsp.Position(0, 0)) is None


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
async def test_each_action_removes_the_finding(editor, line_end):
    text = ALONE.replace("Help", "🛎").replace("\n", line_end)
    await editor.open("desk.py", text)
    [clock] = editor.found("desk.py")
    fix, ignore = await editor.actions("desk.py", clock.range)
    assert fix.title.endswith("(unsafe)")
    assert not fix.is_preferred
    assert f"    # ctxlint: ignore[{CLOCK}]{line_end}" in applied(ignore, text)
    assert not await editor.actions("desk.py", lsp.Range(*[lsp.Position(0, 0)] * 2))
    assert not await editor.actions("desk.py", clock.range, [lsp.CodeActionKind.SourceFixAll])
    for action in fix, ignore:
        compile(applied(action, text), "desk.py", "exec")
        await editor.type("desk.py", applied(action, text))
        assert not editor.client.diagnostics[editor.uri("desk.py")]


async def test_the_config_is_reloaded(editor):
    await editor.open("wording.py")
    assert [entry.method for entry in editor.registrations] == ["workspace/didChangeWatchedFiles"]
    await editor.change_on_disk("ctxlint.toml", f'ignore = ["{CLOCK}"]')
    assert not editor.found("wording.py")
    await editor.save("ctxlint.toml", f'severity = {{ {CLOCK} = "note" }}')
    assert editor.found("wording.py")[0].severity == lsp.DiagnosticSeverity.Information


async def test_a_library_model_is_reloaded(editor, agent):
    model = "calls: [{names: relay, system: %s, messages: turns}]"
    (agent / "relay.yaml").write_text(model % "other")
    (agent / "ctxlint.toml").write_text('libraries = ["relay.yaml"]')
    code = 'import time\ndef go(turns):\n    relay(lead=f"It is {time.time()}", turns=turns)\n'
    await editor.open("desk.py", code)
    assert not editor.found("desk.py")
    await editor.save("relay.yaml", model % "lead")
    assert editor.found("desk.py")


async def test_a_bad_config_is_named_once_and_the_last_good_one_stays(editor):
    await editor.open("wording.py")
    await editor.save("ctxlint.toml", "selcet = []")
    await editor.save("ctxlint.toml", "selcet = []")
    [message] = editor.client.messages
    assert "ctxlint.toml" in message.message
    assert "did you mean `select`" in message.message
    assert editor.found("wording.py")


async def test_it_recovers_from_a_config_that_was_bad_from_the_start(editor, agent):
    (agent / "ctxlint.toml").write_text("[")
    await editor.open("wording.py")
    assert len(editor.client.messages) == 1
    await editor.save("ctxlint.toml", "")
    assert editor.found("wording.py")


async def test_a_nested_project_has_its_own_config(editor, agent):
    (agent / "inner").mkdir()
    (agent / "inner/ctxlint.toml").write_text(f'ignore = ["{CLOCK}"]')
    await editor.open("wording.py")
    await editor.open("inner/desk.py", ALONE)
    assert editor.found("wording.py")
    assert not editor.found("inner/desk.py")


async def test_a_folder_needs_no_config(editor, agent):
    (agent / "ctxlint.toml").unlink()
    await editor.open("skills/release/SKILL.md")
    assert editor.found("wording.py")


async def test_a_lone_file_is_checked_without_its_folder(unstarted, agent):
    (agent / "ctxlint.toml").unlink()
    await unstarted.start(with_folder=False)
    await unstarted.open("desk.py", ALONE)
    assert list(unstarted.client.diagnostics) == [unstarted.uri("desk.py")]
    assert unstarted.found("desk.py")


async def test_files_keep_the_names_that_the_editor_uses(unstarted, agent):
    unstarted.folder = agent.with_name("link")
    unstarted.folder.symlink_to(agent)
    await unstarted.start()
    await unstarted.open("agent.py")
    assert unstarted.found("wording.py")


async def test_a_buffer_that_is_no_file_is_passed_over(editor):
    item = lsp.TextDocumentItem("untitled:Untitled-1", "python", 1, ALONE)
    editor.client.text_document_did_open(lsp.DidOpenTextDocumentParams(item))
    await editor.open("wording.py")
    assert editor.found("wording.py")
    assert not editor.client.messages


@pytest.mark.parametrize("name", ["agent.py", "tools.py", "skills/release/SKILL.md"])
async def test_it_stays_up_on_half_typed_text(editor, agent, name):
    text = (agent / name).read_text()
    await editor.open(name)
    before = dict(editor.client.diagnostics)
    for length in range(0, len(text), 23):
        await editor.type(name, text[:length])
    await editor.type(name, *(text[:length] for length in range(len(text) + 1)))  # in a burst
    assert not editor.client.messages
    assert {uri: editor.client.diagnostics[uri] for uri in before} == before
