"""`ctxlint completion`."""

import argparse

import shtab

from ctxlint.cli import COMMANDS, build_parser
from ctxlint.registry import installed

_PATH_METAVARS = ("PATH", "FILE", "BASELINE", "CANDIDATE")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=shtab.SUPPORTED_SHELLS)


def run(args: argparse.Namespace) -> int:
    parser = build_parser(list(COMMANDS))
    _add_hints(parser)
    print(shtab.complete(parser, args.shell))
    return 0


def _add_hints(parser: argparse.ArgumentParser) -> None:
    """Offer the values that only the plugins know, and files where a path is wanted."""
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for subparser in action.choices.values():
                _add_hints(subparser)
        elif action.metavar in _PATH_METAVARS:
            vars(action)["complete"] = shtab.FILE
        elif action.dest in ("rule", "select", "ignore"):
            action.choices = list(installed().pages)
        elif action.dest == "format" and action.choices is None:
            action.choices = list(installed().reporters)
