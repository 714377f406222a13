"""The way into a file's code: its module scope, and the nodes that mention a word."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache, partial

from ctxlint.code import outline
from ctxlint.code.ir import Definition, Facts, Node
from ctxlint.code.lowering import Lowering
from ctxlint.code.outline import Piece
from ctxlint.code.parsing import parse_range, statements_despite_errors, syntax_error
from ctxlint.code.python import PythonLowering
from ctxlint.code.scopes import Part, Scope, ScopeKind
from ctxlint.code.script import ScriptLowering
from ctxlint.project.project import InProject, memo
from ctxlint.project.source import CODE, Kind, SourceFile
from ctxlint.project.vocabulary import Picker, word_around, words_with

PYTHON = frozenset({Kind.PYTHON})
SCRIPT = CODE - PYTHON


def family(file: SourceFile) -> frozenset[Kind]:
    """Return the kinds of file whose code can call this one's."""
    return PYTHON if file.kind is Kind.PYTHON else SCRIPT


def _lower_piece(scope: Scope, piece: Piece, part: Part) -> Facts:
    file = scope.file
    members: list[Piece] = []
    if piece.is_class and scope.kind is ScopeKind.MODULE:
        piece, *members = outline.python_members(file.data, piece.start, piece.end)
    if root := parse_range(file, piece.start, piece.end):
        statements = root.named_children
    elif syntax_error(file):
        statements, part.problem = statements_despite_errors(file, piece.start, piece.end)
    else:  # it was cut wrongly
        statements, members = statements_despite_errors(file, part.start, part.end)[0], []
    front_end: type[Lowering] = PythonLowering if file.kind is Kind.PYTHON else ScriptLowering
    facts = front_end(scope).run(part, lambda lowering: [*map(lowering.lower, statements)])
    if members and facts.scopes:
        owner = facts.scopes[-1]
        owner.end = part.end
        owner.parts += [_part(owner, member) for member in members]
    return facts


def _part(scope: Scope, piece: Piece) -> Part:
    lower = partial(_lower_piece, scope, piece)
    return Part(scope.file, piece.start, piece.end, lower, piece.declares)


@memo
def module_of(file: SourceFile) -> Scope:
    module = Scope(ScopeKind.MODULE, "", file, None, 0, len(file.data))
    cut = outline.python_pieces if file.kind is Kind.PYTHON else outline.script_pieces
    module.parts = [_part(module, piece) for piece in cut(file.data)]
    return module


@lru_cache(maxsize=4096)
def search_word(name: str) -> bytes:
    """Return the word of the index by which to look for a name."""
    word = name.encode()
    return max(word.split(b"$"), key=len) if "$" in name else word


def mentions(
    file: SourceFile,
    name: str,
    after: re.Pattern[bytes] | None = None,
    before: tuple[bytes, ...] = (),
    within: Scope | None = None,
    where: Callable[[int], bool] | None = None,
) -> list[Node]:
    """Return the nodes that mention a name, in source order (see `Facts.mentions`).

    Only the functions are parsed in which the name is followed by `after`, follows one of `before`
    and stands at an offset that `where` accepts. These filters save time and are not exact: other
    mentions in such a function come too.
    """
    if search_word(name) not in file.words:
        return []
    word, data = search_word(name), file.data
    tail = len(name.encode()) - name.encode().find(word)
    found: list[Node] = []
    seen: set[Facts] = set()
    if within:
        places: Iterable[int] = file.offsets_between(word, within.start, within.end)
    else:
        places = file.offsets_after(before, word)
    for at in places:
        if (
            (after is None or after.match(data, at + tail))
            and (not before or data.endswith(before, 0, at))
            and not in_comment(data, at)
            and (where is None or where(at))
        ):
            scope = module_of(file).innermost(at)
            # The name in a definition's header is mentioned by the scope around it.
            around = scope.parent if scope.name == name else None
            for facts in (each.facts_at(at) for each in (scope, around) if each):
                if facts not in seen:
                    seen.add(facts)
                    found += facts.mentions.get(name, ())
    found.sort(key=lambda node: node.start)
    return found


def words_matching(
    file: SourceFile, patterns: Iterable[re.Pattern[bytes]], stems: tuple[bytes, ...] = ()
) -> list[str]:
    """Return the words of a file in which one of some patterns matches.

    A pattern must not match a space, since it runs over words that are joined in no fixed order.
    A slow one is helped by lower-case `stems`, of which each word that it matches holds one.
    """
    found: list[bytes] = []
    for pattern in patterns:
        if words := file.project.vocabulary.pick(file, _picker(pattern, stems)):
            found += sorted(words, key=lambda word: next(file.offsets(word)))
    return [word.decode() for word in dict.fromkeys(found)]


@cache
def _picker(pattern: re.Pattern[bytes], stems: tuple[bytes, ...]) -> Picker:
    if stems:
        return lambda words: filter(pattern.search, words_with(words, stems))
    return lambda words: [word_around(words, match.start()) for match in pattern.finditer(words)]


def in_comment(data: bytes, at: int) -> bool:
    line = data[data.rfind(b"\n", max(at - 200, 0), at) + 1 : at] if at else b""
    return len(line) < 200 and line.lstrip().startswith((b"# ", b"// ", b"* ", b"/* ", b"/** "))


def files_mentioning(
    subject: InProject,
    name: str,
    kinds: frozenset[Kind],
    after: re.Pattern[bytes] | None = None,
    before: tuple[bytes, ...] = (),
) -> list[SourceFile]:
    if "$" in name:  # the index holds only a part of such a name
        after, before = None, ()
    return subject.project.containing(search_word(name), kinds, before, after)


def project_mentions(
    subject: InProject,
    name: str,
    kinds: frozenset[Kind] = CODE,
    after: re.Pattern[bytes] | None = None,
    before: tuple[bytes, ...] = (),
) -> Iterator[Node]:
    for file in files_mentioning(subject, name, kinds, after, before):
        yield from mentions(file, name, after, before)


def defined_scope(node: Node | None) -> Scope | None:
    return node.defined if isinstance(node, Definition) else None
