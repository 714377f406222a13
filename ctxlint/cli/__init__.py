"""The command line. Each subcommand is a module with `add_arguments(parser)` and `run(args)`."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

from ctxlint import __version__
from ctxlint.errors import UsageError, describe, did_you_mean

COMMANDS = {
    "check": "find what wastes context or breaks the prompt cache",
    "inspect": "show the prompts, tools and loops that ctxlint recognises",
    "explain": "show a rule's page, or list the rules",
    "trace": "show where a recorded run's cost went, and why",
    "compare": "compare two sets of runs by success and cost",
    "server": "run the language server on standard input and output",
    "completion": "print a script that completes ctxlint's options in a shell",
}
_INTERRUPTED, _BROKEN_PIPE = 130, 141  # what a shell reports for SIGINT and SIGPIPE


def build_parser(commands: Sequence[str]) -> argparse.ArgumentParser:
    """Build the parser for the given subcommands. With none, it only lists them all."""
    parser = argparse.ArgumentParser(
        prog="ctxlint", description="A linter for LLM agents' prompts and harness code."
    )
    parser.add_argument("--version", action="version", version=f"ctxlint {__version__}")
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name in [name for name in COMMANDS if name in commands] or COMMANDS:
        summary = COMMANDS[name]
        subparser = subparsers.add_parser(name, help=summary, description=summary)
        if name in commands:
            import_module(f"{__name__}.{name}").add_arguments(subparser)
    return parser


def _unknown_command(word: str) -> UsageError:
    if os.path.exists(word):
        return UsageError(f"`{word}` is a path, not a command; to lint it, put `check` before it")
    hint = did_you_mean(word, COMMANDS) or "; see `ctxlint --help`"
    return UsageError(f"unknown command `{word}`{hint}")


def _unknown_argument(command: str, word: str) -> UsageError:
    import difflib

    parser = argparse.ArgumentParser()
    import_module(f"{__name__}.{command}").add_arguments(parser)
    name = word.partition("=")[0]
    # Every option shares its dashes with the word, so only a close match is worth offering.
    close = difflib.get_close_matches(name, parser._option_string_actions, cutoff=0.75)
    hint = did_you_mean(name, close) or f"; see `ctxlint {command} --help`"
    return UsageError(f"`{command}` does not take `{name}`{hint}")


def run(argv: Sequence[str]) -> int:
    """Run a command line and return its exit status."""
    try:
        if argv and not argv[0].startswith("-") and argv[0] not in COMMANDS:
            raise _unknown_command(argv[0])
        args, extra = build_parser(argv[:1]).parse_known_args(argv or ["--help"])
        if extra:
            raise _unknown_argument(args.command, extra[0])
        status: int = import_module(f"{__name__}.{args.command}").run(args)
        sys.stdout.flush()
    except SystemExit as request:
        return int(request.code or 0)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        return _BROKEN_PIPE
    except UsageError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except OSError as error:  # such as a full disk
        print(f"error: {error}", file=sys.stderr)
        return 2
    except Exception as error:
        print(f"error: internal error: {describe(error)}", file=sys.stderr)
        return 2
    return status


def main() -> NoReturn:
    if sys.argv[1:2] != ["server"]:
        gc.disable()  # a short run keeps nearly all that it allocates
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    status = run(sys.argv[1:])
    for stream in filter(None, (sys.stdout, sys.stderr)):
        with suppress(OSError):  # `run` has met the same error
            stream.flush()
    os._exit(status)  # freeing every syntax tree in turn can take a tenth of the run
