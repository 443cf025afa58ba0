from datetime import UTC, datetime, timedelta

from evenhand.workflows.raters.due_checks import due_checks
from tests.support import grading
from tests.support.team import (
    TEAM,
    by_case,
    hold_round,
)


def test_a_check_falls_due(calibrate, discussed, workspace):
    def causes(days_on=0):
        with workspace.reading() as db:
            today = datetime.now(UTC) + timedelta(days=days_on)
            return [one.cause for one in due_checks(db, today, 30)]

    assert (causes(29), causes(31)) == ([], ["too_long"])
    grading.save_grade(1, 9, 3, rater="Dee")
    calibrate("clarify", 3, "Right, but generic.")
    assert causes() == ["new_rater", "rubric_changed"]
    assert "New since the last check: Dee" in calibrate("status").words
    calibrate("check", *TEAM, "--rater", "Dee")
    hold_round(Ann=by_case, Bo=by_case, Dee=by_case)
    assert causes() == []
