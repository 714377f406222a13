"""From the name that code or a template gives to the project's file."""

from posixpath import basename, commonpath, dirname, join, normpath

from ctxlint.project.source import Kind, SourceFile

_TEMPLATE_KINDS = (Kind.TEMPLATE, Kind.MARKDOWN)


def find_template(near: SourceFile, name: str) -> SourceFile | None:
    """Return the file whose path ends with `name` and that lies closest to `near`.

    A scheme such as `builtin://` is dropped. A name with no extension matches any template's.
    """
    name = name.rpartition("://")[2].replace("\\", "/")
    if not name.strip() or "\n" in name:
        return None
    project = near.project
    candidates = project.paths_named(basename(name))
    beside = normpath(join(dirname(near.path), name))
    ending = "/" + "/".join(part for part in name.split("/") if part not in ("", ".", ".."))

    def distance(path: str) -> tuple[bool, int, int, str]:
        shared = len(commonpath([path, near.path]))
        return path != beside, -shared, path.count("/"), path

    for path in sorted(candidates, key=distance):
        exact = f"/{path}".endswith(ending)
        if exact or f"/{_stem(path)}".endswith(ending):
            file = project.get(path)
            if file and (exact or file.kind in _TEMPLATE_KINDS):
                return file
    return None


def _stem(path: str) -> str:
    return path.rpartition(".")[0]
