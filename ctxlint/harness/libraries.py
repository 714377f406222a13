"""The form of a library model: where an SDK, a framework or a project's wrapper takes its prompt.

`docs/libraries.md` describes each key.
"""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from ctxlint.errors import UsageError, did_you_mean
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import Project, memo

Every = Literal["session", "turn", "request"]
HazardKind = Literal["clock", "live-state", "varying-tools", "sliding-history", "no-step-limit"]
WordList = Literal[
    "process_modules", "system_messages", "tool_messages", "reply_fields", "history_fields"
]

_DOTTED_NAME = lazy_pattern(r"[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*")
_UNKNOWN_KEY = lazy_pattern(r"unknown field `([^`]*)`")


class Words(tuple[str, ...]):
    """A list of strings, which YAML may also give as one string with spaces between them."""


class _Entry(Struct, frozen=True, eq=False, rename="kebab", forbid_unknown_fields=True):
    pass


class Hazard(_Entry, frozen=True):
    """An option or a default of a library that wastes context."""

    kind: HazardKind
    # Conditions on options. `name` holds if it is switched on, `name=a|b` if it is one of these.
    when: Words = Words()  # all must hold; the finding stands at the first
    unless: Words = Words()
    unless_named: Words = Words()  # words that remove it, wherever the project's code has them
    since_stable: str = ""  # a package that does not have it before its version 1
    before_major: tuple[str, int] | None = None  # a package, and the version that mends it
    only: Literal["python", "javascript"] | None = None
    time_format: str = ""  # the option that may round a clock to a day
    window: Words = Words()  # the options that say how much history is kept
    help: str = ""
    minor: bool = False
    doubtful: bool = False


class CallModel(_Entry, frozen=True):
    """A function or constructor. Arguments are named by paths such as `config.tools`."""

    names: Words = Words()  # the ends of its dotted names
    urls: Words = Words()  # text that shows a plain HTTP request to be this call
    when: Words = Words()
    # `request` sends one request, `run` loops until the model is done, `setup` sends nothing.
    does: Literal["request", "run", "setup"] = "request"
    system: Words = Words()
    tools: Words = Words()
    messages: Words = Words()
    model: Words = Words(["model"])
    settings: Words = Words()  # a change of one of these loses the cache
    markers: Words = Words()  # the places for cache markers, in cache order
    every: Every | None = None  # how often `system` is read, where the caller does not decide
    callable_every: Every = "request"  # how often a function given as `system` is called
    step_limit: Words = Words()
    default_steps: int | None = None
    hazards: tuple[Hazard, ...] = ()

    def __post_init__(self) -> None:
        if not self.names and not self.urls:
            raise ValueError("a call needs `names` or `urls`")
        if self.urls and not self.messages:
            raise ValueError("a call with `urls` needs `messages`")
        _check_names(self.names)


class Callback(_Entry, frozen=True):
    """A function that the library calls to get the system prompt."""

    every: Every
    decorators: Words = Words()
    events: Words = Words()  # a string passed beside the function, or the key that holds it
    when: Words = Words()  # conditions on the decorator's options
    unless: Words = Words()
    returns: Words = Words()  # the fields of its result that hold the text; by default, all of it
    writes: Words = Words()  # or the fields of a parameter that it changes

    def __post_init__(self) -> None:
        if not self.decorators and not self.events:
            raise ValueError("a callback needs `decorators` or `events`")
        _check_names(self.decorators)


class Caching(_Entry, frozen=True):
    """How a library that caches nothing by default is asked to cache for Claude."""

    switches: Words  # words of which one appears in any code that turns it on
    help: str
    options: Words = Words()  # switches whose names are too common to look for as words
    # Text in a Claude model's name, or what makes one. `default` and `mostly` stand for a model
    # that is not given, and for one that the code does not show. `offered` stands for one that
    # a user chooses, where the project names a model of Claude.
    claude: Words = Words()
    fix: str = ""  # the argument that takes a marker for the whole request


class Library(_Entry, frozen=True):
    name: str = ""
    packages: Words = Words()  # what it is imported from
    modules: Words = Words()  # or the project's own modules; with neither, names alone decide
    provider: str = ""  # where all of its requests go to one
    calls: tuple[CallModel, ...] = ()
    callbacks: tuple[Callback, ...] = ()
    caching: Caching | None = None
    cache_keys: Words = Words()
    tool_decorators: list[str] = []
    tool_factories: list[str] = []
    result_cap: Annotated[int, Meta(gt=0)] | None = None  # characters
    sources: dict[str, list[str]] = {}  # clocks, processes and readers
    process_modules: Words = Words()  # a file that starts a process names one of these
    rpc_methods: dict[str, str] = {}  # the kind of source that a call with this first argument is
    system_messages: Words = Words()  # classes and functions that make a message
    tool_messages: Words = Words()
    reply_fields: Words = Words()  # fields that only a model's reply has
    history_fields: Words = Words()  # fields from which a chat object sends each request


def _check_names(names: Words) -> None:
    for name in names:
        if not _DOTTED_NAME.fullmatch(name):
            raise ValueError(f"`{name}` is not a name such as `ask` or `Client.ask`")


def _words(_: type, value: object) -> Words:
    entries = value if isinstance(value, list) else [value]
    if not all(type(entry) in (str, int) for entry in entries):
        raise TypeError("Expected a word or a list of words")
    return Words(word for entry in entries for word in str(entry).split())


def library_from(model: Mapping[str, Any], origin: str = "") -> Library:
    """Check a parsed YAML model. A fault in it is a `UsageError` that says where it is."""
    try:
        return msgspec.convert(model, Library, dec_hook=_words)
    except msgspec.ValidationError as error:
        unknown = _UNKNOWN_KEY.search(str(error))
        keys = (key for form in _Entry.__subclasses__() for key in form.__struct_encode_fields__)
        hint = did_you_mean(unknown[1], keys) if unknown else ""
        name = origin or model.get("name") or "with no name"
        raise UsageError(f"library model {name}: {str(error).replace('$.', '')}{hint}") from None


@memo
def libraries(project: Project) -> list[Library]:
    return [library_from(model) for model in project.libraries()]


@memo
def listed(project: Project, key: WordList) -> tuple[str, ...]:
    """Return the words that any library model has under a key."""
    return tuple(sorted({word for each in libraries(project) for word in getattr(each, key)}))
