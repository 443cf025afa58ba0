import pytest

from tests.support.refining import RULE, aligned, offset_rows, recorded, rows
from tests.support.sets import write_csv, write_rubric


def history(cli):
    return cli("rubric", "history", "gear", "--json").json


def test_alignment_is_shown_by_version_and_the_target_ends_it(cli):
    recorded(cli, offset_rows())
    assert history(cli)["advice"]["stop"] is None
    cli("refine", "--save")
    assert "has not been measured" in history(cli)["advice"]["message"]
    cli("rerun")
    found = history(cli)
    assert [version["alignment"]["linear"] for version in found["versions"]] == [0.75, 1]
    assert found["advice"]["stop"] == "target"
    assert "Proven: +25.0 points on 40 unseen" in cli("rubric", "history", "gear").words


@pytest.mark.parametrize(("later_shift", "standing"), [(0, "confirmed"), (1, "overturned")])
def test_later_grades_settle_an_unproven_correction(cli, later_shift, standing):
    few = [row | {"group": f"g{n // 4}"} for n, row in enumerate(offset_rows(12))]
    recorded(cli, few)
    assert cli("refine", "--save", "--json").json["saved"] is None
    assert cli("proposal", "save").code == 2
    assert "marked as unproven" in cli("proposal", "save", "--unproven").words
    assert history(cli)["versions"][1]["gain"]["standing"] == "unproven"

    later = [r | {"human_grade": r["human_grade"] + later_shift} for r in offset_rows(40, 100)]
    recorded(cli, few + later, "gear")
    found = history(cli)
    gain = found["versions"][1]["gain"]
    assert (gain["standing"], gain["later_cases"], gain["proof"]["cases"]) == (standing, 40, 52)
    assert ("rubric restore gear@1" in found["advice"]["message"]) == (standing == "overturned")


def test_new_wording_is_confirmed_once_both_versions_have_met_the_later_cases(cli, script):
    aligned(cli, rows(5))
    done = cli(
        "refine", "--edit", write_rubric("draft", RULE), "--save", "--unproven", "--json"
    ).json
    assert (done["verdict"], done["saved"]) == ("not_proven", "gear@2")
    aligned(cli, rows(20, 100), "gear")
    gain = history(cli)["versions"][1]["gain"]
    assert (gain["standing"], gain["rerun"]) == ("unproven", "evenhand rerun 2 --rubric gear@1")
    cli(*gain["rerun"].split()[1:])
    assert history(cli)["versions"][1]["gain"]["standing"] == "confirmed"


def test_a_judge_as_close_as_the_raters_are_is_at_the_ceiling(cli):
    cases = [{"id": n, "response": f"Answer {n}", "ai_grade": 3 + n % 2} for n in range(20)]
    write_csv("people.csv", [{"case": n, "ann": 2 + n % 2, "bo": 4 + n % 2} for n in range(20)])
    recorded(cli, cases)
    cli("report", "--ratings", "people.csv")
    assert history(cli)["advice"]["stop"] == "ceiling"


def test_versions_are_measured_by_one_judge_and_by_refinement_runs_where_they_can(
    cli, judge_server
):
    recorded(cli, offset_rows())
    cli("refine", "--save")
    cli("rerun")
    cli("rerun", 1, "--rubric", "gear@1", "--judge", "openai:m")
    cli("test", "cases.csv", "--rubric", "gear@2", "--judge", "openai:m")
    assert [version["run"] for version in history(cli)["versions"]] == [1, 2]


def test_versions_measured_on_different_sets_do_not_compare(cli):
    for number, start in enumerate((0, 0, 100)):
        cli("rubric", "add", write_rubric(description=f"Wording {number}."))
        recorded(cli, offset_rows(20, start), "gear")
    assert [version["comparable"] for version in history(cli)["versions"]] == [False, True, False]
    assert cli("rubric", "history", "gear").words.count("not comparable") == 1
