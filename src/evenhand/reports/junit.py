"""A run as JUnit XML, for a CI system's test view."""

import re
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from evenhand.domain.reasons import reason, step_lines
from evenhand.domain.result import Outcome, Result
from evenhand.domain.run_figures import count
from evenhand.reports.text import one_line, printable
from evenhand.workflows.results.report import RunReport

_TAGS = {
    Outcome.FAILED: "failure",
    Outcome.SKIPPED: "skipped",
    Outcome.ERROR: "error",
    None: "error",
}
_NOT_CHARACTERS = re.compile("[\ufffe\uffff]")


def junit_xml(report: RunReport) -> str:
    """One test for each result, to be saved as UTF-8. A case that did not run is an error."""
    totals = _totals(report.results)
    root = Element("testsuites", {"name": "evenhand"} | totals)
    started = report.created_at.replace(tzinfo=None).isoformat(timespec="seconds")
    suite = SubElement(
        root, "testsuite", {"name": _safe(report.name), "timestamp": started} | totals
    )
    _add_properties(suite, report)
    for result in report.results:
        _add_test(suite, report, result)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _totals(results: Sequence[Result]) -> dict[str, str]:
    counts = count(results)
    return {
        "tests": str(len(results)),
        "failures": str(counts.failed),
        "errors": str(counts.error + len(results) - counts.total),
        "skipped": str(counts.skipped),
        "time": f"{sum(result.agent_seconds or 0 for result in results):.3f}",
    }


def _add_properties(suite: Element, report: RunReport) -> None:
    facts = {
        "run": str(report.run),
        "judge": report.judge,
        "agent": report.agent,
        "rubrics": ", ".join(figures.version for figures in report.rubrics.values()),
        "gate": " ".join(report.gate.reasons) or report.gate.outcome,
    }
    properties = SubElement(suite, "properties")
    for name, value in facts.items():
        if value:
            SubElement(properties, "property", name=name, value=_safe(value))


def _add_test(suite: Element, report: RunReport, result: Result) -> None:
    # CI systems merge tests that share a class and a name.
    name = result.case if report.repeat == 1 else f"{result.case} [{result.repeat + 1}]"
    test = SubElement(
        suite,
        "testcase",
        classname=_safe(f"{report.name}.{result.rubric or result.type}"),
        name=_safe(name),
        time=f"{result.agent_seconds or 0:.3f}",
    )
    if result.outcome is Outcome.PASSED:
        return
    why = reason(result, report.stopped_by)
    element = SubElement(test, _TAGS[result.outcome], message=_safe(one_line(why, 300)))
    if result.outcome is not Outcome.SKIPPED:
        said = {"Utterance": result.utterance, "Response": result.response}
        parts = [f"{label}: {text}" for label, text in said.items() if text]
        element.text = _safe("\n\n".join([why, *(step_lines(result) or parts)]))


def _safe(text: str) -> str:
    """XML has no way to write most control characters, so they are spelled out."""
    return _NOT_CHARACTERS.sub("\ufffd", printable(text))
