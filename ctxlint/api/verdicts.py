"""What a judge is given, to confirm or contradict a finding by recorded runs."""

from ctxlint.shell import parse_shell
from ctxlint.shell.facts import Command
from ctxlint.verify.literals import fragments
from ctxlint.verify.recording import Recording

__all__ = ["Command", "Recording", "fragments", "parse_shell"]
