"""Adding people's grades to a run from a file."""

from fastapi import APIRouter, Response

from evenhand.domain.errors import EvenhandError
from evenhand.domain.events import SILENT, NoticeKeeper
from evenhand.domain.fix import Remark
from evenhand.domain.reading import describe
from evenhand.domain.wording import listed
from evenhand.web.column_form import RATINGS, sent_columns
from evenhand.web.run_frame import run_of
from evenhand.web.visit import MakerVisit, Submitted
from evenhand.workflows.project.input_files import ratings_from
from evenhand.workflows.runs.verbs import report

router = APIRouter(prefix="/runs")


@router.post("/{number}/ratings")
def add_ratings(visit: MakerVisit, number: int, form: Submitted) -> Response:
    """Grades cannot be taken back, so the page's form has a doubtful reading confirmed first."""
    run, keeper = run_of(visit, number), NoticeKeeper(SILENT)
    columns = sent_columns(visit, form, RATINGS)
    try:
        with columns.held.file() as file:
            if "check" in form:
                read = ratings_from(file, None, visit.site.settings, SILENT)
                if read.notices or read.reading.unused or "grade" not in read.reading.columns:
                    notes = [describe(read.reading), *read.notices]
                    return visit.page(
                        "check_columns.html", form=columns, run=run, error=None, notes=notes
                    )
            chosen = columns.column_map
            report(run.id, ratings=file, map_ratings=chosen, workspace=visit.store, listener=keeper)
    except EvenhandError as fault:
        return visit.page(
            "check_columns.html", 400, form=columns, run=run, error=str(fault), notes=[]
        )
    visit.site.uploads.drop(columns.held)
    visit.note(f"imported human grades from {file.name}")
    raters = listed(keeper.readings[0].raters)
    told = Remark(f"Read the grades in {file.name}, by {raters}.", *keeper.notices)
    return visit.redirect(f"/runs/{number}", told)
