import pytest

from evenhand.domain.correction import Correction
from evenhand.domain.rubric import Example, Rubric, Theme
from evenhand.domain.rubric_advice import advise


def themes(count, first="critical"):
    return [Theme(name=f"t{n}", priority="important" if n else first) for n in range(count)]


def examples(good, bad):
    labels = ["good"] * good + ["bad"] * bad
    return [Example(label=label, response=str(n), reason="r") for n, label in enumerate(labels)]


def correction(text):
    return Correction(judge="j", rubric_text=text, grades={grade: grade for grade in range(1, 6)})


SOUND = Rubric(
    name="tone",
    description="Polite.",
    themes=themes(3),
    grades={grade: {"definition": f"Level {grade}."} for grade in range(1, 6)},
    examples=examples(2, 1),
)


@pytest.mark.parametrize(
    ("changes", "codes"),
    [
        ({}, []),
        ({"themes": themes(5), "examples": examples(5, 5)}, []),
        ({"correction": correction(SOUND.text_fingerprint)}, []),
        ({"description": "TODO: write"}, ["unfinished"]),
        ({"grades": {}}, ["undefined_grades"]),
        ({"grades": SOUND.grades | {4: {"definition": "level 5."}}}, ["same_definition"]),
        ({"themes": themes(2)}, ["few_themes"]),
        ({"themes": themes(6)}, ["many_themes"]),
        ({"themes": themes(3, first="important")}, ["unranked_themes"]),
        ({"examples": []}, ["no_examples"]),
        ({"examples": examples(1, 0)}, ["unbalanced_examples"]),
        ({"examples": examples(2, 5)}, ["unbalanced_examples"]),
        ({"examples": examples(6, 5)}, ["many_examples"]),
        ({"examples": examples(1, 1) * 2}, ["repeated_examples"]),
        (
            {"examples": [*examples(1, 1), Example(label="good", response="x", grade=2)]},
            ["label_against_grade", "unexplained_examples"],
        ),
        ({"correction": correction("other")}, ["lapsed_correction"]),
    ],
)
def test_each_weakness_draws_its_own_advice(changes, codes):
    assert [advice.code for advice in advise(SOUND.replace(**changes))] == codes


def test_advice_says_what_to_add():
    rubric = SOUND.replace(grades={g: SOUND.grades[g] for g in (1, 3, 5)}, examples=examples(3, 1))
    grades, balance = advise(rubric)
    assert grades.message.startswith("Define grades 2, 4.")
    assert balance.message.startswith("Add bad examples. With 3 good and 1 bad")
