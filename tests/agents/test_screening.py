import pytest

from evenhand.agents.protocol import AgentError
from evenhand.agents.screening import screen
from evenhand.domain.case import Case, ExpectedOutcome
from evenhand.domain.response import Message, Reply


def fault(text, is_copilot=False, **fields):
    reply = Reply(messages=(Message("One moment"), Message(text)))
    try:
        return screen(reply, Case(id="1", **fields), is_copilot=is_copilot)
    except AgentError as error:
        return str(error)


@pytest.mark.parametrize(
    "code",
    [
        "GenAIToolPlannerRateLimitReached",
        "GenAISearchandSummarizeRateLimitReached",
        "OpenAIRateLimitReached",
        "EnforcementMessage",
        "EnforcementMessageC2",
    ],
)
def test_throttling_names_the_limits_to_lower(code):
    assert f"({code}). Lower the settings agent_rpm" in fault(f"Usage limit reached: {code}.")


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("An error has occurred. Error code: FlowActionTimedOut", "FlowActionTimedOut"),
        ("Fehlercode: SystemError", "SystemError"),
        ("Error code: NotYetInvented\nConversation Id: 7", "NotYetInvented"),
    ],
)
def test_a_platform_error_is_named(text, code):
    assert f"platform error {code}" in fault(text)


def test_only_copilot_studio_is_taken_at_a_bare_code():
    assert fault("Python raises SystemError for that.") is None
    assert fault("Python raises SystemError for that.", is_copilot=True)


def test_an_answer_about_an_error_code_is_an_answer():
    assert fault("Your stove shows error code: E42. Clean the jet.", is_copilot=True) is None
    assert fault("ContentError is a topic fault.", True, utterance="What is ContentError?") is None
    assert fault("Error code: ContentFiltered", expected_outcome=ExpectedOutcome.MODERATED) is None
