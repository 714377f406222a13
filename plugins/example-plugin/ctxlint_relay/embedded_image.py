"""An image is pasted into an instruction file as a data URL.

## Why it costs
The model gets the base64 as text: it sees no picture, and every later request reads it again.

## Example
```markdown title=AGENTS.md
Match this layout: ![home page](data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAf)
```

## Use instead
```markdown title=AGENTS.md
Match the layout in `design/home.png`.
```

## Not reported
An image in a file that no agent loads, such as a README.
"""

from collections.abc import Iterator

from ctxlint.api import Finding, Kind, SourceFile, check, lazy_pattern, page
from ctxlint.api.prompts import prompts_in

PAGE = page("embedded-image", __doc__)

_DATA_URL = lazy_pattern(r"data:image/[\w.+-]+;base64,[A-Za-z0-9+/=]{32,}")


@check("embedded-image", {Kind.MARKDOWN})
def in_prompts(file: SourceFile) -> Iterator[Finding]:
    if not file.holds(b"base64"):
        return
    for prompt in prompts_in(file):
        for url in _DATA_URL.finditer(prompt.text):
            yield Finding(
                message="an image is pasted into the prompt as text",
                primary=prompt.span(*url.span()).label(f"{len(url[0]):,} characters"),
                help="save it as a file, and give its path",
            )
