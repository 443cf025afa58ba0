from pathlib import Path

from evenhand.formats.rubric_file import parse_rubric
from tests.support.manual import blocks, follow
from tests.support.refining import Script, rows
from tests.support.sets import write_csv

PAGE = "docs/refining.md"


def test_a_reader_can_follow_it(cli, judge_server):
    def before(command):
        if "edit" in command:
            file = Path(command.split()[-1])
            file.write_text(file.read_text("utf-8").replace("fitting", "safe"), "utf-8")

    judge_server.script = Script()
    cases = rows(40)
    cases[1]["id"], cases[2]["id"] = "bear-food", "blisters"
    write_csv("cases.csv", cases)
    Path("trail-guide.yaml").write_text(blocks(PAGE, "yaml")[0], "utf-8")
    printed = follow(PAGE, cli, before)
    assert "Saved trail-guide@2" in printed["proposal save"]
    assert "by hand" in printed["refine --edit trail-guide.yaml"]


def test_the_correction_can_be_read():
    _, text = blocks(PAGE, "yaml")
    assert (
        parse_rubric(f"name: a\ndescription: b\n{text}", PAGE).correction.apply(4, None, 4.1) == 3
    )
