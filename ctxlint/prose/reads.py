"""Orders and imports that load files in bulk ahead of the work."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from msgspec import Struct
from msgspec.structs import replace

from ctxlint.patterns import lazy_pattern
from ctxlint.project.source import CODE, SourceFile
from ctxlint.prose.actor import Voice, orders, voice_before, voice_of
from ctxlint.prose.commands import commands_in, shows_a_file
from ctxlint.prose.hosts import Role, is_named_for_people
from ctxlint.prose.loading import import_candidates, imports_of, tokens_of
from ctxlint.prose.markdown import Block
from ctxlint.prose.prompt import Prompt
from ctxlint.prose.references import Reference, files_under, find_references
from ctxlint.prose.sentences import Sentence, lower, sentences_in, sentences_of
from ctxlint.prose.wording import find_all, opens, says

_STATED_SIZE = lazy_pattern(
    r"(?<![\w.])(\d{1,3}(?:,\d{3})+|\d{1,9}(?:\.\d{1,3})?)(k?)\+?[-\s]?(kb|mb|tokens?|lines?|words?|pages?)\b"
)
_TOKENS_IN = {"kb": 250, "mb": 250_000, "token": 1, "line": 10, "word": 1.3, "page": 500}
_MANY_FILES = 6
_NEARLY_ALL = 0.9
_MARGIN = 1.2  # a subagent's run may be short, so a load just past the limit may cost little


def stated_tokens(sentences: list[Sentence]) -> int | None:
    """Return the size that the prose itself gives for what is read."""
    sizes = [
        float(number.replace(",", "")) * (1000 if thousands else 1) * _TOKENS_IN[unit.rstrip("s")]
        for sentence in sentences
        for number, thousands, unit in _STATED_SIZE.findall(sentence.plain)
    ]
    return round(sum(sizes)) or None


class Loaded(Struct, frozen=True):
    reference: Reference
    tokens: int
    files: int = 1


class EarlyLoad(Struct, frozen=True):
    """Files that enter context before the work starts."""

    start: int
    end: int
    files: tuple[Loaded, ...]
    tokens: int | None  # None when the wording alone shows that it is a lot
    is_import: bool = False
    doubtful: bool = False  # the next steps may well need all of it


def early_loads(prompt: Prompt, least_tokens: int) -> Iterator[EarlyLoad]:
    """Yield the imports, and each order to read ahead of the work, that pass a size."""
    imported = {reference.target for reference in import_candidates(prompt)}
    if imported and prompt.role is not Role.REFERENCE:
        files = tuple(Loaded(found.reference, found.tokens) for found in imports_of(prompt))
        if (tokens := sum(each.tokens for each in files)) >= least_tokens:
            first = files[0].reference
            is_own = _own_tokens(prompt, files) >= _NEARLY_ALL * tokens
            yield EarlyLoad(first.start, first.end, files, tokens, is_import=True, doubtful=is_own)
            return
    for section in prompt.sections_about("may_read_early"):
        titled = says("early", *map(lower, section.titles[:1]))
        for block in section.blocks:
            load = _early_load(prompt, block, titled)
            if load and (load.tokens is None or load.tokens >= least_tokens):
                is_marginal = load.tokens is not None and load.tokens < _MARGIN * least_tokens
                yield replace(load, doubtful=is_marginal and prompt.role is Role.SUBAGENT)
                break


def _own_tokens(prompt: Prompt, files: tuple[Loaded, ...]) -> int:
    """Return the size of a command's own procedure: its namesake, or the files named for it."""
    if prompt.role is not Role.COMMAND:
        return 0
    name = PurePosixPath(prompt.file.path).stem
    sizes = [(PurePosixPath(each.reference.path).stem, each.tokens) for each in files]
    return sum(size for stem, size in sizes if stem == name) or sum(
        size for stem, size in sizes if stem.startswith(f"{name}-")
    )


