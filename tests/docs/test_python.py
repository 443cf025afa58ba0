import re
from pathlib import Path

import evenhand
from tests.support.failures import sorter
from tests.support.manual import ROOT, blocks

PAGE = "docs/python.md"


def test_the_examples_run(judge_server, monkeypatch, capsys):
    monkeypatch.setenv("EVENHAND_JUDGE", "openai:m")
    judge_server.script = lambda request: 4 if request.response else sorter(request)
    exec("\n".join(blocks(PAGE, "python")), {})
    printed = capsys.readouterr().out
    assert "True Counts(passed=1" in printed
    assert "Judging: 30 of 30" in printed
    assert "4 pass The stand-in says 4." in printed
    assert re.search(r"^other \d+ ", printed, re.MULTILINE)
    assert Path("results.xlsx").exists()


def test_it_lists_every_public_name():
    table = (ROOT / PAGE).read_text("utf-8").partition("## What is public")[2].split("\n\n")[1]
    assert set(re.findall(r"`(\w+)", table)) == set(evenhand.__all__)
