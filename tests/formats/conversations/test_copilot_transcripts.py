import csv
import json
import zipfile
from pathlib import Path

import pytest

from evenhand.domain.checks import check
from evenhand.domain.conversation import Turn
from evenhand.domain.errors import InputError
from evenhand.formats import limits
from evenhand.formats.cases import read_cases
from tests.support.bot_servers import plan, step

TRACK, NOTES = "cr1.action.Untitled", "cr1.knowledge.Notes"


def message(role, text, **more):
    return {"type": "message", "from": {"id": "same", "role": role}, "text": text, **more}


def trace(kind, **value):
    return {"type": "trace", "valueType": kind, "from": {"role": 0}, "value": value}


CITED = [{"citation": [{"appearance": {"name": "Shipping", "text": "Two days."}}]}]
ACTIVITIES = [
    trace("ConversationInfo", isDesignMode=False),
    message(1, "Where is 12?"),
    trace("IntentRecognition", intentTitle="Parcels"),
    plan(TRACK, toolDefinitions=[{"schemaName": TRACK, "displayName": "Track"}]),
    step("Triggered", TRACK),
    step("BindUpdate", TRACK, arguments={"parcel": 12}),
    step("Finished", TRACK, state="failed", error={"message": "Down"}),
    trace("KnowledgeTraceData", citedKnowledgeSources=[NOTES]),
    message(0, "Två dagar.", entities=CITED),
    trace("SessionInfo", outcome="Resolved"),
]


def row(name, activities, batch=0, start="2026-03-01T10:00:00Z"):
    return {
        "Content": json.dumps({"activities": activities}),
        "ConversationStartTime": start,
        "Metadata": json.dumps({"BotName": "shop", "BatchId": batch}),
        "Name": name,
        "statecode": "0",
    }


ROWS = [
    row("a", ACTIVITIES[5:], batch=10),
    row("silent", [message(0, "Hello")]),
    row("a", ACTIVITIES[:5], batch=9),
]


def as_json(rows):
    lower = [{key.lower(): value for key, value in each.items()} for each in rows]
    Path("t.json").write_text(json.dumps({"@odata.context": "", "value": lower}))
    return "t.json"


def as_csv(rows):
    with Path("t.csv").open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return "t.csv"


def as_zip(rows):
    with zipfile.ZipFile("t.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(as_csv(rows), "export/conversationtranscripts.csv")
        archive.writestr("__MACOSX/._conversationtranscripts.csv", b"\0\5")
    return "t.zip"


@pytest.mark.parametrize("save", [as_json, as_csv, as_zip])
def test_a_split_transcript_is_one_conversation(save):
    found = read_cases(save(ROWS))
    (case,) = found.cases
    tool = f"Track ({TRACK})"
    assert case.turns[:3] == (
        Turn("user", "Where is 12?"),
        Turn("tool_call", '{"parcel": 12}', tool),
        Turn("tool_result", '{"message": "Down"}', tool, failed=True),
    )
    assert [turn.tool for turn in case.turns[3:]] == [NOTES, NOTES, None]
    assert (case.id, case.response, case.context) == ("a", "Två dagar.", "Shipping\nTwo days.")
    assert case.extra == {
        "time": "2026-03-01T10:00:00Z",
        "topic": "Parcels",
        "outcome": "Resolved",
        "test_pane": "false",
        "bot_name": "shop",
    }
    assert "no message from a user (1)" in found.notices[1]


def test_a_conversation_taken_up_later_is_a_case_of_its_own():
    rows = [row("a", ACTIVITIES), row("a", ACTIVITIES, start="2026-03-02T10:00:00Z")]
    assert len({case.id for case in read_cases(as_csv(rows)).cases}) == 2


def test_a_part_of_the_largest_size_is_read():
    rows = [row("a", [*ACTIVITIES, trace("DialogTracing", padding="x" * 2**20)])]
    assert read_cases(as_zip(rows)).cases[0].response == "Två dagar."


def test_a_cut_transcript_is_refused():
    with pytest.raises(InputError, match="Excel cuts"):
        read_cases(as_csv([ROWS[0] | {"Content": ROWS[0]["Content"][:-9]}]))


def test_a_zip_that_cannot_be_used_says_why(monkeypatch):
    with pytest.raises(InputError, match="no transcripts or traces"):
        read_cases(as_zip([{"question": "Open?"}]))
    Path("cut.zip").write_bytes(Path(as_zip(ROWS)).read_bytes()[:-30])
    with pytest.raises(InputError, match="cannot be opened"):
        read_cases("cut.zip")
    monkeypatch.setattr(limits, "FILE_BYTES", 10_000)
    with pytest.raises(InputError, match="unpacked, it is over"):
        read_cases(as_zip(ROWS * 50))


def test_a_title_may_stand_above_the_headings():
    file = Path(as_csv(ROWS))
    file.write_text(f"March,export\n{file.read_text('utf-8-sig')}", "utf-8")
    assert [case.response for case in read_cases(file).cases] == ["Två dagar."]


def test_plan_validation_finds_steps_and_sources_and_fails_a_transcript_with_none():
    expected = {"type": "plan_validation", "expected_tools": "Track, Notes"}
    rows = [row("a", ACTIVITIES), row("b", [message(1, "Where is 12?"), message(0, "No idea.")])]
    cases = read_cases(as_csv([each | expected for each in rows])).cases
    assert [check(case, case.recorded_reply).outcome for case in cases] == ["passed", "failed"]
