from evenhand.domain.run import Status
from evenhand.store import runs
from evenhand.store.tables.runs import results
from evenhand.workflows.results.counts import tally_of
from evenhand.workflows.results.heading import heading_of
from evenhand.workflows.results.summary import cell, summary_of
from evenhand.workflows.runs import verbs
from tests.support.sets import cases, write_csv


def summary(workspace, run=1):
    return summary_of(workspace, heading_of(run, workspace=workspace))


def aligned(grades, people=()):
    rows = [row | {"ai_grade": g} for row, g in zip(cases(grades, people), grades, strict=True)]
    verbs.align(rows, "relevance", judge="recorded")


def test_the_figures_are_kept_until_someone_gives_a_grade(workspace):
    aligned([5, 3, 1], [5, 4])
    first = summary(workspace)
    assert summary(workspace) is first
    assert first.positions("relevance", "strict") == first.positions(None, cell(4, 3)) == [1]

    verbs.report(ratings=write_csv("g.csv", [{"case": "c3", "rater": "Ann", "grade": 3}]))
    assert summary(workspace).report.alignment["relevance"].cases == 3
    assert summary(workspace).positions("relevance", "major") == [2]


def test_replies_that_arrive_after_a_cancel_are_counted(workspace):
    def settle(outcome):
        with workspace.writing() as db:
            db.execute(results.update().where(results.c.position > 0).values(outcome=outcome))

    def done():
        heading = heading_of(1, workspace=workspace)
        return tally_of(workspace, heading)[0].total, summary(workspace).report.counts.total

    aligned([5, 5, 5])
    settle(None)
    with workspace.writing() as db:
        runs.set_status(db, 1, Status.CANCELLED)
    assert done() == (1, 1)
    settle("passed")
    assert done() == (3, 3)
