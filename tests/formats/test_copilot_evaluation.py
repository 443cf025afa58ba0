from pathlib import Path

from evenhand.domain.case import CaseType, Operator
from evenhand.formats.cases import read_cases
from evenhand.formats.copilot_evaluation import with_rubrics

METHODS = (
    "ExactMatch,",
    "PartialMatch,",
    "CompareMeaning,70",
    "Compare meaning,50",
    "GeneralQuality,",
)


def read(*methods):
    rows = "".join(f"Q,E,{method}\n" for method in methods)
    Path("f.csv").write_text(f"Prompt,Expected response ,Test Method Type,Passing Score\n{rows}")
    return read_cases("f.csv")


def test_a_text_match_is_checked_without_a_judge():
    found = read(*METHODS)
    assert [(case.type, case.operator) for case in found.cases[:2]] == [
        (CaseType.RESPONSE_MATCH, Operator.EQUALS),
        (CaseType.RESPONSE_MATCH, Operator.CONTAINS),
    ]
    assert found.reading.unused == ()


def test_the_passing_score_sets_the_grade_unless_the_run_has_a_rubric():
    cases = read(*METHODS).cases
    judged, _ = with_rubrics(cases, has_rubric=False)
    assert [(case.rubric, case.passing_grade) for case in judged[2:]] == [
        ("compare-meaning", 4),
        ("compare-meaning", 3),
        ("relevance", None),
    ]
    kept, (notice,) = with_rubrics(cases, has_rubric=True)
    assert (kept, "2 cases is not used" in notice) == (cases, True)


def test_a_method_or_score_that_cannot_be_followed_is_refused_by_row():
    found = read("CapabilityUse,", "CompareMeaning,0.7", "CompareMeaning,")
    assert [problem.place for problem in found.problems] == ["row 2", "row 3"]
