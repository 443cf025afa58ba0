"""Other tools' layouts and teams' own sheets: what is understood, and what is named."""

import json
import tracemalloc
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest

from evenhand.domain.case import RecordedGrade
from evenhand.domain.errors import EvenhandError, InputError
from evenhand.domain.events import noting
from evenhand.formats.cases import read_cases
from evenhand.formats.column_map import ColumnMap
from evenhand.formats.ratings import read_ratings
from evenhand.formats.recorded import read_recorded_grades


def saved(content):
    name = "f.jsonl" if content.startswith(("{", "[")) else "f.csv"
    Path(name).write_text(content.replace(" / ", "\n"), "utf-8")
    return name


def read(content, **columns):
    found = read_cases(saved(content), ColumnMap.of(columns))
    assert found.problems == []
    return found


def grades(content, **columns):
    found = read_ratings(saved(content), column_map=ColumnMap.of(columns))
    return [(one.case, one.rater, one.criterion, one.grade) for one in found]


def texts(case):
    return case.utterance, case.response, case.expected_response, case.context


WHOLE = ("Open?", "At ten.", "At nine.", "Hours: 9.\n\nShut Sunday.")
SOURCES = ["Hours: 9.", "Shut Sunday."]
LAYOUTS = {
    "ragas": {
        "user_input": "Open?",
        "retrieved_contexts": SOURCES,
        "response": "At ten.",
        "reference": "At nine.",
    },
    "deepeval": {
        "input": "Open?",
        "actual_output": "At ten.",
        "expected_output": "At nine.",
        "context": None,
        "retrieval_context": SOURCES,
    },
    "mlflow": {
        "inputs": {"question": "Open?"},
        "outputs": {"response": "At ten.", "retrieved_context": [{"content": s} for s in SOURCES]},
        "expectations": {"expected_response": "At nine."},
    },
    "mlflow's results": {
        "request": {"question": "Open?", "retrieved_context": SOURCES},
        "response": "At ten.",
        "expected_response/value": "At nine.",
        "safety/value": "yes",
    },
}


@pytest.mark.parametrize("form", ["jsonl", "csv", "frame"])
@pytest.mark.parametrize("tool", LAYOUTS)
def test_the_usual_layouts_need_no_map(tool, form):
    frame = pd.DataFrame([LAYOUTS[tool]])
    written = {"jsonl": json.dumps(LAYOUTS[tool]), "csv": frame.to_csv(index=False)}
    found = read_cases(saved(written[form]) if form in written else frame)
    assert list(map(texts, found.cases)) == [WHOLE]
    assert found.reading.columns["context"].endswith(("context", "contexts"))
    assert "context" not in found.reading.columns.values()


def test_inspects_messages_and_target_are_a_question_and_its_reference():
    found = read('{"input":[{"role":"user","content":"Open?"}],"target":"At nine."}')
    assert texts(found.cases[0]) == ("Open?", None, "At nine.", None)


@pytest.mark.parametrize("key", ["question", "what_they_typed"])
def test_mlflows_inputs_outputs_and_expectations_are_one_case(key):
    row = {"inputs": {key: "Open?"}, "outputs": "At ten."}
    found = read(json.dumps(row | {"expectations": {"expected_response": "At nine."}}))
    assert list(map(texts, found.cases)) == [(*WHOLE[:3], None)]
    assert found.reading.columns["utterance"] == f"inputs.{key}"


ASKED, ANSWERED = {"role": "user", "content": "Open?"}, {"role": "assistant", "content": "At ten."}


def test_inspects_log_gives_the_answer_once():
    sample = {"input": "Open?", "target": ["At nine."], "messages": [ASKED, ANSWERED]}
    log = {"samples": [sample | {"output": {"choices": [{"message": ANSWERED}]}}], "results": {}}
    assert texts(read(json.dumps(log)).cases[0]) == (*WHOLE[:3], None)


def test_deepevals_conversation():
    turns = [ASKED, ANSWERED | {"retrieval_context": SOURCES}]
    assert (
        texts(read(json.dumps({"turns": turns, "expected_outcome": "At nine."})).cases[0]) == WHOLE
    )
    assert read("question,turns / Q,3").reading.unused == ("turns",)


@pytest.mark.parametrize("orient", ["columns", "split", "lists", "dict"])
def test_a_table_that_is_laid_out_by_columns(orient):
    frame = pd.DataFrame([LAYOUTS["ragas"]] * 2)
    lists = frame.to_dict("list")
    if orient == "dict":
        found = read_cases(lists)
    else:
        found = read(json.dumps(lists) if orient == "lists" else frame.to_json(orient=orient))
    assert list(map(texts, found.cases)) == [WHOLE] * 2


