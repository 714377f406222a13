"""From a setting's uses to a verdict."""

from collections.abc import Iterable

from ctxlint.findings import Confidence
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import Project
from ctxlint.project.source import CODE, Kind
from ctxlint.scanning import occurrences
from ctxlint.settings.gates import gate_in_code
from ctxlint.settings.line_filters import lead_of
from ctxlint.settings.names import is_about_quality
from ctxlint.settings.options import gate_in_prose
from ctxlint.settings.passages import Passage
from ctxlint.settings.setting import DeadSetting, Setting
from ctxlint.settings.value_trail import Trail, Use

_LONGEST_ROUTE = 6
_SCRIPTED = CODE | {Kind.SHELL}
# Most names that are built are those of files, ids and events.
_LOOKS_UP = lazy_pattern(
    rb"(?i)getattr\(|env|(?:conf|cfg|setting|option|limit|default)\w*(?:\(\))?(?:\[|\.get\w*\(|\()"
    rb"|\b(?:\w+_)?(?:key|attr|field|var|setting)(?:_?name)? ?=|\$\{!|eval "
)


def judge(
    setting: Setting, trail: Trail, uses: Iterable[Use], confidence: Confidence
) -> DeadSetting | None:
    """Return the verdict, or None as soon as one use takes effect by default."""
    gates, reads = [], []
    title = f"{setting.section} {setting.name}"  # `monitor.interval` is a monitor interval
    for use in uses:
        if use is None:
            return None
        in_prose = isinstance(use, Passage)
        gate = gate_in_prose(use, title) if isinstance(use, Passage) else gate_in_code(use, title)
        if gate is None:
            return None
        gates.append(gate)
        reads.append(use.span.label("used here" if in_prose else "read here"))
    if _may_be_named_at_run_time(trail.project, setting.name):
        return None
    if gates:
        return DeadSetting(setting, "gated", Confidence.MEDIUM, tuple(reads), gates[0])
    is_a_count = setting.default is not None and setting.default > 1 and setting.default % 1 == 0
    if is_about_quality(setting.name) and not is_a_count:
        confidence = Confidence.LOW
    route = tuple(dict.fromkeys(trail.route))[:_LONGEST_ROUTE]
    return DeadSetting(setting, "dropped" if route else "unread", confidence, route)


def _may_be_named_at_run_time(project: Project, name: str) -> bool:
    """Whether code looks up a name with this one's start or end, as in `f"{kind}_timeout"`."""
    whole = name.encode()
    for cut in (index for index, letter in enumerate(name) if index and letter == "_"):
        start, end = whole[: cut + 1], whole[cut:]
        for word, forms in (
            (start, (start + b"{", start + b"${", start + b'" +', start + b"' +")),
            (end, (b"}" + end + b'"', b"}" + end + b"'", b"}" + end + b"`", b'+ "' + end + b'"')),
        ):
            files = project.containing(word, _SCRIPTED)
            places = (
                (f.data, at) for f in files for form in forms for at in occurrences(f.data, form)
            )
            if any(_LOOKS_UP.search(lead_of(data, at)) for data, at in places):
                return True
    return False
