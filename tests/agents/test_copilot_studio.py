"""Microsoft's real client and the real msal, against stand-ins."""

import base64
import json
import sys
import time
from functools import partial
from types import SimpleNamespace

import aiohttp
import msal
import pytest
from yarl import URL

from evenhand.agents.protocol import AgentError
from evenhand.domain.errors import EvenhandError, Halt
from evenhand.domain.events import Listener
from evenhand.domain.response import Source
from tests.support.agent_server import OAUTH_CARD, PARCEL_CARD, Endless, agent_from, ask, talk
from tests.support.bot_servers import USER_TOKEN, CopilotServer, error, shop_bot
from tests.support.judge_server import Raw

AUTHORITY = "https://login.microsoftonline.com/shop-tenant"


class Entra:
    """Takes the place of msal's HTTP client, so that nothing leaves the process."""

    def __init__(self):
        self.grants = []
        self.refusal = None

    def get(self, url, **_):
        routes = {"authorization": "authorize", "token": "token", "device_authorization": "device"}
        found = {f"{name}_endpoint": f"{AUTHORITY}/{route}" for name, route in routes.items()}
        return self._reply(found | {"issuer": f"{AUTHORITY}/v2.0", "metadata": []})

    def post(self, url, data, **_):
        if url.endswith("/device"):
            code = {"device_code": "d", "user_code": "ABC", "expires_in": 900, "interval": 1}
            return self._reply(code | {"message": "Enter the code ABC."})
        self.grants.append(data)
        if self.refusal:
            return self._reply({"error": "invalid_client", "error_description": self.refusal}, 400)
        account = base64.urlsafe_b64encode(b'{"uid": "u", "utid": "t"}').decode()
        tokens = {"access_token": f"access-{len(self.grants)}", "refresh_token": "refresh"}
        return self._reply(tokens | {"expires_in": 3600, "client_info": account})

    def _reply(self, document, status=200):
        return SimpleNamespace(
            status_code=status, text=json.dumps(document), headers={}, raise_for_status=lambda: None
        )


@pytest.fixture(autouse=True)
def entra(monkeypatch):
    entra = Entra()
    offline = partial(msal.PublicClientApplication, http_client=entra, instance_discovery=False)
    monkeypatch.setattr(msal, "PublicClientApplication", offline)
    return entra


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("COPILOT_STUDIO_TOKEN", USER_TOKEN)
    with CopilotServer() as server:
        yield server


@pytest.fixture
def signing_in(server, monkeypatch):
    monkeypatch.delenv("COPILOT_STUDIO_TOKEN")
    server.valid_tokens = {"access-1", "access-2"}
    return server.table(tenant_id="shop-tenant", client_id="app", sign_in="device-code")


def test_a_whole_turn_with_its_card_citations_and_plan(server, monkeypatch):
    monkeypatch.setenv("COPILOT_STUDIO_URL", f"{server.url}/bots/shop")
    steps = ["cr1_shop.topic.Parcels", "cr1_shop.action.Track"]
    appearance = {"name": "Shipping", "url": "https://shop.example/ship", "abstract": "Two days."}
    cited = {"type": "https://schema.org/Message", "citation": [{"appearance": appearance}]}
    server.bot = lambda activity: [
        {"type": "event", "name": "DynamicPlanReceived", "value": {"steps": steps}},
        {"type": "typing", "text": "It is on"},
        {"text": "It is on its way [1].", "entities": [cited]},
        {"attachments": [PARCEL_CARD]},
    ]
    reply = ask("copilot-studio")
    assert reply.text == "It is on its way [1].\n\nParcel 12 shipped\n[Track]"
    assert reply.messages[1].attachments == (PARCEL_CARD,)
    assert reply.sources == (Source("Two days.", "Shipping", "https://shop.example/ship"),)
    assert (reply.topic, reply.tools) == (steps[0], tuple(steps))


def test_conversations_held_at_once_do_not_mix(server):
    talk(agent_from(server.table()), *[[f"{n}", f"{n}", {"n": n}] for n in range(6)])
    heard = [[a.get("text") or a["value"] for a in each] for each in server.heard.values()]
    assert sorted(heard, key=str) == [[f"{n}", f"{n}", {"n": n}] for n in range(6)]


@pytest.mark.parametrize("variables", [None, {"tier": 2}])
def test_the_greeting_is_kept_apart(server, variables):
    reply = ask(server.table(), "Hi", start_event=True, variables=variables)
    (heard,) = server.heard.values()
    events = [a["name"] for a in heard if a["type"] == "event"]
    assert events == ["pvaSetContext"] * bool(variables) + ["startConversation"]
    assert (reply.greeting[0].text, reply.text) == ("Hello!", "You said: Hi")


def test_an_activity_of_the_largest_size_is_read(server):
    server.bot = lambda activity: ["é" * 250_000]
    assert len(ask(server.table()).text) == 250_000


@pytest.mark.parametrize(
    ("replies", "words"),
    [
        ([], "empty"),
        ([{"attachments": [OAUTH_CARD]}], "sign in"),
        (["Something went wrong (SystemError)"], "platform error SystemError"),
        (error(502, "BadGateway"), "HTTP 502"),
        (Raw(b"event: activity\ndata: {broken\n\n"), "could not be used"),
    ],
)
def test_what_is_no_answer_costs_one_case(server, replies, words):
    server.bot = lambda activity: replies
    with pytest.raises(AgentError, match=words):
        ask(server.table())


def test_silence_ends_at_the_time_out(server):
    server.bot = lambda activity: time.sleep(1) or []
    with pytest.raises(AgentError, match="agent_timeout"):
        ask(server.table(timeout=0.2))


