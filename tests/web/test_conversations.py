"""Wherever a conversation is shown, it goes by its first message and can be read whole."""

import pytest

from tests.support.conversations import refund, write_jsonl
from tests.support.pages import revealed

pytestmark = pytest.mark.sqlite_only


@pytest.fixture(autouse=True)
def run(cli, judge_server, workspace):
    judge_server.script = lambda request: 1
    farewell = {"role": "assistant", "content": "Goodbye."}
    rows = [
        {"id": f"r{n}", "conversation": [*refund(order=str(n)), farewell], "human_grade": n % 2}
        for n in range(12)
    ]
    cases = write_jsonl("cases.jsonl", rows)
    cli("align", cases, "--rubric", "task-completion", "--judge", "openai:m")


def test_lists_in_the_terminal_give_the_first_message_and_not_the_farewell(cli):
    for command in (
        ("examples", "suggest"),
        ("refine", "--dry-run"),
        ("calibrate", "start", "--rater", "Ann", "--rater", "Bo"),
    ):
        words = cli(*command).words
        assert "Refund order" in words
        assert "Goodbye." not in words
        assert "Thanks!" not in words


def test_the_cases_that_teach_most_can_be_read_whole(client):
    lessons = revealed(client, "/runs/1/refine").text.partition('id="examples"')[0]
    assert lessons.count("The conversation: 8 turns") == lessons.count('class="asked"') > 0
    assert "Refunded." in lessons


def test_a_rater_can_read_a_closed_rounds_conversations_again(cli, client):
    cli("calibrate", "start", "--rater", "Ann", "--rater", "Bo")
    for rater, grade in (("Ann", "pass"), ("Bo", "fail")):
        cli("calibrate", "grade", "--rater", rater, input=f"{grade}\nWhy.\n" * 8)
    assert "First message: Refund order" in cli("calibrate", "close").words
    assert revealed(client, "/raters/rounds/1/grade").text.count("The conversation: 8 turns") == 8
