"""SARIF 2.1.0, for code scanning."""

from collections import Counter
from pathlib import Path
from typing import Any, TextIO
from urllib.parse import quote

from ctxlint import __version__
from ctxlint.findings import Finding, Label
from ctxlint.fingerprints import code_of
from ctxlint.report.json import dump
from ctxlint.report.summary import footnotes
from ctxlint.results import Report
from ctxlint.rule import Page

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_BASE = "%SRCROOT%"
# Square brackets would make a link.
_ESCAPES = str.maketrans({"[": "\\[", "]": "\\]", "\\": "\\\\"})

_Object = dict[str, Any]


def write(report: Report, out: TextIO) -> None:
    rules = list(report.pages)
    seen: Counter[str] = Counter()
    results = []
    for finding in report.findings:
        path = finding.primary.span.path
        name = f"{finding.rule}:{path}:{code_of(finding, report.files[path])}"
        seen[name] += 1
        result = _result(finding, report)
        result["partialFingerprints"] = {"ctxlint/v1": f"{name}:{seen[name]}"}
        results.append(result | {"ruleIndex": rules.index(finding.rule)})
    driver = {
        "name": "ctxlint",
        "semanticVersion": __version__,
        "rules": [_rule(page) for page in report.pages.values()],
    }
    run = {
        "tool": {"driver": driver},
        "originalUriBaseIds": {_BASE: {"uri": Path.cwd().as_uri().removesuffix("/") + "/"}},
        "columnKind": "unicodeCodePoints",
        "invocations": [_invocation(report)],
        "results": results,
    }
    dump({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, out)


def _rule(page: Page) -> _Object:
    return {
        "id": page.rule,
        "shortDescription": {"text": page.summary},
        "fullDescription": {"text": page.summary},
        "help": {"text": page.text.strip(), "markdown": page.markdown},
    }


def _result(finding: Finding, report: Report) -> _Object:
    lines = [finding.message, *(f"{title}: {text}" for title, text in footnotes(finding))]
    result = {
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": _message("\n".join(lines)),
        "locations": [_location(finding.primary, report)],
        "properties": {"confidence": finding.confidence},
    }
    if finding.related:
        steps = [_location(label, report) for label in (finding.primary, *finding.related)]
        result["relatedLocations"] = [step | {"id": n} for n, step in enumerate(steps[1:], 1)]
        flow = {"locations": [{"location": step} for step in steps]}
        result["codeFlows"] = [{"threadFlows": [flow]}]
    return result


def _location(label: Label, report: Report) -> _Object:
    span = label.span
    region = {
        "startLine": span.line,
        "startColumn": span.column,
        "endLine": span.end_line,
        "endColumn": span.end_column,
    }
    location = {"physicalLocation": _artifact(span.path, report) | {"region": region}}
    return location | ({"message": _message(label.message)} if label.message else {})


def _artifact(path: str, report: Report) -> _Object:
    return {"artifactLocation": {"uri": quote(report.shown(path)), "uriBaseId": _BASE}}


def _message(text: str) -> _Object:
    return {"text": text.translate(_ESCAPES)}


def _invocation(report: Report) -> _Object:
    notifications: list[_Object] = [
        {"level": "error", "message": _message(text)} for text in report.failures
    ]
    notifications += [
        {
            "level": "warning",
            "message": _message(problem.message),
            "locations": [{"physicalLocation": _artifact(problem.path, report)}],
        }
        for problem in (*report.problems, *report.outdated)
    ]
    return {"executionSuccessful": not report.failures, "toolExecutionNotifications": notifications}
