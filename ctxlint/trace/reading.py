"""From files to sessions, with each request counted once."""

import math
import sys
from array import array
from collections.abc import Callable, Sequence
from contextlib import closing, nullcontext

from msgspec import Struct

from ctxlint.errors import describe
from ctxlint.scanning import digest
from ctxlint.trace.contents import Contents, NoTrace
from ctxlint.trace.discovery import Group
from ctxlint.trace.file import STDIN, TraceFile
from ctxlint.trace.model import Notes, Request, Session
from ctxlint.trace.recorder import KeepText, Kept, Reader, Recorder
from ctxlint.trace.streams import TooLarge, Unreadable


class Window(Struct, frozen=True):
    """The times from `since` up to, but not including, `until`."""

    since: float = -math.inf
    until: float = math.inf


_ALWAYS = Window()


class Claim(Struct, frozen=True, array_like=True):
    """The requests that a group of files holds, for finding those that others hold too.

    Every claim is held to the end, so it has digests in place of ids.
    """

    span: tuple[float, float]  # when its first session began, and its last request
    ids: bytes  # packed
    originals: dict[int, int]  # each possible copy, by its original


def read_group(
    group: Group, readers: Sequence[Reader], kept: Kept, keep_text: KeepText | None = None
) -> Recorder:
    recorder = Recorder(group.paths, kept=kept, keep_text=keep_text)
    notes = recorder.notes
    for path in group.paths:
        # A file's name need not be UTF-8, but a report is.
        name = "<stdin>" if path == STDIN else path.encode(errors="backslashreplace").decode()
        reader = None
        try:
            with (
                nullcontext(sys.stdin.buffer) if path == STDIN else open(path, "rb", 0) as stream,
                closing(Contents(stream, name)) as contents,
            ):
                reader = next(
                    (r for keys in contents.samples() for r in readers if r.recognises(keys)), None
                )
                if reader is None:
                    raise NoTrace
                recorder.reader = reader
                notes.files += 1
                reader.read(TraceFile(contents, name, notes), recorder)
        except OSError as error:
            notes.errors.append(f"{name}: {error.strerror or error}")
        except Unreadable as error:
            if reader is not None:
                (notes.errors if path in group.named else notes.problems).append(f"{name}: {error}")
            elif path in group.named and isinstance(error, TooLarge):
                notes.errors.append(f"{name}: too large to read: {error}")
            elif path in group.named:
                why = f" ({error})" if str(error) else ""
                formats = ", ".join(known.name for known in readers)
                notes.errors.append(f"{name}: not a trace{why}; ctxlint reads {formats}")
            elif not isinstance(error, NoTrace):
                notes.problems.append(f"{name}: {error}")
            else:
                notes.other_files += 1
        except Exception as error:  # a plugin's reader may raise anything
            notes.errors.append(f"{name}: its reader failed: {describe(error)}")
    return recorder


def claim_of(recorder: Recorder) -> Claim:
    ids, originals = list(recorder.replayed), {}
    first, last = math.inf, -math.inf
    for session in recorder.sessions.values():
        ids += [request.id for request in session.unlisted if request.id]
        for agent in session.agents:
            if requests := agent.requests:
                ids += [request.id for request in requests if request.id]
                if requests[0].original:
                    originals.update({digest(one.original): digest(one.id) for one in requests})
                first = min(first, session.started or requests[0].time or math.inf)
                last = max(last, requests[-1].time or -math.inf)
    return Claim((first, last), array("Q", map(digest, ids)).tobytes(), originals)


def copies_in(claims: Sequence[Claim]) -> dict[int, set[int]]:
    """Return the digests of the ids that each group leaves out. The oldest session keeps one."""
    seen: set[int] = set()
    copies = {}
    for index in sorted(range(len(claims)), key=lambda index: claims[index].span):
        ids = array("Q", claims[index].ids).tolist()
        if not seen.isdisjoint(ids):
            copies[index] = seen.intersection(ids)
        seen.update(ids)
    for index, claim in enumerate(claims):
        if copied := {id for original, id in claim.originals.items() if original in seen}:
            copies[index] = copies.get(index, set()) | copied
    return copies


def sessions_of(recorder: Recorder, window: Window, copies: set[int]) -> list[Session]:
    """Return the sessions without the requests that are outside the window, or copies."""
    sessions = list(recorder.sessions.values())
    is_timed = window != _ALWAYS
    if copies or recorder.copies or is_timed:

        def counts(request: Request) -> bool:
            if digest(request.id) in copies or request in recorder.copies:
                return False
            if is_timed and request.time is None:
                recorder.notes.undated_requests += 1
                return False
            return request.time is None or window.since <= request.time < window.until

        for session in sessions:
            _keep(session, counts)
    return sessions


def _keep(session: Session, counts: Callable[[Request], bool]) -> None:
    session.unlisted = list(filter(counts, session.unlisted))
    session.refused = [agent for agent in session.refused if counts(agent.requests[0])]
    for agent in session.agents:
        kept = list(filter(counts, agent.requests))
        if kept and kept[0] is not agent.requests[0]:
            agent.earlier = agent.requests[agent.requests.index(kept[0]) - 1]
            agent.continued = True
        agent.requests = kept


def merged_notes(parts: Sequence[Notes]) -> Notes:
    notes = Notes()
    for name in Notes.__struct_fields__:
        total = getattr(notes, name)
        for part in parts:
            total += getattr(part, name)
        setattr(notes, name, total)
    return notes
