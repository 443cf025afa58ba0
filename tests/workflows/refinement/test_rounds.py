from itertools import count

from tests.support.refining import RULE, aligned, offset_rows, recorded, rows, wording
from tests.support.sets import write_csv, write_rubric

LOOP = ("refine", "--by", "wording", "--candidates", 1, "--rounds", 1, "--until-done")


def test_the_loop_goes_on_past_a_flat_round_to_the_target(cli, script):
    script.propose = lambda r: wording(RULE if "few questions" in r.prompt else "Nothing useful.")
    aligned(cli, rows(30))
    done = cli(*LOOP, "--json").json
    assert [(r["verdict"], r["saved"]) for r in done["rounds"]] == [
        ("not_proven", None),
        ("better", "gear@2"),
    ]
    assert (done["saved"], done["advice"]["stop"]) == ("gear@2", "target")
    assert cli("report", "--json").json["alignment"]["gear"]["verdict"] == "aligned"


def test_the_loop_stops_after_three_flat_rounds(cli, script):
    numbers = count()
    script.propose = lambda request: wording(f"Variant {next(numbers)}.")
    aligned(cli, rows(20))
    assert "The last 3 rounds showed no gain" in cli(*LOOP).words
    assert cli("rubric", "history", "gear", "--json").json["advice"]["stop"] == "flat"


def test_one_budget_covers_every_round(cli, script, judge_server):
    numbers = count()
    script.propose = lambda request: wording(f"Variant {next(numbers)}.")
    aligned(cli, rows(20))
    judge_server.requests.clear()
    done = cli(*LOOP, "--budget", 110, "--json").json
    assert (len(done["rounds"]), done["advice"]["stop"]) == (2, "budget")
    assert len(judge_server.requests) <= 110


def test_the_loop_can_start_a_new_rubric(cli):
    recorded(cli, offset_rows())
    done = cli("refine", "--until-done", "--save-as", "tuned", "--json").json
    assert (done["saved"], done["advice"]["stop"]) == ("tuned@1", "target")


def test_a_testing_run_can_be_refined_but_not_looped(cli):
    cli(
        "test",
        write_csv("cases.csv", offset_rows()),
        "--rubric",
        write_rubric(),
        "--judge",
        "recorded",
    )
    assert cli("refine", "--json").json["verdict"] == "better"
    assert "--mode refinement" in cli("refine", "--until-done").words
