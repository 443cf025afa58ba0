import re
from pathlib import Path

import openpyxl

from tests.support.manual import blocks, follow
from tests.support.sets import as_told, cases, write_csv, write_rubric

PAGE = "docs/trust.md"


def test_a_reader_can_follow_it(cli, judge_server, monkeypatch):
    def before(command):
        if command == "spot-check --from sample.xlsx":
            book = openpyxl.load_workbook("sample.xlsx")
            headings, *rows = book.worksheets[0].iter_rows()
            column = [cell.value for cell in headings].index("Grade")
            for row in rows:
                row[column].value = 5
            book.save("sample.xlsx")
        return "5\n\n" * 25 + "q\n"

    judge_server.script = as_told
    monkeypatch.setenv("EVENHAND_JUDGE", "openai:m")
    grades = [1, 2, 3, 4, 5] * 4
    write_csv("graded.csv", cases(grades, grades))
    write_csv("cases.csv", [row | {"id": f"new-{row['id']}"} for row in cases([5] * 30)])
    for _ in range(3):
        cli("test", "cases.csv", "--rubric", write_rubric("tone"))

    printed = follow(PAGE, cli, before)
    assert "People would pass 100.0%" in printed["report 1 --min-human-pass-rate 50%"]
    validated = re.sub(r"[\d-]+\.\n", "", blocks(PAGE, "text")[1])
    assert validated in printed["test cases.csv --rubric tone.yaml --require-validated"]
    assert "Judges on tone" in printed["compare 3 6"]
    assert Path("report.html").exists()
