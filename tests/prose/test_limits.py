import pytest

from ctxlint.api.checking import Workspace


@pytest.mark.parametrize(("sentences", "is_cut"), [(500, False), (501, True)])
def test_a_prompt_with_too_many_polling_orders_is_cut_short(tmp_path, sentences, is_cut):
    (tmp_path / "ctxlint.toml").touch()
    (tmp_path / "SKILL.md").write_text(
        "- Poll the job every 5 seconds until it ends.\n" * sentences
    )
    report = Workspace.around(tmp_path).check()
    assert "hot-poll" in {finding.rule for finding in report.findings}
    assert ["from line 501" in problem.message for problem in report.problems] == [True] * is_cut
