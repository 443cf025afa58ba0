"""The rule, and its effect on a spot check. tests/web/test_blindness.py walks the front ends."""

import pytest

import evenhand
from evenhand.domain.rubric import Example, Rubric
from evenhand.workflows.grading import blindness
from evenhand.workflows.grading.run_queue import RunQueue
from evenhand.workflows.grading.sample_queue import SampleQueue
from evenhand.workflows.trust.spot_checks import spot_check_status
from tests.support.sets import write_csv
from tests.support.team import judged_run, number_of


def show(workspace, rater, keep=lambda result: True):
    shown = filter(keep, evenhand.report(1).results)
    blindness.record(workspace, rater, blindness.of_results(workspace, 1, shown))


def test_a_new_reason_leaves_a_grade_blind_and_a_new_grade_does_not(cli, workspace):
    judged_run(cli, [5])
    item = evenhand.grade.save(evenhand.grade.queue(rater="Ann")[0], 2, rater="Ann")
    show(workspace, "ann")
    item = evenhand.grade.save(item, 2, "Thin.", rater="Ann")
    assert (item.own.blind, evenhand.report().results[0].blind) == (True, True)
    item = evenhand.grade.save(item, 5, "Thin.", rater="Ann")
    assert not item.own.blind
    assert not evenhand.grade.save(item, 5, "Fine.", rater="Ann").own.blind


@pytest.mark.parametrize("spot_check", [False, True])
def test_a_file_of_grades_by_someone_who_has_looked_is_not_blind(cli, workspace, spot_check):
    judged_run(cli, [5, 5])
    show(workspace, "Ann", lambda result: result.case == "c1")
    rows = [{"case": case, "rater": "Ann", "grade": 5} for case in ("c1", "c2")]
    report = evenhand.report(ratings=write_csv("ratings.csv", rows), spot_check=spot_check)
    assert [result.blind for result in report.results] == [False, True]


def test_a_sheet_keeps_back_examples_that_are_other_cases(workspace):
    examples = [
        Example(label="bad", response="Two\nlines.", grade=1),
        Example(label="good", response="From nowhere.", grade=5),
    ]
    rows = [{"id": "a", "response": "First."}, {"id": "b", "response": "Two\r\nlines. "}]
    rubric = Rubric(name="gear", description="Fits.", examples=examples)
    evenhand.align([row | {"ai_grade": 3} for row in rows], rubric, judge="recorded")
    queue = RunQueue(workspace, 1, "Ann")
    sheet = queue.sheet(0)
    assert [one.response for one in sheet.items[0].rubric.examples] == ["From nowhere."]
    queue.show_examples(sheet.kept_back)
    assert len(queue.sheet(0).items[0].rubric.examples) == 2
    assert [queue.grade(item, 3).own.blind for item in queue.items()] == [True, False]


@pytest.mark.sqlite_only
class TestAfterReadingTheFailures:
    """Of 120 responses the judge passes 78 and people 66, which is 55%."""

    @pytest.fixture
    def queue(self, cli, workspace):
        judged_run(cli, [5] * 78 + [2] * 42)
        show(workspace, "Ann", lambda result: result.grade < 4)
        evenhand.spot_check(size=30)
        return SampleQueue(workspace, 1, "Ann")

    @staticmethod
    def truly(item):
        return 5 if number_of(item) <= 66 else 2

    def test_the_whole_sample_counts_and_says_what_was_not_blind(self, queue):
        for item in queue.items():
            queue.grade(item, self.truly(item))
        rate = spot_check_status().rubrics["gear"].human
        assert rate.estimate == pytest.approx(0.55, abs=0.08)
        assert rate.interval[0] < 0.55 < rate.interval[1]
        assert (rate.spot_checks, rate.not_blind in (10, 11)) == (30, True)
        assert "Not blind" in rate.caveats[0]

    def test_skipping_what_one_has_seen_gives_no_estimate(self, queue):
        for item in queue.items():
            if number_of(item) <= 78:
                queue.grade(item, self.truly(item))
        standing = spot_check_status().rubrics["gear"]
        assert (standing.human, "no random sample" in standing.obstacle) == (None, True)
        assert evenhand.report().pass_rate["gear"].human is None


@pytest.mark.sqlite_only
def test_a_spot_check_changed_on_the_runs_sheet_moves_the_estimate_or_says_why_not(cli, workspace):
    judged_run(cli, [3] * 10)
    evenhand.spot_check()
    sample, run = SampleQueue(workspace, 1, "Ann"), RunQueue(workspace, 1, "Ann")
    for item in sample.items():
        sample.grade(item, 2)
    first, second, *_ = run.items()
    run.grade(first, 5)
    before = spot_check_status().rubrics["gear"].human
    assert before.estimate == pytest.approx(0.1)
    show(workspace, "Ann")
    run.grade(second, 5)
    after = spot_check_status().rubrics["gear"].human
    assert (after.estimate, "1 change of a grade" in after.caveats[0]) == (before.estimate, True)
