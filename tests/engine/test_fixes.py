import os
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxlint.api import EVERY_KIND, Edit, Finding, Fix, Kind, SourceFile, check, fixer
from ctxlint.api.checking import Workspace
from ctxlint.engine.edits import apply_edits
from ctxlint.engine.fixing import Fixing
from ctxlint.project.reading import normalize


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
def test_a_fix_keeps_encoding_line_ends_and_mode(write, cli, encoding):
    text = f"# coding: {encoding.removesuffix('-sig')}\r\né = BAD\nx = 'é', BAD\r\n\x0c"
    write({"a.py": text.encode(encoding)})
    os.chmod("a.py", 0o750)
    status, out, _ = cli("check", "--fix")
    assert (status, "no findings; 2 fixed" in out) == (0, True)
    assert Path("a.py").read_bytes() == text.replace("BAD", "GOOD").encode(encoding)
    assert (os.stat("a.py").st_mode & 0o777, os.listdir()) == (0o750, ["a.py"])


@given(
    st.lists(st.text("aé😀 \t\x0c\u2028", max_size=4), min_size=1, max_size=5),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.lists(st.integers(0, 30), min_size=2, max_size=2),
    st.text("b\né", max_size=3),
)
def test_an_edit_of_the_saved_bytes_is_the_edit_of_the_text(lines, end, encoding, places, new):
    text = "\n".join([*lines, ""])
    start, stop = sorted(min(place, len(text)) for place in places)
    file = SourceFile("a.md", Kind.MARKDOWN, text.encode())
    edit = Edit(file.span(len(text[:start].encode()), len(text[:stop].encode())), new)
    saved = text.replace("\n", end).encode(encoding)
    assert normalize(saved, file.kind) == file.data
    expected = (text[:start] + new + text[stop:]).replace("\n", end).encode(encoding)
    assert apply_edits(saved, file.kind, [edit]) == expected


def test_unsafe_fixes_wait_to_be_asked_for(write, cli):
    write({"risky.py": "BAD\n"})
    status, _, err = cli("check", "--fix")
    assert (status, err) == (1, "`--unsafe-fixes` would fix 1 finding.\n")
    assert cli("check", "--diff").err.startswith("Nothing would change.\n")
    write({"safe.py": "BAD\n"})
    assert cli("check", "--fix").err == "`--unsafe-fixes` would fix 1 more finding.\n"
    assert cli("check", "--fix", "--unsafe-fixes").status == 0
    assert Path("risky.py").read_text() == "GOOD\n"


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_a_diff_changes_nothing_and_git_applies_it(write, cli):
    write({"a b.py": "x\r\nBAD\r\n", "src/c.md": "BAD"})
    status, patch, _ = cli("check", "--diff")
    assert (status, Path("src/c.md").read_text()) == (1, "BAD")
    subprocess.run(["git", "apply", "--whitespace=nowarn"], input=patch.encode(), check=True)
    assert Path("a b.py").read_bytes() == b"x\r\nGOOD\r\n"
    assert cli("check", "--diff")[:2] == (0, "")


def test_standard_input_is_fixed_to_standard_output(write, cli):
    write({"a.py": "BAD, 1\n"})
    outcome = cli("check", "--fix", "--stdin-filename", "a.py", stdin=b"BAD\r\n")
    assert (outcome.status, outcome.out, Path("a.py").read_text()) == (0, "GOOD\r\n", "BAD, 1\n")


def replacing(toys, text):
    @check("ugly", EVERY_KIND)
    def ugly(file):
        return [
            Finding(message="", primary=s.label(""), help="") for s in toys.spans(file, b"UGLY")
        ]

    fix = fixer("ugly")(lambda finding, file: Fix("", (Edit(finding.primary.span, text),), True))
    toys.add("ugly", [ugly, fix])


def test_fixes_repeat_until_none_is_left(write, cli, toys):
    replacing(toys, "BAD")
    write({"a.py": "UGLY\n"})
    assert (cli("check", "--fix").status, Path("a.py").read_text()) == (0, "GOOD\n")


@pytest.mark.parametrize(
    ("path", "text", "reason"),
    [
        ("a.py", "(", "no longer parse"),
        ("a.py", "print 1", "no longer parse"),
        ("a.ts", "const = {", "no longer parse"),
        ("a.yaml", "[", "no longer parse"),
        ("a.py", "(UGLY)", "would not remove the finding"),
    ],
)
def test_a_faulty_fix_is_refused_and_the_others_are_applied(write, cli, toys, path, text, reason):
    replacing(toys, text)
    write({path: "UGLY\nBAD\n"})
    status, _, err = cli("check", "--fix")
    assert (status, Path(path).read_text(), reason in err) == (1, "UGLY\nGOOD\n", True)


def test_a_file_that_changed_since_it_was_read_is_left_alone(write):
    write({"a.py": "BAD\n", "b.py": "BAD\n"})
    workspace = Workspace.around(".")
    fixing = Fixing(workspace, workspace.check, unsafe=False)
    write({"a.py": "BAD, 'edited'\n"})
    fixing.write()
    assert (Path("a.py").read_text(), Path("b.py").read_text()) == ("BAD, 'edited'\n", "GOOD\n")
    assert (fixing.report.fixed, len(fixing.report.findings)) == (1, 1)
    assert "changed" in fixing.report.problems[0].message


def test_links_stay_links_and_nothing_outside_the_project_is_written(write, cli):
    write({"AGENTS.md": "BAD\n", "../outside.md": "BAD\n"})
    os.symlink("AGENTS.md", "CLAUDE.md")
    os.symlink("../outside.md", "shared.md")
    assert "shared.md: not fixed: it is a link" in cli("check", "--fix").err
    assert (os.readlink("CLAUDE.md"), Path("CLAUDE.md").read_text()) == ("AGENTS.md", "GOOD\n")
    assert Path("../outside.md").read_text() == "BAD\n"
