"""What is checked before a run starts, and in which order."""

from pathlib import Path

import pytest

from tests.support.sets import cases, write_csv

pytestmark = pytest.mark.sqlite_only


def test_a_files_faults_show_before_a_missing_key(cli):
    rows = [
        {"Test Utterance": "Boots?", "Test Type": "Generative Answers", "Rubric": "Trail Guide"},
        {"Test Utterance": "Hours?", "Test Type": "Plan Validation"},
    ]
    done = cli("test", write_csv("kit.csv", rows), "--agent", "directline", "--judge", "openai:m")
    assert done.code == 2
    assert "`evenhand rubric add FILE`" in done.words
    assert "expected_tools; fill in that column, or add it" in done.words


@pytest.mark.parametrize("flag", ["--junit", "--summary", "--html"])
def test_a_report_cannot_replace_the_cases(cli, flag):
    before = Path(write_csv("cases.csv", cases([5]))).read_bytes()
    done = cli(
        "test", "cases.csv", "--rubric", "relevance", "--judge", "recorded", flag, "cases.csv"
    )
    assert done.code == 2
    assert f"{flag} does not write .csv files" in done.words
    assert Path("cases.csv").read_bytes() == before


def test_a_tag_matches_however_it_was_typed(cli):
    tags = ["café", "Cafe\u0301.", "\uff43afé", "other"]
    rows = [row | {"tags": tag} for row, tag in zip(cases([5] * 4), tags, strict=True)]
    flags = ("--rubric", "relevance", "--judge", "recorded", "--tag", "café", "--json")
    done = cli("test", write_csv("cases.csv", rows), *flags)
    assert [result["case"] for result in done.json["results"]] == ["c1", "c2", "c3"]


@pytest.mark.parametrize("flags", [("recorded",), ("openai:m", "--rubric", "relevance")])
def test_an_unknown_rubric_is_explained_once_with_all_its_rows(cli, flags):
    rows = [row | {"rubric": "absent"} for row in cases([5, 5, 5])]
    done = cli("test", write_csv("cases.csv", rows), "--judge", *flags)
    assert (done.code, done.words.count("no rubric named 'absent'")) == (2, 1)
    assert all(f"row {number}" in done.words for number in (2, 3, 4))
