"""The summary for programs to read, with a line for each entry of a list."""

from typing import TextIO

import msgspec

from ctxlint.report.terminal import json_text
from ctxlint.trace.summary import Summary


def write(summary: Summary, out: TextIO) -> None:
    encode = msgspec.json.Encoder().encode
    fields = {"version": 1, **msgspec.structs.asdict(summary)}
    del fields["requests"]
    if summary.what_if is None:
        del fields["what_if"]
    parts = []
    for name, value in fields.items():
        if isinstance(value, list) and value:
            text = b"[\n    %b\n  ]" % b",\n    ".join(map(encode, value))
        else:
            text = encode(value)
        parts.append(b'  "%b": %b' % (name.encode(), text))
    out.write(json_text(b"{\n%b\n}" % b",\n".join(parts)))
