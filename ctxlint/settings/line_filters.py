"""Decides from lines of text what is worth parsing. It never decides that a setting is dead."""

from collections.abc import Iterator
from functools import cache
from string import ascii_letters, digits

from ctxlint.code.identifiers import parts
from ctxlint.code.modules import search_word
from ctxlint.code.text_outline import end_of_block, stretches_around, text_of_stretch
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import Project, memo
from ctxlint.project.source import CODE, Kind, SourceFile
from ctxlint.scanning import contains
from ctxlint.settings.idle import idle_method_at
from ctxlint.settings.names import (
    has_part,
    is_library_option,
    is_loader,
    is_monitor_interval,
    known,
)

QUOTES = b"\"'`"
SIGILS = b".{$"
_VALUE = lazy_pattern(rb"""["']?(?:: | = )(?:[^\n]*+(?:(?<=[(=])\n[^\n]*+)?)""")
_GIVEN_A_NUMBER = lazy_pattern(rb"(?:: [\w |]{1,20})? ?= ?(?:\d[\d_.]*|[\w.]*Option\(\d+)")
_GIVEN_A_DEFAULT = lazy_pattern(rb": (?:Optional\[)?(?:int|float)[\w |\]]* = (?:None|[A-Z_]+)")
_TAKES_AN_OPTION = lazy_pattern(
    rb" = \d[\d_]*(?:,.*)? \} =|.*(?:get(?:env)?\(.*, |\?\? |\|\| )(?:[\"']?\d|[A-Z_]{4})"
)
_NEW_DEFINITION = lazy_pattern(rb"\n(?:\}| *(?:async )?def )")
_WRITTEN = lazy_pattern(rb"(?:: [\w\[\] |]+)? = (?!=)")
_INERT_LEADS = (b"import ", b"from ", b"export {", b"exports.", b"print(", b"console.", b"log")
_ENDS_A_HEADER = lazy_pattern(rb"[:{]\n")
_NUMERIC = lazy_pattern(rb"\b(?:\d|int\b|float\b|[A-Z_]{4})|env|parseInt|Number")
_NEW_OBJECT = lazy_pattern(
    rb"[^=]*= (?:None$|null|undefined|[Ff]alse|[Tt]rue|[\d{\[]|\((?!\n)|new |[\w.]*[A-Z]\w*\()"
)
_VARIABLE_LEADS = (b"const ", b"let ", b"var ", b"exports.")
_FIELD_LEADS = (b"readonly ", b"private ", b"public ", b"static ", b"{ ", b", ", b"{")
_PATH_BYTES = (ascii_letters + digits + "_.?").encode()
_USING_LEADS = (
    *(
        b" < ",
        b" <= ",
        b" > ",
        b" >= ",
        b" - ",
        b" > (",
        b"now + ",
        b"[:",
        b"[: ",
        b"[-",
        b"(0, ",
        b"(1, ",
        b".0, ",
        b"range(",
    ),
    *(b"sleep(", b"timeout(", b"Semaphore(", b"maxlen="),
)
_USING_TAIL = lazy_pattern(rb" (?:[<>]=? [a-z]|- |\+ 1|\* 1024|\* [A-Za-z])")
_REFUSED = lazy_pattern(rb"[^\n]*\n(?:\s+(?:and|or|\))[^\n]*\n){0,3}\s+raise ")
_TARGET = lazy_pattern(rb"(\w+)(?:=|(?:: [\w |]+)? = |: )(?:\w+\(|\w+ or )?$")
_SETTINGS_LOOKUP = lazy_pattern(rb"(?i)getattr\(|(?:conf|cfg|setting|option)\w*(?:\[|\.get\()")
_LOOKUP = lazy_pattern(rb"""\b(\w+)(?:\[|\.(?:get|pop)\()["']\Z""")
_OF_SETTINGS = lazy_pattern(rb"(?i)[^\n]{0,80}?(?:conf|cfg|setting|yaml\.|toml)")
_BY_NAME = lazy_pattern(rb"getattr\((?:\n|[\w.]+, \w)")
_VALUE_LEADS = (b'": ', b"': ", b" = ", b"return ")
_IN_A_PATTERN = lazy_pattern(rb"""\s*case (?!=)(?:"[^"]*"|'[^']*'|\{[^}]*\}?|(?! if )[^:])*+""")
_NEAR_A_LOOKUP = 2000
_NO_KEYWORD = lazy_pattern(rb"(?!=)")
_FLAG_TEST = lazy_pattern(rb"if \(?(?:not |!)?[\w.]+(?::|\) \{)\n")
_LAST_STATEMENT = lazy_pattern(rb"(?s)(?:.*\n|\A)(?=\S)")
_HEADERS = (b"def ", b"function ", b"  async ")
_MODULE_LEADS = (b"", b"const ", b"export const ", b"var ")
_REACH = 200
_LONGEST_CHASE = 2


