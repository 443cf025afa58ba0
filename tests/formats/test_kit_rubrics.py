from pathlib import Path

import pytest
from openpyxl import Workbook

from evenhand.domain.errors import InputError
from evenhand.domain.rubric import Example
from evenhand.formats.kit_rubrics import read_kit_tables

HIDDEN = ["(Do Not Modify) Rubric", "(Do Not Modify) Row Checksum", "(Do Not Modify) Modified On"]
RUBRIC = ["Name", "Description", "Grade 1 (Needs Improvement)", "Grade 2 (Weak)"]
RUBRIC += ["Grade 3 (Acceptable)", "Grade 4 (Strong)", "Grade 5 (Exemplary)"]
EXAMPLE = ["Name", "Rubric", "Example Type", "Test Utterance", "Agent Response", "Human Grade"]
EXAMPLE += ["Human Reasoning", "Agent Test Result"]


def read(text):
    Path("kit.csv").write_text(text, "utf-8")
    return read_kit_tables("kit.csv")


def test_a_workbook_with_both_tables_and_dataverses_own_columns():
    book = Workbook()
    book.active.append(HIDDEN + EXAMPLE)
    book.active.append(
        ["id", "sum", "", "e1", "Tone", "Bad Example", "Hi", "No", "2 - (Weak)", "Curt", "r9"]
    )
    sheet = book.create_sheet("Rubrics")
    sheet.append(HIDDEN + RUBRIC)
    sheet.append(["id", "sum", "", "Tone", "Be kind.\nAlways.", "a", "b", "c", "d", "e"])
    book.save("kit.xlsx")

    tables = read_kit_tables("kit.xlsx")

    assert "grade 5 from 'Grade 5 (Exemplary)'" in tables.notices[0]
    assert "Not used: 'Name'" in tables.notices[1] and "Modify" not in "".join(tables.notices)
    (rubric,) = tables.rubrics
    assert (rubric.name, rubric.description) == ("Tone", "Be kind.\nAlways.")
    assert [rubric.definition(grade) for grade in range(1, 6)] == list("abcde")
    (one,) = tables.examples
    assert one.rubric == "Tone"
    assert one.example == Example(
        label="bad", utterance="Hi", response="No", grade=2, reason="Curt"
    )


def test_short_headings_and_an_undefined_grade():
    (rubric,) = read("name;description;grade 5;grade 1\n007;Kind, brief;Warm;\n").rubrics
    assert (rubric.name, rubric.description, list(rubric.grades)) == ("007", "Kind, brief", [5])


def test_faults_are_listed_together_by_row():
    with pytest.raises(InputError) as raised:
        read(",".join(EXAMPLE) + "\ne1,Tone,Fine,Hi,Hello,4,,\ne2,,Good Example,Hi,Hello,9,,\n")
    assert list(map(str, raised.value.problems)) == [
        "row 2: 'Fine' is not a label; use good or bad",
        "row 3: its Rubric is empty; fill it in or remove the row",
        "row 3: '9' is not a grade; use a whole number from 1 to 5",
    ]


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("Name,Description\nTone,a\ntone,b\n", "row 3: the name 'tone' is also in row 2"),
        ("Name,Grade 1\nTone,Rude\n", "add a column for Description"),
        ("Name,Description\n", "headings but no rows"),
        ("id,utterance,response\n1,Hi,Hello\n", "the Kit's rubric table"),
    ],
)
def test_a_table_that_cannot_be_used_says_why(text, fault):
    with pytest.raises(InputError, match=fault):
        read(text)
