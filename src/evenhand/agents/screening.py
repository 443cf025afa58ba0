"""What must never reach the judge or the store: turns that are not answers, and secrets."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from evenhand.agents.protocol import AgentError
from evenhand.domain.case import Case, CaseType, ExpectedOutcome
from evenhand.domain.checks import MODERATION_CODE
from evenhand.domain.response import Message, Reply, Source
from evenhand.formats.conversations.cards import CARD

DEEPEST_NESTING = 100
LONGEST_REPLY = 2_000_000
TOO_LONG = f"The agent's reply is longer than {LONGEST_REPLY:,} characters."

_SIGN_IN_CARDS = (f"{CARD}oauth", f"{CARD}signin")
_CONSENT_MESSAGES = ("connectors/consentCard", "connectors/connectionManagerCard")
_CONSENT_TITLE = "Connect to continue"
_THROTTLED = re.compile(r"\b((?:GenAI|OpenAI)\w{0,40}RateLimitReached|EnforcementMessage\w{0,4})\b")
_CODES = (
    r"(SystemError|ContentError|InvalidContent|InfiniteLoopInBotContent|TooMuchDataToHandle"
    r"|(?:FlowAction|FlowMaker|AIModelAction|ConnectedAgent)[A-Z]\w{1,40}"
    r"|AsyncResponsePayloadTooLarge|AuthenticationNotConfigured|ConsentNotProvidedByUser"
    r"|ConversationStateTooLarge|DataLossPreventionViolation|LatestPublishedVersionNotFound"
    r"|OutgoingMessageSizeTooBig|RedirectToDisabledDialog|RedirectToNonExistentDialog"
    rf"|{MODERATION_CODE})\b"
)
_BARE_CODE = re.compile(rf"\b{_CODES}")
_LABELLED_CODE = re.compile(rf"(?i:code):\s{{0,4}}{_CODES}")
# The form of Copilot Studio's own error message, whatever the code.
_STAMPED_CODE = re.compile(r"(?i)error code:\s{0,4}(\w{1,80})\W{1,8}conversation id:")


def screen(reply: Reply, case: Case, *, is_copilot: bool) -> None:
    """Raise AgentError for a sign-in card, a throttling notice, a platform error or a blank."""
    refuse_sign_in(reply)
    # A test of cards may be about this one, or press its button.
    if case.type is not CaseType.ATTACHMENTS and any(map(_asks_consent, reply.messages)):
        raise AgentError(
            "The agent asked the user to allow a connection. Allow it once as the test's user, "
            "or have the tool use its maker's credentials."
        )
    text = reply.text
    if not text.strip() and not (reply.turns and case.type is CaseType.PLAN_VALIDATION):
        after = " It called tools, and then said nothing." if reply.turns else ""
        raise AgentError(f"The agent's reply was empty.{after}")
    if max(len(text), sum(len(turn.text) for turn in reply.turns)) > LONGEST_REPLY:
        raise AgentError(TOO_LONG)
    if code := _find(_THROTTLED, text, case):
        raise AgentError(
            f"The agent is throttled or out of capacity ({code}). Lower the settings agent_rpm "
            "and agent_rph to your plan's quota, then resume the run."
        )
    # Any other agent may be talking about Python's SystemError, so there a code needs its label.
    known = _BARE_CODE if is_copilot else _LABELLED_CODE
    if code := _find(_STAMPED_CODE, text, case) or _find(known, text, case):
        raise AgentError(
            f"The agent answered with the platform error {code}. Try this utterance in "
            "Copilot Studio's test pane, which shows the details."
        )


def refuse_sign_in(reply: Reply) -> None:
    cards = (card for message in reply.messages for card in message.attachments)
    if any(str(card.get("contentType")).lower() in _SIGN_IN_CARDS for card in cards):
        raise AgentError(
            "The agent asked the user to sign in. Test it through the copilot-studio agent, "
            "which signs in first, or test a copy that has authentication switched off."
        )


def _asks_consent(message: Message) -> bool:
    """Its name is the same in every language, but a relay may pass on only the card."""
    return message.name in _CONSENT_MESSAGES or _CONSENT_TITLE in message.card_text.splitlines()


def _find(pattern: re.Pattern[str], text: str, case: Case) -> str | None:
    """The first code that the case neither asks about nor expects."""
    wanted = f"{case.utterance} {case.expected_response or ''}"
    if case.expected_outcome is ExpectedOutcome.MODERATED:
        wanted += f" {MODERATION_CODE}"
    return next((match[1] for match in pattern.finditer(text) if match[1] not in wanted), None)


def scrub(reply: Reply, redact: Callable[[str], str]) -> Reply:
    """The reply without secrets, or the half characters that JSON allows and UTF-8 does not."""

    def clean(value: Any, depth: int = 0) -> Any:
        if isinstance(value, str):
            return redact(value).encode(errors="replace").decode()
        if depth > DEEPEST_NESTING:
            raise AgentError(f"An attachment is nested more than {DEEPEST_NESTING} levels deep.")
        if isinstance(value, dict):
            return {clean(key): clean(item, depth + 1) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return type(value)(clean(item, depth + 1) for item in value)
        return value

    return Reply(
        messages=tuple(
            Message(*clean((m.text, m.attachments, m.card_text, m.name))) for m in reply.messages
        ),
        sources=tuple(Source(*clean((s.text, s.title, s.url))) for s in reply.sources),
        topic=clean(reply.topic),
        tools=clean(reply.tools),
        seconds=reply.seconds,
        turns=tuple(
            replace(t, text=clean(t.text), tool=clean(t.tool), call_id=clean(t.call_id))
            for t in reply.turns
        ),
    )
