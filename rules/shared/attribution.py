"""Evidence that ties something in a recorded run to the line of a finding."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

from ctxlint.api import CODE, Finding, Verification, lazy_pattern, traces, verdicts

_DISTINCTIVE = 16  # characters of a command or path that another project is unlikely to share
_NEARBY_LINES = 5
_PLUMBING = frozenset({"sleep", "cd", "echo", "head", "tail", "date", "true"})
_PLACEHOLDER = lazy_pattern(r".*(?:[}>*]|\$\w+)")


def contradicted(detail: str) -> Verification:
    return Verification("contradicted", detail)


def is_in_code(finding: Finding, recording: verdicts.Recording) -> bool:
    """Tell whether the harness does what the finding says, and not a model that is told to."""
    file, texts = recording.file_of(finding), finding.evidence.texts
    return file is not None and file.kind in CODE and not texts


def is_run_of(finding: Finding, recording: verdicts.Recording, account: traces.Account) -> bool:
    """Tell whether an agent's prompt is the finding's own, or is written in the finding's files."""
    if recording.shows(account, *finding.evidence.texts):
        return recording.runs_project(account)
    paths = {label.span.path for label in (finding.primary, *finding.related)}
    return recording.runs_project(account, paths)


def runs_of(
    finding: Finding, recording: verdicts.Recording, among: Iterable[traces.Account]
) -> list[traces.Account]:
    """Return the agents that a finding's call made. One file may hold several calls' prompts."""
    texts = finding.evidence.texts
    return [
        account
        for account in among
        if not recording.is_hosted(account)
        if not texts or recording.shows(account, *texts)
        if is_run_of(finding, recording, account)
    ]


def was_told(finding: Finding, recording: verdicts.Recording, account: traces.Account) -> bool:
    """Tell whether an agent was given the instruction that a finding stands on."""
    file = recording.file_of(finding)
    own_line = [file.line(finding.primary.span.line)] if file else []
    return recording.shows(account, *(finding.evidence.texts or own_line))


def may_have_been_told(
    finding: Finding, recording: verdicts.Recording, account: traces.Account, clue: str
) -> bool:
    """A host's log leaves out some instructions, so there a distinctive command or path will do."""
    is_unlogged = account.steps[0].request.body is None and len(clue) >= _DISTINCTIVE
    return is_unlogged or was_told(finding, recording, account)


@lru_cache(4096)
def commands_in(text: str) -> list[verdicts.Command]:
    return verdicts.parse_shell(text).commands


def is_our_tool(
    finding: Finding, recording: verdicts.Recording, account: traces.Account, call: traces.ToolCall
) -> bool:
    """Many programs have a tool called `bash`, so the name alone is not enough."""
    tool = finding.evidence.tool
    if tool and call.name.startswith("mcp__"):
        return call.name.endswith(f"__{tool}")
    return call.name == tool and recording.runs_project(account)


def obeys(call: traces.ToolCall, written: str) -> str:
    """Return the literal words of a written command if a call runs it, and otherwise nothing."""
    for wanted in commands_in(written) if written else ():
        if wanted.name not in _PLUMBING and wanted.name in call.command:
            words = [wanted.name, *(word.text for word in wanted.argv[1:] if word.literal)]
            for ran in commands_in(call.command):
                if ran.name == wanted.name and set(words[1:]) <= set(ran.words):
                    return " ".join(words)
    return ""


def spelled_nearby(finding: Finding, recording: verdicts.Recording, call: traces.ToolCall) -> str:
    """Return as much of the start of a call's command as the lines round a finding spell out."""
    nearby: list[str] = []
    for label in finding.primary, *finding.related:
        if file := recording.project.get(label.span.path):
            first = max(label.span.line - _NEARBY_LINES, 1)
            last = min(label.span.end_line + _NEARBY_LINES, len(file.line_starts))
            nearby += map(file.line, range(first, last + 1))
    text = " ".join(" ".join(nearby).replace("`", " ").replace('"', " ").split()) + " "
    commands = [c.words for c in commands_in(call.command) if c.name not in _PLUMBING]
    starts = (
        " ".join(words[:end])
        for words in commands or [(call.name,)]
        for end in range(1, len(words) + 1)
    )
    return max((start for start in starts if f" {start} " in f" {text}"), key=len, default="")


def shared_path(written: str, read: str) -> str:
    """Return the literal end of a written path if a path that was read has it, or else nothing."""
    placeholder = _PLACEHOLDER.match(written)
    parts = written[placeholder.end() if placeholder else 0 :].split("/")
    end = "/".join(part for part in parts if part not in ("", ".", "..", "~"))
    return end if end and f"/{read}".replace("\\", "/").endswith(f"/{end}") else ""
