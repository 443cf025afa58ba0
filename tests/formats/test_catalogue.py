from importlib.resources import files

import pytest

from evenhand.domain.rubric import Theme
from evenhand.domain.rubric_advice import advise
from evenhand.formats.catalogue import builtin_rubrics, find_theme, meaning_of, themes
from evenhand.formats.rubric_file import parse_rubric

BUILT_IN = [
    "compare-meaning",
    "groundedness",
    "intent-resolution",
    "investor-relations",
    "policy-adherence",
    "relevance",
    "status-report",
    "task-completion",
    "task-success",
    "tool-use",
]


def test_each_of_thirteen_themes_is_found_by_all_its_names():
    assert len(themes()) == 13
    for theme in themes():
        assert {find_theme(name.upper()) for name in theme.names} == {theme}


@pytest.mark.parametrize(
    ("typed", "key"),
    [
        ("faithfulness", "groundedness"),
        ("Coherence", "clarity"),
        ("Citation & traceability", "citation"),
        ("context_awareness", "context-awareness"),
        ("Reasoning quality", "reasoning"),
    ],
)
def test_other_names(typed, key):
    assert find_theme(typed).key == key


def test_a_rubrics_own_meaning_beats_the_catalogues():
    assert meaning_of(Theme(name="accuracy", meaning="Right prices.")) == "Right prices."
    assert meaning_of(Theme(name="Accuracy")) == find_theme("accuracy").definition
    assert find_theme("warmth") is None


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_built_in_rubric_is_a_complete_file_that_takes_our_own_advice(name):
    assert list(builtin_rubrics()) == BUILT_IN
    rubric = builtin_rubrics()[name]
    file = files("evenhand.formats") / "builtin" / "rubrics" / f"{name}.yaml"
    assert parse_rubric(file.read_text("utf-8"), name) == rubric
    assert all(rubric.grades[grade].example for grade in rubric.scale.grades)
    assert advise(rubric) == []
