from pathlib import Path

import pytest
from openpyxl import load_workbook
from sqlalchemy import update

from evenhand.formats.cases import read_cases
from evenhand.formats.catalogue import builtin_rubrics
from evenhand.store.tables.runs import responses
from evenhand.workflows.refinement.examples import marks_on
from evenhand.workflows.results.inspection import explain
from evenhand.workflows.sets import keeping
from tests.support.conversations import POLICY, by_the_result, refund, refunds, write_jsonl
from tests.support.judge_server import Fault

WHOLE = ("--rubric", "task-completion", "--judge", "openai:m")


@pytest.fixture
def align(cli, judge_server):
    judge_server.script = by_the_result

    def align(rows, *flags):
        name = write_jsonl("cases.jsonl", rows) if isinstance(rows, list) else rows
        return cli("align", name, *(flags or WHOLE), "--json")

    return align


def grades(done):
    return [(one["grade"], one["human_grade"]) for one in done.json["results"]]


def test_whole_conversations_are_graded_and_their_system_prompt_is_stored_once(
    align, workspace, dump, judge_server
):
    done = align(refunds(4))
    assert grades(done) == [(1, 1), (0, 0), (1, 1), (0, 0)]
    assert done.json["results"][0]["utterance"] == "Refund order 0."
    stored = keeping.add_set(Path("cases.jsonl"), "Refunds", workspace=workspace)
    # Once as it was written, and once as the judge's prompts open.
    assert repr(dump()).count(POLICY) == 2
    (detail,) = explain("r1", workspace=workspace).details
    assert detail.response.turns == read_cases("cases.jsonl").cases[1].turns
    assert detail.judgements[0].prompt.case in [one.case for one in judge_server.requests]
    assert keeping.list_cases(stored, 1, 0, workspace=workspace)[0].case.turns[0].text == POLICY


@pytest.mark.parametrize("has_ids", [True, False])
def test_the_same_words_after_another_result_share_no_grade(align, has_ids):
    def row(result, **more):
        return {"conversation": refund(result), **more} | ({"id": result[0]} if has_ids else {})

    assert grades(align([row("Refunded.", human_grade="pass")])) == [(1, 1)]
    assert grades(align([row("Refund declined.")])) == [(0, None)]
    assert grades(align([row("Error: declined."), row("Refunded.")])) == [(0, None), (1, 1)]


@pytest.mark.parametrize("identity", [{"id": "a"}, {}])
def test_grades_of_format_0001_attach_to_the_conversation_with_its_tool_calls(
    align, workspace, identity
):
    whole = refund(closing=None)
    words = [{"role": m["role"], "content": m["content"]} for m in whole[1:3] + whole[4:]]
    flags = ("--rubric", "task-success", "--judge", "openai:m")
    before = align([{"conversation": words, "human_grade": "fail"} | identity], *flags)
    with workspace.writing() as db:
        db.execute(update(responses).values(whole_fingerprint=None))
    after = align([{"conversation": whole} | identity], *flags)
    assert grades(after) == [(1, 0)]
    assert after.json["results"][0]["response_key"] == before.json["results"][0]["response_key"]
    case = after.json["results"][0]["case"]
    assert len(explain(case, workspace=workspace).details[0].response.turns) == 6


@pytest.mark.sqlite_only
def test_the_default_scope_grades_the_last_answer_and_says_what_it_leaves(align, judge_server):
    unanswered = [
        message | {"content": None} if message.get("tool_calls") else message
        for message in refund()[:4]
    ]
    done = align(
        [*refunds(1), {"id": "mute", "conversation": unanswered}],
        "--rubric",
        "task-success",
        "--judge",
        "openai:m",
    )
    graded, mute = done.json["results"]
    assert (graded["grade"], graded["response"]) == (1, "One moment.\n\nIt is done.")
    assert "no answer to grade" in mute["error"]
    assert "Only that answer is graded" in done.words
    (request,) = judge_server.requests
    assert ("Refunded." in request.case, "Thanks!" in request.case) == (True, False)


