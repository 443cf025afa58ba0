import pytest

import evenhand
from evenhand.workflows.grading.blindness import is_blind
from tests.support.refining import offset_rows, recorded
from tests.support.team import by_case, hold_round


@pytest.fixture(autouse=True)
def dee_at_the_terminal(cli, monkeypatch):
    """Run 2 corrects run 1, and a closed round has settled c0. Dee has seen none of it."""
    recorded(cli, offset_rows(20))
    evenhand.refine(save=True)
    evenhand.rerun()
    evenhand.calibrate.start(raters=["Ann", "Bo"], cases=["c0", "c1"])
    hold_round(Ann=by_case, Bo=lambda item: 3)
    evenhand.calibrate.agree("c0", 1)
    evenhand.grade.save(evenhand.grade.queue(rater="Dee")[-1], 4, rater="Dee")
    monkeypatch.setenv("EVENHAND_RATER", "dee")


def no_longer_blind(workspace):
    items = evenhand.grade.queue(rater="Dee", again=True)
    with workspace.reading() as db:
        return {i.response.case for i in items if not is_blind(db, "Dee", i, 3)}


@pytest.mark.sqlite_only
@pytest.mark.parametrize(
    "command",
    [
        "spot-check 1 --worth-a-look",
        "compare 1 2",
        "refine 1 --dry-run",
        "proposal show",
        "examples suggest 1",
        "calibrate show --all",
        "calibrate reference",
        "agreement",
    ],
)
def test_a_grade_that_the_terminal_gives_away_ends_blindness(cli, workspace, command):
    assert cli(*command.split(), "--json").code == 0
    assert no_longer_blind(workspace) == set()
    words = cli(*command.split()).words.replace(":", " ").split()
    assert set() < no_longer_blind(workspace) <= set(words)


def test_the_html_report_gives_away_its_worst_cases(cli, workspace):
    cli("report", 1, "--json", "--html", "report.html")
    assert len(no_longer_blind(workspace)) == 8
