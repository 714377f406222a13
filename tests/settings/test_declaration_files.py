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


def test_a_type_on_the_first_line_is_read():
    files = {"index.d.ts": TYPES.partition("\n")[2], "index.js": CODE}
    assert [each.primary.span.line for each in findings_in(files, "dead-config")] == [4]


@pytest.mark.parametrize(("rest", "count"), [("", 1), (", ...rest", 0)])
def test_options_that_are_passed_on_whole_are_in_use(rest, count):
    code = f"""
        import OpenAI from "openai";
        export const run = ({{ systemPrompt, workDir{rest} }}) => go(systemPrompt, workDir{rest});
    """
    assert len(findings_in({"index.d.ts": TYPES, "index.js": code}, "dead-config")) == count
