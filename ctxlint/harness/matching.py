"""Finds the places where code names something that a library model describes."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from ctxlint import scanning
from ctxlint.code import ir
from ctxlint.code.identifiers import words_in
from ctxlint.code.ir import Node
from ctxlint.code.meanings import Meaning, meanings
from ctxlint.code.modules import module_of
from ctxlint.code.scopes import Scope
from ctxlint.code.variables import home
from ctxlint.findings import Confidence
from ctxlint.harness.bundles import bundled_package, bundled_packages
from ctxlint.harness.libraries import Library
from ctxlint.patterns import lazy_pattern
from ctxlint.project.source import CODE, SourceFile

# What follows a name that is called, and a word that is the whole of a string value.
CALLED = lazy_pattern(rb"\(")
# The text of a long cut, by which to pass over the functions that have none.
MAY_CUT = lazy_pattern(
    rb"\[: ?(?:[\d_]{4}|[A-Za-z_])|\.(?:slice|substring)\(0, ?(?:[\d_]{4}|[A-Za-z_])"
    rb"|(?:[Tt]runcat|clip|shorten)\w*\(|\.length <"
)
ENDS_VALUE = lazy_pattern(rb"[\"'](?: as \w+)?,")

_WORD = lazy_pattern(rb"\w+")
# Steps of a dotted name that change how the answer is delivered and nothing else.
_DELIVERY = frozenset({"with_raw_response", "with_streaming_response"})
_IMPORTING = ("from ", "import ", "'", '"')
_ANY_OBJECT = "_."
_UNKNOWN_TYPES = ("typing.", "None", "getattr(", "importlib.", "__import__(")


@cache
def _words_in(text: str) -> frozenset[bytes]:
    return frozenset(_WORD.findall(text.encode()))


def holds(file: SourceFile, text: str) -> bool:
    """Say whether a file has some text, looking first in its index of words."""
    words = _words_in(text)
    return words <= file.words and (len(words) == 1 or scanning.contains(file.data, text.encode()))


def occurrences(file: SourceFile, text: str) -> Iterator[int]:
    return iter(scanning.occurrences(file.data, text.encode()))


def names_package(file: SourceFile, library: Library) -> bool:
    if library.modules or not library.packages:
        return True
    if not bundled_packages(file).isdisjoint(library.packages):
        return True
    return any(
        holds(file, package)
        and any(scanning.contains(file.data, f"{lead}{package}".encode()) for lead in _IMPORTING)
        for package in library.packages
    )


def mentions_at(file: SourceFile, name: str, offsets: Iterable[int]) -> list[Node]:
    """Return the mentions of a name in the functions that hold some offsets."""
    facts = {module_of(file).innermost(at).facts_at(at): None for at in offsets}
    return [node for each in facts for node in each.mentions.get(name, ())]


@cache
def _use_pattern(owner: str, name: str) -> re.Pattern[bytes]:
    lead = rf"{owner}(?: as \w+\))?\s*\??\.\s*(?:with_\w+\.)?" if owner else ""
    return re.compile(rf"{lead}{name}(?:\)?[(<\[,\n]| as (\w+))".encode())


def uses(file: SourceFile, name: str, owner: str = "") -> Iterator[Node]:
    """Yield the reads of a name that may be calls or decorators, also under an import's alias."""
    if name.encode() not in file.words or (owner and owner.encode() not in file.words):
        return
    matches = scanning.matches_from(
        file.data, [(owner or name).encode()], _use_pattern(owner, name)
    )
    matches = [match for match in matches if not bundled_package(file, match.start())]
    for node in mentions_at(file, name, (match.start() for match in matches if not match[1])):
        if isinstance(node, (ir.Name, ir.Attr)):
            yield node
    for alias in dict.fromkeys(match[1].decode() for match in matches if match[1]):
        found = mentions_at(file, alias, file.offsets(alias.encode()))
        yield from (node for node in found if isinstance(node, ir.Name))


def _written_name(node: Node) -> list[str]:
    root, path = ir.place_of(node)
    return [ir.name_of(root), *path]


def _ends_with(steps: Iterable[str], name: str) -> bool:
    wanted = name.split(".")
    return [step for step in steps if step not in _DELIVERY][-len(wanted) :] == wanted


def _dotted(meaning: Meaning) -> str:
    if isinstance(meaning, Scope):
        module = meaning.file.path.rpartition(".")[0].replace("/", ".")
        return ".".join([module, *reversed([s.name for s in meaning.outwards() if s.name])])
    return meaning.replace("()", "") if isinstance(meaning, str) else ""


def _unbundled(meaning: Meaning) -> Meaning:
    """Give a function that a bundler copied from a package the name that an import would."""
    if isinstance(meaning, Scope) and (package := bundled_package(meaning.file, meaning.start)):
        return f"{package}.{meaning.name}"
    return meaning


def _belongs(meaning: Meaning, library: Library) -> bool:
    if not library.packages and not library.modules:
        return True
    own = isinstance(meaning, Scope)
    dotted = f".{_dotted(meaning)}.".replace("/", ".")
    roots = (
        f".{root}.".replace("/", ".") for root in (library.modules if own else library.packages)
    )
    return any(root in dotted if own else dotted.startswith(root) for root in roots)


def denotes(node: Node, library: Library, name: str) -> Confidence | None:
    """Say how surely an expression is the library's `name`. It may be of a type that is unknown."""
    known = [m for m in meanings(node) if not (isinstance(m, str) and m.startswith(_UNKNOWN_TYPES))]
    known = list(map(_unbundled, known))
    root = ir.place_of(node)[0]
    if isinstance(root, ir.Name) and root.name != ir.THIS and home(root) is None:
        known = [m for m in known if not _dotted(m).startswith(f"{root.name}.")]  # a global
    end = name.removeprefix(_ANY_OBJECT)
    if any(_belongs(m, library) and _ends_with(_dotted(m).split("."), end) for m in known):
        return Confidence.HIGH
    if not _ends_with(_written_name(node), end):
        return None
    if not library.packages and not library.modules:
        return Confidence.HIGH
    # A client may come from a loader of optional packages, whose type says nothing of it.
    is_unknown = not known or (
        all(isinstance(each, str) for each in known) and names_package(node.file, library)
    )
    return Confidence.MEDIUM if "." in name and isinstance(node, ir.Attr) and is_unknown else None


def _is_handed_in(file: SourceFile, library: Library, name: str) -> bool:
    """Tell a method of a telling name, such as `bind_tools`, on an object from another file."""
    if not name.startswith(_ANY_OBJECT) or len(words_in(name)) < 2:
        return False
    roots = (package.rpartition("/")[2].lstrip("@") for package in library.packages)
    return any(
        file.project.some(lambda user: names_package(user, library), root.encode(), CODE)
        for root in roots
    )


def named_uses(file: SourceFile, library: Library, name: str) -> Iterator[tuple[Node, Confidence]]:
    """Yield the expressions of a file that are the library's `name`."""
    *owners, last = name.split(".")
    # A chain such as `messages.create` is known in any file, since clients are passed around.
    owner = owners[-1] if owners and owners[-1][0].islower() else ""
    if library.packages and owners and owners[-1][0].isupper() and not holds(file, owners[-1]):
        return
    if owner or names_package(file, library) or _is_handed_in(file, library, name):
        for node in uses(file, last, owner):
            if confidence := denotes(node, library, name):
                yield node, confidence
