import time

import pytest

from evenhand.agents.protocol import AgentError
from evenhand.domain.case import Case, CaseType
from evenhand.domain.errors import EvenhandError, Halt
from evenhand.domain.response import Turn
from tests.support.agent_server import OAUTH_CARD, PARCEL_CARD, agent_from, as_json, ask, talk
from tests.support.bot_servers import SECRET, DirectLineServer, error, plan, shop_bot, step
from tests.support.judge_server import HANG_UP


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("DIRECTLINE_SECRET", SECRET)
    with DirectLineServer() as server:
        yield server


@pytest.fixture
def by_token(server, monkeypatch):
    monkeypatch.delenv("DIRECTLINE_SECRET")
    return server.table(token_endpoint=f"{server.url}/directline/token?api-version=1")


def texts(reply):
    return [message.text for message in reply.messages]


def in_turn(*replies):
    """Gives these replies to the first requests that it is asked about, then None."""
    waiting = list(replies)
    return lambda: waiting.pop(0) if waiting else None


def test_with_the_defaults_a_turn_outlasts_a_six_second_pause(server, monkeypatch):
    monkeypatch.setenv("DIRECTLINE_URL", f"{server.url}/v3/directline")
    server.bot = lambda activity: ["One moment", 6.0, "We open at nine"]
    reply = ask("directline")
    assert texts(reply) == ["One moment", "We open at nine"]
    assert reply.seconds == pytest.approx(6, abs=0.5)  # By the stamps: no quiet period in it.
    assert sum(request.method == "GET" for request in server.requests) <= 18


@pytest.mark.parametrize("sets_reply_to", [True, False])
def test_a_welcome_is_not_the_answer(server, sets_reply_to):
    server.welcome, server.sets_reply_to = ["Welcome!"], sets_reply_to
    server.bot = lambda activity: [0.2, "Nine."]
    assert texts(ask(server.table())) == ["Nine."]


def test_a_turn_may_span_pages(server):
    server.page_size = 2
    server.bot = lambda activity: list("abcdefg")
    assert texts(ask(server.table())) == list("abcdefg")


def test_a_card_alone_is_a_reply(server):
    server.bot = lambda activity: [{"attachments": [PARCEL_CARD]}]
    reply = ask(server.table())
    assert reply.text == "Parcel 12 shipped\n[Track]"
    assert reply.messages[0].attachments == (PARCEL_CARD,)


@pytest.mark.parametrize("start_event", [True, False])
def test_a_sign_in_card_says_what_to_change(server, start_event):
    server.bot = lambda activity: [{"attachments": [OAUTH_CARD]}]
    with pytest.raises(AgentError, match=r"sign in.*copilot-studio"):
        ask(server.table(), start_event=start_event)


def test_variables_go_before_the_start_event_whose_greeting_is_kept_apart(server):
    table = server.table(variables={"shop": "Bergen", "tier": 1}, start_event=True, locale="nb-NO")
    reply = ask(table, "Hei", variables={"tier": 2})
    (heard,) = server.heard.values()
    assert [a.get("name") for a in heard] == ["pvaSetContext", "startConversation", None]
    assert heard[0]["value"] == {"shop": "Bergen", "tier": 2}
    assert heard[2]["locale"] == "nb-NO"
    assert ([message.text for message in reply.greeting], reply.text) == (
        ["Hello!"],
        "You said: Hei",
    )


def test_an_agent_need_not_greet(server):
    server.bot = lambda activity: ["Nine."] if activity["type"] == "message" else []
    reply = ask(server.table(), start_event=True)
    assert (reply.greeting, reply.text) == ((), "Nine.")


def test_each_case_has_its_own_conversation_and_steps_share_one(server):
    first, second = talk(agent_from(server.table()), ["a", "b", {"size": 42}], ["c"])
    assert [reply.text for reply in first + second] == [
        f"You said: {said}" for said in ("a", "b", '{"size": 42}', "c")
    ]
    assert sorted(map(len, server.heard.values())) == [1, 3]


def test_a_straggler_does_not_join_the_next_turn(server):
    server.sets_reply_to = False
    server.bot = lambda a: ["first", 0.3, "late"] if a["text"] == "a" else ["second"]
    ((_, second),) = talk(agent_from(server.table()), ["a", 0.4, "b"])
    assert texts(second) == ["second"]


def test_the_users_side_of_a_history_is_replayed(server):
    reply = ask(server.table(), "In red?", history=(Turn("user", "Boots?"), Turn("agent", "Yes")))
    assert (server.utterances, reply.text) == (["Boots?", "In red?"], "You said: In red?")


def test_a_case_can_wait_for_a_slow_second_message(server):
    server.bot = lambda activity: ["One moment", 0.3, "Done"]
    assert texts(ask(server.table(), wait_seconds=0.4)) == ["One moment", "Done"]


def test_the_end_of_the_conversation_ends_the_turn(server):
    server.bot = lambda activity: ["Bye", {"type": "endOfConversation"}]
    assert ask(server.table(quiet_seconds=600)).text == "Bye"


def test_silence_costs_one_case(server):
    server.bot = lambda activity: [] if activity["text"] == "hush" else ["Here"]
    silent, (answered,) = talk(agent_from(server.table(), timeout=1), ["hush"], ["hello"])
    assert "agent_timeout" in str(silent)
    assert answered.text == "Here"


def test_a_throttling_notice_is_not_an_answer(server):
    server.bot = lambda activity: ["Sorry. Error code: GenAIToolPlannerRateLimitReached"]
    with pytest.raises(AgentError, match="agent_rpm"):
        ask(server.table())


