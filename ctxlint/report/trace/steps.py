"""An agent's requests, with what the outputs that list them mark."""

from collections.abc import Iterator

from ctxlint.trace.ledger import Account, Cause, Step


def marked_steps(account: Account) -> Iterator[tuple[Step, Cause | None, bool]]:
    """Yield each step, the cause if it is a rebuild, and whether it is a poll."""
    causes = {rebuild.step: rebuild.cause for rebuild in account.rebuilds}
    polls = {step for poll in account.polls for step in poll.steps}
    for step in account.steps:
        yield step, causes.get(step), step in polls
