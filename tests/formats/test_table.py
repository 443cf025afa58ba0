import zipfile
from datetime import date
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter

from evenhand.domain.errors import InputError
from evenhand.formats import limits
from evenhand.formats.cases import is_case_heading
from evenhand.formats.table import read_table


def read(name, content=None):
    if content is not None:
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    table = read_table(name, is_case_heading)
    return table.headings, list(table.rows)


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def test_excels_byte_order_mark_is_no_part_of_the_first_heading():
    content = b"\xef\xbb\xbfid,question,response\r\na,Q,R\r\n"
    assert read("f.csv", content) == (["id", "question", "response"], [(2, ["a", "Q", "R"])])


def test_semicolons_part_columns_but_not_quoted_text():
    content = 'id;question;response\na1;Price?;"3,50 EUR; tax included"\n'
    assert read("f.csv", content)[1] == [(2, ["a1", "Price?", "3,50 EUR; tax included"])]


@pytest.mark.parametrize(
    ("name", "content", "number"),
    [
        ("f.csv", "sep=|\r\nid|question\r\n007|a, b", 2),
        ("f.txt", "id\tquestion\n007\ta, b\n".encode("utf-16"), 2),
        ("F.CSV", 'id,question\r007,"a, b"\r', 2),
        ("f.csv", 'id, question\n007, "a, b"\n', 2),
        ("f.csv", 'Name,Smoke\n\n id ,question,\n,,\n007,"a, b",,\n,,\n', 5),
        ("f.json", '{"cases": [{"id": "007", "question": "a, b"}]}', 1),
        ("f.jsonl", '[{"id": "007", "question": "a, b"}]', 1),
        ("f.json", '\n{"id": "007", "question": "a, b"}\n{}\n', 2),
        ("f.yml", "name: Smoke\ncases:\n  - id: 007\n    question: a, b\n", 3),
    ],
)
def test_one_table_saved_in_many_ways(name, content, number):
    headings, [(found, cells)] = read(name, content)
    assert (headings[:2], found, cells[:2]) == (["id", "question"], number, ["007", "a, b"])


def test_a_single_column_keeps_its_commas():
    assert read("f.csv", "question\nHello, world\n")[1] == [(2, ["Hello, world"])]


def test_data_that_says_input_is_not_taken_for_headings():
    assert read("f.csv", "question,a,b\nHi,input,output\n")[0] == ["question", "a", "b"]


def test_a_cell_with_line_breaks_is_one_row():
    assert read("f.csv", 'id,question\n1,"a\nb"\n2,c\n')[1][1] == (3, ["2", "c"])


def test_json_numbers_stay_as_typed():
    content = '{"id": 1e3, "a": 1.10, "b": NaN, "c": {"n": 1.0, "t": true}}'
    assert read("f.jsonl", content)[1] == [(1, ["1e3", "1.10", "", '{"n": 1.0, "t": true}'])]


def test_an_apostrophe_in_someone_elses_file_is_text():
    assert read("f.csv", "id,response\n1,'=' assigns\n")[1] == [(2, ["1", "'=' assigns"])]


def test_workbook_cells_read_as_they_are_shown():
    workbook(["id", *"abcde"], [7, 0.1 + 0.2, True, date(2026, 1, 2), "#REF!", "007"]).save(
        "f.xlsx"
    )
    assert read("f.xlsx")[1] == [(2, ["7", "0.3", "TRUE", "2026-01-02", "#REF!", "007"])]


