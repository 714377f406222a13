"""ctxlint's language server."""

import gc
import os
import sys

from .server import create_server


def main() -> int:
    """Serve on standard input and output until the editor is done."""
    # The protocol gets standard output to itself, so that a plugin that prints cannot break it.
    to_editor = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    gc.disable()  # it would take a third of each check, so the server runs it between them
    server = create_server()
    server.start_io(sys.stdin.buffer, to_editor)
    return 0 if server.was_shut_down else 1