def _early_load(prompt: Prompt, block: Block, titled: bool) -> EarlyLoad | None:
    own = sentences_of(block)
    above = [sentence for each in block.introductions() for sentence in sentences_of(each)]
    if not (titled or says("early", *(each.said for each in (*own, *above)))):
        return None
    order = next((each for each in own if any(orders("read_whole", each))), None)
    printed = _printed_files(prompt, block)
    is_bare_list = (
        block.index == 0
        and block.kind == "item"
        and says("reading_list", *map(lower, block.section.titles[:1]))
        and voice_of(block) is Voice.ORDER
    )
    if order is None and not (is_bare_list or printed):
        return None
    only_prints = order is None and not is_bare_list
    order = order or own[0]
    texts = [each.said for each in own]
    if opens("conditional", order.said) and not says("early", order.said.partition(",")[0]):
        return None
    if says("hands_off", *texts) or _is_selective(own):
        return None
    blocks = block.section.blocks if is_bare_list else [*block.step, *_further_reads(block)]
    named = [
        reference
        for each in blocks
        if each is block or not _is_conditional(each)
        for reference in find_references(prompt.file, each.text, each.start)
    ]
    named = printed if only_prints else named
    is_thorough = only_prints or says("in_full", *texts) or says("everything", *texts)
    files = tuple(_sized(prompt, named, is_thorough))
    tokens = sum(each.tokens for each in files) or stated_tokens(sentences_in(blocks))
    if tokens is None and not _is_plainly_bulk(order, texts, named):
        return None
    return EarlyLoad(order.start, order.end, files, tokens)


def _printed_files(prompt: Prompt, block: Block) -> list[Reference]:
    """Return the files that a step of prose has `cat` show to the model."""
    blocks = [b for b in block.step if "cat " in b.text and not _is_conditional(b)]
    return [
        reference
        for ordered in (commands_in(prompt, blocks) if block.kind != "fence" else ())
        if shows_a_file(ordered.command)
        for reference in find_references(prompt.file, ordered.text, ordered.start)
    ]


def _is_selective(sentences: list[Sentence]) -> bool:
    if says("regardless", *(each.said for each in sentences)):
        return False
    return any(
        voice_before(sentence, found.start()) is Voice.ORDER
        for sentence in sentences
        for found in find_all("part_only", sentence.said)
    )


def _further_reads(block: Block) -> Iterator[Block]:
    """Yield the next items of the list for as long as they order more reading."""
    for following in block.around(0, 30)[len(block.step) :]:
        first = sentences_of(following)[:1]
        if following.kind != "item" or not any(orders("read_whole", first[0])):
            return
        yield following


def _is_conditional(block: Block) -> bool:
    if block.kind == "row":
        header = next(each for each in block.section.blocks if each.kind == "row")
        return says("conditional", lower(header.text))
    return says("conditional", *(sentence.said for sentence in sentences_of(block)))


def _sized(prompt: Prompt, named: list[Reference], is_thorough: bool) -> Iterator[Loaded]:
    seen = {prompt.file}
    for reference in named:
        files = [reference.target] if reference.target else files_under(prompt.file, reference.path)
        if not is_thorough:
            # "Look at `src/` and the README" means the user's project, and a glance at it.
            files = [f for f in files if f is reference.target and _is_reference_text(f)]
        if fresh := [file for file in files if file not in seen]:
            seen.update(fresh)
            yield Loaded(reference, sum(map(tokens_of, fresh)), len(fresh))


def _is_reference_text(file: SourceFile) -> bool:
    return file.kind not in CODE and not is_named_for_people(file.path)


def _is_plainly_bulk(order: Sentence, texts: list[str], named: list[Reference]) -> bool:
    """Whether the words alone show a large read of files whose sizes cannot be known."""
    if says("many_files", order.said) or says("a_lot", *texts):
        return True
    is_many = len(named) >= _MANY_FILES or says("everything", *texts)
    if says("task_files", order.said):
        return False
    return is_many and (says("in_full", *texts) or says("regardless", *texts))
