import pytest

from ctxlint.api.checking import Workspace
from ctxlint.api.testing import findings_in
from ctxlint.engine.edits import apply_edits

TYPES = """\
// The options of a run.
export interface AgentOptions {
  systemPrompt: string;
  workDir: string;
  maxToolRounds?: number;
}
"""
CODE = """\
import OpenAI from "openai";
export function run(options) {
  process.chdir(options.workDir);
  return new OpenAI().responses.create({ instructions: options.systemPrompt });
}
"""


def test_a_comment_written_for_an_editor_silences_an_option(write):
    write({"index.d.ts": TYPES, "index.js": CODE})
    workspace = Workspace.around(".")
    [finding] = workspace.check().findings
    edits = workspace.suppression_for(finding).edits
    kind = workspace.project.get("index.d.ts").kind
    write({"index.d.ts": apply_edits(TYPES.encode(), kind, edits)})
    report = workspace.check()
    assert (report.findings, report.suppressed, report.problems) == ([], 1, [])


@pytest.mark.parametrize(
    ("first", "count"), [("", 1), ("// ctxlint: ignore-file[dead-config]\n", 0)]
)
def test_a_comment_silences_the_file(first, count):
    files = {"index.d.ts": first + TYPES, "index.js": CODE}
    assert len(findings_in(files, "dead-config")) == count
