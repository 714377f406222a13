"""Handlebars and Mustache. Text that is not a tag stays text."""

from msgspec import Struct
from msgspec.structs import replace

from ctxlint.findings import Span
from ctxlint.patterns import lazy_pattern
from ctxlint.project.excerpt import Excerpt
from ctxlint.templates.fields import without_empty_text
from ctxlint.templates.lookup import find_template
from ctxlint.templates.parts import (
    ITEM,
    MAX_NESTING,
    Budget,
    Constant,
    Part,
    Slot,
    Step,
    TemplateError,
    Text,
)

_TAG = lazy_pattern(
    r"(?s)(?<!\\)\{\{~?(?:!--.*?(?:--~?\}\}|\Z)"
    r"|(?P<sigil>#>|[#^/>!&]?)(?P<raw>\{)?(?P<body>[^{}]*+)(?(raw)\}~?)\}\})"
)
_TOKEN = lazy_pattern(r"""(?:(\w++)=)?("[^"]*+"|'[^']*+'|[^\s()|~]++)""")
_NAME = lazy_pattern(r"(?:\.\./)*+(?:\.|@?[A-Za-z_][\w./-]*+)")

Reference = tuple[str, ...]  # a variable and the path below it


class _Scope(Struct, frozen=True):
    contexts: tuple[Reference, ...] = ((),)
    names: dict[str, Reference] = {}
    conditional: bool = False
    included_at: tuple[Span, ...] = ()

    def resolve(self, name: str) -> Reference:
        if not _NAME.fullmatch(name):
            return ()
        context = self.contexts[max(len(self.contexts) - 1 - name.count("../"), 0)]
        first, *rest = name.replace("../", "").replace("/", ".").split(".")
        rest = [part for part in rest if part]
        if first.startswith("@"):
            return tuple(rest) if first == "@root" else ()
        if first in ("", "this"):
            return (*context, *rest)
        return (*self.names.get(first, (*context, first)), *rest)

    def entering(self, words: list[str]) -> "_Scope":
        """Return the scope inside a block. A Mustache section also sees the names around it."""
        inner = replace(self, conditional=True)
        if len(words) < 2 or words[0] not in ("each", "with"):
            return inner
        context = self.resolve(words[1]) + ((ITEM,) if words[0] == "each" else ())
        names = {words[3]: context} if words[2:3] == ["as"] and words[3:] else {}
        return replace(inner, contexts=(*self.contexts, context), names=self.names | names)


def handlebars_parts(source: Excerpt) -> list[Part]:
    return without_empty_text(_expand(source, _Scope(), Budget()))


def _expand(source: Excerpt, outer: _Scope, budget: Budget) -> list[Part]:
    parts: list[Part] = []
    scopes = [outer]
    done = 0
    for tag in _TAG.finditer(source.text):
        budget.spend(2)
        tokens: list[tuple[str, str]] = _TOKEN.findall(tag["body"] or "")
        words = [word for _, word in tokens]
        sigil, scope = tag["sigil"], scopes[-1]
        parts.append(Text(source, done, tag.start()))
        done = tag.end()
        if sigil == "!" or not words or words[0] == "else":
            continue
        if ">" in sigil:
            parts += _partial(source, tag.span(), tokens, scope, budget)
        if sigil == "/":
            scopes = scopes[:-1] or scopes
        elif sigil in ("#", "#>", "^"):
            if len(scopes) > MAX_NESTING:
                raise TemplateError(f"the template is nested more than {MAX_NESTING} deep")
            scopes.append(scope.entering(words))
        elif sigil != ">":
            parts += _slots(source, tag.span(), words, scope)
    return [*parts, Text(source, done, len(source.text))]


def _slots(source: Excerpt, at: tuple[int, int], words: list[str], scope: _Scope) -> list[Slot]:
    helper, *arguments = words
    references = [found for word in arguments if (found := scope.resolve(word))]
    constants = tuple(_constant(word) for word in arguments if not scope.resolve(word))
    steps = (Step(helper, constants),) if arguments else ()
    return [
        Slot(source, *at, found[0], found[1:], steps, scope.conditional, None, scope.included_at)
        for found in references or [scope.resolve(helper)]
        if found
    ]


def _constant(word: str) -> Constant:
    return int(word) if word.isdecimal() and len(word) < 10 else word.strip("\"'")


def _partial(
    source: Excerpt,
    at: tuple[int, int],
    tokens: list[tuple[str, str]],
    scope: _Scope,
    budget: Budget,
) -> list[Part]:
    file = find_template(source.file, tokens[0][1].strip("\"'"))
    site = source.span(*at)
    if file is None or site in scope.included_at:
        return []
    inner = replace(
        scope,
        contexts=(*scope.contexts, *(scope.resolve(word) for key, word in tokens[1:] if not key)),
        names=scope.names | {key: scope.resolve(word) for key, word in tokens if key},
        included_at=(*scope.included_at, site),
    )
    with budget.deeper():
        return _expand(Excerpt.verbatim(file), inner, budget)
