"""Edits to code, for fixers."""

from ctxlint.rewrites.commands import head_and_tail, keep_tail, with_timeout
from ctxlint.rewrites.fixes import fix_of, sink_file
from ctxlint.rewrites.prefixes import date_only, sorted_order

__all__ = [
    "date_only",
    "fix_of",
    "head_and_tail",
    "keep_tail",
    "sink_file",
    "sorted_order",
    "with_timeout",
]
