"""Text that reads the same in a source file and in a recorded request."""

from collections.abc import Iterator

from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import Project
from ctxlint.project.source import DATA, SourceFile

LONGEST = 48  # characters; a longer run is often split over two lines of source
_SHORTEST = 4
# What a template fills in, and what source code or JSON would spell with an escape.
_VARIES = lazy_pattern(r"\{[^{}\n]*\}+|<[\w -]+>|\$\w+|\\.|[\n\t\"'{}]|[^\x00-\x7f]+")
_HAS_DIGIT = lazy_pattern(r"(?<!\S)[^\s\d]*+\d\S*+")
_WORD = lazy_pattern(r"(?<=\W)\w+(?=\W)")
_USAGE_KEYS = frozenset({b"input_tokens", b"prompt_tokens", b"inputTokens"})


def fragments(text: str, longest: int | None = LONGEST) -> list[str]:
    """Cut a text into its literal runs, and keep the start of each."""
    runs = (run.strip() for run in _VARIES.split(text))
    return [run[:longest] for run in runs if len(run) >= _SHORTEST]


def without_numbers(text: str) -> str:
    """Break recorded text at each word with a digit, which a program probably filled in."""
    return _HAS_DIGIT.sub("\n", text)


def files_holding(project: Project, fragment: str) -> Iterator[SourceFile]:
    """Yield the files that spell a fragment out, but for recordings kept in the project."""
    data = fragment.encode()
    if word := max(_WORD.findall(fragment), key=len, default=""):
        files = project.containing(word.encode())
    else:
        files = [file for path in project.paths() if (file := project.get(path))]
    for file in files:
        if data in file.data and (file.kind not in DATA or _USAGE_KEYS.isdisjoint(file.words)):
            yield file
