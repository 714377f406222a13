"""`ctxlint explain`."""

import argparse
import sys

from ctxlint.cli.feedback import tell
from ctxlint.registry import installed
from ctxlint.report.terminal import Style


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("rule", nargs="?", metavar="RULE", help="leave it out to list the rules")


def run(args: argparse.Namespace) -> int:
    registry = installed()
    pages, style = registry.pages, Style.of(sys.stdout)
    if args.rule is None:
        width = max(map(len, pages), default=0)
        for name, page in pages.items():
            print(f"{style.strong(name.ljust(width))}  {page.summary}")
    elif args.rule not in pages:
        registry.require_rules([args.rule])
    elif style.coloured:
        from rich.console import Console
        from rich.markdown import Markdown

        Console().print(Markdown(pages[args.rule].markdown))
    else:
        print(pages[args.rule].markdown)
    for failure in registry.failures:
        tell(f"error: {failure}")
    return 2 if registry.failures else 0
