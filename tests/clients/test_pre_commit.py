import pytest
import yaml

CLOCK, SENDER = "wording.py", "agent.py"
BYSTANDER = "main.py"
FAULT = "error[volatile-prefix]"


@pytest.fixture
def commit(agent, run, repository, tmp_path):
    """Give a function that stages an edit of some files alone, and returns what the hook says."""
    git = "git", "-c", "user.name=test", "-c", "user.email=test@example.com"
    [hook] = yaml.safe_load((repository / ".pre-commit-hooks.yaml").read_text())
    # The published hook, but for its installation, which needs a package index.
    config = {"repos": [{"repo": "local", "hooks": [hook | {"language": "system"}]}]}
    (agent / ".pre-commit-config.yaml").write_text(yaml.safe_dump(config))
    run(*git, "init", cwd=agent)
    run(*git, "add", ".", cwd=agent)
    run(*git, "commit", "--no-gpg-sign", "-m", "Start", cwd=agent)

    def stage_and_check(*paths, status, command=("run",)):
        run(*git, "reset", "--hard", cwd=agent)
        for path in paths:
            with open(agent / path, "a") as file:
                file.write("# edited\n")
        run(*git, "add", *paths, cwd=agent)
        env = {"PRE_COMMIT_HOME": str(tmp_path / "pre-commit")}
        return run("pre-commit", *command, cwd=agent, status=status, env=env)

    return stage_and_check


@pytest.mark.parametrize("staged", [CLOCK, SENDER])
def test_either_end_of_a_flow_reports_it_once(commit, staged):
    said = commit(staged, status=1)
    assert said.count(FAULT) == 1
    assert "SKILL.md" not in said


def test_faults_elsewhere_stay_quiet(commit):
    assert "Passed" in commit(BYSTANDER, status=0)


def test_a_commit_of_many_files_reports_it_once(commit):
    # pre-commit would deal this many out to a process for each core.
    others = [f"more_{number}.py" for number in range(40)]
    for padding in range(0, 40, 10):  # its shuffle is seeded, so vary what it shuffles
        assert commit(CLOCK, SENDER, *others[padding:], status=1).count(FAULT) == 1


def test_tests_and_other_files_are_passed_over(commit, agent):
    (agent / "test_prompt.py").write_text(
        'import time\nmessages = [{"role": "system", "content": f"{time.time()}"}, *history]\n'
    )
    said = commit("test_prompt.py", "Makefile", status=0, command=("run", "--verbose"))
    assert "test_prompt.py" not in said
    assert "Makefile" not in said


@pytest.mark.installs
@pytest.mark.parametrize(("staged", "reports"), [(CLOCK, 1), (SENDER, 1), (BYSTANDER, 0)])
def test_the_hook_installs_from_the_repository(commit, repository, staged, reports):
    said = commit(staged, status=reports, command=("try-repo", repository, "ctxlint", "--verbose"))
    assert said.count(FAULT) == reports
    assert "Checked 1 file" in said
