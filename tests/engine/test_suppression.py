import pytest

from ctxlint.api.checking import Workspace
from ctxlint.api.testing import findings_in, fixed
from ctxlint.engine.edits import apply_edits

IGNORE = "ctxlint: ignore[bad-word]"


def rules_in(path, text, select=()):
    return [finding.rule for finding in findings_in({path: text}, select)]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", f"BAD  # {IGNORE} it is meant"),
        ("a.py", f"BAD  # noqa: F821  # {IGNORE}"),
        ("a.py", f"# {IGNORE}\n# since it is meant\nBAD"),
        ("a.py", f'# {IGNORE}\nx = """\nfine\nBAD\n"""'),
        ("a.py", f'x = """\nBAD\n"""  # {IGNORE}'),
        ("a.py", "x = 1\nBAD\n\n# ctxlint: ignore-file[bad-word]"),
        ("a.py", "BAD, SOURCE, SINK  # ctxlint: ignore[bad-word, leak]"),
        ("a.ts", f"// {IGNORE}\nconst p = `\nBAD`;"),
        ("a.js", f"BAD; /* {IGNORE} */"),
        ("a.tsx", f"<a>\n{{/* {IGNORE} */}}\n{{BAD}}</a>;"),
        ("a.sh", f"echo BAD # {IGNORE}"),
        (".env.example", f"# {IGNORE}\nA=BAD"),
        ("a.yaml", f"# {IGNORE}\nprompt: |\n  fine\n  BAD\nb: 1"),
        ("a.yaml", f"prompt: | # {IGNORE}\n  BAD\n"),
        ("a.toml", f'# {IGNORE}\nprompt = """\nBAD"""\n'),
        ("a.jsonc", f'{{\n// {IGNORE}\n"a": "BAD"}}'),
        ("a.md", f"Say BAD. <!-- {IGNORE} -->"),
        ("a.md", f"<!-- {IGNORE} -->\n\n```sh\nls\nBAD\n```"),
        ("a.md", f"- one\n  <!-- {IGNORE} -->\n- BAD"),
        ("a.md", f"---\n# {IGNORE}\nname: BAD\n---\ntext"),
        ("a.j2", f"{{# {IGNORE} #}}\nBAD"),
        ("a.hbs", f"BAD {{{{!-- {IGNORE} --}}}}"),
    ],
)
def test_a_comment_silences_its_line_or_the_next(path, text):
    assert rules_in(path, text) == []


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", f'BAD, "# {IGNORE}"'),
        ("a.py", f'"""\n# {IGNORE}\nBAD\n"""'),
        ("a.py", f"BAD  # write `{IGNORE}` to silence it"),
        ("a.ts", f"const p = `\n// {IGNORE}\nBAD`;"),
        ("a.sh", f"echo BAD '# {IGNORE}'"),
        ("a.yaml", f"prompt: |\n  # {IGNORE}\n  BAD"),
        ("a.toml", f'a = "BAD # {IGNORE}"\n'),
        ("a.md", f"BAD `<!-- {IGNORE} -->`"),
        ("a.md", f"```\n<!-- {IGNORE} -->\nBAD\n```"),
        ("a.md", f"# {IGNORE}\nBAD"),
    ],
)
def test_text_that_is_not_a_comment_does_nothing(path, text):
    assert rules_in(path, text) == ["bad-word"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", f"x = 1  # {IGNORE}\nBAD"),
        ("a.py", f"# {IGNORE}\nx = 1\nBAD"),
        ("a.py", "# ctxlint: ignore[leak]\nBAD"),
        ("a.py", "# ctxlint: ignore\nBAD"),
        ("a.yaml", f"# {IGNORE}\na: |\n  fine\nb: BAD"),
    ],
)
def test_a_comment_reaches_no_further(path, text):
    assert rules_in(path, text) == ["unused-suppression", "bad-word"]


def test_a_comment_is_unused_only_if_its_rule_ran_and_found_nothing():
    assert rules_in("a.py", f"x  # {IGNORE}", ["leak", "unused-suppression"]) == []
    assert rules_in("a.py", f"MAYBE  # {IGNORE}") == []
    assert rules_in("a.py", "x  # ctxlint: ignore[leak, unused-suppression]") == []


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("a.py", f"x = 1  # {IGNORE} a reason\n", "x = 1\n"),
        ("a.py", f"if x:\n    # {IGNORE}\n    y\n", "if x:\n    y\n"),
        ("a.py", f"x  # {IGNORE}  # noqa: F821\n", "x  # noqa: F821\n"),
        ("a.py", f"x  # noqa: F821  # {IGNORE}\n", "x  # noqa: F821\n"),
        ("a.py", "BAD  # ctxlint: ignore[leak,bad-word]\n", f"BAD  # {IGNORE}\n"),
        ("a.js", f"f(1 /* {IGNORE} */, 2);\n", "f(1, 2);\n"),
        ("a.md", f"Go. <!-- {IGNORE} -->\n", "Go.\n"),
    ],
)
def test_the_fix_removes_what_is_unused(path, before, after):
    assert fixed({path: before}) == {path: after}


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", 'def f():\n    return """\n    BAD\n    """\n'),
        ("a.py", "x = 1 + \\\n    BAD\n"),
        ("a.ts", "const p = `\nBAD`;\n"),
        ("a.yaml", "a:\n  b: |\n    one\n    BAD\n    two\n"),
        ("a.md", "1. Run:\n   ```sh\n   ls\n   BAD\n   ```\n"),
        ("a.md", "---\nname: BAD\n---\n"),
        ("a.j2", "BAD\n"),
    ],
)
def test_a_comment_written_for_an_editor_works(write, path, text):
    write({path: text})
    workspace = Workspace.around(".")
    [finding] = workspace.check().findings
    kind = workspace.project.get(path).kind
    write({path: apply_edits(text.encode(), kind, workspace.suppression_for(finding).edits)})
    report = workspace.check()
    assert (report.findings, report.suppressed, report.problems) == ([], 1, [])


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("BAD  # ctxlint: disable=bad-word", "ctxlint: disable"),
        ("BAD  # ctxlint-disable-line bad-word", "ctxlint-disable-line"),
        ("BAD  # ctxlint: ignroe[bad-word]", "ctxlint: ignroe"),
        ("BAD  # ctxlint ignore[bad-word]", "ctxlint ignore"),
        ("BAD  # ctxlint: a linter that we run", None),
        ("BAD  # ctxlint offers a baseline", None),
        ("BAD  # ctxlint ignores generated files", None),
        ("BAD  # ctxlint disable bad-word", "ctxlint disable"),
        ('BAD, "# ctxlint: disable=bad-word"', None),
    ],
)
def test_a_comment_in_another_linters_form_gets_a_warning(write, cli, line, named):
    write({"a.py": f"x = 1\n{line}"})
    status, _, err = cli("check")
    warnings = [f"warning: a.py: `{named}` at line 2 has no effect"] if named else []
    assert (status, [each.partition(";")[0] for each in err.splitlines()]) == (1, warnings)
