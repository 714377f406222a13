import re
from pathlib import Path

import ctxlint.prose
from ctxlint.prose.wording import find, phrases

PHRASES = phrases()


def test_every_phrase_compiles_and_none_is_found_inside_a_word():
    found = {name for name in PHRASES if (match := find(name, "xpollstall")) and match[0]}
    assert found == {"imperative"}  # which takes any word for a verb


def test_every_phrase_is_used():
    code = "".join(path.read_text() for path in Path(ctxlint.prose.__file__).parent.glob("*.py"))
    used = {*re.findall(r'"(\w+)"', code), *re.findall(r"<(\w+)>", str(PHRASES))}
    assert PHRASES.keys() <= used
