import string

import jinja2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxlint.config import Config
from ctxlint.project.excerpt import Excerpt
from ctxlint.project.project import Project
from ctxlint.project.source import Kind, SourceFile
from ctxlint.templates import Kept, Slot, Step, find_template, template_of

LAWS = settings(derandomize=True, max_examples=200, deadline=None)


def project_of(files):
    return Project(
        [SourceFile(path, Kind.TEMPLATE, text.encode()) for path, text in files.items()], Config()
    )


def read(text, dialect=None, **others):
    files = {"main.txt": text} | {f"parts/{name}.txt": body for name, body in others.items()}
    return template_of(Excerpt.verbatim(project_of(files).get("main.txt")), dialect)


def outline(template):
    return "".join(
        f"<{'.'.join([part.variable, *part.path])}>" if isinstance(part, Slot) else part.text
        for part in template.parts
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a {{ b.c }} d", "a <b.c> d"),
        ("a {{- b['c'] | upper }}{# {{ x }} #}", "a<b.c>"),
        ("{% if on %}{{ a }}{% else %}{{ b ~ c }}{% endif %}", "<a><b><c>"),
        ("{% set t = now %}{% set u = unused %}{{ t }}", "<now>"),
        ("{% set t = a %}{% if on %}{% set t = b %}{% endif %}{{ t }}", "<b><a>"),
        (
            "{% for t in tools %}{{ loop.index }}{{ t.name }}{% endfor %}{{ t }}",
            "<tools.*.name><t>",
        ),
        ("{% macro m(x) %}[{{ x }}{{ m(x) }}]{% endmacro %}{{ m(a) }}", "[<a>]"),
        ("{% raw %}{{ a }}{% endraw %}", "{{ a }}"),
        ("{{ a | default(b) }}", "<a><b>"),
        (
            "{{#each tools}}{{name}}{{../sep}}{{@index}}{{/each}}{{{raw}}}",
            "<tools.*.name><sep><raw>",
        ),
        ("{{!-- {{a}} --}}{{#if on}}{{upper b}}{{else}}-{{/if}}", "<b>-"),
        ("{{#each xs as |x|}}{{x.id}}{{/each}}", "<xs.*.id>"),
        ("{{a}} {name!r} {b[0].c:>4} {}", "{a} <name> <b.0.c> <0>"),
        ("$$5 $name ${other}s", "$5 <name> <other>s"),
    ],
)
def test_parts_in_order(text, expected):
    assert outline(read(text)) == expected


def test_includes_are_followed_and_keep_their_place():
    template = read("a\n{% include 'clock.txt' %}", clock="é\n  Now: {{ now.strftime('%H') }}.")
    (slot,) = template.printing("now")
    assert (slot.span.path, slot.span.line, slot.span.column) == ("parts/clock.txt", 2, 11)
    assert [(site.path, site.line) for site in slot.included_at] == [("main.txt", 2)]
    assert slot.steps == (Step("strftime", ("%H",)),)
    assert template.around(slot) == ("é\n  Now: ", ".")


def test_inheritance_prints_only_the_blocks_that_win():
    base = "<{% block a %}{{ old }}{% endblock %}{% block b %}{{ kept }}{% endblock %}>"
    child = (
        "{% extends 'base.txt' %}{{ ignored }}"
        "{% block a %}{{ new }}{% endblock %}{% block b %}{{ super() }}!{% endblock %}"
    )
    assert outline(read(child, base=base)) == "<<new><kept>!>"


def test_imported_macros_and_partials():
    macros = "{% macro show(x) %}{{ x }}{% endmacro %}"
    assert outline(read("{% import 'm.txt' as m %}{{ m.show(a) }}", m=macros)) == "<a>"
    assert outline(read("{% from 'm.txt' import show as s %}{{ s(x=a) }}", m=macros)) == "<a>"
    assert outline(read("{{> head when=now}}", head="{{when}}{{> head}}")) == "<now><now>"


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("{{ r.out }}", None),
        ("{{ r | tojson }}", None),
        ("{{ r.code }}", Kept()),
        ("{{ r.out[:50] }}{{ r.out[-70:] }}{{ r.out | length }}", Kept(50, 70)),
        ("{{ r.out[50:] }}", None),
        ("{{ r.out | truncate(80) }}", Kept(80)),
        ("{% set n = 9 %}{{ r.out[-n:] }}", Kept(0, 9)),
        ("{% if r.out|length < 99 %}{{ r.out }}{% else %}{{ r.out[-5:] }}{% endif %}", Kept(99, 5)),
        ("{% if r.out|length > 99 %}{{ r.out[:5] }}{% else %}{{ r.out }}{% endif %}", Kept(99)),
        ("{% if r.out|length > 99 %}{{ r.out }}{% endif %}", None),
        ("{r.out:.30}", Kept(30)),
    ],
)
def test_how_much_of_a_value_is_kept(text, kept):
    assert read(text).kept("r", "out") == kept


@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("ask.j2", "app/prompts/ask.j2"),
        ("builtin://ask.j2", "app/prompts/ask.j2"),
        ("../other/ask.j2", "other/ask.j2"),
        ("other/ask", "other/ask.j2"),
        ("sk.j2", None),
        ("missing/ask.j2", None),
    ],
)
def test_names_resolve_to_the_nearest_file(name, path):
    project = project_of(dict.fromkeys(["app/a.py", "app/prompts/ask.j2", "other/ask.j2"], ""))
    assert find_template(project.get("app/a.py"), name) is (path and project.get(path))


@pytest.mark.parametrize(
    "text",
    [
        "{% set a = x %}" + "{% set a = a ~ a %}" * 60 + "{{ a }}",
        "{{ " + "(" * 2000 + "a" + ")" * 2000 + " }}",
        "{{ a" + "|f" * 5000 + " }}",
        "{{#each a}}" * 500,
    ],
    ids=range(4),
)
def test_a_template_past_the_limits_is_refused(text):
    assert read(text).parts == ()


PIECES = [*"{}%#$!>/|.()[]:'\n é", "{{", "}}", "{%", "%}", "{{ a }}", "{{#each a}}", "{{/each}}"]
PIECES += ["{% if a %}", "{% endif %}", "{% block b %}", "{% endblock %}", "{{ super() }}", "a"]
PIECES += ["{% include 'main.txt' %}", "{% extends 'main.txt' %}", "{{> main}}", "{% set a = b %}"]


@LAWS
@given(
    st.lists(st.sampled_from(PIECES), max_size=12).map("".join),
    st.sampled_from([None, "jinja", "handlebars", "format", "dollar"]),
)
def test_any_text_gives_parts_that_lie_inside_it(text, dialect):
    for part in read(text, dialect).parts:
        assert 0 <= part.start <= part.end <= len(text)


@LAWS
@given(st.data())
def test_the_outline_is_what_the_real_engine_renders(data):
    context = {"a": "<a>", "b": "<b>"}
    dialect, pieces, render = data.draw(
        st.sampled_from(
            [
                ("format", ["{a}", "{b!s}", "{{", "}}"], lambda text: text.format(**context)),
                ("dollar", ["${a}", "$b ", "$$"], lambda t: string.Template(t).substitute(context)),
                (
                    "jinja",
                    ["{{ a }}", "{{- b -}}", "{#- a #}", "{% set a = b -%}"],
                    lambda text: jinja2.Template(text, keep_trailing_newline=True).render(context),
                ),
            ]
        )
    )
    text = "".join(data.draw(st.lists(st.sampled_from([*pieces, " ", "\n", "é"]), max_size=8)))
    assert outline(read(text, dialect)) == render(text)
