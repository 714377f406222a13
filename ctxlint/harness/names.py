"""What the name of a variable says of its value. Flows use this to stay off fruitless routes."""

from collections import Counter
from functools import lru_cache

from ctxlint.code.builtins import words
from ctxlint.code.identifiers import last_word, words_in
from ctxlint.project.project import Project, memo
from ctxlint.project.source import SourceFile

_CODE_ENDINGS = (".py", ".ts", ".tsx", ".js", ".mjs", ".cjs")
MESSAGE_LIST_WORDS = words("messages msgs history histories transcript")
# The further words may also name a conversation's id or record.
HISTORY_WORDS = MESSAGE_LIST_WORDS | words("conversation convo dialog dialogue")
ANY_HISTORY_WORD = "|".join(sorted(HISTORY_WORDS))  # as a part of a pattern
# The options that hold a request's history, and those that show their holder to be a request.
HISTORY_OPTIONS = words("messages contents input")
REQUEST_OPTIONS = words("model tools system max_tokens maxTokens temperature instructions")
# The names that most agents give their tools.
USUAL = words(
    """bash shell run_bash run_shell run_command run_cmd run_shell_command run_terminal_command
    execute_command execute_shell execute_bash execute_shell_command exec_command shell_exec
    shell_run run_python execute_code read_file view_file file_read fetch_url web_fetch
    run_code execute_python"""
)
# Values that say where or what something is, and hold no prose.
_LABELS = words(
    """path dir directory cwd root folder filename url uri endpoint host model provider key branch
    version platform env role type mode language locale timezone tz client logger signal
    timeout format encoding channel slug"""
)
_PROSE = words(
    """prompt prompts system context instruction instructions section sections text content time
    timestamp datetime date now iso memory memories skills tools descriptions description summary
    status state extra parts info todos storage providers block blocks notes hint hints preamble
    definitions schemas defs options opts kwargs params args variables vars data request payload
    input specs registry plugins toolset toolsets functions tool append addendum suffix prefix
    chunks docs documents hits excerpts knowledge plan tasks"""
)


@lru_cache(maxsize=4096)
def is_history(name: str) -> bool:
    return last_word(name) in HISTORY_WORDS and "system" not in name.lower()


def path_words(file: SourceFile) -> frozenset[str]:
    """Return the words that say what a file is for. The product's own name does not."""
    folders = file.path.split("/")[:-1]
    named = [name for name in folders if len(words_in(name)) > 1]
    product = _product_folders(file.project) if named else ()
    return words_in("/".join(p for p in file.path.split("/") if p not in named or p not in product))


@memo
def _product_folders(project: Project) -> set[str]:
    """Return the names of the folders that hold most of a project's code."""
    paths = [path for path in project.paths() if path.endswith(_CODE_ENDINGS)]
    held = Counter(name for path in paths for name in set(path.split("/")[:-1]))
    return {name for name, count in held.items() if 2 * count > len(paths)}


def is_display(file: SourceFile) -> bool:
    """Tell whether a file's path says that it draws the screen."""
    return not path_words(file).isdisjoint(("ui", "tui", "display", "renderer", "components"))


def is_a_test(file: SourceFile) -> bool:
    return "test" in words_in(file.path.rpartition("/")[2])


def is_label(name: str) -> bool:
    return last_word(name) in _LABELS


def may_be_prose(name: str) -> bool:
    return not name or last_word(name) in _PROSE or "system" in words_in(name)


def spellings(snake: str) -> tuple[str, ...]:
    """Return a name as functions, private functions, constants and classes spell it."""
    pascal = snake.title().replace("_", "")
    return snake, f"_{snake}", snake.upper(), snake[0] + pascal[1:], pascal
