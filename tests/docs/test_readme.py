import csv
import shutil
from pathlib import Path

from tests.support.manual import PAGES, ROOT, blocks, lines_of
from tests.support.refining import RULE, wording
from tests.support.sets import write_csv

PAGE = "README.md"
SAMPLE = "src/evenhand/sample"


def typed(block):
    return [words[words.index("evenhand") + 1 :] for words in lines_of(block)]


def test_its_first_command_runs_with_the_embedded_judge_and_no_key(cli):
    shutil.copytree(ROOT / SAMPLE, SAMPLE)
    (command,) = typed(blocks(PAGE, "sh")[0])
    aligned = cli(*command)
    assert aligned.code == 0
    # Only the labels: the figures depend on the processor.
    for label in ("Next", "Linear alignment", "Constant guess", "Missed failures"):
        assert label in aligned.words
        assert label in blocks(PAGE, "text")[0]
    assert len(aligned.out.splitlines()) <= 40


def lenient_until_taught(request):
    if "edits" in request.schema["properties"]:
        return wording(grades={"1": "Sure, fitting advice.", "0": "Anything else."})
    return int(RULE not in request.instructions or "probably" not in request.response)


def write_sheet(name, numbers, *, graded=True):
    """The README's two rows by turns; only the good one where nobody has graded them."""
    headings, good, bad = csv.reader(blocks(PAGE, "csv")[0].splitlines())
    rows = []
    for n in numbers:
        _, asked, said, *grade = bad if graded and n % 2 else good
        cells = [f"T{n}", f"{asked} ({n})", f"{said} ({n})", *grade * graded]
        rows.append(dict(zip(headings, cells, strict=False)))
    write_csv(name, rows)


def test_its_story_leads_from_a_sheet_to_a_gate_that_holds_in_an_empty_workspace(cli, judge_server):
    judge_server.script = lenient_until_taught
    Path("helpful.yaml").write_text(*blocks(PAGE, "yaml"), "utf-8")
    Path("evenhand.toml").write_text(*blocks(PAGE, "toml"), "utf-8")
    write_sheet("graded.csv", range(50))
    write_sheet("fresh.csv", range(50, 70))
    write_sheet("replies.csv", range(70, 80), graded=False)
    *steps, gate = (command for block in blocks(PAGE, "sh")[1:] for command in typed(block))

    assert cli(*gate, "--workspace", "before").code == 1
    for command in steps:
        done = cli(*command)
        assert done.code == 0, done.words
    done = cli(*gate, "--workspace", "after")
    assert done.code == 0, done.words


def test_it_links_to_every_page():
    text = (ROOT / PAGE).read_text("utf-8")
    assert [
        page for page in PAGES[1:] if f"({page.relative_to(ROOT).as_posix()})" not in text
    ] == []


def test_ci_calls_its_test_command():
    (command,) = blocks(PAGE, "console")
    assert command.partition("&& ")[2] in (ROOT / ".ci/run").read_text("utf-8")
