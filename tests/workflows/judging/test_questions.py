"""The judge that gates is asked as the judge that was measured."""

from datetime import date
from pathlib import Path

import pytest

import evenhand
from evenhand.domain.correction import Correction
from evenhand.domain.form import Form
from evenhand.domain.response import Response
from evenhand.domain.rubric import Rubric
from evenhand.domain.validation import Validation
from evenhand.formats.rubric_writing import rubric_yaml
from evenhand.workflows.judging.questions import question_about
from tests.support.sets import as_told, cases, write_rubric

pytestmark = pytest.mark.sqlite_only

GRADE, REASONS, SCORE = ["grade"], ["rationale", "grade"], ["rationale", "grade", "score"]
GEAR = Rubric(name="gear", description="A good answer gives fitting advice.")
GRADED = cases([1, 2, 3, 4, 5] * 8, [1, 2, 3, 4, 5] * 8)
FRESH = [{"utterance": "New?", "response": "A new answer, worth 4."}]


@pytest.fixture
def asked(judge_server):
    """Does something, and gives what the judge was last asked for."""
    judge_server.script = as_told

    def asked(verb, rows, rubric, **options):
        verb(rows, rubric, **{"judge": "openai:m", "cache": False} | options)
        return list(judge_server.requests[-1].schema["properties"])

    return asked


def evaluate(rows, rubric, judge, cache, explain=False):
    row = rows[0]
    evenhand.Evaluator(rubric, judge=judge, explain=explain)(
        query=row["utterance"], response=row["response"]
    )


def test_an_unmeasured_rubric_is_asked_cheaply_unless_reasons_are_wanted(asked):
    assert asked(evenhand.test, FRESH, GEAR) == GRADE
    assert asked(evenhand.test, FRESH, GEAR, reasons=True) == SCORE
    assert asked(evaluate, FRESH, GEAR) == GRADE
    assert asked(evaluate, FRESH, GEAR, explain=True) == SCORE


def test_a_run_that_no_one_graded_validates_nothing(asked):
    assert asked(evenhand.align, FRESH, GEAR) == SCORE
    assert asked(evenhand.test, FRESH, GEAR) == GRADE


def test_a_validated_judge_gets_the_very_request_that_was_measured(asked, judge_server):
    asked(evenhand.align, GRADED, write_rubric())
    measured = {request.raw for request in judge_server.requests}
    for verb in (evenhand.test, evaluate):
        judge_server.requests.clear()
        asked(verb, GRADED[:1], "gear.yaml")
        assert [request.raw in measured for request in judge_server.requests] == [True]
    assert asked(evenhand.test, FRESH, "gear.yaml", judge="openai:other") == GRADE


def test_a_run_from_before_the_validation_does_not_borrow_it(asked):
    asked(evenhand.test, FRESH, GEAR)
    asked(evenhand.align, GRADED, GEAR)
    assert evenhand.report(1, require_validated=True).trust["gear"].status == "not_validated"
    assert evenhand.test(FRESH, GEAR, judge="openai:m").trust["gear"].status == "validated"


def test_records_that_do_not_say_were_measured_with_reasons_and_no_score(asked):
    record = Validation(
        rubric=GEAR.fingerprint,
        judge="openai:m",
        measured_on=date(2026, 1, 1),
        cases=40,
        verdict="aligned",
    )
    correction = Correction(
        judge="openai:m", rubric_text=GEAR.text_fingerprint, grades={1: 1, 2: 3, 3: 4, 4: 4, 5: 5}
    )
    for rubric in (GEAR.replace(validations=(record,)), GEAR.replace(correction=correction)):
        Path("gear.yaml").write_text(rubric_yaml(rubric), "utf-8")
        assert "asked_for" not in Path("gear.yaml").read_text("utf-8")
        assert asked(evaluate, FRESH, "gear.yaml", explain=True) == REASONS
        assert asked(evenhand.test, FRESH, "gear.yaml", reasons=True) == REASONS
    assert asked(evenhand.align, FRESH, "gear.yaml") == REASONS


def test_a_correction_fitted_on_grades_alone_keeps_to_them(asked):
    asked(evenhand.test, cases([2, 3, 4, 5] * 10, [1, 2, 3, 4] * 10), write_rubric())
    evenhand.refine(by="correction", save=True)
    assert asked(evaluate, FRESH, "gear", explain=True) == GRADE
    report = evenhand.test(FRESH, "gear", judge="openai:m", reasons=True)
    assert (report.results[0].raw_grade, report.results[0].grade) == (4, 3)
    assert any("gives no reasons" in notice for notice in report.notices)


@pytest.mark.parametrize(
    ("given", "kept"), [({"score": 3.7}, 3.7), ({}, None), ({"score": 37}, None)]
)
def test_the_score_is_kept_and_a_reply_without_a_usable_one_still_counts(judge_server, given, kept):
    judge_server.script = lambda request: {"rationale": "Fine.", "grade": 4} | given
    for _ in range(2):
        [result] = evenhand.align(FRESH, GEAR, judge="openai:m").results
        assert (result.grade, result.score) == (4, kept)
    assert len(judge_server.requests) == 1


@pytest.mark.parametrize("text", ["Café\r\nopens.", "Cafe\u0301\ropens.\n", "Café \nopens."])
def test_a_case_does_not_meet_its_own_example_however_it_was_saved(text):
    rubric = Rubric.model_validate(
        {
            "name": "hours",
            "description": "Gives the hours.",
            "grades": {5: {"definition": "Right.", "example": "Café\nopens."}},
            "examples": [{"label": "good", "utterance": "Hi\nWhen?", "response": "Café\nopens."}],
        }
    )
    response = Response(case="1", utterance="Hi\r\nWhen?", text=text)
    shown = question_about(response, rubric, Form.GRADE).rubric
    assert (shown.examples, shown.grades[5].example) == ((), None)
