"""Every rule has a page whose examples do what it says, and generated files are fresh."""

import json
import runpy
import tomllib
from pathlib import Path

import jsonschema
import pytest
from markdown_it import MarkdownIt

from ctxlint.api.testing import findings_in
from ctxlint.registry import Registry, built_in
from ctxlint.rule import Check, SuppressionCheck

ROOT = Path(__file__).parent.parent
REGISTRY = Registry(built_in())
IN_SOURCE = {part.rule for sort in (Check, SuppressionCheck) for part in REGISTRY.parts(sort)}
GENERATED = runpy.run_path(str(ROOT / "scripts/generate_docs.py"))["GENERATED"]
DEFAULT_PATHS = {
    "python": "agent.py",
    "ts": "agent.ts",
    "typescript": "agent.ts",
    "js": "agent.js",
    "markdown": "skills/example/SKILL.md",
    "md": "skills/example/SKILL.md",
    "sh": "run.sh",
    "bash": "run.sh",
    "yaml": "config.yaml",
    "json": "config.json",
    "toml": "config.toml",
}


def sections(rule):
    """Return the fences under each heading of a page."""
    tokens = MarkdownIt().parse(REGISTRY.pages[rule].text)
    found, fences = {}, []
    for token, following in zip(tokens, [*tokens[1:], None], strict=True):
        if token.type == "heading_open" and token.tag == "h2":
            fences = found[following.content] = []
        elif token.type == "fence":
            fences.append(token)
    return found


def projects(fences):
    """Fences with a title make one project together. Any other in a known language is its own."""
    titled = {}
    for fence in fences:
        language, _, title = fence.info.partition(" title=")
        if title:
            titled[title.strip()] = fence.content
        elif language in DEFAULT_PATHS:
            yield {DEFAULT_PATHS[language]: fence.content}
    if titled:
        yield titled


def findings_of(files, select=()):
    return findings_in(files, select, tomllib.loads(files.get("ctxlint.toml", "")))


def test_the_built_in_plugins_load():
    assert REGISTRY.failures == []


@pytest.mark.parametrize("rule", REGISTRY.pages)
def test_a_page_has_the_four_sections(rule):
    assert {"Why it costs", "Example", "Use instead", "Not reported"} <= sections(rule).keys()


@pytest.mark.parametrize("rule", sorted(IN_SOURCE))
def test_every_file_of_the_example_fires(rule):
    examples = list(projects(sections(rule)["Example"]))
    assert examples
    for files in examples:
        labels = (label for f in findings_of(files, rule) for label in (f.primary, *f.related))
        assert {label.span.path for label in labels} == files.keys() - {"ctxlint.toml"}, files


@pytest.mark.parametrize("rule", sorted(IN_SOURCE))
def test_the_remedy_sets_off_neither_its_rule_nor_a_new_one(rule):
    page = sections(rule)
    before = {finding.rule for files in projects(page["Example"]) for finding in findings_of(files)}
    for files in projects(page["Use instead"]):
        assert {finding.rule for finding in findings_of(files)} <= before - {rule}, files


@pytest.mark.parametrize("path", GENERATED)
def test_a_generated_file_is_fresh(path):
    fresh = (ROOT / path).read_text(encoding="utf-8") == GENERATED[path]()
    assert fresh, "run `python scripts/generate_docs.py`"


def test_the_schema_takes_the_documented_config_and_refuses_a_wrong_one():
    validator = jsonschema.Draft202012Validator(json.loads(GENERATED["ctxlint.schema.json"]()))
    tokens = MarkdownIt().parse((ROOT / "docs/configuration.md").read_text(encoding="utf-8"))
    tables = [tomllib.loads(token.content) for token in tokens if token.info == "toml"]
    assert tables
    for table in tables:
        validator.validate(table["tool"]["ctxlint"])
    for wrong in {"selct": []}, {"fail-on": "eror"}, {"cache-ttl": "soon"}, {"overrides": [{}]}:
        assert not validator.is_valid(wrong)
