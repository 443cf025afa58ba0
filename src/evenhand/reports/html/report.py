"""A run as one page that needs nothing else."""

from importlib.metadata import version

from markupsafe import Markup

from evenhand.reports import advice, failure_words, gate_words, probe_words, rate_words
from evenhand.reports.html.conclusions import answers, unknowns
from evenhand.reports.html.environment import environment, stylesheet
from evenhand.reports.text import printable
from evenhand.workflows.trust.dossier import Dossier


def html_report(dossier: Dossier) -> str:
    page = environment().get_template("report.html")
    html = page.render(
        dossier=dossier,
        report=dossier.report,
        answers=list(answers(dossier)),
        unknowns=list(unknowns(dossier)),
        verdict_reasons=advice.verdict_reasons,
        next_step=advice.next_step,
        gate_words=gate_words,
        failure_words=failure_words,
        probe_words=probe_words,
        rate_words=rate_words,
        stylesheet=Markup(stylesheet()),
        version=version("evenhand"),
    )
    return printable(html)
