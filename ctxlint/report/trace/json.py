"""The summary for programs to read, with a line for each entry of a list."""

import re
from typing import TextIO

import msgspec

from ctxlint.trace.summary import Summary

# Control characters and direction overrides that JSON allows, but a terminal would act on.
_UNPRINTABLE = rb"\xc2[\x80-\x9f]", rb"\xe2(?:\x80[\xa8-\xae]|\x81[\xa6-\xa9])"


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
    document = b"{\n%b\n}\n" % b",\n".join(parts)
    for pattern in _UNPRINTABLE:
        document = re.sub(pattern, lambda found: b"\\u%04x" % ord(found[0].decode()), document)
    out.write(document.decode())
