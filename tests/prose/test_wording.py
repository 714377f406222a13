import re
from pathlib import Path

import pytest

import ctxlint.prose
from ctxlint.prose.choices import choices_in
from ctxlint.prose.knowledge import load
from ctxlint.prose.wording import _END, _expanded, find, find_all, phrases

PHRASES = phrases()


def test_every_phrase_compiles_and_none_is_found_inside_a_word():
    found = {name for name in PHRASES if (match := find(name, "xpollstall")) and match[0]}
    assert found == {"imperative"}  # which takes any word for a verb


def test_every_phrase_is_used():
    code = "".join(path.read_text() for path in Path(ctxlint.prose.__file__).parent.glob("*.py"))
    used = {*re.findall(r'"(\w+)"', code), *re.findall(r"<(\w+)>", str(PHRASES))}
    assert PHRASES.keys() <= used


@pytest.mark.parametrize(
    ("source", "needles"),
    [
        (r"jobs?|run\w*", [[(" job ", " jobs ")], [(" run",)]]),
        (r"(?:re-?)?poll", [[("poll ",)]]),
        (r"a\s+(?:quick|brief)", [[(" quick ", " brief "), (" a ",)]]),
        (r"(?!never)go(?:\s+ahead)?", [[("go",)]]),
        (r"@\d+\.?|[\u2705\u2713]", [[("@",), ("0",)], [("?",)]]),
        (r"[a|b]+", [[("",)]]),
    ],
)
def test_needles_stand_in_every_match(source, needles):
    assert [choice.needs for choice in choices_in(source, {}.get)] == needles


def test_ruling_out_choices_changes_no_match():
    text = Path(__file__).with_name("passages").joinpath("styles.txt").read_text().lower()
    for name in PHRASES.keys() - load("cues").keys():
        whole = re.compile(rf"(?!(?<=[\w-])\w){_expanded(f'<{name}>')}{_END}", re.ASCII)
        for line in text.splitlines():
            expected = [match.span() for match in whole.finditer(line) if match[0]]
            assert [match.span() for match in find_all(name, line) if match[0]] == expected, name


@pytest.mark.parametrize("lead", ["x", "_", "7", "-"])
def test_a_match_inside_a_word_gives_way_to_a_later_one(lead):
    text = f"{lead}no output, and no output"
    assert [match.start() for match in find_all("quiet", text)] == [text.rindex("no")]
