import pytest

from evenhand.domain.errors import Halt
from tests.support.asking import Notices, ask, ask_all, numbered
from tests.support.judge_server import Fault, unsupported


def refusing(*parameters, fault=unsupported):
    return lambda request: next((fault(name) for name in parameters if name in request.body), 4)


@pytest.mark.parametrize(
    "fault",
    [
        unsupported,
        lambda name: Fault(400, "Bad request."),
        lambda name: Fault(422, "Neither max_tokens nor temperature is supported."),
    ],
)
@pytest.mark.parametrize("spec", ["openai:judge-prod", "azure:judge-prod"])
def test_a_reasoning_model_is_met_with_64_calls_under_way(judge_server, spec, fault):
    judge_server.script = refusing("max_tokens", "temperature", fault=fault)
    notices = Notices()
    judgements = ask_all(numbered(70), spec, notices, concurrency=64)
    for judgement in judgements:
        assert judgement.grade == 4
        assert judgement.parameters == {"max_completion_tokens": 4096, "format": "json_schema"}
    (notice,) = notices.heard
    assert "no temperature" in notice


def test_what_was_learnt_is_kept_for_the_run(judge_server):
    judge_server.script = refusing("max_tokens", "temperature")
    ask_all(numbered(20), concurrency=1)
    assert len(judge_server.requests) == 20 + 2


def test_a_schema_gives_way_to_json_mode(judge_server):
    judge_server.script = lambda request: unsupported("response_format") if request.schema else 4
    assert ask().parameters["format"] == "json_object"


@pytest.mark.parametrize("spec", ["openai:m", "anthropic:m"])
def test_a_model_with_no_structured_output_is_asked_in_words(judge_server, spec):
    judge_server.script = refusing("response_format", "output_config")
    judgement = ask(spec=spec)
    assert (judgement.grade, judgement.parameters["format"]) == (4, "text")


def test_a_model_with_no_system_role_gets_one_message(judge_server):
    refusal = Fault(400, "'messages[0].role' does not support 'system' with this model.")
    judge_server.script = lambda request: refusal if request.instructions else 4
    prompt = ask().prompt
    assert judge_server.requests[-1].case == f"{prompt.instructions}\n\n{prompt.case}"


def test_one_odd_case_does_not_cost_the_others_their_schema(judge_server):
    odd = Fault(400, "Could not follow the schema.")
    judge_server.script = lambda request: odd if request.response == "answer 1" else 4
    first, *others = ask_all(numbered(4), concurrency=1)
    assert "Could not follow the schema" in first.error
    assert {other.parameters["format"] for other in others} == {"json_schema"}


def test_a_model_that_takes_nothing_stops_the_run(judge_server):
    judge_server.script = lambda request: Fault(400, "Not a chat model.")
    with pytest.raises(Halt, match="Not a chat model"):
        ask_all(numbered(12))


@pytest.mark.parametrize(
    ("complaint", "limit"),
    [
        (
            "'max_tokens' or 'max_completion_tokens' is too large: {asked}. This model's maximum "
            "context length is 8192 tokens and your request has 7000 input tokens.",
            1192,
        ),
        (
            "This model's maximum context length is 8192 tokens. However, you requested {asked} "
            "output tokens and your prompt contains at least {least} input tokens.",
            1024,
        ),
    ],
)
def test_one_long_case_gets_a_lower_limit_and_the_others_keep_theirs(
    judge_server, complaint, limit
):
    def vllm(request):
        asked = request.body["max_tokens"]
        if request.response == "answer 1" and asked > 1192:
            return Fault(400, complaint.format(asked=asked, least=8193 - asked))
        return 4

    judge_server.script = vllm
    judgements = ask_all(numbered(3), concurrency=1)
    assert [one.parameters["max_tokens"] for one in judgements] == [limit, 4096, 4096]
