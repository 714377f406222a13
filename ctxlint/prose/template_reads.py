"""Orders to read a template only to substitute values and write it back."""

from collections.abc import Iterator

from msgspec import Struct

from ctxlint.patterns import lazy_pattern
from ctxlint.prose.actor import Voice, orders, requires, voice_before
from ctxlint.prose.commands import commands_in, shows_a_file
from ctxlint.prose.loading import tokens_of
from ctxlint.prose.markdown import Block
from ctxlint.prose.prompt import Prompt
from ctxlint.prose.reads import stated_tokens
from ctxlint.prose.references import Reference, find_references
from ctxlint.prose.sentences import Sentence, lower, plain_text, sentences_in, sentences_of
from ctxlint.prose.wording import find_all, opens, says

_SLOT = lazy_pattern(
    r"\{\{[^{}\n]{1,60}\}\}|\$?\{[A-Za-z_][\w-]*\}|<[A-Za-z][\w-]*>|__[A-Z][A-Z_]*__|%%?[A-Z_]+%%?"
    r"|@@?[A-Z_]+@@?|\[[A-Z][A-Z_ ]+\]|`\$?[A-Z][A-Z_]{2,}`|`:\w+`|\b[A-Z]+(?:_[A-Z]+)+\b"
)
_STEPS_REACH = 1500  # characters after the read in which the other steps are sought
_MOST_STEPS = 16
_NEXT_SENTENCES = 2  # a file that is not called a template must be filled in at once
_MOST_SLOTS = 12  # a template with more asks for content, not for values


class TemplateRead(Struct, frozen=True):
    start: int
    end: int
    template: Reference | None
    tokens: int | None
    is_copy: bool  # nothing is substituted
    write: Sentence


def template_reads(prompt: Prompt) -> Iterator[TemplateRead]:
    """Yield each read of a template that is followed by plain substitution and a write."""
    reached = 0
    reported = False
    for section in prompt.sections_about("may_fill_template"):
        earlier = [each for each in section.around(1, 0) if says("read_a_file", lower(each.text))]
        for block in (block for each in earlier for block in each.blocks):
            if block.start >= reached and says("read_or_import", lower(block.text)):
                reached = block.end
                if found := _template_read(prompt, block):
                    reached = found.write.end
                    # A later mention that names no known file restates the same step.
                    if found.tokens or not reported:
                        yield found
                    reported = True


def _imported_template(prompt: Prompt, sentence: Sentence) -> Reference | None:
    if not says("template_import", sentence.plain):
        return None
    references = find_references(prompt.file, sentence.text, sentence.start)
    return next((each for each in references if each.is_import), None)


def _read_order(prompt: Prompt, block: Block) -> tuple[int, int, Reference | None] | None:
    """Return the place of an order to read a file or a template, and the file."""
    for sentence in sentences_of(block):
        for verb in orders("reading", sentence):
            rest = sentence.text[verb.end() :]
            named = next(find_references(prompt.file, rest, sentence.start + verb.end()), None)
            if named or says("template", lower(rest)[:60]):
                below = (
                    r
                    for b in block.step[1:2]
                    for r in find_references(prompt.file, b.text, b.start)
                )
                return sentence.start, sentence.end, named or next(below, None)
        if imported := _imported_template(prompt, sentence):
            return sentence.start, sentence.end, imported
        if requires("must_be_read", sentence):
            named = next(find_references(prompt.file, sentence.text, sentence.start), None)
            return sentence.start, sentence.end, named
    for ordered in commands_in(prompt, [block]) if "cat " in block.text else ():
        if shows_a_file(ordered.command):
            named = next(find_references(prompt.file, ordered.text, ordered.start), None)
            return ordered.start, ordered.end, named
    return None


def _template_read(prompt: Prompt, block: Block) -> TemplateRead | None:
    order = _read_order(prompt, block)
    if order is None:
        return None
    start, end, named = order
    is_template = says("template", lower(prompt.text[start:end]).replace("/", " "))
    if not is_template and opens("conditional", lower(prompt.text[start:end])):
        return None
    steps = [
        each
        for section in block.section.around(0, 2)
        if section is block.section or says("step_title", *map(lower, section.titles[:1]))
        for each in section.blocks
        if block.start <= each.start < end + _STEPS_REACH
    ][:_MOST_STEPS]
    sentences = [each for each in sentences_in(steps) if each.end > start]
    filled = is_copy = False
    for index, sentence in enumerate(sentences):
        if _calls_for_judgement(sentence) or _works_on_disk(sentence):
            return None
        is_another_read = index > 0 and any(orders("read_whole", sentence))
        if not (is_template or filled) and (index > _NEXT_SENTENCES or is_another_read):
            return None
        names_a_slot = any(_SLOT.fullmatch(code) for _, code in sentence.code)
        filled = filled or _substitutes(sentence, is_template)
        filled = filled or (is_template and names_a_slot and index <= 1)
        is_copy = not filled and says("unchanged" if is_template else "same_text", sentence.said)
        if (filled or is_copy) and (write := _write_at(sentences, index, is_copy)):
            details = [s for s in sentences[index:] if s.start < write.block.step[-1].end]
            fences = plain_text([each for each in steps if each.kind == "fence"])
            target = named.target if named else None
            slots = set(_SLOT.findall(target.text)) if target and not is_copy else set()
            if any(map(_calls_for_judgement, details)) or says("on_disk", fences):
                return None
            if (
                sum(slot[0] in "{[<" for slot in slots) > _MOST_SLOTS
                and target
                and target.path.endswith(".md")
            ):
                return None
            tokens = tokens_of(target) if target else stated_tokens(sentences[: index + 1])
            return TemplateRead(start, end, named, tokens, is_copy, write)
    return None


def _calls_for_judgement(sentence: Sentence) -> bool:
    return says("judgement", sentence.said) or says("part_of_template", sentence.said)


def _works_on_disk(sentence: Sentence) -> bool:
    return any(
        voice_before(sentence, found.start()) is Voice.ORDER
        for found in find_all("on_disk", sentence.plain)
    )


def _substitutes(sentence: Sentence, is_template: bool) -> bool:
    if not (any(orders("substitute", sentence)) or says("substituted", sentence.said)):
        return False
    texts = [sentence.text, *(block.text for block in sentence.block.step[1:3])]
    slots = [slot for text in texts for slot in _SLOT.findall(text)]
    if is_template:
        return bool(slots) or says("slot", sentence.said) or says("scalar", sentence.said)
    is_marked = any(slot.startswith(("{{", "__", "%", "@")) for slot in slots)
    is_marked = is_marked or says("stand_in", *map(lower, slots))
    has_placeholder = says("placeholder", sentence.said) or any(slot[0] == "{" for slot in slots)
    return is_marked or (says("replace", sentence.said) and has_placeholder)


def _write_at(sentences: list[Sentence], index: int, is_copy: bool) -> Sentence | None:
    candidates = sentences[max(0, index - 1) : index + 2] if is_copy else sentences[index:]
    return next((s for s in candidates if any(orders("write", s)) or says("written", s.said)), None)
