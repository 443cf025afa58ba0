import json
from dataclasses import replace
from pathlib import Path

import openpyxl
import pytest

from evenhand.formats.cases import read_cases

EVERY_TYPE = """
- {id: gen, utterance: "=Boots?", rubric: gear, passing_grade: 3, expected_outcome: answered,
   variables: {size: 42, vip: true}, start_event: no, wait_seconds: 2}
- {id: match, type: response_match, utterance: Hi, expected_response: Hello,
   operator: does not begin with, message_position: 0}
- {id: topic, type: topic_match, utterance: Open?, expected_topic: Hours}
- {id: card, type: attachments, utterance: Track, expected_attachments: [{a: 1.5}]}
- {id: act, type: attachments, utterance: Pay, operation: invoke_actions, card_payload: {go: 1},
   expected_response: Paid}
- {id: plan, type: plan_validation, utterance: Book, expected_tools: [a, b], pass_threshold: 50}
- id: chat
  steps:
    - {utterance: One, type: response_match, operator: contains_data, critical: yes}
    - {utterance: Two, passing_grade: 4, validation_instructions: Be kind., rubric: tone}
"""
ANSWERED = """
- {id: a, utterance: Q, response: R, context: C, expected_response: G, human_grade: 4, owner: Al}
- {id: b, utterance: Q2, response: R2, context: C2, history: [{role: user, content: Hi}]}
"""


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "jsonl"])
def test_our_own_layout_holds_everything(cli, suffix):
    Path("in.yaml").write_text(EVERY_TYPE + ANSWERED)
    assert cli("convert", "in.yaml", "--to", f"o.{suffix}", "--json").json["notices"] == []
    before, after = read_cases("in.yaml"), read_cases(f"o.{suffix}")
    assert (after.cases, after.ratings) == (before.cases, before.ratings)
    assert not Path(".evenhand").exists()


def test_the_kit_layout_has_the_kits_labels_and_reads_back(cli):
    Path("in.yaml").write_text(EVERY_TYPE)
    done = cli("convert", "in.yaml", "--to", "kit.xlsx", "--layout", "kit")
    assert "Export/Import View lacks Comparison Operator" in done.words
    headings, first, *_ = openpyxl.load_workbook("kit.xlsx").active.values
    assert headings[:3] == ("Agent Test Set", "Name", "Parent")
    assert first[5:9] == ("=Boots?", "Generative Answers", "gear", "3 - (Acceptable)")

    def bare(case):
        return replace(case, extra=None, steps=tuple(map(bare, case.steps)))

    assert list(map(bare, read_cases("kit.xlsx").cases)) == read_cases("in.yaml").cases


def test_the_kit_layout_inverts_no_test_and_keeps_to_the_kits_limits(cli):
    rows = [
        {"id": "x" * 250, "utterance": "Q", "expected_response": "E", "wait_seconds": 2.5},
        {"id": "told", "utterance": "Q", "validation_instructions": "Gives the hours."},
        {"id": "long", "utterance": "Q", "expected_response": "e" * 10_001},
        {"id": "late", "utterance": "Q", "expected_response": "E", "message_position": 101},
    ]
    Path("in.json").write_text(json.dumps(rows))
    done = cli("convert", "in.json", "--to", "kit.xlsx", "--layout", "kit", "--json").json
    named, told = read_cases("kit.xlsx").cases
    assert (len(named.id), named.wait_seconds, told.expected_outcome) == (200, 3, "answered")
    for cause, case in [("ignores Val", "told"), ("10,000", "long"), ("above 100", "late")]:
        assert any(cause in notice and case in notice for notice in done["notices"])


def test_the_kit_layout_says_what_it_drops(cli):
    Path("in.yaml").write_text(ANSWERED)
    done = cli("convert", "in.yaml", "--to", "kit.xlsx", "--layout", "kit")
    assert "no place for: human_grade (1 case), response (2 cases), context" in done.words


def test_the_foundry_layout_holds_generative_answers_alone(cli):
    Path("in.yaml").write_text(ANSWERED + EVERY_TYPE.lstrip())
    done = cli("convert", "in.yaml", "--to", "f.jsonl", "--layout", "foundry")
    assert "leaves out 6 cases" in done.words
    first, second, _ = map(json.loads, Path("f.jsonl").read_text().splitlines())
    assert (first["query"], first["ground_truth"]) == ("Q", "G")
    assert set(second) == {"id", "conversation"}
    assert read_cases("f.jsonl").cases == read_cases("in.yaml").cases[:3]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--to", "in.csv"), "being converted"),
        (("--to", "o.csv", "--layout", "kit"), "with .xlsx"),
        (("--to", "o.csv", "--layout", "other"), "evenhand, kit, foundry"),
    ],
)
def test_bad_requests_leave_the_file_alone(cli, arguments, message):
    Path("in.csv").write_text("question\nHi\n")
    done = cli("convert", "in.csv", *arguments)
    assert (done.code, Path("in.csv").read_text()) == (2, "question\nHi\n")
    assert message in done.words
