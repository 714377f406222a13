"""What a file's name says about it: its kind, and whether a walk passes over it."""

from ctxlint.patterns import lazy_pattern
from ctxlint.project.source import CODE, Kind
from ctxlint.scanning import count

_SUFFIXES = {
    Kind.PYTHON: "py pyw",
    Kind.JAVASCRIPT: "js mjs cjs jsx",
    Kind.TYPESCRIPT: "ts mts cts",
    Kind.TSX: "tsx",
    Kind.MARKDOWN: "md mdc mdx markdown prompt prompty cursorrules clinerules windsurfrules",
    Kind.SHELL: "sh bash zsh",
    Kind.YAML: "yaml yml",
    Kind.JSON: "json jsonc",
    Kind.TOML: "toml",
    Kind.ENV: "env",
    Kind.TEMPLATE: "j2 jinja jinja2 hbs handlebars mustache tmpl tpl template txt",
    Kind.OTHER: "go rs rb java kt cs php swift c cc cpp h lua ps1 bat vue svelte astro ex exs",
}
_KINDS = {suffix: kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_SAMPLE_SUFFIXES = ("example", "sample", "dist", "default", "defaults")

DEPENDENCY_FOLDERS = frozenset(
    {
        *(".git", ".hg", ".svn", ".jj"),
        *("node_modules", "bower_components", ".yarn", ".pnpm-store", ".next", ".nuxt", ".turbo"),
        *("site-packages", ".venv", ".tox", ".nox", ".eggs", "__pypackages__", "__pycache__"),
        *(".mypy_cache", ".pytest_cache", ".ruff_cache", ".hypothesis", ".import_linter_cache"),
        *("vendor", "_vendor", "vendored", "third_party", "third-party"),
    }
)
_TEST_FOLDERS = frozenset(
    {"test", "tests", "__tests__", "__test__", "__mocks__", "__fixtures__", "testdata", "e2e"}
)
# Below these, "test" names a prompt: `skills/test/SKILL.md`, `commands/test/run.md`.
_PROMPT_FOLDERS = frozenset({"skills", "commands", "agents", "prompts", "rules", "workflows"})
_TEST_FILE = lazy_pattern(r"test_.*\.py|.*_test\.py|conftest\.py|.*\.(test|spec)\.[cm]?[jt]sx?")
# A tool may be called `test_files` too, but it takes arguments and asserts nothing.
_TEST_CODE = lazy_pattern(
    rb"(?m)^(?:(?:import|from) (?:pytest|unittest)\b"
    rb"|[ \t]*(?:assert |(?:async )?def test\w*\((?:self)?\)))|\.assert\w*\("
)
_GENERATED_FILE = lazy_pattern(
    r"[.-](?:min\.[cm]?js|lock\.(?:json|ya?ml))\Z"
    r"|\A\._"  # what macOS puts beside each file on other file systems
)
_MINIFIED_SIZE = 1000
_MINIFIED_LINE_LENGTH = 500  # on average
_PACKED_LINE_LENGTH = 200
_BYTES_A_FUNCTION = 1000  # at most, in minified code, where each starts with `){`
_MINIFIED_SPACES = 0.1  # English has half as many again
_LONGEST_PROMPT = 100_000
_SAMPLE_REACH = 8000


def kind_of(path: str) -> Kind | None:
    """Return the kind of a file, or None if ctxlint does not read it."""
    name = path.rpartition("/")[2].lower()
    stem, dot, suffix = name.rpartition(".")
    if not dot:
        return None
    if name.startswith(".env."):
        return Kind.ENV
    if stem.endswith(".d") and _KINDS.get(suffix) is Kind.TYPESCRIPT:
        return Kind.TYPES
    if suffix in _SAMPLE_SUFFIXES:
        return Kind.ENV if stem == "env" else kind_of(stem)
    return _KINDS.get(suffix)


def is_generated(name: str) -> bool:
    return name == "npm-shrinkwrap.json" or _GENERATED_FILE.search(name) is not None


def is_test(path: str, kind: Kind) -> bool:
    *folders, name = path.split("/")
    if kind in CODE and ("test" in name or "spec" in name) and _TEST_FILE.fullmatch(name):
        return True
    for depth, folder in enumerate(folders):
        if folder in _TEST_FOLDERS:
            is_skill = name == "SKILL.md" and depth == len(folders) - 1
            in_prompts = kind not in CODE and not _PROMPT_FOLDERS.isdisjoint(folders[:depth])
            return not (is_skill or in_prompts)
    return False


def may_be_a_tool(path: str) -> bool:
    """Tell a module with a test's name that may be an agent's tool for running tests."""
    folder, _, name = path.rpartition("/")
    is_beside_tools = folder.rpartition("/")[2] == "tools" and name != "conftest.py"
    return is_beside_tools and name.endswith(".py") and not is_test(f"{folder}/x", Kind.PYTHON)


def holds_tests(data: bytes) -> bool:
    return _TEST_CODE.search(data) is not None


def _has_lines_of(length: int, data: bytes) -> bool:
    """Tell whether lines are at least so long on average."""
    return count(data, b"\n") < len(data) // length


def is_minified(kind: Kind, data: bytes) -> bool:
    """Long lines are not enough, since a module may be one long prompt. Prose has spaces."""
    if kind is not Kind.JAVASCRIPT or len(data) < _MINIFIED_SIZE:
        return False
    if not _has_lines_of(_MINIFIED_LINE_LENGTH, data):
        # A minifier keeps the line breaks in strings, and there may be thousands.
        is_packed = len(data) > _LONGEST_PROMPT and _has_lines_of(_PACKED_LINE_LENGTH, data)
        return is_packed and data.count(b"){") * _BYTES_A_FUNCTION > len(data)
    middle = len(data) // 2  # past any licence header
    sample = data[max(0, middle - _SAMPLE_REACH) : middle + _SAMPLE_REACH]
    ascii_size = len(sample.decode("ascii", "ignore"))
    return len(data) > _LONGEST_PROMPT or sample.count(b" ") < _MINIFIED_SPACES * ascii_size
