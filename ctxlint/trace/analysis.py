"""Runs the checks on each session, and adds up what the reports show."""

from collections.abc import Sequence

from msgspec import Struct

from ctxlint.errors import describe
from ctxlint.rule import TraceCheck
from ctxlint.trace.discovery import Group
from ctxlint.trace.findings import TraceFinding, findings_of
from ctxlint.trace.ledger import Ledger
from ctxlint.trace.rows import PackRequests, SessionRows, rows_of
from ctxlint.trace.summary import Summary, summarise
from ctxlint.trace.sweep import Sweep


class Job(Struct, frozen=True):
    checks: Sequence[TraceCheck]
    pack_requests: PackRequests | None = None

    def examine(self, ledgers: list[Ledger]) -> list[SessionRows]:
        checked = [self._checked(ledger) for ledger in ledgers]
        return [
            rows_of(ledger, findings, failure, self.pack_requests)
            for ledger, (findings, failure) in zip(ledgers, checked, strict=True)
        ]

    def _checked(self, ledger: Ledger) -> tuple[list[TraceFinding], str]:
        """Return the findings to show, or why there are none."""
        try:
            findings = findings_of(ledger, self.checks)
        except Exception as error:  # a plugin's check may raise anything
            return [], f"{ledger.session.agents[0].path}: a rule failed: {describe(error)}"
        least = ledger.config.min_confidence.rank
        return [finding for finding in findings if finding.confidence.rank >= least], ""


def analyse(groups: list[Group], sweep: Sweep, job: Job) -> Summary:
    return summarise(*sweep.rows(groups, job.examine, SessionRows))
