from contextlib import suppress
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.domain.errors import InputError
from evenhand.domain.rating import FileRating
from evenhand.formats.ratings import read_ratings


def read(content):
    Path("r.csv").write_text(content, "utf-8")
    return [
        FileRating(r.case, r.rater, r.grade, r.criterion, r.reason) for r in read_ratings("r.csv")
    ]


@pytest.mark.parametrize(
    "content",
    [
        "case,rater,criterion,grade\n007,Ann,tone,4\n007,Bo,tone,2\nb,Ann,tone,5\nb,Bo,tone,\n",
        "case,rater,criterion,grade\n007,Ann,tone,4\n007,Bo,Tone.,2\nb, ANN,tone,5\nb,Ann,tone,5\n",
        "Case;Criterion;Ann;Bo\n007;tone;4,0;2 - (Weak)\nb;tone;5;NA\n",
        "id,response,criterion,Ann,Bo,ai_grade,Mean,Note\n007,R,tone,4,2,1,3,x\nb,R,tone,5,,1,5\n",
        "case,rater,tone\n007,Ann,4\n007,Bo,2\nb,Ann,5\n",
    ],
)
def test_long_and_wide_forms_agree(content):
    assert read(content) == [
        FileRating("007", "Ann", 4, "tone"),
        FileRating("007", "Bo", 2, "tone"),
        FileRating("b", "Ann", 5, "tone"),
    ]


def test_a_wide_sheet_may_have_a_column_of_reasons_for_each_rater():
    assert read("case,Ann,Ann's notes\na,4,Thin\n") == [FileRating("a", "Ann", 4, None, "Thin")]


@pytest.mark.parametrize("first", ["id", "name", "question"])
def test_a_cases_file_is_a_ratings_file(first):
    content = f"{first},response,human_grade,human_reason\n1,R,4,Good\n2,R,,\n"
    assert read(content) == [FileRating("1", "human", 4, None, "Good")]


def test_every_bad_row_is_reported_together():
    with pytest.raises(InputError) as raised:
        read("case,rater,grade\na,Ann,4\nb,Ann,16\n,Ann,3\nc,,3\na,ann,2\n")
    assert [problem.place for problem in raised.value.problems] == [f"row {n}" for n in range(3, 7)]
    assert "Ann grades case 'a' 2 here, but 4 on row 2" in str(raised.value)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("who,grade\nAnn,4", "ratings need the columns"),
        ("case,rater\na,Ann", "add a column named grade"),
        ("case,Ann,ann\na,1,2", "two columns are headed"),
        ("case,Ann\na,", "holds no grades"),
        ("case,Ann,Bo,Score\na,4,2,3", "both 'Score' and 'Ann' hold grades"),
        ("case,Ann,Judge\na,4,2", "'Judge' could hold grades or raters' numbers"),
        ("case,grade\na,2\nb,4\nMean,3", "row 4: 'Mean' looks like a row of totals"),
        ("case,Ann,\na,4,5", "column C holds grades but has no heading"),
    ],
)
def test_faults_of_the_whole_file(content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def write_sheets(first, second):
    book = openpyxl.Workbook()
    for sheet, headings in ((book.active, first), (book.create_sheet("Second"), second)):
        sheet.append(headings.split(","))
        sheet.append([4] * len(headings.split(",")))
    book.save("r.xlsx")
    return "r.xlsx"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("case,grade", "case,grade"),
        ("case,rater,grade,reason", "case,rater,grade"),
        ("case,criterion,Ann", "case,Bo"),
        ("id,response,Ann", "id,response,Bo"),
        ("question,human_grade", "question,human_grade"),
    ],
)
def test_a_second_sheet_of_grades_is_not_dropped_in_silence(first, second):
    with pytest.raises(InputError, match="more grades on 'Second'"):
        read_ratings(write_sheets(first, second))


@pytest.mark.parametrize("second", ["id,question,answer", "rater,mean", "Read me"])
def test_a_sheet_of_cases_or_figures_may_stand_beside_the_grades(second):
    assert read_ratings(write_sheets("case,Ann", second)) == [FileRating("4", "Ann", 4)]


def test_max_is_a_person_unless_min_stands_beside_him():
    assert [rating.rater for rating in read("case,Ann,Max\na,4,2\n")] == ["Ann", "Max"]
    assert [rating.rater for rating in read("case,Ann,Min,Max\na,4,4,4\n")] == ["Ann"]


@pytest.mark.parametrize("headings", ["grade,Comments", "tone,reason"])
def test_a_rows_remark_is_its_raters_reason(headings):
    assert read(f"case,rater,{headings}\na,1,4,Thin\n")[0].reason == "Thin"


def test_a_last_row_of_averages_is_not_taken_for_a_case():
    Path("r.csv").write_text("case,Ann,Bo\na,2,3\nb,4,5\nAverage,3,4\n")
    with pytest.raises(InputError, match="row 4: 'Average' looks like a row of totals"):
        read_ratings("r.csv")
    Path("r.csv").write_text("case,Ann\ntotal,2\nb,4\n")
    assert [rating.case for rating in read_ratings("r.csv")] == ["total", "b"]


def test_a_criterion_loses_what_autocorrect_added_even_on_the_first_row():
    Path("r.csv").write_text("case,rater,criterion,grade\na,Ann B.,tone.,2\nb,Ann B,tone,4\n")
    assert {(r.rater, r.criterion) for r in read_ratings("r.csv")} == {("Ann B.", "tone")}


HEADINGS = st.sampled_from(
    ["case", "rater", "judge", "grade", "human_grade", "criterion", "response", "Ann", "notes", ""]
)
CELLS = st.sampled_from(["a", "b", "4", "2", "7", "NA", "Total", ""])


@given(st.lists(HEADINGS, max_size=4), st.lists(st.lists(CELLS, max_size=5), max_size=3))
def test_any_headings_give_grades_that_stand_in_the_file_or_our_own_error(headings, rows):
    with suppress(InputError):
        ratings = read("\n".join(map(",".join, [["case", *headings], *rows])))
        assert ratings and {rating.grade for rating in ratings} <= {2, 4}
