import json

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxlint.config import Config
from ctxlint.data import documents, front_matter, values
from ctxlint.findings import Problem
from ctxlint.project.project import Answer, Project
from ctxlint.project.source import Kind, SourceFile

LAWS = settings(derandomize=True, max_examples=150, deadline=None)


def load(kind, text):
    file = SourceFile("settings", kind, text.encode())
    Project([file], Config())
    return file


def problems(file):
    documents(file)
    answers = [answer for answer in file.project.inputs if isinstance(answer, Answer)]
    return [item.message for a in answers for item in a.inputs if isinstance(item, Problem)]


def plain(value):
    if value.shape == "mapping":
        return {child.key: plain(child) for child in value.children}
    return [plain(child) for child in value.children] if value.shape == "list" else value.scalar


def quoted(file, span):
    start, end = file.offset(span.line, span.column), file.offset(span.end_line, span.end_column)
    return file.data[start:end].decode()


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        (Kind.YAML, "name: é\nloop:\n  steps: 5\n  on: false\njobs:\n  - wait: 1.5\n"),
        (
            Kind.JSON,
            '{"name": "é", //\n"loop": {"steps": 5, "on": false,}, "jobs": [{"wait": 0.15e+1},]}',
        ),
        (Kind.TOML, 'name = "é"\n[loop]\nsteps = 5 # why\n"on" = false\n[[jobs]]\nwait = 1.5'),
        (Kind.TOML, "name = 'é'\nloop.steps = 5\nloop.on = false\njobs = [{wait = 1.5}]"),
    ],
)
def test_every_format_gives_one_tree(kind, text):
    file = load(kind, text)
    (document,) = documents(file)
    assert plain(document) == {
        "name": "é",
        "loop": {"steps": 5, "on": False},
        "jobs": [{"wait": 1.5}],
    }
    steps = document.get("loop", "steps")
    assert steps.path == ("loop", "steps")
    assert (quoted(file, steps.key_span), quoted(file, steps.span)) == ("steps", "5")


def test_env_examples():
    file = load(
        Kind.ENV, "# Set a=b here\nA=1 # one\n# B=two words\nexport C='x # y'\nD=\nE= # none"
    )
    assert plain(documents(file)[0]) == {"A": "1", "B": "two words", "C": "x # y", "D": "", "E": ""}


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        (Kind.YAML, "p: |\n  é one\n\n    then sleep 5\n"),
        (Kind.YAML, "p: >-\n  é one\n  then sleep 5\n"),
        (Kind.YAML, "p: 'it''s\n  then sleep 5'\n"),
        (Kind.JSON, r'{"p": "sleep\u2013\"5\"\nthen sleep 5"}'),
        (Kind.TOML, 'p = """\none \\\n   then sleep 5"""'),
    ],
)
def test_decoded_text_points_back_into_the_file(kind, text):
    file = load(kind, text)
    excerpt = documents(file)[0].get("p").excerpt()
    start = excerpt.text.index("then")
    assert quoted(file, excerpt.span(start, start + 12)) == "then sleep 5"
    assert quoted(file, excerpt.slice(start - 1, start + 12).span(6, 11)) == "sleep"


def test_aliases_and_merges():
    file = load(Kind.YAML, "a: &a {x: 1, y: 2}\nb:\n  <<: *a\n  y: 3\nc: *a\n")
    (document,) = documents(file)
    assert [document.get(*keys).scalar for keys in ("bx", "by", "cy")] == [1, 3, 2]
    assert [value.path for value in values(file) if value.key == "x"] == [("a", "x")]


def test_aliases_are_not_expanded():
    levels = [f"k{n}: &k{n} [*k{n - 1}, *k{n - 1}]" for n in range(1, 60)]
    assert len(values(load(Kind.YAML, "\n".join(["k0: &k0 x", *levels])))) == 179


@pytest.mark.parametrize(
    ("kind", "text", "message"),
    [
        (Kind.YAML, "a: 1\nb: c: d\n", "line 2: invalid YAML"),
        (Kind.YAML, "a: \x01", "line 1: invalid YAML"),
        (Kind.YAML, "a: &a [*a]", "line 1: the alias"),
        (Kind.JSON, '{\n"a": nope}', "line 2: invalid JSON"),
        (Kind.TOML, 'a = "{{ b }}" c', "line 1: invalid TOML"),
        (Kind.TOML, "a = 1\nb = = 2\n", "line 2: invalid TOML"),
        (Kind.YAML, "[" * 500 + "]" * 500, "line 1: values are nested more than 100 deep"),
        (Kind.JSON, "[" * 5000 + "]" * 5000, "line 1: values are nested more than 100 deep"),
        (Kind.TOML, "a" + ".a" * 500 + " = 1", "line 1: values are nested more than 100 deep"),
    ],
    ids=range(9),
)
def test_a_broken_file_is_one_problem(kind, text, message):
    file = load(kind, text)
    (problem,) = problems(file)
    assert problem.startswith(message)
    assert documents(file) == ()


def test_a_templated_file_is_not_broken():
    assert problems(load(Kind.YAML, "{% if a %}\nb: {{ c }}\n{% endif %}\n")) == []


def test_a_tag_in_place_of_a_value_is_not_broken():
    assert problems(load(Kind.JSON, '{"a": {{ b }}}')) == []


def test_numbers_that_python_writes():
    assert plain(documents(load(Kind.JSON, '[Infinity, "NaN"]'))[0]) == [float("inf"), "NaN"]


def test_front_matter_keeps_its_place():
    file = load(Kind.MARKDOWN, "---\nname: x\n---\n")
    assert front_matter(file, 4, 12).get("name").span.line == 2


TEXTS = st.text(st.characters(codec="utf-8"), max_size=12)
TREES = st.recursive(
    st.none() | st.booleans() | st.integers() | TEXTS,
    lambda inner: st.lists(inner) | st.dictionaries(TEXTS.filter(lambda key: key != "<<"), inner),
    max_leaves=10,
)


@LAWS
@given(TREES)
def test_what_was_written_is_read_back(tree):
    assert plain(documents(load(Kind.JSON, json.dumps(tree)))[0]) == tree
    assert plain(documents(load(Kind.YAML, yaml.safe_dump([tree], default_style='"')))[0]) == [tree]


@LAWS
@given(
    st.sampled_from([Kind.YAML, Kind.JSON, Kind.TOML, Kind.ENV]),
    st.text("{}[]:,=-?&*!|>#'\"\\\n a1.é", max_size=20),
)
def test_any_text_gives_values_that_lie_inside_the_file(kind, text):
    file = load(kind, text)
    for value in values(file):
        assert 0 <= value.start <= value.end <= len(file.data)
        assert value.excerpt().span() >= file.span(value.start, value.start)


def test_trailing_commas_at_every_depth():
    text = """{
      "runs": [
        {
          "env": {
            "note": "keep ,] and ,} // here"
          }, // the last
        },
      ],
      "inputs": [1, /* more */ ],
    }"""
    expected = {"runs": [{"env": {"note": "keep ,] and ,} // here"}}], "inputs": [1]}
    assert plain(documents(load(Kind.JSON, text))[0]) == expected
