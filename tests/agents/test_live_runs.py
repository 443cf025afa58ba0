"""Live agents through the command line."""

import itertools
import json
import shutil
import sys
from pathlib import Path

import pytest

import evenhand
from evenhand.web.site import Site
from evenhand.workflows.project.settings import Settings
from tests.support.agent_server import OAUTH_CARD, AgentServer, as_json
from tests.support.bot_servers import SECRET, DirectLineServer
from tests.support.judge_server import KEY
from tests.support.pages import when_over
from tests.support.web import client_for, serving

SAMPLE = Path(evenhand.__file__).parent / "sample"
JUDGED = ("--judge", "openai:m", "--rubric", "relevance", "--json")


@pytest.fixture(autouse=True)
def judge(judge_server, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    judge_server.script = lambda r: True if "passed" in r.schema["properties"] else 4
    return judge_server


@pytest.fixture
def shop():
    with AgentServer(lambda request: f"re {request.body['utterance']}") as server:
        yield server


@pytest.fixture
def sample():
    for name in ("live-cases.csv", "trail-guide.yaml"):
        shutil.copy(SAMPLE / name, name)


def cases(*rows):
    rows = ({"id": row, "utterance": row} if isinstance(row, str) else row for row in rows)
    Path("cases.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return "cases.jsonl"


def outcomes(done):
    return {result["case"]: result["outcome"] for result in done.json["results"]}


def asked(server):
    return sorted(request.body["utterance"] for request in server.requests)


def test_the_example_agent_passes_a_case_of_every_type(cli, judge, sample):
    done = cli("test", "live-cases.csv", "--agent", "python:evenhand.sample.agent:answer", *JUDGED)
    assert (done.code, set(outcomes(done).values())) == (0, {"passed"})
    assert len({result["type"] for result in done.json["results"]}) == 6
    assert all(request.response in request.part("context") for request in judge.requests)
    assert len(judge.requests) == 2


def test_an_agent_that_shows_only_text_fails_or_skips_the_other_types(cli, shop, sample):
    done = cli("test", "live-cases.csv", "--agent", shop.url, "--tag", "shop", *JUDGED)
    assert done.code == 1
    assert outcomes(done) == {
        **dict.fromkeys(("opening-hours", "order-card", "track-button", "lost-order"), "failed"),
        **dict.fromkeys(("returns-topic", "order-lookup"), "skipped"),
    }
    assert "It's 1042." not in asked(shop)


def test_refinement_asks_only_for_generative_answers(cli, shop, sample):
    done = cli("align", "live-cases.csv", "--agent", shop.url, *JUDGED)
    assert (done.json["counts"]["skipped"], len(shop.requests)) == (6, 2)


def test_the_judge_sees_the_conversation_so_far(cli, shop, judge):
    judge.script = lambda request: 1 if request.response == "re Boots?" else 5
    steps = [
        {"id": "1", "parent": "talk", "utterance": "Boots?"},
        {"id": "2", "parent": "talk", "utterance": "In red?", "critical": True},
    ]
    done = cli(
        "test", cases({"id": "talk", "type": "multi_turn"}, *steps), "--agent", shop.url, *JUDGED
    )
    assert outcomes(done) == {"talk": "passed"}
    assert shop.requests[1].body["history"][1]["content"] == "re Boots?"
    assert "re Boots?" in judge.requests[1].case


def test_a_new_run_asks_afresh_and_a_rerun_never_asks(cli, shop):
    for _ in range(2):
        first = cli("test", cases("a", "b"), "--agent", shop.url, *JUDGED)
    again = cli("rerun", "--no-cache", "--json")
    assert asked(shop) == ["a", "a", "b", "b"]
    assert [result["response"] for result in again.json["results"]] == ["re a", "re b"]
    assert again.json["run"] == first.json["run"] + 1


def test_a_failing_agent_costs_one_case_which_resume_asks_again(cli, shop):
    healthy = shop.script
    shop.script = lambda r: as_json({}, 500) if r.body["utterance"] == "b" else healthy(r)
    command = ("test", cases("a", "b", "c"), "--agent", shop.url, *JUDGED)
    first = cli(*command)
    assert (first.code, list(outcomes(first).values())) == (3, ["passed", "error", "passed"])
    shop.script = healthy
    second = cli(*command, "--resume")
    assert (second.code, second.json["run"]) == (0, first.json["run"])
    assert asked(shop) == ["a", "b", "b", "c"]


def test_answers_survive_a_credential_that_expires_part_way(cli, shop):
    healthy = shop.script
    shop.script = lambda r: healthy(r) if len(shop.requests) <= 2 else as_json({}, 401)
    command = ("test", cases(*"abcd"), "--agent", shop.url, "--agent-concurrency", 1, *JUDGED)
    assert cli(*command).code in (2, 3)
    shop.script = healthy
    assert cli(*command, "--resume").code == 0
    assert asked(shop) == ["a", "b", "c", "c", "d"]


def test_repeats_show_which_cases_vary(cli, shop, judge):
    numbers = itertools.count(1)
    shop.script = lambda r: "5" if r.body["utterance"] == "steady" else f"{next(numbers)}"
    judge.script = lambda request: int(request.response)
    options = ("--agent", shop.url, "--repeat", 3, "--summary", "summary.md", *JUDGED)
    done = cli("test", cases("steady", "fickle"), *options)
    grades = {case["case"]: sorted(case["grades"]) for case in done.json["consistency"]}
    assert grades == {"steady": [5, 5, 5], "fickle": [1, 2, 3]}
    assert "`fickle`: passed 0 of 3, grades 1 to 3" in Path("summary.md").read_text("utf-8")


def test_a_bad_credential_stops_the_run_with_one_message(cli, shop, judge):
    shop.script = lambda request: as_json({}, 401)
    done = cli("test", cases(*map(str, range(100))), "--agent", shop.url, *JUDGED)
    assert (done.code, done.words.count("did not accept the credentials")) == (2, 1)
    assert len(shop.requests) <= 8
    assert not judge.requests


def test_what_an_agent_prints_stays_out_of_the_json(cli):
    Path("chatty_agent.py").write_text("print('Loading')\ndef answer(q): print(q); return q")
    done = cli("test", cases("a"), "--agent", "python:chatty_agent:answer", *JUDGED)
    assert outcomes(done) == {"a": "passed"}


def test_no_secret_reaches_the_workspace_the_reports_or_the_judge(cli, shop, judge, monkeypatch):
    monkeypatch.setenv("SHOP_BEARER", token := "bearer-0123456789")
    Path("evenhand.toml").write_text(
        f'[agents.shop]\ntype = "http"\nurl = "{shop.url}"\ntoken_env = "SHOP_BEARER"'
    )
    shop.script = lambda r: as_json(f"{r.bearer} {r.query}", int(r.body["utterance"]))
    judge.script = lambda request: 1
    shown = b""
    for n, agent in enumerate(("shop", f"{shop.url}/?code=query-secret")):
        files = ("--junit", f"{n}.xml", "--summary", f"{n}.md")
        done = cli("test", cases("200", "500"), "--agent", agent, *files, *JUDGED)
        assert outcomes(done) == {"200": "failed", "500": "error"}
        shown += f"{done.out}{done.err}".encode()
    kept = b"".join(path.read_bytes() for path in Path().rglob("*") if path.is_file())
    everything = shown + kept + b"".join(request.raw for request in judge.requests)
    assert b"[hidden]" in kept
    assert not [secret for secret in (token, "query-secret", KEY) if secret.encode() in everything]


def test_over_direct_line_a_sign_in_card_never_reaches_the_judge(cli, judge, monkeypatch):
    monkeypatch.setenv("DIRECTLINE_SECRET", SECRET)
    with DirectLineServer() as server:
        server.bot = lambda a: [{"attachments": [OAUTH_CARD]} if a["text"] == "mine" else "Nine."]
        table = "".join(f"{key} = {json.dumps(value)}\n" for key, value in server.table().items())
        Path("evenhand.toml").write_text(f'agent = "bot"\n[agents.bot]\n{table}')
        done = cli("test", cases("hours", "mine"), *JUDGED)
    assert (done.code, outcomes(done)) == (3, {"hours": "passed", "mine": "error"})
    assert "sign in" in done.json["results"][1]["error"]
    assert [request.response for request in judge.requests] == ["Nine."]


def test_a_rerun_takes_up_answers_that_its_origin_has_gained_since(cli, shop, workspace):
    healthy = shop.script
    shop.script = lambda r: as_json({}, 500) if r.body["utterance"] == "b" else healthy(r)
    command = ("test", cases("a", "b"), "--agent", shop.url, *JUDGED)
    cli(*command)
    assert cli("rerun", "--json").json["counts"]["error"] == 1
    shop.script = healthy
    cli(*command, "--resume")
    with serving(Site(store=workspace, settings=Settings())) as at, client_for(at) as client:
        client.post("/runs/2/resume")
        when_over(client, 2)
    assert list(outcomes(cli("report", 2, "--json")).values()) == ["passed", "passed"]


def test_a_run_that_stopped_before_the_agent_answered_is_resumed_and_not_repeated(cli, shop):
    healthy = shop.script
    shop.script = lambda r: healthy(r) if len(shop.requests) <= 2 else as_json({}, 401)
    cli("test", cases(*"abcd"), "--agent", shop.url, "--agent-concurrency", 1, *JUDGED)
    refused = cli("rerun", 1)
    assert refused.code == 2
    assert "no answer from the agent to 2 cases" in refused.words
