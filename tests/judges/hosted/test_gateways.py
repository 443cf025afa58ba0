"""LiteLLM as 1.108 was seen to behave; OpenRouter and LM Studio by their docs and bug reports."""

import pytest

from evenhand.domain.cost import Price
from evenhand.domain.errors import Halt
from tests.support.asking import Notices, ask, ask_all, numbered
from tests.support.judge_server import Completion, Fault

GRADE = '{"grade": 4}'
REPLAYED = {"x-litellm-cache-key": "474e"}
OVER_QUOTA = "litellm.RateLimitError: OpenAIException - You exceeded your current quota."


@pytest.mark.parametrize(
    ("said", "usd"),
    [
        ({"headers": {"x-litellm-response-cost": "3.45e-06"}}, 3.45e-06),
        ({"headers": {"x-litellm-response-cost": "0.0"}}, None),
        ({"headers": {"x-litellm-response-cost": "None"}}, None),
        ({"headers": {"x-litellm-response-cost": "nan"}}, None),
        ({"headers": REPLAYED}, 0),
        (
            {
                "usage": {
                    "cost": 2,
                    "is_byok": False,
                    "cost_details": {"upstream_inference_cost": 2},
                }
            },
            2,
        ),
        ({"usage": {"cost": 2, "cost_details": {"upstream_inference_cost": None}}}, 2),
        ({"usage": {"cost": 1, "cost_details": {"upstream_inference_cost": 19}}}, 20),
        ({"usage": {"cost": 1, "is_byok": True}}, None),
        ({"usage": {"cost": 7}}, None),
    ],
)
def test_an_alias_costs_what_the_gateway_says(judge_server, said, usd):
    judge_server.script = lambda request: Completion(GRADE, model="alias", **said)
    assert ask(spec="openai:alias").usd == usd


def test_ones_own_price_comes_before_the_gateways(judge_server):
    said = {"x-litellm-response-cost": "9"}
    judge_server.script = lambda request: Completion(GRADE, input_tokens=1000, headers=said)
    assert ask(prices={"openai:m": Price(input=2, output=0)}).usd == 0.002


@pytest.mark.parametrize(
    ("spec", "replies", "notice"),
    [
        ("openai:judge", [{}, {"headers": REPLAYED}, {"headers": REPLAYED}], "gateway's cache"),
        ("openai:judge", [{"model": m} for m in ("judge", "o3", "o3")], "both judge and o3"),
        ("openai:qwen3-8b", [{"model": "gemma-3-1b"}] * 2, "is called gemma-3-1b"),
        ("openai:qwen/qwen3-8b", [{"model": "models/Qwen3-8B-Q4_K_M.gguf"}], None),
        ("azure:our-judge", [{"model": "gpt-4o"}], None),
    ],
)
def test_an_answer_from_a_cache_or_another_model_is_told_once(judge_server, spec, replies, notice):
    coming, notices = iter(replies), Notices()
    judge_server.script = lambda request: Completion(GRADE, **next(coming))
    ask_all(numbered(len(replies)), spec, notices, concurrency=1)
    assert [notice in heard for heard in notices.heard] == ([True] if notice else [])


@pytest.mark.parametrize(
    ("fault", "fix"),
    [
        (Fault(429, OVER_QUOTA, "429", "throttling_error"), "Add credit"),
        (Fault(400, "No connected db.", "400", "no_db_connection"), "Check OPENAI_API_KEY"),
        (Fault(400, "Invalid model name passed in model=m."), "model's name"),
        (Fault(400, 'Failed to load model "m". Adjust the model loading guardrails.'), "Load it"),
    ],
)
def test_a_fault_of_the_whole_run_stops_it_at_the_first_call(judge_server, fault, fix):
    judge_server.script = lambda request: fault
    with pytest.raises(Halt, match=fix):
        ask_all(numbered(3), concurrency=1)
    assert len(judge_server.requests) == 1


@pytest.mark.parametrize(
    "fault",
    [
        Fault(429, f"{OVER_QUOTA} Please retry in 0.01s."),
        Fault(400, "Model is unloaded."),
        Fault(400, "The model has crashed without additional information."),
    ],
)
def test_a_passing_fault_is_tried_again_as_it_was_sent(judge_server, fault):
    judge_server.script = lambda request: fault if request.attempt == 1 else 4
    assert ask().grade == 4
    first, second = judge_server.requests
    assert first.body == second.body


@pytest.mark.parametrize(
    "said",
    [
        "Cannot truncate prompt with n_keep (15028) >= n_ctx (7424)",
        "The model is loaded with context length of only 4096 tokens, which is not enough.",
    ],
)
def test_a_case_beyond_lm_studios_context_is_too_long(judge_server, said):
    judge_server.script = lambda request: Fault(400, said)
    assert "too long" in ask().error
    assert len(judge_server.requests) == 1
