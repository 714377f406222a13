"""Errors that a user can act on. The command line prints them as one line and exits 2."""

import os
from collections.abc import Iterable


class UsageError(Exception):
    """A wrong call, bad config or unusable input."""


def did_you_mean(name: str, valid: Iterable[str]) -> str:
    """Return a sentence ending that offers the nearest valid name, if there is one."""
    import difflib

    nearest = difflib.get_close_matches(name.lower(), sorted(valid), n=1, cutoff=0.3)
    return f"; did you mean `{nearest[0]}`?" if nearest else ""


def describe(error: BaseException) -> str:
    """Put an unexpected error on one line, with the place that raised it."""
    import traceback

    if os.environ.get("CTXLINT_DEBUG"):
        return "".join(traceback.format_exception(error))
    frames = traceback.extract_tb(error.__traceback__)
    place = f" ({os.path.basename(frames[-1].filename)}:{frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {' '.join(str(error).split())}{place}"
