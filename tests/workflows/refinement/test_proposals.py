from pathlib import Path

from tests.support.refining import RULE, aligned, offset_rows, recorded, rows, wording


def test_a_kept_proposal_is_saved_as_a_new_rubric_without_paying_again(cli, script, judge_server):
    aligned(cli, rows(30))
    assert cli("refine", "--by", "wording", "--json").json["saved"] is None
    judge_server.requests.clear()
    assert "Better" in cli("proposal", "list").out
    assert cli("proposal", "save", "--as", "gear-two", "--json").json["saved"] == "gear-two@1"
    assert (
        cli("rerun", "--rubric", "gear-two", "--json").json["alignment"]["gear-two"]["cases"] == 30
    )
    assert judge_server.requests == []


def test_text_with_stray_spaces_grades_alike_from_the_exported_file(cli, script, judge_server):
    script.offset = -1
    untidy = [
        r | {"response": f"  {r['response']}\r\nMore. \n"} for r in rows(45) if r["human_grade"] > 1
    ]
    aligned(cli, untidy)
    assert cli("refine", "--by", "examples,correction", "--save", "--json").json["by"] == [
        "examples",
        "correction",
    ]
    cli("rubric", "export", "gear", "--to", "out.yaml")
    fresh = ("--judge", "openai:m", "--workspace", "ci", "--json")
    assert (
        cli("align", "cases.csv", "--rubric", "out.yaml", *fresh).json["alignment"]["gear"]["exact"]
        == 1
    )


def test_a_proposal_is_exported_edited_and_tested_again(cli, script):
    script.propose = lambda request: wording("Nothing useful.")
    aligned(cli, rows(30))
    cli("refine", "--by", "wording", "--candidates", 1)
    cli("proposal", "export", "--to", "draft.yaml")
    assert "already exists" in cli("proposal", "export", "--to", "draft.yaml").words
    draft = Path("draft.yaml")
    draft.write_text(draft.read_text("utf-8").replace("Nothing useful.", RULE), "utf-8")
    done = cli("proposal", "edit", 1, draft, "--json").json
    assert (done["proposal"], done["after"]["exact"], done["looks"]) == (2, 1, 2)
    assert (done["verdict"], "only fresh ones" in done["reason"]) == ("not_proven", True)

    aligned(cli, rows(42))
    fresh = cli("refine", "--edit", draft, "--json").json
    assert (fresh["verdict"], fresh["proof"]["cases"]) == ("better", 12)
    assert not fresh["proposed"]["unproven"]


def test_a_dropped_proposal_is_gone(cli):
    recorded(cli, offset_rows())
    cli("refine")
    assert cli("proposal", "drop", 1).code == 0
    assert cli("refine", "--json").json["proposal"] == 2
    assert "There is no proposal 1" in cli("proposal", "save", 1).words


def test_saving_twice_adds_one_version(cli):
    recorded(cli, offset_rows())
    cli("refine", "--save")
    assert cli("proposal", "save", "--json").json["saved"] == "gear@2"
    assert "`evenhand rerun 1`" in cli("refine").words


def test_a_models_words_cannot_drive_the_terminal(cli, script):
    edits = [{"part": "[red]x", "reason": "\x1b[2J[bold]y"}]
    script.propose = lambda request: wording(edits=edits)
    aligned(cli, rows(10))
    shown = cli("refine", "--by", "wording", "--candidates", 1).out
    assert "[red]x \\x1b[2J[bold]y" in shown
