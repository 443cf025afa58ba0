import csv
from pathlib import Path

from tests.support.manual import ROOT, blocks, lines_of
from tests.support.refining import RULE, wording

PAGE = "docs/getting-started.md"
with (ROOT / "src/evenhand/sample/cases.csv").open(encoding="utf-8", newline="") as sample:
    GRADES = {row["response"]: int(row["human_grade"]) for row in csv.DictReader(sample)}


def lenient_until_taught(request):
    asked = request.schema["properties"]
    if "edits" in asked:
        return wording()
    if "passed" in asked:
        return True
    return GRADES.get(request.response, 5) if RULE in request.instructions else 5


def test_a_reader_can_follow_it(cli, judge_server, capsys):
    judge_server.script = lenient_until_taught
    Path("helpful.yaml").write_text(*blocks(PAGE, "yaml"), "utf-8")
    typed = [words[1:] for block in blocks(PAGE, "sh") for words in lines_of(block)]
    done = {" ".join(words[:2]): cli(*words) for words in typed}

    failed = {command: one.code for command, one in done.items() if one.code}
    assert failed == {"test cases.csv": 1}
    for label in ("Verdict", "Next", "Constant guess", "Missed failures", "False alarms"):
        assert label in done["align cases.csv"].words
    assert "proposal save" in done["refine"].words
    assert RULE in " ".join(Path("helpful.yaml").read_text("utf-8").split())

    (script,) = blocks(PAGE, "python")
    exec(script)
    assert capsys.readouterr().out.startswith("aligned 1.0")
