import socket

import pytest

from evenhand.agents import web
from evenhand.agents.protocol import AgentError
from evenhand.domain.errors import EvenhandError, Halt
from evenhand.domain.response import Turn
from tests.support.agent_server import AgentServer, Endless, agent_from, as_json, ask, talk
from tests.support.judge_server import HANG_UP, Raw

AWKWARD = 'Hi "{utterance}", {{ name }} \\ ${HOME} 5%s\n"}, "admin": true, 山'
KEY = "shop-key-0123456789"


@pytest.fixture
def server():
    with AgentServer() as server:
        yield server


def table(server, **settings):
    return {"type": "http", "url": f"{server.url}/chat", **settings}


def typed(body, content_type):
    return Raw(body, 200, {"Content-Type": content_type})


@pytest.mark.parametrize(
    "answer",
    [
        {"response": "Café"},
        {"message": {"role": "assistant", "content": "Café"}},
        "Café",
        typed("Café".encode(), "text/plain"),
        typed("Café".encode("latin-1"), "text/plain; charset=iso-8859-1"),
        typed('\ufeff{"answer": "Café"}'.encode(), "text/plain"),
    ],
)
def test_an_address_alone_is_enough(server, answer):
    server.script = lambda request: answer
    assert ask(server.url, "Where?").text == "Café"
    assert server.requests[0].body == {"utterance": "Where?"}


def test_the_utterance_is_a_json_value_whatever_it_holds(server):
    body = {"input": [{"q": "{utterance}"}], "stream": False, "note": "a {curly} word"}
    ask(table(server, body=body), AWKWARD)
    assert server.requests[0].body == body | {"input": [{"q": AWKWARD}]}


def test_a_get_sends_its_body_as_the_query(server):
    ask(table(server, method="GET", body={"q": "{utterance}", "top": 3}), AWKWARD)
    assert server.requests[0].query == {"q": AWKWARD, "top": "3"}


def test_paths_lead_to_the_reply_and_what_comes_with_it(server):
    server.script = lambda request: {
        "out": [{"parts": [{"text": "a"}, {"image": 1}]}, {"parts": [{"text": "b"}]}],
        "meta": {"docs": [{"body": "Open 9-5"}], "intents": ["Hours", "Other"], "calls": []},
    }
    paths = {"sources": "meta.docs[*].body", "topic": "$.meta.intents[0]", "tools": "meta.calls"}
    reply = ask(table(server, reply="out.*.parts.*.text", **paths))
    assert (reply.text, reply.context, reply.topic, reply.tools) == (
        "a\n\nb",
        "Open 9-5",
        "Hours",
        (),
    )


def test_a_wrong_path_shows_what_came(server):
    with pytest.raises(AgentError, match=r"nothing at 'data.0'.*We open at nine"):
        ask(table(server, reply="data.0"))


def test_a_history_is_sent_to_an_agent_that_takes_it_and_replayed_to_one_that_remembers(server):
    history = (Turn("user", "Boots?"), Turn("agent", "Yes"))
    ask(table(server, body={"messages": "{messages}"}), "Red?", history=history)
    sent = server.requests.pop().body["messages"]
    assert [line["content"] for line in sent] == ["Boots?", "Yes", "Red?"]
    ask(table(server, body=["{utterance}", "{conversation_id}"]), "Red?", history=history)
    first, second = (request.body for request in server.requests)
    assert (first[0], second) == ("Boots?", ["Red?", first[1]])


def test_secrets_come_from_the_environment_and_never_come_back(server, monkeypatch):
    monkeypatch.setenv("SHOP_BEARER", KEY)
    monkeypatch.setenv("SHOP_API", "api-abcdef")
    monkeypatch.setenv("SHOP_URL", f"{server.url}/chat?lang=english&sig=s1gnature")
    server.script = lambda request: as_json(
        {"text": f"{request.headers} {request.query}"}, int(request.body["utterance"])
    )
    settings = {"token_env": "SHOP_BEARER", "headers_env": {"X-Api-Key": "SHOP_API"}}
    agent = agent_from({"type": "http", "url_env": "SHOP_URL", **settings})
    (reply,), failure = talk(agent, ["200"], ["500"])
    assert (server.requests[0].bearer, server.requests[0].headers["x-api-key"]) == (
        KEY,
        "api-abcdef",
    )
    assert "english" in reply.text
    assert "[hidden]" in str(failure)
    assert not any(secret in f"{reply}{failure}" for secret in (KEY, "api-abcdef", "s1gnature"))


