from hypothesis import given, settings
from hypothesis import strategies as st

from ctxlint.prose.markdown import Document

TEXT = """\
---
description: Ships it: fast
tools:
  - Bash
---
# Release

<process>
## Steps
Run these:

1. Build it.
   ```bash
   # not a heading
   make
   ```
   - A detail
2. Ship it.

| Option | Default |
|---|---|
| `A` | 1 |
</process>
> Quoted
"""


def test_front_matter_need_not_be_valid_yaml():
    assert Document(TEXT).front_matter == {"description": "Ships it: fast", "tools": "- Bash"}


def test_headings_and_tags_nest_and_fences_hide_them():
    assert [section.titles for section in Document(TEXT).sections] == [
        (),
        ("Release",),
        ("process", "Release"),
        ("Steps", "process", "Release"),
        ("Release",),
    ]


def test_blocks_know_what_introduces_them():
    blocks = Document(TEXT).sections[3].blocks
    assert [(b.kind, b.text.strip(), [i.text for i in b.introductions()]) for b in blocks] == [
        ("paragraph", "Run these:", []),
        ("item", "Build it.", ["Run these:"]),
        ("fence", "# not a heading\n   make", ["Build it.", "Run these:"]),
        ("item", "A detail", ["Build it.", "Run these:"]),
        ("item", "Ship it.", ["Run these:"]),
        ("row", "| Option | Default |", []),
        ("row", "| `A` | 1 |", []),
    ]


PIECES = [
    "\n",
    "\n\n",
    "# ",
    "- ",
    "1. ",
    "> ",
    "```",
    "~~~",
    "<a>",
    "</a>",
    "|",
    "-",
    " ",
    "é",
    "\r",
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_blocks_lie_in_order_inside_their_sections(text):
    position = 0
    for section in Document(text).sections:
        for block in section.blocks:
            assert max(position, section.start) <= block.start <= block.end <= section.end
            position = block.end