def test_one_record_of_lists_is_no_table():
    (case,) = read(json.dumps({"input": [ASKED, ANSWERED], "target": ["Nine.", "9"]})).cases
    assert texts(case)[:3] == (*WHOLE[:2], "Nine.\n\n9")


def test_a_pivot_by_rater_and_criterion():
    pairs = pd.MultiIndex.from_product([["Ann", "Bo"], ["tone", "accuracy"]])
    reading = read_ratings(
        pd.DataFrame([[1, 2, 3, 4]], pd.Index(["a"], name="case"), pairs)
    ).reading
    assert (reading.raters, reading.criteria) == (("Ann", "Bo"), ("tone", "accuracy"))


def test_deepevals_run_of_conversations_alone():
    run = {"testCases": [], "conversationalTestCases": [{"turns": [ASKED, ANSWERED]}]}
    assert texts(read(json.dumps(run)).cases[0])[:2] == WHOLE[:2]


def test_deepevals_expected_tools_are_their_names():
    tools = [{"name": "hours", "input": {"day": 1, "shop": 2}}, {"name": "map"}]
    assert read_cases([{"input": "Q", "expected_tools": tools}]).cases[0].expected_tools == (
        "hours",
        "map",
    )


def test_a_request_of_messages_keeps_its_earlier_turns():
    request = {"model": "m", "messages": [ASKED, ANSWERED, ASKED | {"content": "Sunday?"}]}
    (case,) = read_cases([{"request": request, "response": "No."}]).cases
    assert (case.utterance, case.response, len(case.history)) == ("Sunday?", "No.", 2)


def test_inspects_packed_log_is_refused_with_the_command_that_unpacks_it():
    Path("log.eval").write_bytes(b"PK\x03\x04")
    with pytest.raises(InputError, match="inspect log dump"):
        read_cases("log.eval")


@pytest.mark.parametrize("form", ["jsonl", "json", "csv"])
@pytest.mark.parametrize("tool", ["ragas", "mlflow"])
def test_a_sample_keeps_no_row_that_it_does_not_draw(tool, form):
    def peak(rows):
        frame = pd.DataFrame([LAYOUTS[tool] | {"log": "x" * 2000}] * rows)
        as_json = frame.to_json(orient="records", lines=form == "jsonl")
        name = saved(frame.to_csv(index=False) if form == "csv" else as_json)
        tracemalloc.start()
        try:
            found = read_cases(name, sample=(3, 0))
            assert (list(map(texts, found.cases)), found.drawn_from) == ([WHOLE] * 3, rows)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    with patch("evenhand.formats.text._BYTES_SAMPLED", 1024):
        assert peak(900) - peak(300) < 600 * 2000 / 4


def test_a_sample_never_parts_a_case_from_its_steps():
    rows = " / ".join(f"m{n},multi_turn,, / s{n},,m{n},Hi" for n in range(9))
    found = read_cases(saved(f"id,type,of,question / {rows}"), ColumnMap.of(["parent=of"]), (2, 0))
    assert ([len(case.steps) for case in found.cases], found.drawn_from) == ([1, 1], 9)


def test_of_two_columns_of_sources_the_one_left_is_named():
    found = read("input,context,retrieval_context / Q,Ideal,Found / R,,Spare")
    assert [case.context for case in found.cases] == ["Ideal", "Spare"]
    assert "--map context=retrieval_context" in found.notices[0]


def test_a_borrowed_heading_gives_way_and_never_changes_an_old_export():
    found = read("question,reference,target / Q,R,sales")
    assert (found.cases[0].expected_response, found.reading.unused) == ("R", ("target",))
    assert read("id,response,target,fingerprint / a,R,sales,").cases[0].expected_response is None


OWN = "Ticket,Customer question,Bot reply,Score / T1,Open?,At ten.,Pass"


def test_a_refusal_lists_the_headings_and_the_map_to_type():
    with pytest.raises(InputError) as refused:
        read(OWN)
    assert "'Ticket', 'Customer question', 'Bot reply', 'Score'" in str(refused.value)
    assert '--map id=Ticket --map "utterance=Customer question"' in str(refused.value)


@pytest.mark.parametrize("title", ["", "Pilot set / Name,Spring / "])
def test_a_sheet_with_headings_of_its_own_is_mapped(title):
    columns = {"id": "Ticket", "utterance": "Customer question", "human_grade": "Score"}
    found = read(title + OWN, **columns, answer="bot reply")
    assert (found.cases[0].id, *texts(found.cases[0])[:2]) == ("T1", "Open?", "At ten.")
    assert [rating.grade for rating in found.ratings] == [1]
    assert found.reading.columns == columns | {"response": "Bot reply"}


