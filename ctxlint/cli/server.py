"""`ctxlint server`."""

import argparse
from importlib import import_module


def add_arguments(parser: argparse.ArgumentParser) -> None:
    # Editors pass this to every server, and there is no other transport.
    parser.add_argument("--stdio", action="store_true", help=argparse.SUPPRESS)


def run(args: argparse.Namespace) -> int:
    # The server is built on the public API, so it stands above the command line.
    return int(import_module("ctxlint_server").main() or 0)
