from evenhand.formats.rubric_file import parse_rubric
from tests.support.manual import blocks, follow

PAGE = "docs/conversations.md"


def test_the_sample_is_graded_and_shown_as_the_page_says(cli, judge_server):
    judge_server.script = lambda request: 1
    _, aligned, explained = follow(PAGE, cli).values()
    assert "12 cases that both have graded" in aligned
    (shown,) = blocks(PAGE, "text")
    assert " ".join(shown.split()) in explained


def test_its_rubric_has_an_example_in_turns():
    (example,) = parse_rubric(*blocks(PAGE, "yaml"), PAGE).examples
    assert (len(example.turns), example.response) == (4, "I have cancelled it.")
