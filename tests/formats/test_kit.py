from pathlib import Path

import openpyxl
import pytest

from evenhand.domain.case import CaseType, Operator
from evenhand.formats.cases import case_set, read_cases
from evenhand.formats.kit_rubrics import read_kit_tables
from evenhand.formats.ratings import read_ratings
from evenhand.formats.recorded import read_recorded_grades

HEADINGS = [
    *("(Do Not Modify) Agent Test", "(Do Not Modify) Row Checksum", "Agent Test Set", "Name"),
    *("Parent", "Critical", "Order", "Test Utterance", "Test Type", "Rubric", "Passing Grade"),
    *("Expected Response", "Send startConversation Event"),
    "Expected Position of the Response Message",
]
ROWS = [
    ["Late", "Chat", "No", 10, "Bye", "Response Match", None, None, "Bye"],
    ["Chat", None, "No", None, None, "Multi-turn"],
    ["Early", "Chat", "Yes", 2, "Hi", "Generative Answers", "Tone", "3 - (Acceptable)"],
    ["Solo", None, "No", None, "Boots?", "Generative Answers", "Tone", None, None, "Yes", 1],
]


def test_the_kits_workbook_keeps_its_rules_and_says_so():
    book = openpyxl.Workbook()
    for row in [HEADINGS, *(["guid", "sum", "Shop", *row] for row in ROWS)]:
        book.active.append(row)
    book.active.column_dimensions["A"].hidden = True
    book.create_sheet("hiddenSheet").sheet_state = "veryHidden"
    book["hiddenSheet"].append(HEADINGS)
    book.save("kit.xlsx")

    found = read_cases("kit.xlsx")
    chat, solo = found.cases
    assert not found.problems
    assert [(s.id, s.critical, s.passing_grade) for s in chat.steps] == [
        ("Early", True, 3),
        ("Late", False, None),
    ]
    assert (chat.type, chat.steps[1].operator) == (CaseType.MULTI_TURN, Operator.EQUALS)
    assert (solo.passing_grade, solo.start_event, solo.message_position) == (5, True, 1)
    assert solo.extra == {"Agent Test Set": "Shop"}
    rules, operator = found.notices
    assert "Passing Grade is 5 (1 test)" in rules and "stated position" in rules
    assert "no Comparison Operator" in operator


def test_other_files_leave_a_blank_passing_grade_to_the_run():
    assert (
        case_set([{"question": "Hi", "type": "Generative Answers"}], "s").cases[0].passing_grade
        is None
    )


def read_rows(*rows):
    Path("kit.csv").write_text("\n".join(rows))
    return read_cases("kit.csv")


def test_tests_and_steps_may_share_a_name():
    found = read_rows(
        "Agent Test Set,Name,Parent,Test Type,Test Utterance",
        "S,Greet,Buy,Generative Answers,Hi",
        "S,Buy,,Multi-turn,",
        "S,Return,,Multi-turn,",
        "S,Greet,Return,Generative Answers,Hey",
        "S,Greet,Return,Generative Answers,Hello",
        "T,Buy,,Multi-turn,",
        "T,Pay,Buy,Generative Answers,Card",
    )
    assert found.problems == []
    assert {case.id: [step.id for step in case.steps] for case in found.cases} == {
        "Buy": ["Buy.Greet"],
        "Return": ["Return.Greet", "Return.Greet (2)"],
        "Buy (2)": ["Pay"],
    }


def test_a_step_whose_parent_could_be_either_of_two_is_refused():
    rows = ["Buy,,Multi-turn,"] * 2 + ["Pay,Buy,Generative Answers,Card"]
    found = read_rows("Name,Parent,Test Type,Test Utterance", *rows)
    assert "two multi-turn tests are named 'Buy'" in found.problems[-1].message


def test_the_rubric_refinement_view_holds_cases_both_grades_and_examples():
    found = read_rows(
        "(Do Not Modify) Agent Test Result,Agent Test,Conversation ID,Test Utterance,Response,"
        "Rubric,Result,AI Grade,AI Rationale,Human Grade,Human Reasoning,Alignment Percentage,"
        "Marked as Example,Example Type,Parent",
        "0,Hours,c1,Open?,At nine.,Tone,Success,5 - (Exemplary),Fine,4 - (Strong),Curt,75,Yes,"
        "Good Example,",
        "1,Greet,c2,Hi,Hello,Tone,Failed,2 - (Weak),Flat,,,,No,,Buy",
    )
    assert [(case.id, case.group) for case in found.cases] == [("Hours", None), ("Greet", "Buy")]
    assert [(r.case, r.grade, r.reason) for r in read_ratings("kit.csv")] == [("Hours", 4, "Curt")]
    assert read_recorded_grades("kit.csv")["Greet"][0].grade == 2
    (marked,) = read_kit_tables("kit.csv").examples
    assert (marked.rubric, marked.example.label, marked.example.grade) == ("Tone", "good", 4)


@pytest.mark.parametrize("label", ["Good", "Bad"])
def test_a_view_of_examples_is_known_by_its_sheet_and_joins_the_one_rubric(cli, label):
    book = openpyxl.Workbook()
    book.active.title = f"{label} Examples"
    book.active.append(["Name", "Test Utterance", "Agent Response", "Human Grade", "Created On"])
    book.active.append(["e", "Open?", "At nine.", "4 - (Strong)", "2026-01-02"])
    book.save("export.xlsx")
    assert "which rubric" in cli("rubric", "add", "export.xlsx").err
    Path("tone.yaml").write_text("name: tone\ndescription: Warm.")
    assert cli("rubric", "add", "export.xlsx", "tone.yaml").code == 0
    (example,) = cli("rubric", "show", "tone", "--json").json["rubric"]["examples"]
    assert (example["label"], example["response"]) == (label.lower(), "At nine.")
