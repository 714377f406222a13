"""Who acts: whether words are an order to the model, or only look like one."""

import re
from collections.abc import Iterator
from enum import Enum, auto

from ctxlint.patterns import lazy_pattern
from ctxlint.prose.markdown import SOURCE_LANGUAGES, Block
from ctxlint.prose.sentences import Sentence, lower, remembered, sentences_in, sentences_of
from ctxlint.prose.wording import closes, find, find_all, opens, says


class Voice(Enum):
    ORDER = auto()
    BAN = auto()  # an order not to, or a counter-example
    DESCRIPTION = auto()  # of a program, a person or the user's product
    SAMPLE = auto()  # output, data or quoted words


_SIGNS = lazy_pattern(r"^[^a-z`]+")
# "`--watch`: poll for changes" documents an option. "`running`: wait" is a branch of a step.
_DEFINED_TERM = lazy_pattern(r"[\s|]*(?:\[?`[^`]+`\]?(?:\([^)]*\))?[\s,/]*)+(?:[-:|\u2013\u2014])")
_STATE_TERM = lazy_pattern(r"running|pending|queued|progress|processing|waiting|building")
_BANNED_LIST = lazy_pattern(r"\s*(?:\S+\s+){0,4}?\S+,\s+(?:(?:\S+\s+){0,3}?\S+,\s+)*(?:n?or\s+)?$")
_OR = lazy_pattern(r"\bn?or\b")
_COMMENT = lazy_pattern(r"(?m)(?:^|\s)(?:#|//)+[ \t]*(.*)")
_USUAL_CLAUSE = 120  # characters
_LONGEST_QUOTATION = 8  # blocks


def voice_of(block: Block) -> Voice:
    """Return the voice that its own marks, its lead-ins and its headings give a block."""
    if block.voice is None:
        block.voice = _marked_voice(block)
    return block.voice


def _marked_voice(block: Block) -> Voice:
    for depth, above in enumerate((block, *block.introductions())):
        if not (sentences := sentences_of(above)):
            continue
        first, last = sentences[0].said, sentences[-1].said
        if opens("good_mark", first):
            return Voice.ORDER
        if opens("counter_mark", first):
            return Voice.BAN
        if depth and (voice := _voice_under(last)):
            return voice
    if block.quoted and _is_passed_on(block):
        return Voice.SAMPLE
    if block.kind == "fence" or block.quoted:
        for following in block.around(0, 1)[1:]:
            if opens("disowned", lower(following.text)):
                return Voice.BAN
    for depth, title in enumerate(map(lower, block.section.titles[:2])):
        if opens("good_mark", title):
            break
        if opens("counter_mark", title) or says("counter_title", title):
            return Voice.BAN
        if says("sample_title", title):
            return Voice.SAMPLE
        if says("others_title", title):
            return Voice.DESCRIPTION
        if depth == 0 and block.kind == "item" and says("program_title", title):
            return Voice.DESCRIPTION
    return Voice.ORDER


def _is_passed_on(quotation: Block) -> bool:
    """Whether a quotation holds words from or for someone else, and is not a call-out."""
    if opens("call_out", lower(quotation.text)):
        return False
    above = [each for each in quotation.around(_LONGEST_QUOTATION, 0) if not each.quoted]
    return any(says("words_to_pass_on", each.said) for each in sentences_in(above[-1:])[-1:])


def _voice_under(lead_in: str) -> Voice | None:
    if says("counter_title", lead_in) or says("counter_lead_in", lead_in):
        return Voice.BAN
    if says("sample_title", lead_in):
        return Voice.SAMPLE
    if says("program_lead_in", lead_in) and not says("addressed_with_modal", lead_in):
        return Voice.DESCRIPTION
    if lead_in.rstrip().endswith(":") and closes("banning_lead_in", _main_clause(lead_in)):
        return Voice.BAN
    return None


def voice_in_fence(block: Block, offset: int) -> Voice:
    """Return the voice at an offset of the prompt, where comments may mark good and bad lines."""
    text = block.section.document.text
    line_end = text.find("\n", offset, block.end)
    comments = _COMMENT.findall(text, block.start, line_end if line_end >= 0 else block.end)
    for comment in map(lower, reversed(comments)):
        if opens("good_mark", comment):
            return Voice.ORDER
        if opens("counter_mark", comment) or opens("counter_comment", comment):
            return Voice.BAN
    return voice_of(block)


def _main_clause(text: str) -> str:
    """Drop the conditions and asides, and what precedes a fresh start."""
    for aside in reversed(list(find_all("subordinate", text))):
        text = f"{text[: aside.start()]},{text[aside.end() :]}"
    return text[max((fresh.end() for fresh in find_all("fresh_clause", text)), default=0) :]


