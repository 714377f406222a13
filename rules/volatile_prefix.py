"""A value that keeps changing is sent ahead of the history.

A clock finer than a day, a random id, a counter or live state (the git status, a to-do list,
recalled memories) is built into the system prompt, a tool definition, a message that is put ahead
of the history, or a text that prints the history further down.

Where the prompt is rebuilt on every turn, live state is also known by a sign: it is looked up for
the newest message, the run writes to it, or its heading or name says so ("Current plan", "File
tree", `describe_state()`). Memory counts if a tool, an order in the prompt or every turn writes to
it, or if it is searched for each message.

It gets there through code (also a list of section makers, a template's function or a LangGraph
state), a slot in a stored prompt, or a framework's option such as agno's `add_datetime_to_context`.
A time that a stored request already holds is a note. State that a helper reads is reported where
the helper's section is added to the prompt.

## Why it costs

A provider reuses a request only up to its first difference from an earlier one. One changed
character in the prefix makes the whole history behind it uncached, at ten times the price or more.
A value that is computed once a session only costs reuse between sessions, and is a note.

## Example

```python
from datetime import datetime

def build(history, text):
    system = f"You run the help desk. It is {datetime.now():%H:%M}."
    return [{"role": "system", "content": system}, *history, {"role": "user", "content": text}]
```

```yaml title=agent.yaml
system_prompt: "You run the help desk. It is {{ now }}."
```

## Use instead

```python
from datetime import datetime

def build(history, text):
    newest = {"role": "user", "content": f"[{datetime.now():%H:%M}] {text}"}
    return [{"role": "system", "content": "You run the help desk."}, *history, newest]
```

```yaml title=agent.yaml
system_prompt: "You run the help desk."
user_prompt: "[{{ now }}] {{ question }}"
```

## Not reported

A date alone, or a count of days. A value in the newest message, which the expansion of a skill or
command is too. A value that is only logged. State that is read once, or again only for a command, a
change of mode or a compaction. A system message that is put in only where a kept history has none.

A one-shot call with a prompt too short to be cached. A newest message that is handed
to a function which discards it. State behind a flag that is off by default, and that no caller
switches on, has low confidence. So has state in a file that nothing loads, or in a class that
nothing builds.

A slot that the project's code fills with a fixed value, or whose value is reported in the code.

## In a trace

Text in the tools, the system prompt or the opening message differs between requests. Without
request bodies, a cache that is rebuilt on most requests for no other reason has medium confidence.
The cost is what the misses cost over reads.

## Fix

Unsafe: reduces a clock that is formatted where it is read to its date.
"""

from __future__ import annotations

from collections.abc import Iterator

from ctxlint.api import (
    CODE,
    INSTRUCTION_FILES,
    STRUCTURED,
    Confidence,
    Evidence,
    Finding,
    Fix,
    Severity,
    SourceFile,
    Topic,
    Verification,
    check,
    code,
    fixer,
    judge,
    loops,
    page,
    requests,
    rewrites,
    settings,
    trace_check,
    traces,
    verdicts,
)
from ctxlint.api.cost import estimates, rates_for

from .shared.exposures import exposure_finding
from .shared.prefix_verdicts import differs_there, stays_the_same

PAGE = page("volatile-prefix", __doc__)

_HELP = {
    "clock": "put the time in the newest user message, or keep only the date",
    "id": "put the value in the newest user message, or leave it out of the prompt",
    "counter": "put the count in the newest message, after the history",
    "state": "append it after the history when it changes, or let the model ask for it with a tool",
}
_BESIDE = 80  # characters of the text around a slot by which a recorded run is matched
_TRACE_HELP = "move the value after the history, or compute it once and freeze it"
_FEWEST_UNEXPLAINED = 3


@check("volatile-prefix", CODE, Topic.PREFIXES)
def in_code(file: SourceFile) -> Iterator[Finding]:
    seen: set[object] = set()
    openings = [*code.opening_messages(file), *loops.ahead_of_transcripts(file)]
    for sink in (*code.prefixes(file), *openings):
        content = code.content_of(sink)
        changing = loops.by_section([*content.volatile, *loops.live_state(sink)])
        if not changing:
            continue
        rates = rates_for(file.project.config)
        texts = [str(literal.value) for literal in content.literals]
        if content.one_shot and estimates.tokens_in(sum(map(len, texts))) < rates.min_prefix:
            seen.update(value.step.node for value in changing)
            continue
        telling = code.telling_texts(texts)
        for value in changing:
            # An opening message may hold a variable that was already judged by its name.
            passed = value.step.route() if sink in openings else [value.step]
            if any(step.node in seen for step in passed):
                continue
            seen.add(value.step.node)
            part = "system prompt" if sink.part == "system" else "tool list"
            part = "opening message" if sink in openings else part
            repeats = value.cadence >= code.Cadence.TURN
            if sink in openings and not repeats:
                continue
            every: estimates.Cadence = "session"
            if repeats:
                every = "request" if value.cadence is code.Cadence.REQUEST else "turn"
            read = code.head_span(value.step.node).label(f"read {value.cadence.phrase}")
            added = value.added_at
            yield Finding(
                message=f"{value.noun} changes the {part} "
                + (value.cadence.phrase if repeats else "from one session to the next"),
                primary=code.head_span(added.node).label("added here") if added else read,
                related=(
                    *([read] if added else []),
                    *([value.printed_at.label("printed here")] if value.printed_at else []),
                    *code.hops(value.step, f"becomes the {part}, ahead of the whole history"),
                ),
                why="the cache is reused only up to the first difference, so all that follows is"
                " paid for again",
                help=_HELP[value.kind],
                severity=_severity(
                    value.cadence, sink.cadence is not None and value in content.volatile
                ),
                confidence=value.confidence,
                estimate=estimates.broken_prefix(rates, every),
                evidence=Evidence(*code.text_beside(value.step), texts=telling, every=every),
            )


