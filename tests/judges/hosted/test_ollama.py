"""Ollama never grades part of a prompt."""

import pytest

from evenhand.domain.errors import Halt
from evenhand.judges.hosted import providers
from tests.support.asking import Notices, ask, ask_all, question
from tests.support.judge_server import Completion

LONG = question("word " * 5000)


def contexts(server):
    return [request.body["options"].get("num_ctx") for request in server.requests]


def test_the_context_grows_for_a_long_case_and_then_stays(judge_server):
    judge_server.script = lambda request: 2
    notices = Notices()
    judgements = ask_all([question(), LONG, question()], "ollama:m", notices, concurrency=1)
    assert [judgement.grade for judgement in judgements] == [2, 2, 2]
    assert contexts(judge_server) == [None, None, 8192, 8192]
    assert "8,192" in notices.heard[0]


def test_a_case_beyond_the_model_is_an_error_and_changes_nothing_for_the_next(judge_server):
    judge_server.model_context = 4096
    long, short = ask_all([LONG, question()], "ollama:m", concurrency=1)
    assert (long.grade, short.grade) == (None, 4)
    assert "too long" in long.error
    assert "OLLAMA_CONTEXT_LENGTH" in long.error
    assert contexts(judge_server)[-1] is None


def test_a_prompt_that_fits_but_leaves_no_room_to_reply_gets_more(judge_server):
    judge_server.ollama_context = ask(LONG).input_tokens + 5
    assert ask(LONG, "ollama:m").parameters["num_ctx"] == 8192


def test_a_reply_at_the_token_limit_is_not_blamed_on_the_context(judge_server):
    judge_server.script = lambda request: Completion('{"gr', "length", output_tokens=20)
    assert "token limit (20)" in ask(spec="ollama:m", max_tokens=20).error


@pytest.mark.parametrize("tokens", [2047, 2048, 2051, 4096])
def test_no_count_of_tokens_is_taken_for_a_cut(judge_server, tokens):
    judge_server.script = lambda request: Completion('{"grade": 4}', input_tokens=tokens)
    assert ask(spec="ollama:m").grade == 4


def test_a_version_that_cannot_refuse_stops_the_run(judge_server):
    judge_server.ollama_version = "0.12.5"
    with pytest.raises(Halt, match=r"Update it to 0\.12\.6"):
        ask(spec="ollama:m")


def test_its_compatible_address_is_as_safe(judge_server, monkeypatch):
    monkeypatch.setattr(providers, "OLLAMA_PORT", int(judge_server.url.rpartition(":")[2]))
    assert ask(LONG, "openai:m").parameters["num_ctx"] == 8192
