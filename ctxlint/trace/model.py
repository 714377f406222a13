"""The one model that every trace format is read into.

Times are Unix seconds, or None where a format has none. Sizes are bytes of recorded text, and
serve only to divide a turn's measured tokens among its parts.
"""

from typing import Literal

from msgspec import Struct

from ctxlint.cost.rates import Usage

ToolKind = Literal["shell", "read", "search", "write", "edit", "agent", "wait", "person", "other"]
Section = Literal["tools", "system", "messages"]
Speaker = Literal["", "person", "notice"]


class ToolCall(Struct, gc=False, eq=False):
    name: str
    kind: ToolKind
    command: str  # its start, if it is very long
    path: str
    signature: int  # equal for calls with equal arguments
    argument_size: int
    start: float | None
    timeout: float | None = None  # as given: each tool has its own unit
    partial: bool = False  # it asks for a range or a limited number of lines
    follows: bool = False  # the result of the read before it names its file
    end: float | None = None
    result_size: int = 0
    result_digest: int = 0  # of a read's or a failure's text
    failed: bool = False
    kept_result: object = ""

    @property
    def result(self) -> str:
        """What the model received, if text is kept."""
        return str(self.kept_result)

    @property
    def subject(self) -> str:
        """The command, or else the path, or else nothing."""
        return self.command or self.path


class Block(Struct, frozen=True, gc=False):
    """A tool definition, or one part of the system prompt or of a message, without its marker."""

    section: Section
    role: str
    kind: Literal["tool", "text", "call", "result", "other"]
    text: str
    name: str = ""  # of a tool
    id: str = ""  # links a call and its result
    failed: bool = False


class Marker(Struct, frozen=True, gc=False):
    """A cache breakpoint."""

    block: int
    long: bool


class Body(Struct, frozen=True):
    """A request as it was sent, in cache order."""

    model: str
    blocks: tuple[Block, ...]
    markers: tuple[Marker, ...]
    history_start: int  # the number of blocks of tools and system prompt
    settings: dict[str, str]  # those that invalidate the cache
    cache_key: str = ""
    continues: str = ""  # the id of a response whose history the server holds


class Difference(Struct, frozen=True):
    """Where a request first departs from the one before. Its text is not masked."""

    section: Section
    kind: Literal["edited", "reordered", "added", "removed"]
    block: int  # from 0, in cache order
    offset: int  # characters into the block
    before: str  # the text that both share just ahead of it
    old: str
    new: str
    after: str  # the text that both share just after it
    tool: str = ""
    in_opening: bool = False  # ahead of the model's first reply
    in_newest: bool = False  # in a message after the last reply of the earlier request


class Sent(Struct, frozen=True):
    """What a request's body shows."""

    markers: tuple[Marker, ...]
    history_start: int
    prefix_share: float  # of its text, the part that is tools and system prompt
    cache_key: str
    difference: Difference | None = None
    # For the first request of a conversation: an earlier one began alike, but for `difference`.
    shares_prefix: bool = False
    verbatim: bool = True  # if not, the record leaves out markers and keys


class Layout(Struct, frozen=True, gc=False):
    """Places in a body, in characters from the start of its history, so the first is negative."""

    start: int
    end: int
    markers: list[int]
    # Where the body before it stops being true of this one, counted in that body.
    prefix_breaks: list[int]
    history_break: int | None


class Request(Struct, gc=False, eq=False):
    """One model call, with what entered the context before it and the tools that it called."""

    id: str  # equal for copies in other files; empty where copies cannot be told
    model: str
    usage: Usage
    line: int  # in the agent's file; in a single document, the position among its entries
    time: float | None  # when it was sent
    replied: float | None  # when the first of the reply was logged
    end: float | None
    calls: list[ToolCall]
    prompt_size: int = 0  # of messages since the last request, but for tool results
    prompted_by: Speaker = ""
    compacted: bool = False  # the history was replaced just before it
    changed_settings: tuple[str, ...] = ()  # of those that invalidate the cache
    output_size: int = 0
    cache_known: bool = True  # the record has cache figures
    original: str = ""  # the id that it would have in the file that it may be a copy from
    sent: Sent | None = None
    kept_messages: tuple[object, ...] = ()
    body: Body | None = None  # only when text is kept
    layout: Layout | None = None  # only for a replay

    @property
    def prompt(self) -> str:
        """The messages since the last request, but for tool results, if text is kept."""
        return "\n".join(map(str, self.kept_messages))


class Agent(Struct, eq=False):
    """One conversation: each request extends the context of the one before."""

    name: str
    path: str
    requests: list[Request] = []
    is_subagent: bool = False
    continued: bool = False  # the record starts part of the way through
    earlier: Request | None = None  # the last request before these, which is counted elsewhere
    lifetimes_known: bool = False  # the record tells long cache writes from short ones


class Session(Struct, eq=False):
    id: str
    format: str
    hosted: bool  # by a program that brings its own prompt and may stop to ask for permission
    started: float | None = None
    agents: list[Agent] = []
    unlisted: list[Request] = []  # tokens that the record totals without listing their requests
    refused: list[Agent] = []  # one for each request that the provider answered with an error


class Notes(Struct):
    """What reading left out."""

    files: int = 0
    skipped_records: int = 0  # of an unknown type
    cut_off_lines: int = 0
    corrupt_lines: int = 0
    uncounted_calls: int = 0  # model calls whose tokens are not in the totals
    undated_requests: int = 0  # left out by a filter on time
    other_files: int = 0  # in a folder, and no trace
    problems: list[str] = []  # each leaves the totals incomplete
    errors: list[str] = []  # files that were named and cannot be read at all

    @property
    def complete(self) -> bool:
        return not (self.problems or self.errors)
