"""Finds the file of the project that an import names."""

import posixpath
import sys
from collections.abc import Iterable, Iterator

from ctxlint.project.paths import folders_above
from ctxlint.project.project import Project, memo
from ctxlint.project.source import CODE, Kind, SourceFile

_SCRIPT_ENDINGS = (".ts", ".tsx", ".js", ".mjs", ".cjs", ".mts", ".jsx", "/index.ts", "/index.js")
_ROOT_ALIASES = ("@/", "~/", "#/", "src/")


@memo
def imported_file(importer: SourceFile, module: str) -> SourceFile | None:
    search = _python_paths if importer.kind is Kind.PYTHON else _script_paths
    for path in search(importer, module):
        file = importer.project.get(posixpath.normpath(path))
        if file is not None and file is not importer and file.kind in CODE:
            return file
    return None


def _folders_above(path: str) -> Iterator[str]:
    return (folder or "." for folder in folders_above(path))


def _python_paths(importer: SourceFile, module: str) -> Iterator[str]:
    name = module.lstrip(".")
    stem = name.replace(".", "/")
    roots: Iterable[str]
    if name != module:
        up = "/.." * (len(module) - len(name) - 1)
        roots = [(posixpath.dirname(importer.path) or ".") + up]
    elif name.partition(".")[0] in sys.stdlib_module_names:
        return
    else:
        roots = _import_roots(importer, name.partition(".")[0])
    for root in roots:
        if stem:
            yield f"{root}/{stem}.py"
        yield f"{root}/{stem}/__init__.py"


def _import_roots(importer: SourceFile, package: str) -> Iterator[str]:
    project = importer.project
    for folder in _folders_above(importer.path):
        if not project.has(posixpath.normpath(f"{folder}/__init__.py")):
            yield folder
    yield from _top_packages(project).get(package, ())


@memo
def _top_packages(project: Project) -> dict[str, list[str]]:
    """Map each package that no other holds to the folders it is imported from."""
    ending = "/__init__.py"
    packages = {
        path.removesuffix(ending): None for path in project.paths(ending) if path.endswith(ending)
    }
    roots: dict[str, list[str]] = {}
    for package in packages:
        folder, name = posixpath.split(package)
        if folder not in packages:
            roots.setdefault(name, []).append(folder or ".")
    return roots


def _script_paths(importer: SourceFile, module: str) -> Iterator[str]:
    if module.startswith("."):
        targets = [posixpath.join(posixpath.dirname(importer.path), module)]
    elif module.startswith(_ROOT_ALIASES):
        rest = module.partition("/")[2]
        targets = [f"{folder}/{rest}" for folder in _folders_above(importer.path)]
    else:
        return
    for target in targets:
        yield target
        # TypeScript names the compiled file.
        stem = target.removesuffix(".js").removesuffix(".mjs").removesuffix(".jsx")
        yield from (stem + ending for ending in _SCRIPT_ENDINGS)
