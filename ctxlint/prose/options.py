"""The options that a prompt declares for itself, and the steps that hang on them."""

import re

from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import memo
from ctxlint.prose.durations import parse_duration
from ctxlint.prose.markdown import Block
from ctxlint.prose.prompt import Prompt
from ctxlint.prose.sentences import lower, sentences_of
from ctxlint.prose.wording import says

_OPTION = lazy_pattern(r"`-{0,2}([A-Za-z][\w.-]*)[^`]*`|\b([A-Z][A-Z_]{3,})\b|--([a-z][\w-]+)")
_VALUE = r"(false|off|no|disabled|true|on|yes|\d[\d.]*(?: ?[a-z]+)?)\b"


@memo
def _default(prompt: Prompt, name: str) -> str:
    """Return the value in the option's table row, assignment or "default" remark."""
    beside = r"[`*\s]*[|=:][`*\s]*(?:\w+[`*\s]*\|[`*\s]*)??"
    remark = r"[^\n]{0,120}?\bdefaults?\b(?: to| is)?\W{1,4}"
    declaration = rf"(?im)^[-|`*\s]{{0,12}}{re.escape(name)}(?:{beside}|{remark}){_VALUE}"
    found = re.search(declaration, prompt.text) if name else None
    return found[1].lower() if found else ""


def default_seconds(prompt: Prompt, name: str, unit: float) -> float | None:
    return parse_duration(_default(prompt, name), unit)


def is_switched_off(prompt: Prompt, block: Block) -> bool:
    """Whether the block applies only under an option that is off by default."""
    openings = (block, *block.introductions(), block.section.blocks[0])
    conditions = [sentence.text for each in openings for sentence in sentences_of(each)[:1]]
    for text in (*block.section.titles, *conditions):
        if says("off_by_default", lower(text)):
            return True
        if says("under_an_option", lower(text)):
            names = ("".join(groups) for groups in _OPTION.findall(text))
            if any(_default(prompt, name) in ("false", "off", "no", "disabled") for name in names):
                return True
    return False
