from pathlib import Path

from tests.support.manual import blocks


def test_one_judge_is_picked_from_the_recorded_grades(cli):
    Path("grades.csv").write_text(blocks("docs/judges.md", "csv")[0])
    Path("cases.csv").write_text("id\n007\n")
    judge = ("--judge", "recorded:grades.csv#gpt-4o")
    done = cli("test", "cases.csv", "--rubric", "relevance", *judge, "--json")
    assert [result["grade"] for result in done.json["results"]] == [4]


def test_the_example_prices_are_used(cli):
    Path("evenhand.toml").write_text(blocks("docs/judges.md", "toml")[0])
    Path("cases.csv").write_text("utterance,response\nWhen?,At nine.\n")
    judge = ("--judge", "openai:our-model", "--dry-run", "--json")
    estimate = cli("test", "cases.csv", "--rubric", "relevance", *judge).json
    assert estimate["cost"]["usd"] == (estimate["input_tokens"] * 2 + 8 * 10) / 1e6
