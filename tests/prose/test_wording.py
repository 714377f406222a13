import re
from pathlib import Path

import ctxlint.prose
from ctxlint.prose.knowledge import load
from ctxlint.prose.wording import find

PHRASES = load("wording")["phrases"]


def test_no_phrase_is_found_in_a_word_that_only_holds_it():
    found = (find(name, "xinstallx") for name in PHRASES)
    assert [match for match in found if match and match[0]] == []


def test_every_phrase_is_used():
    code = "".join(path.read_text() for path in Path(ctxlint.prose.__file__).parent.glob("*.py"))
    used = {*re.findall(r'"(\w+)"', code), *re.findall(r"<(\w+)>", str(PHRASES))}
    assert PHRASES.keys() <= used
