import pytest

from evenhand.domain.rubric import GradeDefinition, Rubric, Theme
from evenhand.workflows.refinement.rewording import longest_allowed, read, wording_of

OLD = Rubric(
    name="gear",
    description="Says which boots and which jacket to bring on the walk in question.",
    themes=(Theme(name="accuracy", check=("Is it right?",)),),
    grades={3: GradeDefinition(definition="Generic.", example="Bring a coat.")},
)
GRADES = {str(grade): OLD.definition(grade) for grade in OLD.scale.grades}
CASES = [
    "Stiff boots are best on scree, since loose stones roll under a soft sole and twist ankles.",
    "Hills are lovely in June.",
    "冬季登山需要携带防水外套和保暖手套以及备用电池",
    "Tell me which boots and which jacket to bring on the walk in question",
]


def reworded(**changes):
    reply = wording_of(OLD) | {"grades": GRADES, "edits": [{"part": "x", "reason": "Because."}]}
    reply |= changes
    return read(OLD, CASES, longest_allowed(OLD), reply).rubric


def test_what_the_model_copies_stays_as_the_author_left_it():
    new = reworded(grades=GRADES | {"3": "True, but fits any walk."})
    assert new.themes == OLD.themes
    assert new.grades == {
        3: GradeDefinition(definition="True, but fits any walk.", example="Bring a coat.")
    }


def test_words_that_the_author_wrote_are_no_quotation():
    assert reworded(description=f"{OLD.description} Names the terrain.").description.endswith(
        "terrain."
    )


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (
            {"description": "Like: LOOSE stones roll under a soft sole, and twist ankles"},
            "quotes a case",
        ),
        ({"description": 'Give 1 to "Hills are lovely in June".'}, "quotes a case"),
        ({"description": "好的回答会说需要携带防水外套和保暖手套以及备用。"}, "quotes a case"),
        ({"description": "Be exact. " * 400}, "too long"),
        ({"themes": []}, "changes nothing"),
        ({}, "changes nothing"),
        ({"description": "  "}, "not a valid rubric"),
        ({"description": 4}, "not a valid rubric"),
        ({"themes": [{"name": "a", "priority": "vital", "meaning": "m"}]}, "not a valid rubric"),
        (
            {"themes": [{"name": "a", "priority": "critical", "meaning": "m"}] * 2},
            "not a valid rubric",
        ),
        ({"description": "New.", "edits": []}, "no reason"),
    ],
)
def test_what_is_not_a_general_valid_rubric_is_refused(changes, message):
    with pytest.raises(ValueError, match=message):
        reworded(**changes)


def test_a_theme_that_the_model_forgets_is_kept():
    assert reworded(description="Names the terrain.", themes=[]).themes == OLD.themes
