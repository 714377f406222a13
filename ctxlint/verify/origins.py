"""Works backwards: from waste in a recorded run to the one source line whose text produced it."""

from collections import defaultdict
from collections.abc import Iterator

from ctxlint.findings import Confidence, Evidence, Finding, Span
from ctxlint.patterns import lazy_pattern
from ctxlint.project.source import CODE, Kind, SourceFile
from ctxlint.prose.discovery import prompts_in
from ctxlint.trace.findings import TraceFinding
from ctxlint.verify.literals import LONGEST, files_holding, fragments, without_numbers
from ctxlint.verify.recording import Recording

_SHORTEST = 8
_DISTINCTIVE = 16  # characters of a command or path that ties a host's run to a line on its own
_SEPARATOR = lazy_pattern(r"&&|\|\||[;|\n]")


def traced_back(recording: Recording) -> Iterator[Finding]:
    """Yield a finding for the waste that no confirmed finding explains, where it has one origin."""
    by_origin: defaultdict[tuple[Span, str], list[TraceFinding]] = defaultdict(list)
    for waste in recording.waste:
        if (
            waste.ite > 0
            and not recording.is_explained(waste)
            and (span := _origin(recording, waste))
        ):
            by_origin[span, waste.rule].append(waste)
    for (span, rule), waste_here in by_origin.items():
        dearest = max(waste_here, key=lambda waste: waste.ite)
        yield Finding(
            rule=rule,
            message=dearest.message,
            primary=span.label("the recorded run has this text"),
            help=dearest.help,
            severity=dearest.severity,
            confidence=min(dearest.confidence, Confidence.MEDIUM, key=lambda level: level.rank),
            verification=recording.confirm("traced back from the recorded run", waste_here),
        )


def _origin(recording: Recording, waste: TraceFinding) -> Span | None:
    account = waste.account
    has_bodies = account.steps[0].request.body is not None
    for text in (*_clues(waste.evidence), *_dropped(waste)):
        files = [file for file in files_holding(recording.project, text) if _reaches_a_model(file)]
        data = text.encode()
        if len(files) == 1 and files[0].data.count(data) == 1:
            start = files[0].data.index(data)
            span = files[0].span(start, start + len(data))
            if files[0].kind in CODE:
                is_ours = recording.runs_project(account)
            else:  # a host's log leaves out the instructions that are always loaded
                is_ours = recording.shows(account, files[0].line(span.line)) or (
                    not has_bodies and text in _whole_clues(waste.evidence)
                )
            if is_ours:
                return span
    return None


def _clues(evidence: Evidence) -> list[str]:
    """Return the texts that a source line might hold, the most telling first."""
    before = [run[-LONGEST:] for run in fragments(without_numbers(evidence.text_before), None)[-1:]]
    after = fragments(without_numbers(evidence.text_after))[:1]
    commands = [part for part in _SEPARATOR.split(evidence.command) if "sleep" not in part]
    starts = [start for part in commands for start in fragments(without_numbers(part))[:1]]
    clues = [*before, *after, *_whole_clues(evidence), *sorted(starts, key=len, reverse=True)]
    return [clue for clue in dict.fromkeys(clues) if len(clue) >= _SHORTEST]


def _dropped(waste: TraceFinding) -> list[str]:
    """Return the start of a message whose loss caused every one of the misses."""
    changes = {r.step: r.difference for r in waste.account.rebuilds if r.cause == "history"}
    starts = set()
    for step in waste.misses:
        change = changes.get(step)
        lost = change.old if change and change.kind == "removed" else ""
        starts.add(max(fragments(without_numbers(lost))[:2], key=len, default=""))
    return [start for start in starts if len(starts) == 1 and len(start) >= _DISTINCTIVE]


def _whole_clues(evidence: Evidence) -> list[str]:
    commands = [evidence.command, *(part.strip() for part in _SEPARATOR.split(evidence.command))]
    path = "/".join(evidence.path.replace("\\", "/").split("/")[-2:])
    return [clue for clue in (*commands, path) if len(clue) >= _DISTINCTIVE]


def _reaches_a_model(file: SourceFile) -> bool:
    return file.kind in CODE or file.kind is Kind.TEMPLATE or bool(prompts_in(file))
