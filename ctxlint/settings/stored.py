"""Tool definitions and request bodies that JSON, YAML or TOML files store."""

from collections.abc import Iterator

from msgspec import Struct

from ctxlint.code.identifiers import parts
from ctxlint.cost.estimates import tokens_in
from ctxlint.data import Value, values
from ctxlint.data.tool_schemas import SCHEMA_KEYS
from ctxlint.project.project import memo
from ctxlint.project.source import CODE, SourceFile
from ctxlint.prose.durations import parse_duration
from ctxlint.settings.names import has_part, seconds_in
from ctxlint.settings.passages import index_word

_MARKER_KEYS = ("cache_control", "cachePoint")
_PUNCTUATION = len('"":,')


class StoredTool(Struct, frozen=True):
    """A definition in the form of Anthropic, OpenAI, Bedrock or MCP."""

    name: Value
    description: str
    schema: Value
    entry: Value  # with its wrapper, such as OpenAI's `function`

    @property
    def parameters(self) -> list[Value]:
        properties = self.schema.get("properties") or self.schema.get("json", "properties")
        return properties.children if properties else []

    @property
    def is_deferred(self) -> bool:
        deferred = self.entry.get("defer_loading")
        return deferred is not None and deferred.scalar is True

    @property
    def tokens(self) -> int:
        """The size of what a request carries of it, written without white space."""
        schema = sum(len(v.key) + len(v.text) + _PUNCTUATION for v in self.schema.walk())
        return tokens_in(len(self.name.text) + len(self.description) + schema)

    @property
    def has_handler(self) -> bool:
        """Whether the project's code names it. The code then shows what it does."""
        name = self.name.text
        files = self.name.file.project.containing(index_word(name), CODE)
        return any(name.encode() in file.data for file in files)

    @property
    def unbounded_source(self) -> Value | None:
        """The parameter that names a file, a page or a query, if nothing bounds the result."""
        if not has_part(self.name.text, "reading_verbs"):
            return None
        if has_part(self.description, "stated_bounds"):
            return None
        if any(has_part(parameter.key, "bounds") for parameter in self.parameters):
            return None
        takes_sql = {"sql", "database", "rows"} & set(parts(f"{self.name.text} {self.description}"))
        for parameter in self.parameters:
            is_query = bool(takes_sql) and parameter.key in ("query", "statement")
            if is_query or has_part(parameter.key, "source_parameters"):
                return parameter
        return None

    @property
    def promises_everything(self) -> bool:
        is_reader = parts(self.name.text)[0] in ("read", "cat", "fetch")
        return is_reader or has_part(self.description, "wholes")

    @property
    def default_wait(self) -> tuple[Value, float] | None:
        """The default length of a tool that only waits. A timeout is an upper bound, not a wait."""
        for parameter in self.parameters if has_part(self.name.text, "waiting_tools") else ():
            default = parameter.get("default")
            is_bound = {"timeout", "max"} & set(parts(parameter.key))
            if default and not is_bound and (seconds := seconds_of(default, parameter.key)):
                return default, seconds
        return None


def seconds_of(value: Value, name: str, stated_unit: str = "") -> float | None:
    if value.number is None:
        return parse_duration(value.text)
    return seconds_in(name, value.number, stated_unit)


@memo
def stored_tools(file: SourceFile) -> list[StoredTool]:
    if not any(key.encode() in file.data for key in SCHEMA_KEYS) or b"name" not in file.data:
        return []
    return [tool for value in values(file) if value.key in SCHEMA_KEYS for tool in _tool(value)]


def _tool(schema: Value) -> Iterator[StoredTool]:
    holder = schema.parent
    name = holder.get("name") if holder else None
    if holder is None or name is None or not parts(name.text) or schema.shape != "mapping":
        return
    if schema.key == "parameters" and schema.text_at("type").lower() != "object":
        return  # pipelines and manifests have `parameters` too
    is_wrapped = holder.key in ("function", "toolSpec")
    entry = holder.parent if is_wrapped and holder.parent else holder
    yield StoredTool(name, holder.text_at("description"), schema, entry)


def tool_lists(file: SourceFile) -> dict[Value, list[StoredTool]]:
    """Return the tools that are sent together, under the list or mapping that holds them."""
    lists: dict[Value, list[StoredTool]] = {}
    for tool in stored_tools(file):
        lists.setdefault(tool.entry.parent or tool.entry, []).append(tool)
    return lists


class StoredMarker(Struct, frozen=True):
    value: Value

    @property
    def is_long(self) -> bool:
        return self.value.text_at("ttl") == "1h"


def stored_markers(file: SourceFile) -> Iterator[list[StoredMarker]]:
    """Yield the cache markers of each request body, in the order in which the cache reads them."""
    if not any(key.encode() in file.data for key in _MARKER_KEYS):
        return
    for request in values(file):
        messages = request.get("messages") if request.shape == "mapping" else None
        if messages is None or messages.shape != "list":
            continue
        holders = [request.get("tools"), request.get("toolConfig", "tools"), request.get("system")]
        blocks = [block for holder in holders if holder for block in holder.children]
        for message in messages.children:
            content = message.get("content")
            blocks += [*(content.children if content else ()), message]
        # A marker at the top level lands on the last block.
        yield [marker for block in (*blocks, request) if (marker := _marker(block))]


def _marker(block: Value) -> StoredMarker | None:
    found = next(filter(None, map(block.get, _MARKER_KEYS)), None)
    return StoredMarker(found) if found and found.shape == "mapping" else None
