"""For the page: in code, a loop that sleeps and takes a model turn for each check on a job.

Not reported: a loop that checks in plain code, a back-off, or a pause that paces an agent's steps.
"""

from collections.abc import Iterator

from ctxlint.api import CODE, Finding, SourceFile, check
from ctxlint.api.prompts import Pace

from .polling import polls_at


@check("foreground-poll", CODE)
def foreground_polls_in_code(file: SourceFile) -> Iterator[Finding]:
    return polls_at(file, Pace.POLL)
