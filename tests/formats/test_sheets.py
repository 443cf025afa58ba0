import os
import threading
import tracemalloc
from pathlib import Path

import openpyxl
import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st

from evenhand.agents.screening import LONGEST_REPLY
from evenhand.domain.errors import EvenhandError
from evenhand.formats.cases import is_case_heading
from evenhand.formats.sheets import write_table, write_text
from evenhand.formats.table import read_table

HEADINGS = ["id", "response", "fingerprint"]
AWKWARD = [
    *("=2+3", "- first point", "'=x", "''@x", "\t=1", " =1", "{=1}", "007", "https://a.example"),
    *(" both ends ", "a\r\nb\rc", "\0\x01\x1b\x7f\x85\u2028\uffff", "_x000D_"),
    *("_x005F_x0041_", "_x0041_x0042_x0043_", "_x0041\x01", "_x005f_"),
    *("<r>rich</r>", "<r><t>x</t></r>", "&amp;", "x" * 70_000, "👍" * 20_000, "a " * 40_000),
]


@pytest.mark.parametrize("suffix", ["xlsx", "csv", "jsonl"])
@given(texts=st.lists(st.text(), min_size=1, max_size=5))
@example(texts=AWKWARD)
def test_any_text_reads_back_unchanged(suffix, texts):
    write_table(f"f.{suffix}", HEADINGS, [["a", text, None] for text in texts])
    table = read_table(f"f.{suffix}", is_case_heading)
    # A tiny file of little but stray symbols can pass for Windows-1252, which is then said.
    assume(table.encoding is None or texts == AWKWARD)
    assert (table.headings, [cells[1] for _, cells in table.rows]) == (HEADINGS, texts)


def test_a_workbook_is_written_without_holding_its_rows():
    write_table("warm-up.xlsx", ["a"], [["b"]])
    tracemalloc.start()
    write_table("f.xlsx", ["a"], ([f"{n:04}" * 2500] for n in range(1000)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5_000_000  # The rows come to 10 MB.
    assert sorted(file.name for file in Path().iterdir()) == ["f.xlsx", "warm-up.xlsx"]


@pytest.mark.parametrize("suffix", ["xlsx", "csv", "jsonl"])
def test_the_longest_reply_of_an_agent_reads_back(suffix):
    reply = "Très long. " * (LONGEST_REPLY // 11)
    write_table(f"f.{suffix}", HEADINGS, [["a", reply, None]])
    assert [cells[1] for _, cells in read_table(f"f.{suffix}", is_case_heading).rows] == [reply]


def test_writing_follows_a_link_and_keeps_the_files_permissions():
    Path("real.md").write_text("old")
    Path("real.md").chmod(0o600)
    Path("link.md").symlink_to("real.md")
    write_text("link.md", "new")
    assert Path("link.md").is_symlink()
    assert (Path("real.md").read_text(), Path("real.md").stat().st_mode & 0o777) == ("new", 0o600)


def test_a_pipe_is_written_to_and_not_replaced():
    os.mkfifo("pipe")
    writer = threading.Thread(target=write_text, args=("pipe", "through"))
    writer.start()
    assert Path("pipe").read_text() == "through"
    writer.join()


def test_negative_statistics_stay_numbers():
    write_table("f.xlsx", ["bias"], [[-0.5]])
    write_table("f.csv", ["bias"], [[-0.5]])
    assert openpyxl.load_workbook("f.xlsx").active["A2"].value == -0.5
    assert Path("f.csv").read_text("utf-8-sig").split() == ["bias", "-0.5"]


def test_a_failure_midway_leaves_the_old_file_and_no_draft():
    def rows():
        yield ["new"]
        raise OSError(28, "No space left on device")

    Path("f.csv").write_text("old")
    with pytest.raises(EvenhandError, match="No space left"):
        write_table("f.csv", ["a"], rows())
    assert [(file.name, file.read_text()) for file in Path().iterdir()] == [("f.csv", "old")]


def test_a_file_that_excel_holds_open_names_the_fix(monkeypatch):
    def refuse_as_windows_does(self, target):
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr(Path, "replace", refuse_as_windows_does)
    with pytest.raises(EvenhandError, match="open in Excel, close it"):
        write_table("f.xlsx", ["a"], [["b"]])
