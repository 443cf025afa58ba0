import ast
import sys
from pathlib import Path

from evenhand.agents.answers import read_answer
from evenhand.workflows.project.settings import load_settings
from tests.support.agent_server import AgentServer
from tests.support.manual import blocks, follow
from tests.support.sets import write_csv

PAGE = "docs/agents.md"
HOURS = {"utterance": "Open?", "type": "response_match", "expected_response": "We open at nine."}


def test_the_example_agent_passes(cli, judge_server, monkeypatch):
    monkeypatch.setenv("EVENHAND_JUDGE", "openai:m")
    judge_server.script = lambda request: 4 if "grade" in request.schema["properties"] else True
    *_, printed = follow(PAGE, cli).values()
    assert "8 passed" in printed


def test_the_function_answers_and_the_dictionary_is_read(cli, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.delitem(sys.modules, "shop", raising=False)
    function, dictionary, messages = blocks(PAGE, "python")
    Path("shop.py").write_text(function)
    assert cli("test", write_csv("c.csv", [HOURS]), "--agent", "python:shop:answer").code == 0
    del sys.modules["shop"]
    reply = read_answer(ast.literal_eval(dictionary))
    assert (reply.topic, reply.tools) == ("Opening hours", ("search_notes",))
    assert [turn.tool for turn in read_answer(ast.literal_eval(messages)).turns][:2] == [
        "hours"
    ] * 2


def test_the_tables_are_valid_and_the_http_one_reaches_its_reply(cli, monkeypatch):
    monkeypatch.setenv("SHOP_TOKEN", "shop-token")
    tables = "\n".join(blocks(PAGE, "toml"))
    assert tables.count("https://shop.example") == 1
    with AgentServer(lambda request: {"result": {"answer": "We open at nine."}}) as shop:
        Path("evenhand.toml").write_text(tables.replace("https://shop.example", shop.url))
        assert set(load_settings().agents) == {"shop", "draft", "trial", "helpdesk"}
        assert cli("test", write_csv("c.csv", [HOURS]), "--agent", "shop").code == 0
    assert shop.requests[0].body["question"] == "Open?"
