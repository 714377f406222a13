"""Toy rules that stand in for the built-in ones, so that these tests are about the engine alone."""

import json
import re
from types import SimpleNamespace

import pytest
from ctxlint_rules import unused_suppression

import ctxlint.builtin
from ctxlint import registry
from ctxlint.api import (
    EVERY_KIND,
    Confidence,
    Edit,
    Estimate,
    Finding,
    Fix,
    Item,
    Row,
    Severity,
    census,
    check,
    fixer,
    hookimpl,
    memo,
    page,
    parts_in,
    survey,
)

VISITS = []


def spans(file, word):
    return [file.span(at, at + len(word)) for at in file.offsets(word)]


@check("bad-word", EVERY_KIND)
def bad_word(file):
    VISITS.append(file.path)
    for span in spans(file, b"BAD"):
        yield Finding(message="a bad word", primary=span.label("here"), help="say GOOD")
    for span in spans(file, b"MAYBE"):
        yield Finding(
            message="a doubt", primary=span.label(""), help="decide", confidence=Confidence.LOW
        )


@fixer("bad-word")
def better_word(finding, file):
    return Fix("Say GOOD", (Edit(finding.primary.span, "GOOD"),), safe="risky" not in file.path)


@memo
def sources(project):
    return [span for file in project.containing(b"SOURCE") for span in spans(file, b"SOURCE")]


@check("leak", EVERY_KIND)
def leak(file):
    for sink in spans(file, b"SINK"):
        for source in sources(file.project):
            yield Finding(
                message="a source reaches a sink",
                primary=source.label("read here"),
                related=(sink.label("sent here"),),
                why="it is sent each time",
                help="cut the route",
                severity=Severity.ERROR,
                estimate=Estimate(12_345, "10 requests"),
            )


@memo
def settings_text(project):
    file = project.get("settings.txt")
    if file and b"BROKEN" in file.words:
        project.report_problem(file.path, "it is broken")
    return file.text if file else ""


@check("tally", EVERY_KIND)
def tally(file):
    project = file.project
    for word, ask in (
        (b"COUNT", lambda: len(list(project.paths()))),
        (b"SETTINGS", lambda: f"{settings_text(project)!r} {project.config.cache_ttl}"),
        (
            b"CALLS",
            lambda: project.containing(b"x", before=(b".",), after=re.compile(rb"\(")),
        ),
        (
            b"NARROW",
            lambda: (
                project.has("a.py"),
                [*project.paths("c/"), *project.paths_named("b")],
                project.lines(b"x"),
                project.some(lambda each: "BAD" in each.text + settings_text(project), b"x"),
            ),
        ),
        (
            b"MODELS",
            lambda: [m["name"] for m in project.libraries() if "toy-" in m.get("name", "")],
        ),
    ):
        for span in spans(file, word):
            yield Finding(
                message=f"it is {ask()}", primary=span.label(""), help="", severity=Severity.NOTE
            )


@census("tool", EVERY_KIND)
def count_sinks(file):
    return spans(file, b"SINK")


@survey("tool", EVERY_KIND)
def describe_sinks(file):
    for span in spans(file, b"SINK"):
        rows = tuple(Row("fed", source, (Row("uncapped"),)) for source in sources(file.project))
        yield Item("sink", span, (*rows, Row("end")))


TOYS = [
    page("bad-word", "A word is bad.\n\n## Why it costs\n\nIt does."),
    *(bad_word, better_word, leak, tally, count_sinks, describe_sinks),
    *parts_in(unused_suppression),
]


def as_plugin(parts, models=()):
    class Plugin:
        @hookimpl
        def ctxlint_rules(self):
            return parts() if callable(parts) else parts

        @hookimpl
        def ctxlint_library_models(self):
            return models

    return Plugin()


@pytest.fixture(autouse=True)
def toys(monkeypatch):
    loaders = [("builtin", lambda: ctxlint.builtin), ("toys", lambda: as_plugin(TOYS))]

    def add(name, parts, models=()):
        loaders.append((name, lambda: as_plugin(parts, models)))
        registry.installed.cache_clear()

    monkeypatch.setattr(registry, "built_in", lambda: loaders)
    registry.installed.cache_clear()
    VISITS.clear()
    yield SimpleNamespace(add=add, visits=VISITS, spans=spans)
    registry.installed.cache_clear()


@pytest.fixture
def found(cli):
    """Give a function that checks, and returns `path:line` for each finding."""

    def run(*argv):
        outcome = cli("check", "--format", "json", *argv)
        assert outcome.status in (0, 1), outcome.err
        return [f"{f['path']}:{f['line']}" for f in json.loads(outcome.out)["findings"]]

    return run