def _severity(cadence: code.Cadence, certain: bool) -> Severity:
    if cadence < code.Cadence.TURN:
        return Severity.NOTE
    return Severity.ERROR if certain else Severity.WARNING


@check("volatile-prefix", CODE)
def in_library_options(file: SourceFile) -> Iterator[Finding]:
    for found in requests.exposures(file, "clock", "live-state"):
        is_clock = found.hazard.kind == "clock"
        remedy = "switch it off, and put what the model needs in the newest user message"
        if found.hazard.time_format:
            remedy = f"set `{found.hazard.time_format}` to a date alone, or {remedy}"
        yield exposure_finding(
            found,
            message=f"{found.subject} puts {'the clock' if is_clock else 'live state'} in the"
            " system prompt",
            label=f"{found.call.library.name} reads it anew for each run",
            why="the cache is reused only up to the first difference, so the history is paid for"
            " again",
            help=remedy,
            severity=Severity.ERROR if is_clock else Severity.WARNING,
            estimate=estimates.broken_prefix(
                rates_for(file.project.config), "session" if found.hazard.minor else "turn"
            ),
        )


@check("volatile-prefix", INSTRUCTION_FILES | STRUCTURED)
def in_stored_prompts(file: SourceFile) -> Iterator[Finding]:
    for slot in settings.volatile_slots(file):
        yield Finding(
            message="a stored system prompt holds the time at which it was made"
            if slot.is_printed
            else f"{slot.noun} changes the system prompt each time it is rendered",
            severity=Severity.NOTE if slot.is_printed else Severity.WARNING,
            primary=slot.span.label("printed ahead of the whole history"),
            related=tuple(site.label("included here") for site in slot.included_at),
            why="everything after the first changed character is uncached",
            help="print it in the newest user message; of a clock, a date alone may stay",
            confidence=Confidence.MEDIUM,
            estimate=estimates.broken_prefix(rates_for(file.project.config), "turn"),
            evidence=Evidence(slot.text_before[-_BESIDE:], slot.text_after[:_BESIDE]),
        )


@trace_check("volatile-prefix")
def in_traces(ledger: traces.Ledger) -> Iterator[traces.TraceFinding]:
    for account in ledger.accounts:
        if account.steps[-1].request.sent is None:
            if len(account.rebuilds) >= _FEWEST_UNEXPLAINED:
                yield from _unexplained(account)
            continue
        changes = [
            (step, found) for step, found in traces.changes_in(account) if _is_volatile(found)
        ]
        telling = [found for step, found in changes if not found.in_newest and step.previous]
        if telling:
            misses = [step for step, _ in changes]
            yield traces.TraceFinding(
                message=f"the prompt changes ahead of the history in {len(misses)} of"
                f" {len(account.steps)} requests ({traces.described(telling[0])})",
                help=_TRACE_HELP,
                account=account,
                misses=misses,
                severity=Severity.ERROR if any(s.missed for s in misses) else Severity.WARNING,
                evidence=traces.evidence_of(telling[0]),
            )
        elif changes and changes[0][0].previous is None and changes[0][0].missed:
            step, found = changes[0]
            yield traces.TraceFinding(
                message="the prompt differs from an earlier conversation's"
                f" ({traces.described(found)})",
                help="move the value after the part that conversations share",
                account=account,
                misses=[step],
                severity=Severity.NOTE,
                evidence=traces.evidence_of(found),
            )


def _is_volatile(found: traces.Difference) -> bool:
    if found.section == "system":
        return found.kind != "reordered" and not traces.is_new_day(found)
    return found.kind == "edited" and (found.section == "tools" or found.in_opening)


def _unexplained(account: traces.Account) -> Iterator[traces.TraceFinding]:
    misses = [rebuild.step for rebuild in account.rebuilds if rebuild.cause == "unknown"]
    is_habit = len(misses) >= max(_FEWEST_UNEXPLAINED, len(account.steps) / 2)
    # A cache that records no writes is automatic, and may miss for reasons of its own.
    if is_habit and account.usage.cache_write:
        yield traces.TraceFinding(
            message=f"{len(misses)} of {len(account.steps)} requests rebuild the cache within its"
            " lifetime, so something early in the prompt keeps changing",
            help=f"record request bodies to see what changes; then {_TRACE_HELP}",
            account=account,
            misses=misses,
            confidence=Confidence.MEDIUM,
        )


@judge("volatile-prefix")
def changing_value(finding: Finding, recording: verdicts.Recording) -> Verification | None:
    return differs_there(
        finding, recording, lambda found: found.kind != "reordered"
    ) or stays_the_same(finding, recording)


@fixer("volatile-prefix")
def keep_the_date(finding: Finding, file: SourceFile) -> Fix | None:
    sender = rewrites.sink_file(finding, file)
    values = (
        (v for sink in code.prefixes(sender) for v in code.content_of(sink).volatile)
        if sender.kind in CODE
        else ()
    )
    found = next((v for v in values if code.head_span(v.step.node) == finding.primary.span), None)
    return rewrites.fix_of("keep only the date", *rewrites.date_only(found)) if found else None
