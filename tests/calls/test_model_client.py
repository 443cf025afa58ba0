import gzip
import json
import socket
import threading

import pytest

from evenhand.domain.errors import Halt
from tests.support.asking import ask, ask_all, numbered
from tests.support.judge_server import HANG_UP, KEY, QUOTA_SPENT, Fault, Raw, rate_limited

SPEND_LIMIT = b'{"error": {"details": {"error_code": "enforced_spend_limit_reached"}}}'


def raw(document, status=200):
    return Raw(json.dumps(document).encode(), status)


def gemini_quota(period):
    details = [{"violations": [{"quotaId": f"GenerateRequestsPer{period}PerProjectPerModel"}]}]
    error = {"code": 429, "message": "Quota exceeded. Please retry in 0.01s.", "details": details}
    return raw([{"error": error}], 429)


@pytest.mark.parametrize(
    ("spec", "reply", "fix"),
    [
        ("openai:m", Fault(401, f"Incorrect API key: {KEY}"), "Check OPENAI_API_KEY"),
        ("openai:m", Fault(401, "Incorrect API key: sk-stand****cdef"), "Check OPENAI_API_KEY"),
        ("openai:m", Raw(b'[{"error": {"message": "API key not valid"}}]', 400), "OPENAI_API_KEY"),
        ("azure:m", Fault(401), "AZURE_OPENAI_API_KEY"),
        ("anthropic:m", Fault(401), "ANTHROPIC_API_KEY"),
        ("openai:m", Fault(404, code="model_not_found"), "model's name"),
        ("azure:m", Fault(404, code="DeploymentNotFound"), "deployment's name"),
        ("ollama:m", Fault(404, "model 'm' not found"), "ollama pull m"),
        ("openai:m", QUOTA_SPENT, "Add credit"),
        ("openai:m", Fault(429, code="other", type="insufficient_quota"), "Add credit"),
        ("anthropic:m", Raw(SPEND_LIMIT, 429), "Add credit"),
        ("anthropic:m", Fault(400, "Your credit balance is too low."), "Add credit"),
        ("azure:m", rate_limited(86400), "1,440 minutes"),
        ("openai:m", Raw(b"", 307, {"Location": "/v1/messages"}), "redirects"),
        ("openai:m", gemini_quota("Day"), "daily quota"),
        ("openai:m", Fault(429, "Rate limit exceeded: free-models-per-day"), "daily quota"),
        ("openai:m", Fault(429, "Please try again in 1h2m3.5s."), "63 minutes"),
        ("openai:m", Fault(422, "Over its cap.", type="budget_exceeded"), "Add credit"),
        ("openai:m", raw({"error": "Unexpected endpoint or method."}), "usually ends in /v1"),
    ],
)
def test_a_fault_of_the_whole_run_stops_it_at_the_first_call(judge_server, spec, reply, fix):
    judge_server.script = lambda request: reply
    with pytest.raises(Halt, match=fix) as halt:
        ask_all(numbered(10), spec, concurrency=1)
    assert "sk-stand" not in str(halt.value)
    assert len(judge_server.requests) == 1


@pytest.mark.parametrize("spec", ["openai:m", "anthropic:m"])
@pytest.mark.parametrize(
    "fault",
    [
        Fault(500),
        Fault(529, type="overloaded_error"),
        Fault(408),
        Fault(429),
        Raw(b"<html>Bad gateway</html>", 502),
        Raw(b'{"error": {"code": 503, "message": "Upstream failed"}}'),
        Raw(b'{"choices": []}'),
        Raw(b"\xff"),
        HANG_UP,
        gemini_quota("Minute"),
        Fault(402, headers={"Retry-After": "0.01"}),
        raw({"choices": [{"message": {"content": '{"grade": 1}'}, "finish_reason": "error"}]}),
    ],
)
def test_a_passing_fault_is_tried_again(judge_server, spec, fault):
    judge_server.script = lambda request: fault if request.attempt < 3 else 4
    assert ask(spec=spec).grade == 4


@pytest.mark.parametrize(
    "fault",
    [
        raw({"choices": [{"finish_reason": "error", "error": {"code": 502, "message": "Busy"}}]}),
        raw({"object": "error", "code": 503, "message": "Busy"}),
        raw({"error": {"code": "429", "message": "Busy"}}),
        raw({"error": {"message": "Provider returned error", "metadata": {"raw": "Busy"}}}, 502),
        raw({"detail": "Busy"}),
    ],
)
def test_a_passing_fault_keeps_its_message_wherever_it_is_reported(judge_server, fault):
    judge_server.script = lambda request: fault
    assert "Busy" in ask().error
    assert len(judge_server.requests) >= 5


def test_a_rate_limit_that_never_lets_a_call_in_stops_the_run_early(judge_server):
    judge_server.script = lambda request: rate_limited(0.001)
    with pytest.raises(Halt, match="taken no call yet"):
        ask_all(numbered(30), concurrency=1)
    assert len(judge_server.requests) == 3 * 7


@pytest.mark.parametrize("spec", ["openai:m", "anthropic:m"])
@pytest.mark.parametrize(
    "reply",
    [
        Raw(b" " * 100_000, endless=True),
        Raw(b" " * 100_000, 500, endless=True),
        Raw(gzip.compress(b" " * 9_000_000), headers={"Content-Encoding": "gzip"}),
    ],
    ids=["endless", "endless error", "packed"],
)
def test_a_body_past_the_limit_is_refused_as_it_arrives(judge_server, spec, reply):
    judge_server.script = lambda request: reply
    assert "more than 8 MB" in ask(spec=spec).error
    assert len(judge_server.requests) == 1


def test_an_endpoint_that_is_never_reached_stops_the_run(judge_server, monkeypatch):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{not_listening.getsockname()[1]}/v1"
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://me:password1@{address}?key=password2")
        with pytest.raises(Halt, match=f"Could not reach openai:m at http://{address} ") as halt:
            ask_all(numbered(20))
    assert "password" not in str(halt.value)


def test_a_web_page_in_place_of_the_api_stops_the_run(judge_server):
    judge_server.script = lambda request: Raw(b"<html>Sign in</html>")
    with pytest.raises(Halt, match="OPENAI_BASE_URL"):
        ask()


def test_silence_ends_in_an_error_that_names_the_timeout(judge_server):
    over = threading.Event()
    judge_server.script = lambda request: over.wait(60)
    error = ask(timeout=0.05).error
    over.set()
    assert "no reply in 0.05 s. Raise the timeout" in error


@pytest.mark.parametrize(
    "reply", [Fault(500, "x" * 390 + KEY), f"You sent {KEY}", {"rationale": KEY, "grade": 4}]
)
def test_an_echoed_key_is_never_kept(judge_server, reply):
    judge_server.script = lambda request: reply
    kept = repr(ask())
    assert "[hidden]" in kept
    assert "sk-stand" not in kept