def test_a_map_beats_a_heading_and_goes_into_nested_values():
    row = '{"question": "No", "log": {"turns": [{"q": "A"}, {"q": "B"}]}, "target": "x"}'
    found = read(row, utterance="log.turns.-1.q", unused="target")
    assert texts(found.cases[0]) == ("B", None, None, None)
    assert found.reading.unused == ("question", "log", "target")


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        (["utterance=Custmer question"], 'none is .* --map "utterance=Customer question"'),
        (["uterance=Ticket"], "no field 'uterance'.* --map utterance=Ticket"),
        (["Ticket=id"], "Put the field first with --map id=Ticket"),
        (["utterance"], "not a field and its column"),
        (["id=Ticket", "id=Score"], "Keep one"),
        (["id=Ticket.number"], "none is 'Ticket.number'"),
    ],
)
def test_a_wrong_map_says_how_to_mend_it(columns, message):
    with pytest.raises(EvenhandError, match=message):
        read_cases(saved(OWN), ColumnMap.of(columns))


def test_the_settings_map_serves_the_files_that_have_its_columns():
    configured = ColumnMap.of(None, {"utterance": "Customer question", "context": "Sorces"})
    assert read_cases(saved(OWN), configured).cases[0].utterance == "Open?"
    other = read_cases(saved("question / Hi"), configured)
    assert other.cases[0].utterance == "Hi"
    assert ["'Sorces'" in notice for notice in other.notices] == [True]


def test_an_unused_column_of_grades_is_named_with_how_to_use_it():
    found = read("Question,Answer,Score / Q,A,4")
    assert found.reading.unused == ("Score",)
    assert "--map human_grade=Score" in found.notices[0]


def test_labelled_lines_above_the_headings_are_passed_over():
    found = read("Name,Pilot set / Date,Dec / Question,Bot reply / Open?,At ten. / Shut?,At six.")
    assert [case.utterance for case in found.cases] == ["Open?", "Shut?"]
    assert found.reading.unused == ("Bot reply",)
    assert "on row 3" in found.notices[0]


@pytest.mark.parametrize(
    ("rows", "named"),
    [
        ("a,Q,R / id,utterance,response / b,Q,R", "Row 3"),
        ("a,Q,R / \ufeffid,Utterance,Response / b,Q,R", "Row 3"),
        ("(text),free text,[required] / a,Q,R / b,Q,R", "Row 2"),
        ("---,,- / a,Q,R / b,Q,R", "Row 2"),
        ("a,Q,R / b,Q,R / Average,,4.5", "Row 4"),
        ("a,Q,R / b,Q,R / Exported on 2026-12-01 by Ann", "Row 4"),
        ("a,Q,R / b,Q,R / Generated at,9:00, / 2 rows", "Row 4"),
    ],
)
def test_rows_that_are_no_cases_are_left_out_and_named(rows, named):
    found = read(f"id,utterance,response / {rows}")
    assert [case.id for case in found.cases] == ["a", "b"]
    assert found.notices[0].startswith(named)


@pytest.mark.parametrize(
    "last", ["Exported on time?,", "Report a bug,", "Created by whom,Ann", "Total,4"]
)
def test_a_last_case_that_only_resembles_a_footer_stays(last):
    assert len(read(f"question,answer / Q,R / {last}").cases) == 2


def test_a_text_that_a_comma_may_have_split_is_named():
    (notice,) = read("id,utterance,response,notes / a,Boots, or shoes?,Boots").notices
    assert "row 2" in notice


def test_one_stray_byte_in_json_lines_names_the_encoding():
    Path("f.jsonl").write_bytes('{"question": "Café?"}\n'.encode() + b'{"question": "It\x92s"}\n')
    found = read_cases("f.jsonl")
    assert (found.reading.encoding, "Windows-1252" in found.notices[0]) == ("Windows-1252", True)


def test_a_dataframe_is_taken_with_its_index_gaps_and_arrays():
    frame = pd.DataFrame(
        {
            "question": pd.array(["Q", None], "string"),
            "answer": ["R", "S"],
            "contexts": [np.array(SOURCES), None],
            "human_grade": [4, None],
        },
        pd.Index([7, 8], name="id"),
    )
    found = read_cases(frame)
    assert list(map(texts, found.cases)) == [("Q", "R", None, WHOLE[3]), ("", "S", None, None)]
    assert [(rating.case, rating.grade) for rating in found.ratings] == [("7", 4)]
    assert read(frame.to_csv()).cases == found.cases


