"""A fix, worded for a reader who has pages and buttons."""

from markupsafe import Markup

from evenhand.domain.fix import Fix, Remark
from evenhand.reports.html.environment import worded_html

# The page that does what a command does. `{}` takes the command's first argument.
_PAGES = {
    "align": "/runs/new",
    "test": "/runs/new",
    "runs": "/runs",
    "report": "/runs/{}/full",
    "rerun": "/runs/{}",
    "cancel": "/runs/{}",
    "failures": "/runs/{}/failures",
    "compare": "/compare?before={}&after={}&samples={samples}",
    "probe": "/runs/{}/trust/probe",
    "grade": "/runs/{}/grade",
    "spot-check": "/runs/{}/spot-check",
    "refine": "/runs/{}/refine",
    "examples": "/runs/{}/full",
    "proposal": "/proposals/{}",
    "rubric": "/rubrics",
    "rubric new": "/rubrics/new",
    "calibrate": "/raters/rounds/{}",
    "calibrate start": "/raters/new",
    "calibrate status": "/raters",
}
# Whoever runs the server does these, and can do them only in a terminal.
_OPERATORS = ("copy", "user add", "worker")


def _page_for(fix: Fix) -> str | None:
    return _PAGES.get(fix.action) or _PAGES.get(fix.action.partition(" ")[0])


def as_text(fix: Fix) -> str:
    return str(fix) if fix.action in _OPERATORS else f"{fix.advice}."


def _as_html(fix: Fix) -> str:
    page = _page_for(fix)
    numbers = [argument for argument in fix.arguments if isinstance(argument, int)]
    if page is None or page.count("{}") > len(numbers):
        return as_text(fix)
    address = page.format(*numbers, samples="yes" if ("samples", True) in fix.options else "no")
    return Markup('<a href="{}">{}</a>.').format(address, fix.advice)


def with_links(message: str) -> Markup:
    return worded_html(message, _as_html)


def for_reader(message: str, is_maker: bool) -> str:
    """A rater has neither a terminal nor the pages that a command stands for."""
    if is_maker:
        return message
    parts = Remark(message).parts
    return Remark.joined("", *(p for p in parts if not (isinstance(p, Fix) and p.action)))
