from evenhand.domain.rubric_advice import advise
from evenhand.formats.catalogue import builtin_rubrics, themes
from evenhand.formats.rubric_file import parse_rubric
from tests.support.manual import ROOT, blocks, follow
from tests.support.sets import write_csv

PAGE = "docs/rubrics.md"


def test_a_new_rubric_is_checked_and_used(cli, judge_server, monkeypatch):
    monkeypatch.setenv("EVENHAND_JUDGE", "openai:m")
    write_csv("cases.csv", [{"utterance": "Late?", "response": "Sorry.", "human_grade": 3}])
    assert "TODO" in follow(PAGE, cli)["rubric check support-tone.yaml"]


def test_the_example_takes_our_own_advice():
    assert advise(parse_rubric(blocks(PAGE, "yaml")[0], PAGE)) == []


def test_every_built_in_rubric_is_listed_with_its_scale():
    lines = (ROOT / PAGE).read_text("utf-8").splitlines()
    for name, rubric in builtin_rubrics().items():
        assert any(f"`{name}`" in line and f"| {rubric.scale} |" in line for line in lines), name


def test_every_theme_is_listed():
    text = (ROOT / PAGE).read_text("utf-8")
    assert [theme.key for theme in themes() if f"| `{theme.key}` |" not in text] == []
