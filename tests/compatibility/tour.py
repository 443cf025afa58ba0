"""Uses every command that prints JSON, and so leaves a little of everything in a workspace."""

import json
import shlex
from pathlib import Path

import openpyxl
from typer.testing import CliRunner

import evenhand
from evenhand.cli.app import app
from scripts.command_reference import commands
from tests.support.failures import sorter
from tests.support.refining import Script, rows
from tests.support.sets import write_csv, write_rubric

RATERS = ("Ann", "Bo")
NAMES = {name for name, _ in commands()}


def ask(command):
    words = [*shlex.split(command), "--json"]
    done = CliRunner().invoke(app, words, catch_exceptions=False)
    assert done.exit_code in (0, 1), f"{command}: {done.stderr}"
    return json.loads(done.stdout)


def answer(utterance):
    return {"text": f"{utterance} Try these, worth 4.", "sources": ["Boots: 靴, أحذية"]}


def tour(judge_server):
    """Each command's name, with what it printed."""
    judge_server.script = _judge_of_both
    printed = []

    def run(*typed):
        for command in typed:
            first = command.split()[:2]
            printed.append(
                (" ".join(first) if " ".join(first) in NAMES else first[0], ask(command))
            )
        return printed[-1][1]

    for part in (
        _rubrics,
        _runs,
        _refining,
        _calibrating,
        _trust,
        _conversations,
        _validating,
        _team,
    ):
        part(run)
    return printed


def _rubrics(run):
    write_rubric(more="themes: [{name: accuracy, priority: critical}]\ngrades: {5: Flawless.}\n")
    run("init starter", "rubric new tone", "rubric add gear.yaml", "rubric check gear")
    run("rubric duplicate gear spare", "rubric diff gear relevance", "rubric themes")
    run("rubric delete spare")


def _runs(run):
    Path("evenhand.toml").write_text('[prices."openai:m"]\ninput = 2.0\noutput = 10.0\n')
    write_csv("cases.csv", [row | {"tags": "boots", "shelf": "007"} for row in rows(60)])
    step = {"utterance": "Boots?", "expected_response": "Try", "critical": "yes"}
    live = [
        {"id": "graded", "utterance": "Which boots?", "rubric": "gear"},
        {"id": "talk", "steps": [step | {"type": "response_match", "operator": "contains"}]},
    ]
    Path("live.json").write_text(json.dumps(live))
    align = "align cases.csv --rubric gear --judge openai:m"
    run(f"{align} --dry-run", align, "explain c1", "export --to results.csv")
    run(f"test live.json --agent python:{__name__}:answer --judge openai:m --repeat 2")
    run("convert cases.csv --to foundry.jsonl --layout foundry", "runs")


def _refining(run):
    run("examples suggest 1", "examples mark good c0 c4 --run 1", "examples unmark c4 --run 1")
    run("examples list 1", "refine 1 --dry-run", "refine 1 --by correction", "proposal drop 1")
    run("refine 1 --by wording", "proposal show 2", "proposal export 2 --to draft.yaml")
    run("proposal edit 2 draft.yaml", "proposal list", "proposal save --unproven", "rerun 1")
    run("rubric history gear", "rubric show gear", "rubric list", "compare 1 3")
    run("rubric export gear --to exported.yaml", "rubric restore gear@1")


def _calibrating(run):
    team = " ".join(f"--rater {name}" for name in RATERS)
    run(f"calibrate start {team} --run 1 --case c1 --case c2 --case c3")
    run("calibrate change --add c5", "calibrate sheets --to sheets")
    for shift, rater in enumerate(RATERS):
        for item in evenhand.calibrate.items(rater=rater):
            grade = (item.position + 2 * shift) % 5 + 1
            evenhand.calibrate.grade(item, grade, rater=rater, reason="It fits.")
    run("calibrate close", "calibrate agree --case c1 --grade 2 --note 'A guess.'")
    run("calibrate show", "calibrate promote c1", "calibrate clarify 3 'Right, but vague.'")
    run("calibrate reference", "calibrate newcomer Cy", "calibrate cancel", "calibrate again 1")
    run("calibrate cancel", f"calibrate check cases.csv --rubric gear {team}")
    run("calibrate sheets --to check")
    run(f"calibrate collect {filled_in(sorted(Path('check').iterdir())[0])}")
    run("calibrate status", "calibrate drift", "agreement --run 1")


def _trust(run):
    write_csv("later.csv", [row | {"human_grade": ""} for row in rows(30, start=100)])
    run("test later.csv --rubric gear --judge openai:m", "spot-check 4 --size 20")
    run("spot-check 4 --to sample.xlsx --rater Ann")
    run(f"spot-check --from {filled_in('sample.xlsx')}")
    run("spot-check 4 --worth-a-look", "grade 4 --rater Bo --to bo.xlsx")
    run(f"grade --from {filled_in('bo.xlsx')}", "report 4", "probe 4 --budget 60")


def _conversations(run):
    write_rubric("policy", "It keeps to the policy.", "scale: pass/fail\nscope: conversation\n")
    call = {"id": "1", "type": "function", "function": {"name": "refund", "arguments": "{}"}}
    talks = [
        {
            "id": f"t{n}",
            "day": f"2026-03-{n + 1:02}",
            "verdict": "fail" if n % 2 else "pass",
            "log": [
                {"role": "system", "content": "Refund nothing."},
                {"role": "user", "content": f"Refund order {n}."},
                {"role": "assistant", "tool_calls": [call]},
                {"role": "tool", "tool_call_id": "1", "content": "fault late" if n % 2 else "No."},
            ],
        }
        for n in range(20)
    ]
    Path("talks.json").write_text(json.dumps(talks))
    test = "test talks.json --map conversation=log --rubric policy.yaml --judge openai:m"
    run(f"{test} --map human_grade=verdict --reasons --max-cost 5", "report 5 --by day:week")
    run("failures 5", f"{test} --sample 10 --seed 1", "failures 6", "trend policy")


def _judge_of_both(request):
    """Whole conversations are judged by what a tool said."""
    asked = request.schema["properties"]
    if "kinds" in asked or "failures" in asked:
        return sorter(request)
    if "Refund nothing." not in request.prompt:
        return Script()(request)
    failed = "fault late" in request.case
    return {"rationale": "Turn 4: fault late.", "grade": int(not failed), "score": 0.9 - failed / 2}


def _validating(run):
    write_csv("fresh.csv", rows(30, start=200))
    run("align fresh.csv --rubric gear@2 --judge openai:m", "rerun 7", "report 7")
    run(
        "test later.csv --rubric gear@2 --judge openai:m",
        "rubric history gear",
        "rubric show gear@2",
    )


def _team(run):
    run("user add Ann", "user add Bo", "user role Bo maker", "user disable Bo", "user enable Bo")
    run("user invite Bo", "user list", "token add Ann gate", "grade 1 --assign Bo")
    spare = run("token add Bo spare")["credential"]["id"]
    run(f"token revoke {spare}", "token list", "user record", "copy --to backup")


def filled_in(workbook):
    book = openpyxl.load_workbook(workbook)
    sheet = book.worksheets[0]
    heading = next(cell for row in sheet for cell in row if str(cell.value).lower() == "grade")
    for row in range(heading.row + 1, sheet.max_row + 1):
        sheet.cell(row, heading.column, row % 3 + 3)
    book.save(workbook)
    return Path(workbook).as_posix()
