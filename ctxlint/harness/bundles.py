"""The libraries inside a bundle, known by the comments with which bundlers name each module."""

from bisect import bisect_right
from operator import itemgetter

from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import memo
from ctxlint.project.source import Kind, SourceFile
from ctxlint.scanning import matches_from

_MODULE_COMMENT = lazy_pattern(rb"(?m)^//(?:#region)? (\S+/\S+\.[cm]?[jt]sx?)(?=\r?\n)")


@memo
def _modules(file: SourceFile) -> list[tuple[int, str]]:
    """Return where each module begins, with its package. The project's own have none."""
    if file.kind is not Kind.JAVASCRIPT or b"node_modules" not in file.words:
        return []
    comments = matches_from(file.data, [b"//"], _MODULE_COMMENT)
    return [(match.start(), _package(match[1].decode())) for match in comments]


def _package(path: str) -> str:
    _, is_installed, below = path.rpartition("node_modules/")
    steps = below.split("/")[: 1 + below.startswith("@")]
    return "/".join(steps) if is_installed else ""


def bundled_package(file: SourceFile, at: int) -> str:
    """Return the package from which the code at an offset was copied, or "" for its own code."""
    modules = _modules(file)
    index = bisect_right(modules, at, key=itemgetter(0))
    return modules[index - 1][1] if index else ""


@memo
def bundled_packages(file: SourceFile) -> frozenset[str]:
    return frozenset(package for _, package in _modules(file) if package)
