from contextlib import suppress
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.domain.case import Case, CaseType, RecordedGrade
from evenhand.domain.errors import InputError
from evenhand.domain.rating import FileRating
from evenhand.domain.response import Turn
from evenhand.formats.case_fields import CELL_READERS
from evenhand.formats.cases import case_set, read_cases


def read(content, name="cases.csv"):
    Path(name).write_text(content, "utf-8")
    return read_cases(name)


@pytest.mark.parametrize(
    "headings",
    [
        "id,utterance,response,expected_response",
        "Name,Question,Answer,Ground Truth",
        "ID,query,actual-output,expected output",
        "id,input,output,reference",
        "id,prompt,actualResponse,expectedResponse",
    ],
)
def test_aliases(headings):
    assert read(f"{headings}\n007,NA,1e3,null\n").cases == [
        Case(id="007", utterance="NA", response="1e3", expected_response="null")
    ]


def test_positions_stand_in_for_ids_and_a_blank_response_is_none():
    found = read("question,response\nA, \n\nB,b\n")
    assert [(case.id, case.response) for case in found.cases] == [("1", None), ("2", "b")]
    assert (found.has_ids, found.places) == (False, {"1": "row 2", "2": "row 4"})


def test_ids_alone_are_enough():
    assert read("id\na\n").cases == [Case(id="a")]


def test_grades_and_other_columns_come_along():
    found = read(
        "id,human_grade,human_reason,ai_grade,ai_rationale,Owner,Owner,,order\n"
        "a,4 - (Strong),Fine,3.0,Thin,Al,Bo,x,first\n"
    )
    assert found.ratings == [FileRating("a", "human", 4, None, "Fine")]
    assert found.cases[0].recorded_grades == (RecordedGrade(grade=3, rationale="Thin"),)
    kept = {"Owner": "Al", "Owner (column G)": "Bo", "column H": "x", "order": "first"}
    assert found.cases[0].extra == kept


def test_every_fault_is_reported_in_row_order():
    found = read(
        "id,type,human_grade,parent,response\n"
        "a,,17\na\nb,topic match\nc,faq\nd,multi-turn\ne,,,zz\nf,,,,one,two\ng,,,,#NAME?\n"
    )
    causes = ["'17' is not a grade", "also on row 2", "expected_topic", "'faq' is not one of"]
    causes += ["has no steps", "parent 'zz'", "6 cells under 5", "for a formula"]
    assert [problem.place for problem in found.problems] == [f"row {n}" for n in range(2, 10)]
    assert all(c in p.message for c, p in zip(causes, found.problems, strict=True))


def test_of_two_headings_with_one_meaning_the_fields_own_name_wins_and_says_so():
    found = read("name,id,answer,response\nN,a,gold,R\n")
    assert found.cases == [Case(id="a", response="R", extra={"name": "N", "answer": "gold"})]
    assert len(found.notices) == 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,answer,output\na,b,c", "'answer' and 'output' each mean the response"),
        ("id,response,Response\na,b,c", "each mean the response"),
        ("frage,antwort\na,b", "the headings are 'frage', 'antwort'; cases need"),
        ("id,response\n", "no cases"),
    ],
)
def test_faults_of_the_whole_file_are_raised(content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_steps_are_listed_in_place_and_their_faults_say_where():
    found = read("- id: chat\n  steps:\n  - Hello\n  - {utterance: Bye, critical: maybe}", "c.yaml")
    (chat,) = found.cases
    assert chat.type is CaseType.MULTI_TURN
    assert [(s.id, s.utterance) for s in chat.steps] == [("chat.1", "Hello"), ("chat.2", "Bye")]
    assert [problem.place for problem in found.problems] == ["line 1, step 2"]


def test_python_values_follow_the_same_rules():
    row = {"id": 7, "response": float("nan"), "context": ["a", "b"], "tags": ("x", "y")}
    row |= {"variables": {"n": 1}, "history": [{"role": "user", "content": "Hi"}]}
    assert case_set([row], "mine").cases == [
        Case(
            id="7",
            context="a\n\nb",
            tags=("x", "y"),
            variables={"n": 1},
            history=(Turn("user", "Hi"),),
        )
    ]


def test_copilot_studios_results_keep_their_verdicts_for_export():
    found = read(
        "# Each question, and its expected response\n"
        "question,expectedResponse,actualResponse,testMethodType_1,result_1\nQ,E,R,Exact,Fail\n"
    )
    (case,) = found.cases
    assert (case.response, case.extra["result_1"], case.recorded_grades) == ("R", "Fail", ())
    assert "Pass or Fail" in found.notices[0]


HEADINGS = (
    st.sampled_from([*CELL_READERS, "inputs.query", "outputs.a.a", "fingerprint"]) | st.text()
)
VALUES = st.recursive(
    st.none() | st.integers() | st.text() | st.sampled_from([*CaseType, "4", "[]", "user"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(HEADINGS, inner, max_size=3),
    max_leaves=5,
)


@given(st.lists(st.dictionaries(HEADINGS, VALUES, max_size=5), max_size=3))
def test_any_headings_and_values_give_cases_or_our_own_error(rows):
    with suppress(InputError):
        found = case_set([{"id": n} | row for n, row in enumerate(rows)], "fuzz")
        assert found.problems or len({case.id for case in found.cases}) == len(found.cases) > 0


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "yaml"])
@given(content=st.text('id,;"\n\r{}[]:- &*1\0é', max_size=30))
def test_any_text_gives_cases_or_our_own_error(suffix, content):
    with suppress(InputError):
        found = read(f"id{content}" if suffix == "csv" else content, f"f.{suffix}")
        assert found.cases or found.problems


def test_a_multi_turn_case_that_cannot_fail_is_named():
    step = {"utterance": "Hi", "expected_response": "Hello"}
    rows = [{"id": "lax", "steps": [step]}, {"id": "firm", "steps": [step | {"critical": "yes"}]}]
    (notice,) = case_set(rows, "set").notices
    assert "1 multi-turn case cannot fail (lax)" in notice


def test_a_further_sheet_of_cases_is_named_though_it_has_fewer_columns():
    book = openpyxl.Workbook()
    for row in (["id", "question", "answer"], ["a", "Q", "R"]):
        book.active.append(row)
    book.create_sheet("Returns").append(["question"])
    book.create_sheet("Grades").append(["case", "Ann"])
    book.save("f.xlsx")
    assert read_cases("f.xlsx").notices == ["Only one sheet of cases is read, not 'Returns'."]


def test_a_code_page_that_may_be_another_is_named():
    Path("f.csv").write_bytes("question\nKolik stojí řetěz?\n".encode("cp1250"))
    (notice,) = read_cases("f.csv").notices
    assert "read as Windows-1252" in notice