@pytest.mark.sqlite_only
def test_a_greeting_is_no_answer_but_is_part_of_the_whole(align, judge_server):
    said = [{"role": "assistant", "content": "Hello!"}, {"role": "user", "content": "Refund 7."}]
    rows = [{"id": "a", "conversation": said}]
    (last,) = align(rows, "--rubric", "task-success", "--judge", "openai:m").json["results"]
    assert "no answer to grade" in last["error"]
    assert grades(align(rows)) == [(1, None)]
    (request,) = judge_server.requests
    assert (request.part("turn-1-agent"), request.part("turn-2-user")) == ("Hello!", "Refund 7.")


@pytest.mark.sqlite_only
def test_a_conversation_too_long_for_the_judge_is_an_error_of_that_case(align, judge_server):
    too_long = Fault(
        400, "This model's maximum context length is 8192 tokens.", "context_length_exceeded"
    )
    judge_server.script = lambda request: too_long if "declined" in request.case else 1
    first, second = align(refunds(2)).json["results"]
    assert (first["grade"], "too long" in second["error"]) == (1, True)


@pytest.mark.sqlite_only
@pytest.mark.parametrize("file", ["out.jsonl", "out.csv", "out.xlsx"])
def test_an_export_reads_back_as_the_same_conversations_and_grades(align, cli, file):
    long = {"id": "long", "conversation": refund("=1+1 " * 9000, closing=None), "human_grade": 1}
    align([*refunds(2), long])
    cli("export", "--to", file)
    given, back = read_cases("cases.jsonl"), read_cases(file)
    assert [case.exchange for case in back.cases] == [case.exchange for case in given.cases]
    assert [(r.case, r.grade) for r in back.ratings] == [("r0", 1), ("r1", 0), ("long", 1)]


@pytest.mark.sqlite_only
def test_an_exports_grade_is_not_for_a_conversation_whose_result_was_changed(align, cli):
    align(refunds(2))
    cli("export", "--to", "out.jsonl")
    Path("out.jsonl").write_text(Path("out.jsonl").read_text().replace("Error: declined.", "Fine."))
    assert [rating.case for rating in read_cases("out.jsonl").ratings] == ["r0"]


@pytest.mark.sqlite_only
def test_explain_folds_the_tools_and_the_prompt_unless_asked(align, cli):
    align([{"id": "a", "conversation": refund('{"note": "' + "word " * 60 + 'END"}')}])
    folded, full = cli("explain", "a"), cli("explain", "a", "--full")
    assert "4, 5 Tool refund(4417) → note: word" in folded.words
    assert ("END" in folded.out, "turn-1-system" in folded.out) == (False, False)
    assert ("END" in full.out, "turn-1-system" in full.out) == (True, True)


@pytest.mark.sqlite_only
def test_a_raters_workbook_holds_the_transcript_and_comes_back_with_its_grades(align, cli):
    long = "word " * 9000
    align(
        [
            {"id": "a", "conversation": refund(long)},
            {"id": "b", "utterance": "Hi", "response": "Hello"},
        ]
    )
    assert cli("grade", "--rater", "Ann", "--to", "ann.xlsx").code == 0
    book = load_workbook("ann.xlsx")
    columns = {cells[0].value: cells[1:] for cells in book["Grades"].columns}
    texts = [cell.value or "" for cell in columns["Conversation"]]
    assert max(map(len, texts)) < 32_767
    assert f"[5] Result of refund: {long.strip()}\n\n[6] Agent: It is done." in "".join(texts)
    assert POLICY not in "".join(texts)
    assert book["System prompts"]["B2"].value == POLICY
    columns["Grade"][0].value = "Fail"
    book.save("ann.xlsx")
    assert cli("grade", "--rater", "Ann", "--from", "ann.xlsx").code == 0
    assert [human for _, human in grades(cli("report", "--json"))] == [0, None]


@pytest.mark.sqlite_only
def test_a_rater_in_the_terminal_can_unfold_the_turns_and_mark_an_example(align, cli, workspace):
    align([{"id": "a", "conversation": refund("word " * 60 + "END")}])
    assert "END" not in cli("grade", "--rater", "Ann", input="q\n").out
    assert "END" in cli("grade", "--rater", "Ann", input="t\nfail bad\nIt failed.\n").out
    with workspace.reading() as db:
        (marked,) = marks_on(db, builtin_rubrics()["task-completion"].criterion_key)
    assert marked.example.turns == read_cases("cases.jsonl").cases[0].turns