def test_a_judges_score_comes_with_its_grade():
    finer = RecordedGrade(grade=4, score=3.7)
    assert read("id,ai_grade,ai_score / a,4,3.7").cases[0].recorded_grades == (finer,)
    recorded = read_recorded_grades(saved("case,grade,score / a,4,3.7 / b,, / c,2,"))
    assert recorded == {"a": [finer], "c": [RecordedGrade(grade=2)]}
    assert read_recorded_grades(saved("case,grade,score / a,4,87"))["a"][0].score is None


def test_recorded_grades_say_how_they_were_read():
    with noting((notes := []).append):
        grades = read_recorded_grades(saved("id,grade,score,Why / a,4,３.７,Thin"))
    assert grades["a"][0].score == 3.7
    assert notes == ["Read f.csv: case from 'id', grade, score. Not used: 'Why'."]


def test_a_rater_whose_initials_are_a_statistics_is_a_rater():
    assert read_ratings(saved("case,AB,SD,JK / a,4,1,4 / b,5,1,5")).reading.raters == (
        "AB",
        "SD",
        "JK",
    )
    for spreads in ("a,4,0,4 / b,3,1.41,5", "a,4,0,4 / b,3,1,5"):
        reading = read_ratings(saved(f"case,AB,SD,JK / {spreads}")).reading
        assert (reading.raters, reading.unused) == (("AB", "JK"), ("SD",))


@pytest.mark.parametrize(
    "columns", [{"unused": "difficulty"}, {"rater": ["Ann", "Bo"]}, {"grades": ["Ann", "Bo"]}]
)
def test_raters_are_named_and_one_can_be_left_out(columns):
    content = "case,Ann,Bo,difficulty / a,4,5,1"
    assert "--map unused=difficulty" in read_ratings(saved(content)).notices[0]
    assert grades(content, **columns) == [("a", "Ann", None, 4), ("a", "Bo", None, 5)]


def test_a_column_of_text_among_the_raters_is_one_refusal_with_its_fix():
    with pytest.raises(InputError, match=r"no grades under 'topic'.*unused=topic.*criterion=topic"):
        grades("case,Ann,topic / a,4,boots / b,5,tents")


@pytest.mark.parametrize("form", ["{r}.{c}", "{c}_{r}", "{r} - {c}", "{c} ({r})"])
def test_a_heading_may_name_both_the_rater_and_the_criterion(form):
    pairs = [(r, c) for r in ("ann", "bo") for c in ("accuracy", "tone")]
    headings = ",".join(form.format(r=r, c=c) for r, c in pairs)
    found = grades(f"id,{headings} / a,5,1,5,1")
    assert found == [("a", *pair, grade) for pair, grade in zip(pairs, (5, 1, 5, 1), strict=True)]


@pytest.mark.parametrize("headings", ["ann.lee,bo.lee", "rater_1,rater_2", "a@x.org,b@x.org"])
def test_a_raters_own_name_is_not_split(headings):
    assert [rater for _, rater, *_ in grades(f"id,{headings} / a,5,1")] == headings.split(",")


@pytest.mark.parametrize(("control", "criterion"), [("rating", None), ("tone", "tone")])
def test_label_studios_exports(control, criterion):
    headings = f"annotation_id,annotator,created_at,id,lead_time,{control},text"
    assert grades(f'{headings} / 9,1,2026-01-02,3,5,"[{{""rating"":4}}]",Hi') == [
        ("3", "1", criterion, 4)
    ]
    result = [{"from_name": control, "type": "rating", "value": {"rating": 4}}]
    annotations = [
        {"completed_by": 1, "result": result},
        {"completed_by": 2, "was_cancelled": True},
    ]
    task = json.dumps(
        [
            {
                "id": 3,
                "data": {"id": "a", "answer": "R"},
                "predictions": [],
                "annotations": annotations,
            }
        ]
    )
    assert grades(task) == [("a", "1", criterion, 4)]
    assert [(case.id, case.response) for case in read(task).cases] == [("a", "R")]


def test_a_name_in_full_width_letters_is_the_same_rater():
    assert read_ratings(saved("case,rater,grade / a,Ａｎｎ,4 / b,Ann,5")).reading.raters == ("Ann",)


def test_ratings_with_headings_of_their_own_are_mapped():
    content = "Ticket,Who,Verdict / T1,Ann,Fail"
    with pytest.raises(InputError, match="--map case=Ticket --map grade=Verdict"):
        grades(content)
    assert grades(content, case="Ticket", rater="Who", grade="Verdict") == [("T1", "Ann", None, 0)]