def lead_of(data: bytes, at: int) -> bytes:
    """Return the text from the start of the line."""
    start = max(at - _REACH, 0)
    return data[data.rfind(b"\n", start, at) + 1 or start : at]


def is_comment(lead: bytes) -> bool:
    return lead.lstrip().startswith((b"#", b"//", b"* ", b"/*"))


def is_settings_module(file: SourceFile) -> bool:
    """Tell `agent_config.py`, `config_schema.py` and `config/models.py`."""
    *folders, name = file.path.split("/")
    path = (*(part for folder in folders[-1:] for part in parts(folder)), *parts(name)[:-1])
    telling = [part for part in path if part not in known("module_parts")]
    return known("holders").issuperset(telling[-1:]) and bool(telling)


def possible_declarations(file: SourceFile, name: str) -> Iterator[int]:
    data, size = file.data, len(name)
    takes_arguments = file.kind is not Kind.PYTHON and b"async" in file.words
    for at in file.offsets(name.encode()):
        following = data[at + size : at + size + 2]
        if following.startswith((b":", b"=", b" =", b'":', b"':")):
            yield from [at] if _may_be_given_a_limit(file, name, at) else ()
        elif following.startswith(b"("):
            yield from [at] if _may_be_an_unused_getter(file, name, at) else ()
        elif takes_arguments and following.startswith((b",", b" }")):
            yield from [at] if _may_be_an_unused_argument(file, name, at) else ()


def _may_be_given_a_limit(file: SourceFile, name: str, at: int) -> bool:
    data, end = file.data, at + len(name)
    if value := _VALUE.match(data, end):
        lead = lead_of(data, at)
        if _may_declare(file, at, lead, value[0], name):
            return True
        if value[0].startswith(b" = ") and _may_be_an_unused_local(file, at, lead, name, value[0]):
            return True
    default = _GIVEN_A_NUMBER.match(data, end)
    given = default or _GIVEN_A_DEFAULT.match(data, end)
    if given and _may_be_an_unused_parameter(data, given.end(), name):
        return True
    return default is not None and _may_be_gated(file, name)


def _may_be_an_unused_getter(file: SourceFile, name: str, at: int) -> bool:
    is_property = file.data.endswith((b"get ", b"property\n    def "), 0, at)
    is_function = name.startswith("get") and file.data.endswith((b"def ", b"function "), 0, at)
    return (is_property or is_function) and _is_lone(file, name, at)


def _may_be_gated(file: SourceFile, name: str) -> bool:
    return is_monitor_interval(name) and any(
        _FLAG_TEST.search(file.data, max(at - _REACH, 0), at) for at in file.offsets(name.encode())
    )


def _may_be_an_unused_parameter(data: bytes, at: int, name: str) -> bool:
    if not data.startswith((b",", b")"), at):
        return False
    header = max(data.rfind(mark, max(at - 3 * _REACH, 0), at) for mark in _HEADERS)
    if header < 0 or _ENDS_A_HEADER.search(data, header, at):
        return False
    body = data[at : at + 20 * _REACH].partition(b"def ")[0]
    word = name.encode()
    return body.count(word) == body.count(b"  " + word + b": ") + body.count(b"  " + word + b" (")


def _may_be_an_unused_argument(file: SourceFile, name: str, at: int) -> bool:
    """Whether a handler takes a tool's argument out of its object, and names it no more."""
    _, opening, others = lead_of(file.data, at).rpartition(b"async ({")
    if not opening or b"}" in others:
        return False
    return not contains(file.data, name.encode(), at + 1, end_of_block(file.data, at))


def _may_be_an_unused_local(
    file: SourceFile, at: int, lead: bytes, name: str, value: bytes
) -> bool:
    if not lead[:1].isspace() or lead.endswith((b".", b"#")):
        return False
    if not _TAKES_AN_OPTION.match(value):
        return False
    line_end = file.data.find(b"\n", at)
    following = next((each for each in file.offsets(name.encode()) if each > line_end), None)
    return following is None or _NEW_DEFINITION.search(file.data, at, following) is not None


