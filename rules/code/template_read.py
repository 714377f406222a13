"""For the page: in code, a template that is sent only to have values put in, and is written back.

Not reported: a prompt that asks for content which takes judgement.
"""

from collections.abc import Iterator

from ctxlint.api import CODE, Confidence, Estimate, Evidence, Finding, SourceFile, check
from ctxlint.api.cost import Usage, amount, estimates, rates_for
from ctxlint.api.loops import Filling, fillings, head_span


@check("template-read", CODE)
def templates_filled_by_a_model(file: SourceFile) -> Iterator[Finding]:
    for filling in fillings(file):
        yield Finding(
            message="the model is sent a template only to put values into it",
            primary=head_span(filling.read).label("the template is read here"),
            related=(
                head_span(filling.order).label("the model is told to substitute values"),
                head_span(filling.write).label("its answer is written back here"),
            ),
            why="the text is paid for twice, once as input and once as output",
            help="render it in code, and assert that no placeholder survives",
            confidence=Confidence.MEDIUM,
            estimate=_round_trip(filling),
            evidence=Evidence(path=filling.path),
        )


def _round_trip(filling: Filling) -> Estimate | None:
    template = filling.template
    if template is None:
        return None
    tokens = estimates.tokens_in(len(template.text))
    cost = rates_for(template.project.config).ite(Usage(input=tokens, output=tokens))
    return Estimate(float(round(cost)), f"{amount(tokens)} tokens are read and written once")