def test_a_429_is_waited_out(server):
    fault, times = in_turn(error(429, "TooManyRequests", Retry_After="0.2")), []

    def intercept(request):
        if request.body:
            times.append(time.monotonic())
            return fault()
        return None

    server.intercept = intercept
    assert ask(server.table(), "Hi").text == "You said: Hi"
    assert times[1] - times[0] >= 0.2


def test_faults_while_polling_do_not_send_the_utterance_again(server):
    fault = in_turn(error(429, "TooManyRequests"), error(500, "ServiceError"), error(502, "Bad"))
    server.intercept = lambda request: fault() if request.method == "GET" else None
    assert ask(server.table(), "Hi").text == "You said: Hi"
    assert server.utterances == ["Hi"]


@pytest.mark.parametrize(
    "fault", [error(502, "BotRejectedActivity"), error(504, "BotError"), error(500, "X"), HANG_UP]
)
def test_a_message_that_the_agent_may_have_heard_is_not_sent_again(server, fault):
    server.bot = lambda a: fault if a["text"] == "Refund me" else shop_bot(a)
    crashed, (answered,) = talk(agent_from(server.table()), ["Refund me"], ["Hi"])
    assert "may have acted" in str(crashed)
    assert sorted(server.utterances) == ["Hi", "Refund me"]
    assert texts(answered) == ["You said: Hi"]


def test_a_502_before_the_first_message_is_tried_again(server):
    fault = in_turn(error(502, "BadGateway"))
    server.intercept = lambda request: fault()
    assert ask(server.table(), "Hi").text == "You said: Hi"


@pytest.mark.parametrize(
    ("title", "name"), [("Connect to continue", None), ("Koble til", "connectors/consentCard")]
)
def test_a_consent_card_is_no_answer_unless_the_case_is_about_cards(server, title, name):
    card = {"type": "AdaptiveCard", "body": [{"type": "TextBlock", "text": title}]}
    server.bot = lambda a: [{"name": name, "attachments": [PARCEL_CARD | {"content": card}]}]
    with pytest.raises(AgentError, match="allow a connection"):
        ask(server.table())
    assert ask(server.table(), type=CaseType.ATTACHMENTS).text == title


def test_an_agent_that_never_stops_is_cut_off(server):
    server.bot = lambda activity: ["x" * 250_000] * 70
    server.page_size = 10
    with pytest.raises(AgentError, match="larger than 16 MB"):
        ask(server.table())


def test_the_steps_of_a_plan_become_turns(server):
    track = "cr1_shop.action.Track"
    server.bot = lambda activity: [
        plan(track),
        "Let me check.",
        step("Triggered", track, stepId="s1"),
        step("BindUpdate", track, stepId="s1", arguments={"parcel": 12}),
        step("Finished", track, stepId="s1", observation={"at": "Oslo"}),
        "In Oslo.",
    ]
    reply = ask(server.table())
    assert reply.tools == (track,)
    assert reply.conversation == (
        Turn("agent", "Let me check."),
        Turn("tool_call", '{"parcel": 12}', track, "s1"),
        Turn("tool_result", '{"at": "Oslo"}', track, "s1"),
        Turn("agent", "In Oslo."),
    )


def test_a_step_with_no_plan_of_its_own_is_under_the_earlier_one(server):
    server.bot = lambda a: [plan("cr1.action.Track"), "Which?"] if a["text"] == "a" else ["Oslo."]
    second = Case(id="2", utterance="12", type=CaseType.PLAN_VALIDATION)
    ((_, reply),) = talk(agent_from(server.table()), ["a", second])
    assert reply.tools == ("cr1.action.Track",)


def test_a_wrong_secret_stops_the_run_and_is_not_repeated(server, monkeypatch):
    monkeypatch.setenv("DIRECTLINE_SECRET", "wrong-secret")
    server.intercept = lambda request: as_json({"error": f"{request.bearer} is bad"}, 403)
    with pytest.raises(Halt, match=r"DIRECTLINE_SECRET.*region") as halt:
        talk(agent_from(server.table(), concurrency=1), *[["Hi"]] * 5)
    assert "wrong-secret" not in str(halt.value)
    assert len(server.requests) == 1


def test_a_missing_secret_is_named_before_anything_is_sent():
    with pytest.raises(EvenhandError, match="DIRECTLINE_SECRET is not set"):
        agent_from("directline")


def test_a_wrong_address_stops_the_run(server):
    with pytest.raises(Halt, match="no Direct Line"):
        ask(server.table(url=f"{server.url}/elsewhere"))


def test_a_token_endpoint_gives_each_case_a_token_and_names_the_region_once(server, by_token):
    replies = talk(agent_from(by_token), ["a"], ["b"])
    assert [reply.text for (reply,) in replies] == ["You said: a", "You said: b"]
    paths = [request.path for request in server.requests]
    assert paths.count("/directline/token") == 2
    assert paths.count("/powervirtualagents/regionalchannelsettings") == 1


def test_a_token_is_renewed_while_the_conversation_waits(server, by_token):
    server.token_lifetime = 1.5
    ((_, second),) = talk(agent_from(by_token), ["a", 1.7, "b"])
    assert second.text == "You said: b"


def test_a_token_that_expires_all_the_same_costs_one_case(server, by_token):
    def expire(activity):
        if activity["text"] == "a":
            server.tokens.update({token: (own, 1) for token, (own, _) in server.tokens.items()})
        return ["Here"]

    server.bot = expire
    expired, (answered,) = talk(agent_from(by_token, concurrency=1), ["a"], ["b"])
    assert "token expired" in str(expired)
    assert answered.text == "Here"


def test_a_token_endpoint_that_refuses_stops_the_run(server, by_token):
    server.intercept = lambda request: error(403, "Forbidden")
    with pytest.raises(Halt, match="use its secret"):
        ask(by_token)