def test_an_unset_variable_is_named(server):
    with pytest.raises(EvenhandError, match="SHOP_BEARER is not set"):
        agent_from(table(server, token_env="SHOP_BEARER"))


@pytest.mark.parametrize(
    ("status", "words"),
    [(401, "credentials"), (403, "credentials"), (404, "Check the address"), (302, "redirects")],
)
def test_a_bad_credential_or_address_stops_the_run_at_once(server, status, words):
    server.script = lambda request: as_json({}, status, Location=f"{server.url}/login")
    with pytest.raises(Halt, match=words):
        talk(agent_from(server.url, concurrency=1), *[["Hi"]] * 5)
    assert len(server.requests) == 1


def test_a_403_from_an_agent_that_has_answered_costs_one_case(server):
    server.script = lambda request: as_json("Hi", int(request.body["utterance"]))
    _, blocked, (after,) = talk(agent_from(server.url, concurrency=1), ["200"], ["403"], ["200"])
    assert "HTTP 403" in str(blocked)
    assert after.text == "Hi"


def test_an_agent_that_is_not_running_stops_the_run():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(Halt, match="Could not reach") as halt:
            ask(f"http://127.0.0.1:{unused.getsockname()[1]}/chat?key={KEY}")
    assert KEY not in str(halt.value)


def test_passing_faults_are_tried_again(server):
    faults = [HANG_UP, as_json({}, 502), as_json({}, 429, Retry_After="0.01")]
    server.script = lambda request: faults.pop() if faults else "Here"
    assert ask(server.url).text == "Here"


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (as_json({"detail": "boom"}, 500), r"HTTP 500.*boom"),
        (as_json({}, 422), "`body`"),
        (Raw(b'{"text": "cut'), "not valid JSON"),
        (Raw(b"[" * 100_000 + b"]" * 100_000), "nested too deeply"),
        (Raw(b" " * 400_000), "larger than"),
        (Raw(b"", 204), "empty"),
        (typed(b"<!DOCTYPE html><title>Sign in", "text/html"), "web page"),
        (typed(b"data: Hi\n\n", "text/event-stream"), "streaming"),
        (typed(b"Hi", "text/plain; charset=klingon"), "charset"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unusable_answer_costs_one_case_and_one_call(server, monkeypatch, answer, words):
    monkeypatch.setattr(web, "LARGEST_ANSWER", 300_000)
    server.script = lambda request: answer
    with pytest.raises(AgentError, match=words):
        ask(server.url)
    assert len(server.requests) == 1


def test_a_proxy_is_used_except_for_this_machine(monkeypatch):
    monkeypatch.setenv("https_proxy", "http://proxy.example:3128")
    monkeypatch.setenv("no_proxy", "intranet.example")
    hosts = ("shop.example", "intranet.example", "localhost:8000")
    proxies = [web.proxy_for(f"https://{host}") for host in hosts]
    assert proxies == ["http://proxy.example:3128", None, None]


@pytest.mark.parametrize(
    "table", [{"resend": False}, {"body": {"q": "{utterance}", "id": "{conversation_id}"}}]
)
def test_an_agent_that_keeps_state_never_hears_a_message_twice(server, table):
    server.script = lambda request: as_json({}, 502)
    with pytest.raises(AgentError, match="may have acted"):
        ask({"type": "http", "url": server.url, **table})
    assert len(server.requests) == 1


def test_a_body_that_never_ends_is_cut_off(server):
    server.script = lambda request: Endless(b"x" * 2**16)
    with pytest.raises(AgentError, match="larger than 16 MB"):
        ask(server.url)


def test_messages_may_stand_apart_from_the_reply(server):
    call = {"id": "c", "function": {"name": "hours", "arguments": "{}"}}
    steps = [{"role": "assistant", "tool_calls": [call]}, {"role": "tool", "content": "9-5"}]
    server.script = lambda request: {"result": {"answer": "At nine.", "steps": steps}}
    paths = {"reply": "result.answer", "messages": "result.steps"}
    reply = ask({"type": "http", "url": server.url, **paths})
    assert [turn.text for turn in reply.conversation] == ["{}", "9-5", "At nine."]
