import json
from pathlib import Path

from evenhand.domain.case import RecordedGrade
from evenhand.domain.response import Turn
from evenhand.formats.cases import case_set, read_cases
from evenhand.formats.recorded import read_recorded_grades


def results(*rows):
    Path("r.json").write_text(json.dumps({"rows": rows, "metrics": {}, "studio_url": None}))
    return "r.json"


def test_a_conversation_is_its_last_exchange_with_a_history():
    messages = [
        {"role": "system", "content": "Be brief."},
        {"role": "user", "content": "Tents?"},
        {"role": "assistant", "content": "Two.", "context": "old"},
        {"role": "user", "content": [{"type": "text", "text": "Lighter?"}]},
        {"role": "assistant", "content": "Alpine.", "context": "new"},
    ]
    history = (Turn("user", "Tents?"), Turn("agent", "Two."))
    (case,) = case_set([{"conversation": {"messages": messages}}], "s").cases
    assert (case.utterance, case.response, case.context) == ("Lighter?", "Alpine.", "new")
    assert (case.history, case.turns[0]) == (history, Turn("system", "Be brief."))


def test_only_scores_from_one_to_five_become_grades():
    scored = {
        "inputs.query": "Q",
        "inputs.response": "R",
        "outputs.rel.relevance": 4.0,
        "outputs.rel.relevance_score": 4.0,
        "outputs.rel.relevance_reason": "On topic",
        "outputs.rel.relevance_threshold": 3,
        "outputs.f1_score.f1_score": 1.0,
        "outputs.violence.violence_score": 2,
        "outputs.violence.violence_reason": "Mild",
        "outputs.gear.grade": 2,
    }
    path = results(scored, {"inputs.query": "Q2", "outputs.rel.relevance": float("nan")})
    assert read_recorded_grades(path) == {
        "1": [
            RecordedGrade(grade=4, rationale="On topic", criterion="relevance"),
            RecordedGrade(grade=2, criterion="gear"),
        ]
    }
    found = read_cases(path)
    assert [(case.utterance, case.response) for case in found.cases] == [("Q", "R"), ("Q2", None)]
    assert "f1_score, violence are not grades" in found.notices[-1]


def test_a_mean_over_turns_is_not_rounded_and_a_targets_answer_is_the_response():
    row = {"inputs.response": "old", "outputs.response": "new", "outputs.c.coherence": 3.5}
    found = read_cases(results(row))
    assert (found.cases[0].response, found.cases[0].recorded_grades) == ("new", ())
    assert "not a whole grade from 1 to 5 in 1 of 1 rows" in found.notices[0]