def test_a_formula_gives_its_saved_value_or_else_its_text():
    workbook(["id", "response"], ["a", "=2+3 & more"]).save("unsaved.xlsx")
    with xlsxwriter.Workbook("saved.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["id", "response"])
        sheet.write_formula(1, 0, "=2+3", value=5)
        sheet.write_formula(1, 1, "=A1", value="id")
    assert read("unsaved.xlsx")[1] == [(2, ["a", "=2+3 & more"])]
    assert read("saved.xlsx")[1] == [(2, ["5", "id"])]


def test_the_formula_of_a_chart_or_a_sparkline_is_no_cells():
    with xlsxwriter.Workbook("f.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["id", 7])
        sheet.add_sparkline("B2", {"range": "A2:A2"})
        chart = book.add_chart({"type": "line"})
        chart.add_series({"values": "=Sheet1!$A$2:$A$2"})
        sheet.insert_chart("D4", chart)
    assert read("f.xlsx")[1] == [(2, ["7"])]


def test_the_table_is_found_on_a_later_sheet_away_from_the_corner():
    book = workbook(["Read me"])
    sheet = book.create_sheet("Cases")
    for place, value in {"B3": "id", "C3": "group", "B4": "a", "C4": "g", "B5": "b"}.items():
        sheet[place] = value
    sheet.merge_cells("C4:C5")
    sheet["Z1000000"].number_format = "0.0"
    book.save("f.xlsx")
    assert read("f.xlsx") == (["", "id", "group"], [(4, ["", "a", "g"]), (5, ["", "b", "g"])])


def test_a_far_away_cell_is_refused_before_the_grid_is_built():
    book = workbook(["id"], ["a"])
    book.active["XFD1048576"] = "stray"
    book.save("f.xlsx")
    with pytest.raises(InputError, match="column XFD and row 1,048,576"):
        read("f.xlsx")


def test_a_workbook_that_unpacks_too_large_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_WORKBOOK_BYTES", limits.MEGABYTE)
    workbook(["id"], ["a"]).save("f.xlsx")
    with zipfile.ZipFile("f.xlsx", "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", " " * limits.MEGABYTE)
    with pytest.raises(InputError, match="unpacked, it is over the limit of 1 MB"):
        read("f.xlsx")


def test_a_text_that_many_cells_share_counts_for_each(monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_WORKBOOK_BYTES", limits.MEGABYTE)
    for name, rows in (("few.xlsx", 30), ("many.xlsx", 40)):
        with xlsxwriter.Workbook(name) as book:
            book.add_worksheet().write_column(0, 0, ["question", *["x" * 30_000] * rows])
    assert len(read("few.xlsx")[1]) == 30
    with pytest.raises(InputError, match="unpacked, it is over the limit of 1 MB"):
        read("many.xlsx")


def test_a_workbooks_endless_cell_is_refused_before_its_end_is_read(monkeypatch):
    monkeypatch.setattr(limits, "CELL_CHARACTERS", 100_000)
    with zipfile.ZipFile("f.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", "<sst><si><t>" + "x" * 3_000_000)
    with pytest.raises(InputError, match="a cell is longer than the limit"):
        read("f.xlsx")


@pytest.mark.parametrize(
    ("name", "around"), [("f.csv", "id\n{}"), ("f.jsonl", '{{"id": "{}"}}'), ("f.yaml", "id: {}")]
)
def test_a_cell_past_the_limit(name, around):
    with pytest.raises(InputError, match="a cell is longer than the limit"):
        read(name, around.format("x" * (limits.CELL_CHARACTERS + 1)))


@pytest.mark.parametrize(("name", "start"), [("f.csv", "id\n"), ("f.jsonl", '{"id": 1}\n{')])
def test_a_line_past_the_limit(monkeypatch, name, start):
    monkeypatch.setattr(limits, "LINE_CHARACTERS", 100)
    with pytest.raises(InputError, match="a line is longer than the limit"):
        read(name, start + "," * 101)


def test_a_document_whose_second_line_opens_an_object_is_not_json_lines():
    assert read("f.json", '{"cases": [\n{"id": "a"}\n]}') == (["id"], [(1, ["a"])])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("f.csv", "", "nothing in it"),
        ("f.csv", 'id,question\n1,"open\n2,b\n', "row 2: a cell that starts with a quotation"),
        ("f.csv", "```csv\nid\n1\n```", "Markdown"),
        ("f.csv", "id" + ",a" * 2000 + "\n1", "2,000 columns"),
        ("f.jsonl", '{"id": 1}\n{"id": \n{"id" 3}', "2 problems:\n  line 2: not valid JSON"),
        ("f.jsonl", '{"id": 1, "id": 2}', "given twice"),
        ("f.jsonl", '{"id": "\\ud83d"}', "half of an emoji"),
        ("f.json", "[" * 100_000, "nested more than"),
        ("f.json", '[{"id": ' + "[" * 70 + "]" * 70 + "}]", "nested more than"),
        ("f.json", "[1]", "item 1: this is not a record"),
        ("f.xlsx", "id\n1", "not an Excel workbook"),
        ("f.xlsx", b"\xd0\xcf\x11\xe0....", "password or a sensitivity label"),
        ("f.csv", "id,question\na,Q\n".encode("utf-16-le"), "save it as UTF-8"),
        ("f.pdf", "id", "use .csv"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_refusals(name, content, message):
    with pytest.raises(InputError, match=message):
        read(name, content)
