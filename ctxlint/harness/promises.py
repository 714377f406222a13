"""What a tool's name and description say that it returns, where that has no natural size."""

from enum import StrEnum
from functools import lru_cache

from ctxlint.code.builtins import words
from ctxlint.code.identifiers import split_words
from ctxlint.patterns import lazy_pattern


class Promise(StrEnum):
    OUTPUT = "output"  # of a command, a script or a job
    LOG = "log"  # or a diff: a process or a service may give it
    DOCUMENT = "document"
    ROWS = "rows"
    MATCHES = "matches"  # of a search or a walk of the file system


_RUNS = words("exec execute run eval evaluate invoke")
_RUNNABLE = words(
    """command commands cmd shell bash script code python js javascript node cli test tests pytest
    terminal powershell applescript build cell program"""
)
_OUTPUTS = words("bash shell exec terminal powershell sh cmd repl interpreter output eval evaluate")
_TAKES = words(
    "read get fetch download view cat show extract export dump convert retrieve load open"
)
_DOCUMENTS = words(
    """file files content contents document doc docs documentation pdf docx page webpage website
    article text txt html markdown transcript subtitles captions attachment blob object readme
    notebook dataset spreadsheet sheet body wiki dom source csv xml json"""
)
_PLACES = words("url web http")
# The names of a tool for whichever endpoint it is given.
_ANY_REQUEST = frozenset(map(words, ("http", "http get", "requests", "api request", "api call")))
_LOGS = words("logs diff diffs blame")
_QUERIES = words("query cypher sproc procedure select")
_STORES = words(
    """sql db database mysql postgres postgresql pg sqlite mssql duckdb oracle snowflake bigquery
    clickhouse redshift athena graphql soql cypher neo4j mongodb mongo sproc"""
)
_TABLES = words("rows records table")
_SEARCHES = words("grep glob ripgrep tree ls")
_SEARCHED = words("files file code codebase text content directory dir")
# A tool with one of these in its name changes something, or gives facts about a document.
_NOT_CONTENT = words(
    """write create update delete remove edit insert append add set put post upload save send move
    copy rename replace apply clear kill stop cancel close mark start register validate check
    info metadata meta stats status count size exists permissions id ids path title summary
    summarize schema names link links type types list version versions history level config yaml
    settings explain image screenshot media skill memory todo todos help guide state outline
    structure properties top tail head background async label labels comments revisions preview
    audit format selected selection compute clipboard barcode qr function"""
)
_WHOLE = lazy_pattern(
    r"(?i)\b(?:full|entire|complete|whole|raw)\b(?: [\w-]+){0,2} "
    r"(?:(contents?|text|body|html|markdown|document|page|file|source|transcript|tree|hierarchy)"
    r"|(output|stdout)|(logs?|diff))\b"
)
_RUNS_INPUT = lazy_pattern(
    r"(?i)^\W*(?:execute|run)s? (?:an?y? |arbitrary |(?=[\w /]{0,25} (?:code|commands|quer)))"
    r"(?:[\w/-]+ ){0,3}?"
    r"(?:(commands?|scripts?|code)|(sql|quer(?:y|ies)|stored procedure))\b"
)
_GIVES_DOCUMENT = lazy_pattern(
    r"(?i)^\W*(?:read|get|fetch|retrieve|return|download|extract)(?:e?s)? (?:[\w'-]+ ){0,4}?"
    # Before another noun, the name of a format only describes that noun.
    r"(?:contents?|transcript|(?:html|markdown)(?! (?!(?:of|for|from|by|in|at|as|with|and|or|to"
    r"|that|using|contents?|text|source|code|version|body|page|file|doc\w*)\b)\w))\b"
)
_ONE_ENTRY = lazy_pattern(r"(?i)\b(?:a|one|single|specific) log (?:entry|event|record)\b")
_ABOUT_CODE = words("describe definition")
_WRITES_ROWS = lazy_pattern(r"\b(?:INSERT|UPDATE|DELETE)\b")
_NAMES_A_STORE = lazy_pattern(r"(?i)ql\b|so?ql|database|cypher|stored procedure")


@lru_cache(maxsize=1024)
def promised_by_name(name: str) -> Promise | None:
    said = [word for word in split_words(name) if word not in ("tool", "handler", "handle")]
    held, last = frozenset(said), "".join(said[-1:])
    if held & _SEARCHES or ("list" in held and last in _SEARCHED):
        return Promise.MATCHES
    if held & _NOT_CONTENT:
        return None
    return next((promise for promise, is_made in _NAMINGS if is_made(held, last)), None)


def _names_matches(held: frozenset[str], last: str) -> object:
    return held & {"search", "find"} and held & _SEARCHED


def _names_rows(held: frozenset[str], last: str) -> object:
    is_query = held & _STORES and (held & (_QUERIES | _RUNS) or last == "sql")
    return is_query or last == "aggregate" or (held & _TABLES and held & {"read", "export"})


def _names_output(held: frozenset[str], last: str) -> object:
    is_screen = held & {"terminal", "console"} and held & _TAKES and last in ("buffer", "screen")
    is_shell = last in ("command", "cmd") and held & (_OUTPUTS | {"ssh", "system"})
    is_shell = is_shell or (last == "result" and held & {"shell", "bash"})
    return last in _OUTPUTS or is_shell or (held & _RUNS and held & _RUNNABLE) or is_screen


def _names_log(held: frozenset[str], last: str) -> object:
    if "git" in held:  # its log is a list of commits, which tools limit
        return last in _LOGS or held & {"diff", "show"}
    return last in _LOGS or ("log" in held and held & _TAKES and last not in ("entry", "event"))


def _names_document(held: frozenset[str], last: str) -> object:
    return (
        (held & _TAKES and last in _DOCUMENTS)
        or (last in _TAKES and held & _DOCUMENTS)
        or last in ("read", "cat", "fetch")
        or held & {"scrape", "crawl", "download"}
        or (held & _PLACES and held & {"fetch", "read", "request"})
        or held in _ANY_REQUEST
        or (last == "snapshot" and held & {"browser", "page", "dom", "ui", "accessibility"})
    )


_NAMINGS = (
    (Promise.MATCHES, _names_matches),
    (Promise.ROWS, _names_rows),
    (Promise.OUTPUT, _names_output),
    (Promise.LOG, _names_log),
    (Promise.DOCUMENT, _names_document),
)


def promised(name: str, description: str, takes_sql: bool = False) -> Promise | None:
    if _WRITES_ROWS.search(description) and "select" not in description.lower():
        return None
    if _ONE_ENTRY.search(description.partition(". ")[0]):
        return None
    if promise := promised_by_name(name):
        return promise
    held = frozenset(split_words(name))
    if held & _NOT_CONTENT or held >= {"inspect", "query"}:
        return None
    if (
        held & _QUERIES
        and not held & _ABOUT_CODE
        and (takes_sql or _NAMES_A_STORE.search(description))
    ):
        return Promise.ROWS
    if runs := _RUNS_INPUT.match(description):
        is_sql = runs[2] or _NAMES_A_STORE.search(runs[0])
        if not is_sql or _NAMES_A_STORE.search(description):
            return Promise.ROWS if is_sql else Promise.OUTPUT
    if whole := _WHOLE.search(description.partition(". ")[0]):
        return Promise.DOCUMENT if whole[1] else Promise.OUTPUT if whole[2] else Promise.LOG
    return Promise.DOCUMENT if _GIVES_DOCUMENT.match(description) else None
