"""What reports quote."""

import base64
import random

import pytest

from ctxlint.trace.masking import both_sides, call_excerpt
from ctxlint.trace.model import Block
from ctxlint.trace.wire.difference import first_difference


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        ("SECRET_KEY_BASE=hunter rails s", "rails s"),
        ("API_KEY_PROD=hunter GH_PAT=hunter make deploy", "make deploy"),
        ("export GH_PAT=hunter", "…"),
        ("DB_PASSWORD   = hunter", "DB_PASSWORD …"),
        ("password:   hunter", "…"),
        ("aws configure set aws_secret_access_key a/hunter/c", "aws configure …"),
        ("git clone https://hunter@host/a.py", "git clone …"),
        ("psql postgres://u:a/hunter@h", "psql …"),
        ("redis-cli -a hunter", "redis-cli …"),
        ("mysql -phunter", "mysql …"),
        ("echo hunter | sudo -S true", "echo … | sudo …"),
        ("curl https://hooks.slack.com/services/T0/B0/hunter", "curl …"),
        ("cat > .env <<END\nhunter\nEND", "cat"),
        ("login $(echo hunter)", "login …"),
        ("echo 'cut off; hunter", "echo …"),
        ("sleep 30 && tail -n 5 out/train.log", "sleep 30; tail … out/train.log"),
        ("python -m pytest -q tests/test_a.py", "python -m pytest … tests/test_a.py"),
        ("npm run build --prod 2>&1 | tail -5", "npm run build … | tail …"),
    ],
)
def test_a_command_is_shown_by_its_programs_subcommands_and_files(command, shown):
    assert call_excerpt("Bash", command, "") == shown


@pytest.mark.parametrize("format", ["text", "json", "csv", "html"])
def test_no_format_shows_an_argument(log, write, cli, format):
    trace = log().call("Bash", command="redis-cli -a hunter", seconds=400, tokens=9_000)
    write({"run.jsonl": str(trace.reply())})
    out = cli("trace", "run.jsonl", "--format", format).out
    assert "hunter" not in out
    assert ("Bash" if format == "csv" else "redis-cli") in out


def sides(old, new):
    return both_sides(first_difference(*([Block("system", "", "text", t)] for t in (old, new))))


@pytest.mark.parametrize("newline", ["\n", "\\n"])
def test_no_part_of_a_private_key_is_shown(newline):
    body = base64.encodebytes(random.Random(0).randbytes(1_200)).decode()
    pieces = {body[at : at + 6] for at in range(len(body) - 6)}
    key = f"-----BEGIN PRIVATE KEY-----\n{body}".replace("\n", newline)
    for at in range(0, len(key), 7):
        shown = " ".join(sides(key, f"{key[:at]}{'R' if key[at] == 'Q' else 'Q'}{key[at + 1 :]}"))
        assert not any(shown[start : start + 6] in pieces for start in range(len(shown)))


@pytest.mark.parametrize(
    "text",
    ["Now: 2026-03-02T12:00:1{}Z", "You have 1{} requestsLeft", "cwd /srv/job-{}", "现在 {} 点"],
)
def test_words_numbers_and_times_are_shown(text):
    old, new = text.format(1), text.format(2)
    assert sides(old, new) == (old, new)


@pytest.mark.parametrize("format", ["text", "json", "sarif", "github"])
def test_help_that_rewrites_a_command_leaves_out_its_credentials(write, cli, format):
    write({"CLAUDE.md": "Always run `API_KEY=hunter2x pytest -v | head -50` after an edit.\n"})
    out = cli("check", "--format", format, "--min-confidence", "low").out
    assert ("API_KEY=********" in out, "hunter" in out) == (True, False)
