"""The public Python interface. Use these names through `import evenhand`."""

from evenhand.api import calibrate, examples, grade, proposal, rubric, token, user
from evenhand.api.serving import serve
from evenhand.domain.alignment import Alignment
from evenhand.domain.errors import EvenhandError
from evenhand.domain.events import Listener
from evenhand.domain.result import Result
from evenhand.domain.rubric import Rubric
from evenhand.workflows.failures.verbs import failures
from evenhand.workflows.judging.evaluator import Evaluator
from evenhand.workflows.project.copying import copy
from evenhand.workflows.project.init import init
from evenhand.workflows.raters.agreement import agreement
from evenhand.workflows.refinement.verbs import refine
from evenhand.workflows.results.comparison import compare
from evenhand.workflows.results.export import export
from evenhand.workflows.results.inspection import explain, runs
from evenhand.workflows.results.report import RunReport
from evenhand.workflows.results.trend import trend
from evenhand.workflows.runs.cancelling import cancel
from evenhand.workflows.runs.verbs import align, dry_run, report, rerun, test
from evenhand.workflows.runs.workers.worker import worker
from evenhand.workflows.sets.convert import convert
from evenhand.workflows.trust.probe import probe
from evenhand.workflows.trust.spot_checks import spot_check

__all__ = [
    "Alignment",
    "Evaluator",
    "EvenhandError",
    "Listener",
    "Result",
    "Rubric",
    "RunReport",
    "agreement",
    "align",
    "calibrate",
    "cancel",
    "compare",
    "convert",
    "copy",
    "dry_run",
    "examples",
    "explain",
    "export",
    "failures",
    "grade",
    "init",
    "probe",
    "proposal",
    "refine",
    "report",
    "rerun",
    "rubric",
    "runs",
    "serve",
    "spot_check",
    "test",
    "token",
    "trend",
    "user",
    "worker",
]
