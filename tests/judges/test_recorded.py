from pathlib import Path

import pytest

from evenhand.domain.case import RecordedGrade
from evenhand.domain.errors import EvenhandError
from evenhand.judges.registry import open_judge
from evenhand.judges.settings import JudgeSettings
from tests.support.asking import RUBRIC, ask, ask_all, question

SEVERAL = """case,judge,criterion,grade
a,gpt-4o,Trail Guide,5
a,gpt-4o,tone,1
a,llama,trail_guide,2
b,llama,trail-guide,3
"""


@pytest.fixture(autouse=True)
def files(own_folder):
    Path("several.csv").write_text(SEVERAL)
    Path("copy.csv").write_text(SEVERAL)
    Path("run#2.csv").write_text("case,grade\na,3\n")


def test_grades_are_picked_by_judge_and_criterion_and_gaps_are_skipped():
    graded, gap = ask_all([question(), question(case="b")], "recorded:several.csv#GPT-4o")
    assert graded.grade == 5
    assert (gap.grade, gap.error) == (None, None)
    assert "No grade" in gap.skipped


def test_grades_without_a_criterion_serve_any_rubric():
    assert ask(spec="recorded:run#2.csv").grade == 3


def test_the_cases_own_grades():
    judgement = ask(
        question(recorded_grades=(RecordedGrade(grade=2, rationale="Thin."),)), "recorded"
    )
    assert (judgement.grade, judgement.rationale) == (2, "Thin.")


def test_grades_that_conflict_are_an_error():
    grades = (RecordedGrade(grade=2), RecordedGrade(grade=4))
    assert "2, 4" in ask(question(recorded_grades=grades), "recorded").error


def test_instructions_are_skipped():
    assert ask(question(rubric=None, instructions="Be kind."), "recorded:run#2.csv").skipped


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("several.csv", "several judges: gpt-4o, llama. .* recorded:several.csv#gpt-4o"),
        ("several.csv#gpt-5", "no judge called 'gpt-5'. Its judges are gpt-4o, llama"),
        ("run#2.csv#gpt-5", "leave out #NAME"),
        ("several.csv#gpt-4o", "criterion 'fluency', only for tone, trail-guide"),
        ("missing.csv#gpt-4o", "missing.csv"),
    ],
)
def test_ambiguity_is_explained_before_any_case(source, message):
    with pytest.raises(EvenhandError, match=message):
        open_judge(f"recorded:{source}", JudgeSettings()).caveats(RUBRIC.replace(name="fluency"))


def test_only_a_named_judge_is_the_same_in_another_file():
    def name(source):
        return open_judge(f"recorded:{source}", JudgeSettings()).name

    assert name("several.csv#llama") == name("copy.csv#llama") != name("copy.csv#gpt-4o")
    assert name("./run#2.csv") == "recorded:run#2.csv"


def test_a_recorded_score_reaches_the_results_and_survives_an_export(cli):
    Path("cases.csv").write_text("id,response\na,Yes.\nb,No.\n")
    Path("grades.csv").write_text("case,grade,score\na,4,3.65\nb,2,\n")

    def scores(file, judge):
        done = cli("test", file, "--rubric", "relevance", "--judge", judge, "--json")
        return [(result["grade"], result["score"]) for result in done.json["results"]]

    assert scores("cases.csv", "recorded:grades.csv") == [(4, 3.65), (2, None)]
    cli("export", "--to", "out.csv")
    assert scores("out.csv", "recorded") == [(4, 3.65), (2, None)]