@remembered
def voice_before(sentence: Sentence, at: int) -> Voice:
    """Return the voice in force at an index of a sentence, whatever stands there."""
    before = sentence.said[:at]
    if before.count('"') % 2 or before.count("\u201c") > before.count("\u201d"):
        return Voice.SAMPLE
    if opens("others_label", before) and not says("addressed_with_modal", before):
        return Voice.DESCRIPTION
    main = _main_clause(before)
    for negator in find_all("negator", main):
        rest = main[negator.end() :]
        if not says("ends_a_ban", rest):
            return Voice.BAN
        if _BANNED_LIST.match(rest) and _OR.search(rest + sentence.said[at : at + 40]):
            return Voice.BAN
    subjects = list(find_all("other_subject", main))
    if subjects and not says("addressed_with_modal", main[subjects[-1].end() :]):
        return Voice.DESCRIPTION
    return voice_of(sentence.block)


@remembered
def _voice_of_verb(sentence: Sentence, start: int, end: int) -> Voice:
    """Return the voice of the verb at a place in `sentence.said`."""
    verb = sentence.said[start:end]
    voice = voice_before(sentence, start)
    if voice is not Voice.ORDER:
        return voice
    if opens("noun_use", sentence.said[end:]):
        return Voice.DESCRIPTION
    before = sentence.said[:start]
    if _defines_a_term(sentence, start):
        return Voice.DESCRIPTION
    if verb.split()[0].endswith("ing") and verb not in ("ping", "bring"):
        leads = [
            lead for lead in find_all("gerund_lead", before) if not before[lead.end() :].strip()
        ]
        if leads and leads[0][0] in ("by", "before"):
            return voice if directs(sentence, leads[0].start()) else Voice.DESCRIPTION
        if not leads:
            return Voice.DESCRIPTION
        before = before[: leads[0].start()]
    clause = _SIGNS.sub("", _last_clause(before))
    if opens("if_the_model", clause):
        return Voice.DESCRIPTION
    is_led = not clause or opens("order_lead", clause) or closes("addressed_lead", clause)
    return voice if is_led else Voice.DESCRIPTION


def _last_clause(text: str) -> str:
    """Return what follows the last break, which is sought close to the end first."""
    for part in (text[-_USUAL_CLAUSE:], text):
        if cuts := [cut.end() for cut in find_all("clause_break", part)]:
            return part[cuts[-1] :]
    return text


@remembered
def directs(sentence: Sentence, at: int) -> bool:
    """Whether the statement that reaches an index is an order, whatever its verb."""
    if voice_before(sentence, at) is not Voice.ORDER or _defines_a_term(sentence, at):
        return False
    main = _main_clause(sentence.said[:at]).rpartition(":")[2]
    if says("another_statement", main):
        return False
    clauses = [_SIGNS.sub("", clause) for clause in main.split(",")]
    first = next((each for each in clauses if each and not opens("adverbial", each)), "")
    return opens("imperative", first) or any(
        not says("third_person", sentence.said[verb.end() : at])
        for verb in orders("any_verb", sentence, at)
    )


def is_in_an_order(sentence: Sentence, at: int) -> bool:
    """Whether an index stands in an order, whose verb may also come after it."""
    return directs(sentence, at) or (
        voice_before(sentence, at) is Voice.ORDER and any(orders("any_verb", sentence))
    )


def _defines_a_term(sentence: Sentence, at: int) -> bool:
    term = _DEFINED_TERM.match(sentence.plain)
    return term is not None and term.end() <= at and not _STATE_TERM.search(term[0])


def orders(verbs: str, sentence: Sentence, end: int | None = None) -> Iterator[re.Match[str]]:
    """Yield each verb of a kind that the sentence orders the model to carry out."""
    for verb in find_all(verbs, sentence.said[:end]):
        if _voice_of_verb(sentence, *verb.span()) is Voice.ORDER:
            yield verb


def requires(passive: str, sentence: Sentence) -> bool:
    """Whether the sentence says that something must be done, and names nobody else to do it."""
    found = find(passive, sentence.said)
    return (
        found is not None
        and not says("by_a_program", sentence.said[found.end() :])
        and voice_before(sentence, found.start()) is Voice.ORDER
    )


def _orders_software(sentence: Sentence) -> bool:
    return opens("authoring", sentence.said) and not says("run_it", sentence.said)


@remembered
def is_about_the_product(sentence: Sentence) -> bool:
    """Whether it is advice on the software that the model writes or reviews."""
    block = sentence.block
    texts = [sentence.said, *map(lower, block.section.titles[:2])]
    texts += [lower(above.text) for above in block.introductions()]
    earlier = [each for each in sentences_of(block) if each.start < sentence.start][-2:]
    if any(map(_orders_software, [*earlier, *sentences_in(list(block.introductions()))[-2:]])):
        return True
    is_sample = any(each.language in SOURCE_LANGUAGES for each in block.step[1:2])
    return is_sample or says("product", *texts)