def _may_declare(file: SourceFile, at: int, lead: bytes, value: bytes, name: str) -> bool:
    if lead.endswith((b"self.", b"this.", b"this.#")):
        is_fixed = _GIVEN_A_NUMBER.match(value) and _is_lone(file, name, at)
        return bool(is_fixed) or not _NEW_OBJECT.match(value)
    if not lead or lead.endswith(_VARIABLE_LEADS):
        if lead[:1].isspace():
            return False
        return b"env" in value or is_settings_module(file) or _is_lone(file, name, at)
    if not _NUMERIC.search(value) and not value.endswith(b": z"):
        return False
    is_field = _GIVEN_A_NUMBER.match(value) and file.kind is not Kind.PYTHON
    if (name.isupper() or is_field) and _is_lone(file, name, at):
        return True
    is_quoted = lead.endswith((b'"', b"'"))
    if is_quoted or file.kind is not Kind.PYTHON:
        before = lead[:-1] if is_quoted else lead
        if before.strip() and not before.endswith(_FIELD_LEADS):
            return False
        return b"env" in value or _may_be_in_settings(file.data, at)
    if lead.strip() or value.partition(b"\n")[0].endswith(b","):
        return False
    # A field stands in a class, and not in a function.
    outer = b"\n" + lead[: -4 if len(lead) % 4 == 0 else -2]
    start = file.data.rfind(outer + b"class ", 0, at) + 1
    if max(file.data.rfind(outer + word, start, at) for word in (b"def ", b"async def ")) >= 0:
        return False
    header = file.data[start : file.data.find(b"\n", start)].decode()
    is_set = not value.endswith(b"None") or "max" in parts(name)
    has_default = value.startswith(b":") and b"=" in value and is_set
    return "class " in header and (has_default or b"env" in value or has_part(header, "holders"))


def _is_lone(file: SourceFile, name: str, at: int) -> bool:
    """Whether a word is named again only to import, export or show it, or where nothing runs."""
    word, line = name.encode(), range(at, file.data.find(b"\n", at))
    if not all(each in line or _is_inert(file, each, word) for each in file.offsets(word)):
        return False
    return not name.isupper() or all(
        all(_is_inert(other, each, word) for each in other.offsets(word)) or has_own(other, name)
        for other in file.project.containing(word, CODE)
        if other is not file
    )


def _is_inert(file: SourceFile, at: int, word: bytes) -> bool:
    data = file.data
    lead = lead_of(data, at).lstrip()
    if data[at - 1] in b"\"'" or is_comment(lead) or lead.startswith(_INERT_LEADS):
        return True
    is_listed = not lead and _is_in_an_import(data, at)
    return bool(is_listed or _WRITTEN.match(data, at + len(word)) or idle_method_at(file, at))


def _is_in_an_import(data: bytes, at: int) -> bool:
    """Whether an indented line belongs to a statement at the margin that imports or exports."""
    statement = _LAST_STATEMENT.match(data, max(at - 10 * _REACH, 0), at)
    return statement is not None and data.startswith(_INERT_LEADS, statement.end())


def has_own(file: SourceFile, name: str) -> bool:
    """Whether a module defines a constant of this name for itself."""
    data, word = file.data, name.encode()
    places = [at for at in file.offsets(word) if lead_of(data, at) in _MODULE_LEADS]
    is_defined = any(_GIVEN_A_NUMBER.match(data, at + len(word)) for at in places)
    return is_defined and b"." + word not in data


def has_own_field(file: SourceFile, name: str) -> bool:
    """Whether a file declares a field of this name, with a default."""
    data, word = file.data, name.encode()
    values = (
        _GIVEN_A_NUMBER.match(data, at + len(word))
        for at in file.offsets(word)
        if data.endswith(b"\n    ", 0, at)
    )
    return any(value and not data.startswith(b",", value.end()) for value in values)


def sets_own_field(file: SourceFile, name: str) -> bool:
    return any(b"%b.%b = " % (own, name.encode()) in file.data for own in (b"self", b"this"))


def _may_be_in_settings(data: bytes, at: int) -> bool:
    """Whether the nearest object, class or function above is named as settings are."""
    start = max(at - 20 * _REACH, 0)
    for marks in ((b"= {", b"({", b"class "), (b"= z.object(",), (b"def ", b"function ")):
        found = max(data.rfind(mark, start, at) for mark in marks)
        line = lead_of(data, found) + data[found : data.find(b"\n", found)][:_REACH]
        title = line.partition(b"(")[0].decode(errors="ignore")
        if found >= 0 and (is_loader(title) if b"def " in marks else has_part(title, "holders")):
            return True
    return False


def possible_reads(file: SourceFile, name: str, as_a_field: bool) -> list[int]:
    data, word = file.data, search_word(name)
    is_python = file.kind is Kind.PYTHON
    places = []
    for at in file.offsets(word):
        is_marked = data[at - 1] in SIGILS + QUOTES
        is_key = data.startswith((b'": ', b"': "), at + len(word))
        # In a script's destructuring pattern, a bare name reads a field and `=` gives a default.
        is_written = data.startswith(b" = ", at + len(word)) and (is_python or is_marked)
        may_be_bare = not as_a_field or not is_python or name.isupper()
        is_read = (is_marked or may_be_bare) and not is_key and not is_written
        is_a_complaint = data.startswith(b" must ", at + len(word))  # in an error's text
        if is_read and not is_a_complaint and not is_comment(lead_of(data, at)):
            places.append(at)
    return places


