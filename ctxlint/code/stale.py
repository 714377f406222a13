"""Tells a file that was left behind, by a build or a rewrite, from one that is in use."""

import posixpath

from ctxlint.code.modules import SCRIPT
from ctxlint.code.unwired import is_unwired
from ctxlint.patterns import lazy_pattern
from ctxlint.project.paths import folders_above
from ctxlint.project.project import memo
from ctxlint.project.source import CODE, SourceFile
from ctxlint.scanning import contains

_BUILT = lazy_pattern(r"((?:.*/)?)(?:dist|build)/")
_SCRATCH_BUILD = lazy_pattern(r"(?:.*/)?\.(?:\w+[-_])?(?:dist|build|out)(?:[-_]\w+)?/.*\.[cm]?js")
_WORD = lazy_pattern(rb"\w+")
# Loading by pattern or by a computed name may reach any file.
_OPEN_EXPORTS = lazy_pattern(rb"\"\./(?:[\w/]*/)?\*[^\"]*\"\s*:")
_COMPUTED = lazy_pattern(rb"\((?!\s*[\"'/])")
_RETIRED = lazy_pattern(
    r"(?:.*/)?(\w+_(?:deprecated|obsolete|old|backup|bak|original)|deprecated_\w+)\.\w+"
)
_SECOND_TRY = lazy_pattern(r"(.*\w)[-_](?:fixed|copy)(\.\w+)")
_COMMONJS = lazy_pattern(rb"\"use strict\";\s+Object\.defineProperty\(exports, ")
_ES_MODULES = lazy_pattern(rb"\"type\"\s*:\s*\"module\"")
_REQUIRED = lazy_pattern(rb"\"(?:require|module)\"\s*:")  # a second build, which bundlers load
_DEPTH = 2


def is_out_of_use(file: SourceFile) -> bool:
    is_scratch = bool(_SCRATCH_BUILD.fullmatch(file.path))
    return is_scratch or _cannot_load(file) or _is_left_over(file) or is_unwired(file)


def _cannot_load(file: SourceFile) -> bool:
    """Tell compiled CommonJS in a package of ES modules, where `exports` is not defined."""
    if not file.path.endswith(".js") or not _COMMONJS.match(file.data):
        return False
    paths = (posixpath.join(folder, "package.json") for folder in folders_above(file.path))
    manifest = next(filter(None, map(file.project.get, paths)), None)
    return manifest is not None and bool(
        _ES_MODULES.search(manifest.data) and not _REQUIRED.search(manifest.data)
    )


@memo
def _is_left_over(file: SourceFile, depth: int = _DEPTH) -> bool:
    """Tell whether a built or retired file is named by no manifest and no file that is in use."""
    if retired := _RETIRED.fullmatch(file.path):
        return all(each is file for each in file.project.containing(retired[1].encode(), CODE))
    if (second := _SECOND_TRY.fullmatch(file.path)) and file.project.get(second[1] + second[2]):
        stem = posixpath.splitext(posixpath.basename(file.path))[0].encode()
        others = file.project.containing(_WORD.findall(stem)[-1], CODE)
        return not any(each is not file and stem in each.data for each in others)
    built = _BUILT.match(file.path) if file.kind in SCRIPT else None
    manifest = file.project.get(f"{built[1]}package.json") if built else None
    stem = posixpath.basename(file.path).partition(".")[0].encode()
    if built is None or manifest is None:
        return False
    folder = posixpath.dirname(file.path[built.end() :])
    if stem == b"index":  # it is loaded by its folder's name
        stem = posixpath.basename(folder).encode()
    if not _WORD.search(stem):
        return False
    if _names(manifest, stem) or _OPEN_EXPORTS.search(manifest.data):
        return False
    if any(file.project.holds(word, SCRIPT, after=_COMPUTED) for word in (b"import", b"require")):
        return False
    others = file.project.containing(max(_WORD.findall(stem), key=len), SCRIPT)
    users = (each for each in others if each is not file and _names(each, stem))
    return all(depth and _is_left_over(user, depth - 1) for user in users)


def _names(file: SourceFile, stem: bytes) -> bool:
    ends = (b"/index", b".", b'"', b"'")
    return any(
        contains(file.data, start + stem + end) for start in (b"/", *ends[2:]) for end in ends
    )
