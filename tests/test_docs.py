"""The examples in the docs run, and their links lead somewhere."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parent.parent
PAGES = ["README.md", *(f"docs/{path.name}" for path in sorted((ROOT / "docs").glob("*.md")))]


def tokens(page):
    return MarkdownIt().enable("table").parse((ROOT / page).read_text(encoding="utf-8"))


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_to_files(page):
    inline = [child for token in tokens(page) for child in token.children or ()]
    targets = [token.attrs.get("href") or token.attrs.get("src") or "" for token in inline]
    paths = {target.partition("#")[0] for target in targets if "://" not in target}
    assert [path for path in paths if not ((ROOT / page).parent / path).exists()] == []


def test_the_readme_leads_to_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [page for page in PAGES[1:] if f"({page})" not in readme] == []


def test_the_api_examples_run(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    names = {}
    for token in tokens("docs/api.md"):
        if token.info == "python":
            exec(token.content, names)
    assert "examples/agent/wording.py 5 volatile-prefix" in capsys.readouterr().out
    assert len(names["before"].findings) == len(names["after"].findings) + 1


def test_the_example_rule_passes_its_example_test(write):
    fences = [token for token in tokens("docs/writing-a-rule.md") if " title=" in token.info]
    files = {f"../site/{token.info.partition('title=')[2]}": token.content for token in fences}
    files["../site/a-1.dist-info/entry_points.txt"] = "[ctxlint]\nlarge-skill = large_skill\n"
    environment = os.environ | {"PYTHONPATH": str(write(files).parent / "site")}
    script = "import test_large_skill as t; t.test_only_a_long_skill_is_reported()"
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
