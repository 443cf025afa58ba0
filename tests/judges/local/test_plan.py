import pytest

from evenhand.domain.judgement import Question
from evenhand.domain.response import Response, Turn
from evenhand.domain.rubric import Rubric
from evenhand.domain.scale import ONE_TO_FIVE, Scale
from evenhand.formats.catalogue import builtin_rubrics, themes
from evenhand.judges.local import scoring
from evenhand.judges.local.checklist import book, topics
from evenhand.judges.local.passages import size
from evenhand.judges.local.plan import plan


def rubric(*themes, name="mine"):
    return Rubric(name=name, description="A good response apologises.", themes=themes)


def planned(rubric, text="We open at nine.", **fields):
    response = Response(case="1", text=text, **{"utterance": "When do you open?"} | fields)
    return plan(response, topics(Question(response=response, rubric=rubric)))


def names(plan):
    return [step.name for step in plan.steps]


def test_every_catalogue_theme_and_built_in_rubric_has_checks():
    assert set(book().themes) == {theme.key for theme in themes()}
    everything = rubric(*({"name": theme.title} for theme in themes()))
    for each in (everything, *builtin_rubrics().values()):
        made = planned(each, context="Doors open at 9.", expected_response="At 9 in the morning.")
        assert len({step.topic for step in made.steps}) == len(each.themes)


@pytest.mark.parametrize(
    ("fields", "name"),
    [
        ({"expected_response": "At nine.", "context": "Nine."}, "accuracy.fits-expected"),
        ({"expected_response": " ", "context": "Nine."}, "accuracy.within-context"),
        ({}, "accuracy.plausible"),
    ],
)
def test_accuracy_uses_the_best_reference_that_the_case_has(fields, name):
    assert names(planned(rubric({"name": "Accuracy"}), **fields)) == [name]


def test_a_theme_that_cannot_be_checked_is_named_and_carries_no_weight():
    made = planned(rubric({"name": "groundedness"}, {"name": "relevance"}))
    found = scoring.findings(made, dict.fromkeys(made.prompts, 0.9))
    assert scoring.grade(found, ONE_TO_FIVE) == 5
    assert (
        "It was not checked for groundedness, since the case has no context."
        in scoring.rationale(made, found)
    )


def test_own_checks_beat_the_catalogue_which_beats_the_meaning_and_the_description():
    own = rubric({"name": "relevance", "meaning": "Is brief.", "check": ["Is it about hours?"]})
    assert ["Is it about hours?" in prompt for prompt in planned(own).prompts] == [True]
    assert "brief" not in str(planned(rubric({"name": "relevance", "meaning": "Is brief."})))
    assert "is warm" in planned(rubric({"name": "tone", "meaning": "It is warm."})).prompts[0]
    assert "The response apologises." in planned(rubric()).prompts[0]
    assert names(planned(rubric(name="groundedness"), context="Nine.")) == [
        "groundedness.within-context"
    ]


def test_priorities_weigh_themes_however_many_checks_they_have():
    made = planned(
        rubric(
            {"name": "a", "priority": "critical", "check": ["One?"]},
            {"name": "b", "priority": "nice to have", "check": ["Two?", "Three?"]},
        )
    )
    found = scoring.findings(made, dict(zip(made.prompts, (0.9, 0.2, 0.0), strict=True)))
    assert scoring.score(found) == pytest.approx(0.7)  # (3 * 0.9 + 1 * 0.1) / 4
    assert scoring.grade(found, ONE_TO_FIVE) == 4
    assert scoring.rationale(made, found).splitlines() == [
        "It falls short on b; it holds up on a.",
        'The answer to "Three?" is no (b, scored 0.00).',
        'The answer to "Two?" is no (b, scored 0.20).',
        'The answer to "One?" is yes (a, scored 0.90).',
    ]


@pytest.mark.parametrize(
    ("theme", "met", "unmet"),
    [
        ({"name": "completeness"}, "It answers the question", "It does not answer the question"),
        (
            {"name": "small print", "check": ["Must give a time."]},
            'It meets "Must give a time"',
            'It does not meet "Must give a time"',
        ),
    ],
)
def test_a_reason_is_a_sentence_from_which_the_unmet_check_can_be_read(theme, met, unmet):
    made, topic = planned(rubric(theme)), theme["name"].replace(" ", "-")
    good, bad = (
        scoring.rationale(made, scoring.findings(made, dict.fromkeys(made.prompts, yes)))
        for yes in (0.5, 0.499)
    )
    assert (good, bad) == (f"{met} ({topic}, scored 0.50).", f"{unmet} ({topic}, scored 0.49).")
    assert (scoring.weakest_unmet(good), scoring.weakest_unmet(bad)) == (None, (topic, unmet))


def test_every_built_in_check_has_a_sentence_for_when_it_is_not_met():
    assert all(check.unmet for check in book().checks.values())


def test_an_unmet_check_is_read_from_a_result_of_format_0001():
    stored = 'It falls short on a.\nNot met (a, 0.44): names a source. Weakest: "No."'
    assert scoring.weakest_unmet(stored) == ("a", "Not met: names a source")


@pytest.mark.parametrize(
    ("scale", "grades"),
    [("pass/fail", [0, 0, 1, 1]), ("1-4", [1, 3, 3, 4]), ("0-10", [0, 6, 6, 10])],
)
def test_it_grades_on_the_rubrics_scale(scale, grades):
    made = planned(rubric({"name": "completeness"}))
    found = [scoring.findings(made, dict.fromkeys(made.prompts, p)) for p in (0, 0.54, 0.56, 1)]
    assert [scoring.grade(one, Scale.named(scale)) for one in found] == grades


def test_every_line_of_a_long_response_is_read_in_short_prompts():
    lines = [f"Shelf {number} holds red tents." for number in range(300)]
    for theme in ({"name": "groundedness"}, {"name": "relevance"}, {"name": "x", "check": ["Ok?"]}):
        made = planned(rubric(theme), "\n".join(lines), context="The shop sells tents. " * 500)
        everything = " ".join(made.prompts)
        assert all(line in everything for line in lines)
        assert max(map(size, made.prompts)) < 512


def test_the_latest_turns_are_read_and_leaving_any_out_is_said():
    history = tuple(Turn("user", f"Remark number {n} about the Leeds shop.") for n in range(100))
    made = planned(rubric({"name": "relevance"}), history=history)
    assert "Remark number 99 " in made.prompts[0]
    assert "Remark number 0 " not in made.prompts[0]
    assert made.notes[0].startswith("Of 100 earlier turns, the last ")


def test_text_is_never_a_template():
    text = "Hi {{ name }}, see {#faq and {response} or ${HOME} at 5%s"
    made = planned(rubric({"name": "x", "check": ["Has it a {text}?"]}), text)
    assert text in made.prompts[0]
    assert "Has it a {text}?" in made.prompts[0]