def outside_keys(file: SourceFile, places: list[int]) -> list[int]:
    """Leave out the names in quotes that are keys of something other than settings."""
    return [at for at in places if file.data[at - 1] not in QUOTES or may_name_a_field(file, at)]


def may_name_a_field(file: SourceFile, at: int) -> bool:
    """Tell a quoted name that may reach `getattr`, or be the key of settings as a plain mapping."""
    lead = lead_of(file.data, at)
    if _SETTINGS_LOOKUP.search(lead):
        return True
    if lookup := _LOOKUP.search(lead):
        start = file.data.rfind(b" %b = " % lookup[1], max(at - _NEAR_A_LOOKUP, 0), at)
        return start >= 0 and _OF_SETTINGS.match(file.data, start + len(lookup[1])) is not None
    if not reads_by_name(file):
        return False
    # What a function keeps or answers, as a status is, reaches no other function's lookup.
    function = next(stretches_around(file, [at])) if lead[:-1].endswith(_VALUE_LEADS) else None
    return function is None or _BY_NAME.search(text_of_stretch(file, function)) is not None


@memo
def reads_by_name(file: SourceFile) -> bool:
    calls = (_BY_NAME.match(file.data, at) for at in file.offsets(b"getattr"))
    return any(calls) or file.holds(b"attrgetter")


@memo
def is_plainly_used(
    project: Project, name: str, bare: bool, owner: SourceFile | None, depth: int = 0
) -> bool:
    """Whether the text alone shows a use that no flag shuts out.

    With `bare`, a variable counts as well as a field. With `owner`, `self` counts only there.
    """
    if is_monitor_interval(name):
        return False
    if owner and _is_used_in(owner, name, bare, False, depth):
        return True

    def uses_it(file: SourceFile) -> bool:
        return (
            file is not owner
            and _is_used_in(file, name, bare, owner is not None, depth)
            and not (owner and (has_own(file, name) or has_own_field(file, name)))
        )

    return project.some(uses_it, search_word(name), CODE)


def is_used_as_a_parameter(file: SourceFile, name: str) -> bool:
    """Whether the rest of a constructor plainly uses a parameter that it has just stored."""
    word = name.encode()
    after = file.data.partition(b".%b = %b\n" % (word, word))[2]
    rest = after[: 5 * _REACH].partition(b"def ")[0]
    return not is_monitor_interval(name) and any(lead + word in rest for lead in _USING_LEADS)


def _is_foreign_keyword(project: Project, name: str) -> bool:
    """Whether a keyword is a library's, since no function of the project can be reading it."""
    return is_library_option(name) or not project.holds(name.encode(), CODE, after=_NO_KEYWORD)


@cache
def _argument_leads() -> tuple[bytes, ...]:
    return tuple(f"{word}.".encode() for word in sorted(known("arguments")))


def _is_matched(data: bytes, at: int) -> bool:
    """Tell a keyword in the pattern of a `case`, which reads the field."""
    return _IN_A_PATTERN.fullmatch(lead_of(data, at)) is not None


def _is_used_in(file: SourceFile, name: str, bare: bool, skips_self: bool, depth: int) -> bool:
    data, word = file.data, search_word(name)
    for at in file.offsets(word):
        if (
            data[at - 1] in b"( "
            and data.startswith(b"=", at + len(word))
            and _is_matched(data, at)
        ):
            return True
        if not bare and data[at - 1] != ord("."):
            continue
        if skips_self and data.endswith((b"self.", b"this."), 0, at):
            continue
        if skips_self and data.endswith(_argument_leads(), 0, at):
            continue
        lead, end = lead_of(data, at).rstrip(_PATH_BYTES), at + len(word)
        if is_comment(lead):
            continue
        if _FLAG_TEST.search(data, max(at - _REACH, 0), at) and (
            has_part(name, "pauses") or b"return" in lead or b"else" in data[end : end + _REACH]
        ):
            continue
        lead = lead.removesuffix(b"int(").removesuffix(b"float(")
        is_clamped = b"max(" in lead or b"min(" in lead
        if is_clamped or lead.endswith(_USING_LEADS) or _USING_TAIL.match(data, end):
            is_refused = is_settings_module(file) and _REFUSED.match(data, end)
            if is_refused or idle_method_at(file, at, or_inner=True):
                continue
            return True
        # It is handed on under a name that a library takes, or that is itself plainly used.
        if depth < _LONGEST_CHASE and (target := _TARGET.search(lead[-50:])):
            onward = target[1].decode()
            is_used = lead.endswith(b"=") and _is_foreign_keyword(file.project, onward)
            is_used = is_used or (
                onward != name and is_plainly_used(file.project, onward, True, None, depth + 1)
            )
            if is_used and not idle_method_at(file, at, or_inner=True):
                return True
    return False
