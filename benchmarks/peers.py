"""The other linters: their pinned versions, and how each is run so that it does its whole job."""

from pathlib import Path

import msgspec
from msgspec import Struct

SEMGREP_RULES = Path(__file__).with_name("semgrep.yml")


class Peer(Struct, frozen=True):
    name: str  # of its package and its program
    version: str
    arguments: str
    findings: str  # the key of its list of findings, or nothing if it prints the list itself
    statuses: tuple[int, ...] = (0, 1)


def count_findings(key: str, output: bytes) -> str:
    report = msgspec.json.decode(output)
    return f"findings: {len(report[key] if key else report)}"


CACHEDRIFT = Peer("cachedrift", "0.1.0", ". --format json", "findings", (0, 1, 2))
# Its status is 2 if any file does not parse, and it still checks the rest.
PCDLINT = Peer("pcdlint", "0.3.0", "check . --format json", "", (0, 1, 2))
SEMGREP = Peer(
    "semgrep",
    "1.185.0",
    "scan --json --metrics off --disable-version-check --oss-only --no-git-ignore"
    " --no-rewrite-rule-ids --quiet .",
    "results",
)
# Custom rules would be code from the package that it checks.
SKILLSAW = Peer(
    "skillsaw", "0.22.0", "lint . --format json -v --no-progress --no-custom-rules", "violations"
)
AGNIX = Peer("agnix", "0.59.3", "--format json .", "diagnostics")
