"""The options and defaults of libraries that waste context, where a file's calls have them."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from msgspec import Struct

from ctxlint.code import ir
from ctxlint.code.values import number, strings
from ctxlint.findings import Confidence, Severity, Span
from ctxlint.harness.arguments import WIDE_WINDOW, meets, satisfying
from ctxlint.harness.clocks import shows_date_only
from ctxlint.harness.libraries import Hazard, HazardKind
from ctxlint.harness.model_call import ModelCall
from ctxlint.harness.origins import origins
from ctxlint.harness.requests import model_calls
from ctxlint.harness.routes import head_span, telling_texts
from ctxlint.patterns import lazy_pattern
from ctxlint.project.source import CODE, Kind, SourceFile
from ctxlint.scanning import matches_at

_COMMENT_ON_LIMIT = lazy_pattern(r"(?i)(?:#|//).*(?:limit|\bcap|bound)")
_MANIFESTS = frozenset({Kind.TOML, Kind.JSON, Kind.TEMPLATE})  # `requirements.txt` is a template
_MAJOR = lazy_pattern(rb": ?\"[~^]?(\d+)\.")
_BEFORE_VERSION_ONE = lazy_pattern(
    rb"\"? ?(?:[=~]= ?|[=:] \"[~^]?)0\.|(?: ?>=? ?[\d.]+,)? ?< ?(?:0\.|1(?:\.0)*(?![\d.]))"
)


class Exposure(Struct, frozen=True):
    """A call that has one of its library's hazards."""

    call: ModelCall
    hazard: Hazard
    span: Span  # the option, or for a default, the call
    subject: str  # the same in words

    @property
    def confidence(self) -> Confidence:
        if self.hazard.doubtful or self._is_explained():
            return Confidence.LOW
        return Confidence.MEDIUM if self.hazard.minor else self.call.confidence

    def _is_explained(self) -> bool:
        """Tell a limit that is lifted on purpose, under a comment about it."""
        if self.hazard.kind != "no-step-limit" or not self.hazard.when:
            return False
        file, line = self.call.call.file, self.span.line
        near = (file.line(number) for number in range(max(line - 2, 1), line + 1))
        return any(map(_COMMENT_ON_LIMIT.search, near))

    def severity(self, usual: Severity = Severity.WARNING) -> Severity:
        return Severity.NOTE if self.hazard.minor else usual


def system_texts(call: ModelCall) -> tuple[str, ...]:
    """Return lines by which a call's requests can be recognised in a recorded run."""
    return telling_texts(origins(call.system).texts)


def exposures(file: SourceFile, *kinds: HazardKind) -> Iterator[Exposure]:
    for call in model_calls(file):
        for hazard in call.form.hazards:
            if hazard.kind in kinds and _applies(hazard, call):
                yield _exposure(call, hazard)


def _applies(hazard: Hazard, call: ModelCall) -> bool:
    language = "python" if call.call.file.kind is Kind.PYTHON else "javascript"
    if hazard.only not in (None, language) or not meets(call.call, hazard.when, hazard.unless):
        return False
    # An option that is written out is unlikely to be given again out of sight.
    written = {condition.partition("=")[0] for condition in hazard.when}
    others = {condition.partition("=")[0] for condition in hazard.unless} - written
    if (others or hazard.unless_named) and call.has_unseen_options:
        return False
    if any(call.project.holds(word.encode(), CODE) for word in hazard.unless_named):
        return False
    if hazard.since_stable and call.project.holds(
        hazard.since_stable.encode(), _MANIFESTS, after=_BEFORE_VERSION_ONE
    ):
        return False
    if hazard.before_major and not _is_held_below(call.call.file, *hazard.before_major):
        return False
    if any((number(size.node) or 0) >= WIDE_WINDOW for size in call.given(hazard.window)):
        return False
    layouts = call.given([hazard.time_format]) if hazard.time_format else []
    known = [text for step in layouts for text in strings(step.node, step.frame)]
    return not layouts or (bool(known) and not shows_date_only(known))


def _is_held_below(file: SourceFile, package: str, major: int) -> bool:
    """Tell whether the nearest package.json that names a package asks for an earlier major."""
    for folder in PurePosixPath(file.path).parents:
        manifest = file.project.get(str(folder / "package.json"))
        for asked in matches_at(manifest.data, f'"{package}"'.encode(), _MAJOR) if manifest else ():
            return int(asked[1]) < major
    return False


def _exposure(call: ModelCall, hazard: Hazard) -> Exposure:
    first = hazard.when[0] if hazard.when else ""
    if not first or first in call.form.tools:
        return Exposure(call, hazard, call.span, f"`{call.name}`")
    node = satisfying(call.call, first)[0].node
    written = node.parent if isinstance(node.parent, (ir.Field, ir.Binding)) else node
    return Exposure(call, hazard, head_span(written), f"`{ir.name_of(written) or first}`")