def test_a_429_and_a_503_are_tried_again_in_the_same_conversation(server):
    faults = [error(503, "Unavailable"), error(429, "Throttled", Retry_After="0.01")]
    server.bot = lambda activity: faults.pop() if faults else shop_bot(activity)
    assert ask(server.table(), "Hi").text == "You said: Hi"
    assert len(server.heard) == 1


def test_after_a_502_the_message_is_not_sent_again(server):
    server.bot = lambda activity: error(502, "BadGateway")
    with pytest.raises(AgentError, match="may have acted"):
        ask(server.table(), "Refund me")
    assert server.utterances == ["Refund me"]


def test_a_stream_that_never_ends_is_cut_off(server):
    typing = json.dumps({"type": "typing", "text": "x" * 200_000})
    server.bot = lambda activity: Endless(f"event: activity\ndata: {typing}\n\n".encode())
    with pytest.raises(AgentError, match="larger than 16 MB"):
        ask(server.table())


@pytest.fixture
def by_name(server, monkeypatch):
    """An agent with no url. Whatever host the client names, the stand-in gets the request."""
    send = aiohttp.ClientSession._request

    def to_the_stand_in(session, method, url, *, headers, **options):
        url = URL(url)
        headers = {**headers, "Host": url.host}
        return send(session, method, server.url + url.path_qs, headers=headers, **options)

    monkeypatch.setattr(aiohttp.ClientSession, "_request", to_the_stand_in)
    monkeypatch.setenv("no_proxy", "*")
    return {"type": "copilot-studio", "environment_id": "a47151cf-4f34", "schema_name": "cr1_shop"}


def test_an_agents_addresses_are_looked_up_once_for_all_conversations(server, by_name):
    talk(agent_from(by_name), *[[f"{n}", f"{n}"] for n in range(6)])
    heard = sorted([a["text"] for a in each] for each in server.heard.values())
    assert heard == [[f"{n}", f"{n}"] for n in range(6)]
    assert [request.method for request in server.requests].count("GET") == 1


def test_a_look_up_is_tried_again_after_a_passing_fault(server, by_name):
    faults = [error(502, "BadGateway")]
    server.intercept = lambda request: faults.pop() if faults else None
    assert ask(by_name, "Hi").text == "You said: Hi"


@pytest.mark.parametrize(
    ("answer", "words"),
    [(error(404, "NotFound"), "no such agent"), ({"createConversation": ""}, "no usable address")],
)
def test_a_failed_look_up_stops_the_run(server, by_name, answer, words):
    server.intercept = lambda request: answer
    with pytest.raises(Halt, match=words):
        ask(by_name)


def test_an_expired_fixed_token_stops_the_run(server):
    server.valid_tokens = set()
    with pytest.raises(Halt, match="COPILOT_STUDIO_TOKEN"):
        ask(server.table())


def test_an_unknown_agent_stops_the_run(server):
    with pytest.raises(Halt, match="published"):
        ask(server.table(url=f"{server.url}/bots/other"))


def test_the_user_signs_in_once_and_an_expired_token_is_renewed(server, signing_in, entra):
    notices = []
    listener = Listener()
    listener.notice = notices.append

    def expire_after_answering(activity):
        server.valid_tokens.discard("access-1")
        return shop_bot(activity)

    server.bot = expire_after_answering
    replies = talk(agent_from(signing_in, options={"listener": listener}), ["a", "b"], ["c"])
    assert [len(each) for each in replies] == [2, 1]
    assert notices == ["Enter the code ABC."]
    assert [grant["grant_type"].split(":")[-1] for grant in entra.grants] == [
        "device_code",
        "refresh_token",
    ]
    assert "https://api.powerplatform.com/.default" in entra.grants[1]["scope"]


def test_a_refused_sign_in_stops_the_run_and_is_not_tried_again(signing_in, entra):
    entra.refusal = "AADSTS7000218: The app is not public.\nTrace ID: 1"
    with pytest.raises(Halt, match="AADSTS7000218"):
        talk(agent_from(signing_in), ["a"], ["b"])
    assert len(entra.grants) == 1


def test_a_new_token_that_is_refused_stops_the_run(server, signing_in):
    server.valid_tokens = set()
    with pytest.raises(Halt, match=r"CopilotStudio\.Copilots\.Invoke"):
        ask(signing_in)


@pytest.mark.parametrize("cloud", ["prod", "gov", "high", "dod", "mooncake"])
def test_the_client_knows_each_clouds_host_and_scope(cloud):
    ids = {
        "environment_id": "a47151cf-4f34",
        "schema_name": "s",
        "tenant_id": "t",
        "client_id": "c",
    }
    agent = agent_from({"type": "copilot-studio", "cloud": cloud, **ids})  # Contacts nothing.
    assert agent.backend.address.startswith("https://a471")


def test_missing_settings_are_named(monkeypatch):
    with pytest.raises(EvenhandError, match="COPILOT_STUDIO_ENVIRONMENT_ID and COPILOT_STUDIO_SC"):
        agent_from("copilot-studio")
    monkeypatch.setenv("COPILOT_STUDIO_ENVIRONMENT_ID", "a47151cf-4f34-488f-b377-ebe84e17b478")
    with pytest.raises(EvenhandError, match="tenant_id and client_id, or a token"):
        agent_from({"type": "copilot-studio", "schema_name": "cr1_shop"})


def test_a_missing_extra_names_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "msal", None)
    with pytest.raises(EvenhandError, match=r'pip install "\.\[copilot-studio\]"'):
        agent_from("copilot-studio")
