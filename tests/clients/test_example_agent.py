import json
import re


def test_it_has_the_five_faults_of_its_readme_and_no_other(agent, cli, monkeypatch):
    monkeypatch.chdir(agent)
    status, out, err = cli("check", "--format", "json", "--min-confidence", "low")
    findings = json.loads(out)["findings"]
    assert (status, err) == (1, "")
    assert [(f["rule"], f["path"], f["line"]) for f in findings] == [
        ("dead-config", "config.py", 8),
        ("template-read", "skills/release/SKILL.md", 8),
        ("hot-poll", "skills/release/SKILL.md", 10),
        ("unbounded-shell-output", "tools.py", 17),
        ("volatile-prefix", "wording.py", 5),
    ]
    assert findings[-1]["related"][-1]["path"] == "agent.py"
    listed = re.findall(r"(?m)^\| `(.*?)` \| `(.*?)`", (agent / "README.md").read_text())
    assert sorted(listed) == sorted((f["rule"], f["path"]) for f in findings)


def test_it_is_the_ten_file_project_of_the_benchmarks(agent, cli):
    assert "Checked 10 files" in cli("check", agent).out
