"""Human grades hang on a response's fingerprint, corrections and validations on a rubric's, and
paid answers on a request's. These are the values of format 0001, and must never be edited."""

import pytest

from evenhand.domain.case import Case
from evenhand.domain.correction import Correction
from evenhand.domain.judgement import Question
from evenhand.domain.response import Response, Turn
from evenhand.domain.rubric import Rubric
from evenhand.domain.spot_check import frame_fingerprint
from evenhand.judges.registry import open_judge
from evenhand.judges.settings import JudgeSettings
from evenhand.store.trials import case_key

HISTORY = (Turn("user", "Is the café open?"), Turn("agent", "Which day?\r\nWe have two sites."))
BARE = Response(case="1", text="At nine.")
FULL = Response(
    case="hours",
    text="At nine.\r\nUntil five.",
    utterance="Monday",
    context="Open 9-17.",
    expected_response="From nine.",
    history=HISTORY,
    group="opening",
)
SHORT = Rubric(name="Hours", description="Gives the hours.")
LONG = Rubric.model_validate(
    {
        "name": "hours-2",
        "criterion": "hours",
        "description": "Gives the hours.",
        "themes": [{"name": "Accuracy", "priority": "critical", "check": ["Is a time given?"]}],
        "grades": {5: {"definition": "Both ends.", "example": "9 to 5."}, 1: {"definition": "No."}},
        "examples": [{"label": "bad", "utterance": "When?", "response": "Soon.", "grade": 1}],
    }
)
CORRECTED = LONG.replace(
    correction=Correction(
        judge="openai:m", rubric_text=LONG.text_fingerprint, grades={1: 1, 2: 3, 3: 4, 4: 4, 5: 5}
    )
)
QUESTIONS = {
    "grade": Question(response=BARE, rubric=SHORT),
    "reasons": Question(response=FULL, rubric=LONG, explain=True),
    "repeat": Question(response=FULL, rubric=CORRECTED, repeat=1),
    "instructions": Question(response=FULL, instructions="Names a time."),
    "agreement": Question(response=FULL),
}
CACHE_KEYS = {
    "openai:m": {
        "grade": "458cf26358c0ce4177da50f4b6f8fc25",
        "reasons": "83d8984397a2c4ba4b280bbd8b07dedc",
        "repeat": "39dca461d688749560f7a6e7373666b7",
        "instructions": "bb33920977467443f3db42753ce2cff0",
        "agreement": "12bd20ececaf705cd27623812c3a4766",
    },
    "azure:m": {
        "grade": "a6f6b38ed6013eb21227149541c0cb2b",
        "reasons": "5b6dc9dacb48a18e42842328c3764e51",
        "repeat": "751c2a2452f49d72b719c83b72308d48",
        "instructions": "b5d66128b6783c91bcbb336686eaff48",
        "agreement": "99e4d14183de721bc0c2237ab18b9b83",
    },
    "anthropic:m": {
        "grade": "93114085e2b5206fd6a8d412be504495",
        "reasons": "843509e4692ed5885e4e97fb8637d80b",
        "repeat": "152cef5e64282f9d393fae36f9fa586c",
        "instructions": "43592e5a7ef240a32875c550fb6c7ed6",
        "agreement": "80bdb1e43edb35f871989318dd866707",
    },
    "local": {
        "grade": "b55e9f3e3c04b3e00d89c4cd2a096052",
        "reasons": "4e20eaf5930acc5ce2a84e239c814fb7",
        "repeat": "4e20eaf5930acc5ce2a84e239c814fb7",
        "instructions": "4f4c18b1260a8eaa79e2bd450975abf9",
        "agreement": "93969a7c7506980f36d823246c022622",
    },
}


def test_responses():
    assert BARE.fingerprint == "aa9bde726e06e3db9d4f9fff37ea2736"
    assert BARE.key == "8de50712c52f51d89085dc133d258bb9"
    assert BARE.anonymous_key(1) == "79e861d8a3a022f4cf88175650ccc9b1"
    assert FULL.fingerprint == "398b8c5a3a881c2bc533ba77a15dc8a3"
    assert FULL.key == "f3801cf009577f47fd06c9ef624f6b56"
    assert frame_fingerprint([FULL.key, BARE.key]) == "c3e4fed4d79687663c0666494291cc87"


def test_rubrics():
    assert SHORT.text_fingerprint == "11c87b6548c7e587e50a14025d124925"
    assert SHORT.fingerprint == "0ca58a5092182d6cb75db3458d518e90"
    assert LONG.text_fingerprint == "80e2281dd998150116056600e1ffa952"
    assert LONG.fingerprint == "d4392d1504b419f8aa46d53fe8086db3"
    assert CORRECTED.fingerprint == "1610423375445c86e15b4420e313ec72"


def test_cases():
    case = Case(id="hours", utterance="Monday", response="At nine.", history=HISTORY, tags=("a",))
    assert case_key(case) == "fb8d0213806daba4da894987cbc351a5"


@pytest.mark.parametrize("name", CACHE_KEYS)
def test_cache_keys(name, monkeypatch):
    monkeypatch.setenv("AZURE_OPENAI_ENDPOINT", "https://team.openai.azure.com")
    judge = open_judge(name, JudgeSettings(), keys_needed=False)
    assert {kind: judge.cache_key(one) for kind, one in QUESTIONS.items()} == CACHE_KEYS[name]
