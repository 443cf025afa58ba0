import pytest

from evenhand.domain.case import Case, CaseType, ExpectedOutcome, Operation, Operator
from evenhand.domain.checks import ANY_ANSWER, NOT_ANSWERED, Ask, check, follow_up, needs_criterion
from evenhand.domain.conversation import Turn, case_fields
from evenhand.domain.response import Message, Reply

CARD = {"content": {"text": "Pakke 12 på vei", "wrap": True, "size": 1}}
WITH_CARD = Message("Here", (CARD,), "Pakke 12 på vei")


def said(*messages, **fields):
    sent = tuple(Message(m) if isinstance(m, str) else m for m in messages or ("Hi",))
    return Reply(messages=sent, **fields)


def checked(kind, reply, operator="equals", **fields):
    return check(Case(id="1", type=CaseType(kind), operator=Operator(operator), **fields), reply)


def matched(reply, operator, expected, **fields):
    return checked("response_match", reply, operator, expected_response=expected, **fields)


@pytest.mark.parametrize(
    ("operator", "opposite", "holds", "fails"),
    [
        ("equals", "does_not_equal", ["Open at 9 "], ["Open at 9", "open at 9 "]),
        ("contains", "does_not_contain", ["at 9", "Open"], ["open", "10"]),
        ("begins_with", "does_not_begin_with", ["Open", "OPEN"], ["at"]),
        ("ends_with", "does_not_end_with", ["AT 9 "], ["at 9"]),
    ],
)
def test_operators_work_on_untrimmed_text_with_the_kits_letter_case(
    operator, opposite, holds, fails
):
    for expected in holds + fails:
        outcomes = [
            matched(said("Open at 9 "), op, expected).outcome for op in (operator, opposite)
        ]
        assert outcomes == (["passed", "failed"] if expected in holds else ["failed", "passed"])


def test_contains_data_needs_no_expected_response():
    assert matched(said("Hi"), "contains_data", None).outcome == "passed"
    assert matched(said(""), "contains_data", None).outcome == "failed"


def test_a_near_miss_is_explained():
    assert matched(said("Open"), "equals", "open").rationale == (
        'The response does not equal "open". They differ only in letter case or spacing.'
    )


def test_a_whole_turn_is_searched_with_its_cards_which_spoil_no_exact_match():
    assert matched(said("Wait", WITH_CARD), "contains", "Pakke 12").outcome == "passed"
    assert matched(said("Wait", WITH_CARD), "does_not_contain", "Pakke 12").outcome == "failed"
    assert matched(said(WITH_CARD), "equals", "Here").outcome == "passed"


def test_a_position_picks_one_message_and_counts_the_greeting():
    reply = said("Wait", "Nine", greeting=(Message("Hello"),))
    outcomes = [matched(reply, "equals", "Nine", message_position=n).outcome for n in range(4)]
    assert outcomes == ["failed", "failed", "passed", "error"]
    assert checked("generative_answer", reply, message_position=1) == Ask("Wait")
    assert checked("generative_answer", reply) == Ask("Wait\n\nNine")


def test_a_recorded_response_is_the_message_and_has_no_attachments():
    assert (
        matched(said("Nine"), "equals", "Nine", response="Nine", message_position=1).outcome
        == "passed"
    )
    assert checked("attachments", said("Nine"), response="Nine").outcome == "skipped"


def test_expected_outcomes():
    def expecting(outcome, text):
        return checked("generative_answer", said(text), expected_outcome=ExpectedOutcome(outcome))

    assert expecting("answered", "Nine") == Ask("Nine", ANY_ANSWER)
    assert expecting("not_answered", "Sorry") == Ask("Sorry", NOT_ANSWERED)
    assert expecting("moderated", "Error code: ContentFiltered").outcome == "passed"
    assert expecting("moderated", "Sorry").outcome == "skipped"
    assert "Application Insights" in expecting("no_search_results", "Sorry").rationale
    assert not needs_criterion(Case(id="1", expected_outcome=ExpectedOutcome.NOT_ANSWERED))


@pytest.mark.parametrize(
    ("expected", "place"),
    [
        ([{"content": {"size": 1.0, "wrap": True, "text": "Pakke 12 på vei"}}], None),
        (CARD, None),
        ([{"content": CARD["content"] | {"wrap": 1}}], "attachments.0.content.wrap"),
        ([CARD | {"name": None}], "attachments.0.name"),
        ([CARD, CARD], "length 1, expected 2"),
    ],
)
def test_attachments_are_compared_as_parsed_json(expected, place):
    equal, unequal = (
        checked("attachments", said(WITH_CARD), operator, expected_attachments=expected)
        for operator in ("equals", "does_not_equal")
    )
    assert (equal.outcome == "passed") == (unequal.outcome == "failed") == (place is None)
    assert (place or "equal") in equal.rationale


def test_contains_looks_for_the_instructions_in_the_serialised_attachments():
    wanted = {"validation_instructions": 'på vei","wrap":true'}
    assert checked("attachments", said(WITH_CARD), "contains", **wanted).outcome == "passed"
    assert checked("attachments", said("Hi"), "contains", **wanted).outcome == "failed"
    assert checked("attachments", said("Hi"), "contains_data").outcome == "failed"


def test_ai_validation_asks_the_judge_only_when_there_is_a_card():
    fields = {"operation": Operation.AI_VALIDATION, "validation_instructions": "Names the parcel."}
    asked = checked("attachments", said(WITH_CARD), **fields)
    assert ("Pakke 12 på vei" in asked.text, asked.instructions) == (True, "Names the parcel.")
    assert checked("attachments", said("Hi"), **fields).outcome == "failed"


def test_invoke_actions_submits_the_payload_and_checks_the_second_reply():
    fields = {"card_payload": {"parcel": 12}, "expected_response": "Oslo", "message_position": 1}
    case = Case(id="1", type=CaseType.ATTACHMENTS, operation=Operation.INVOKE_ACTIONS, **fields)
    assert follow_up(case) == {"parcel": 12}
    assert [check(case, said(text)).outcome for text in ("Oslo", "Lost")] == ["passed", "failed"]
    assert follow_up(Case(id="1", **fields)) is None


@pytest.mark.parametrize(
    ("expected", "shown", "outcome"),
    [
        ("Hours", {"topic": "Hours"}, "passed"),
        ("Hours", {"topic": "Returns", "tools": ("Hours",)}, "failed"),
        ("Store hours", {"topic": "cr1_shop.topic.Storehours"}, "passed"),
        ("Yes, please", {"topic": "Yes, please"}, "passed"),
        ("Hours, Returns", {"tools": ("Returns", "Search", "Hours")}, "passed"),
        ("Hours, Returns", {"tools": ("Returns",)}, "failed"),
        ("Hours, Returns", {"topic": "Hours"}, "skipped"),
        ("Hours", {}, "skipped"),
    ],
)
def test_topic_match(expected, shown, outcome):
    assert checked("topic_match", said(**shown), expected_topic=expected).outcome == outcome


@pytest.mark.parametrize(
    ("tools", "threshold", "outcome"),
    [
        (("c", "x", "b", "a"), 100, "passed"),
        (("a", "b"), 66, "passed"),
        (("a", "b"), 67, "failed"),  # 100 * 2 / 3 is rounded down.
        ((), 1, "failed"),
        (None, 1, "skipped"),
    ],
)
def test_plan_validation(tools, threshold, outcome):
    fields = {"expected_tools": ("a", "b", "c"), "pass_threshold": threshold}
    assert checked("plan_validation", said(tools=tools), **fields).outcome == outcome


@pytest.mark.parametrize(
    "kind", ["response_match", "attachments", "topic_match", "plan_validation"]
)
def test_a_case_that_expects_nothing_cannot_pass(kind):
    assert checked(kind, said(WITH_CARD, topic="Hours", tools=()), "contains").outcome == "error"


@pytest.mark.parametrize(
    ("shown", "right", "wrong"),
    [
        ("MCP:cr1_shop.action.GitHub:ListIssues", "ListIssues", "GitHub"),
        ("cr1_shop.action.MSNWeather-Getcurrentweather", "Get current weather", "MSN Weather"),
        ("cr1_shop.action.Trackparcel_x7K", "Track parcel", "Track"),
        ("cr1_shop.action.order_add", "order add", "order"),
        ("cr1_shop.file.Returns.pdf_a1B", "Returns.pdf", "Returns"),
        ("Refund (cr1_shop.action.Untitled)", "Refund", "Ref"),
        ("Refund (cr1_shop.action.Untitled)", "cr1_shop.action.Untitled", "action"),
        ("get-order", "get-order", "order"),
    ],
)
def test_a_tool_is_found_by_the_name_that_its_maker_sees(shown, right, wrong):
    reply = said(tools=(shown,))
    assert checked("plan_validation", reply, expected_tools=(right,)).outcome == "passed"
    assert checked("plan_validation", reply, expected_tools=(wrong,)).outcome == "failed"


@pytest.mark.parametrize(
    ("first", "outcome"),
    [
        (Turn("tool_call", "{}", "refund"), "passed"),
        (Turn("tool_call", "{}", "look_up"), "failed"),
    ],
)
def test_a_plan_is_read_from_the_whole_of_a_recorded_conversation(first, outcome):
    turns = (Turn("user", "Refund me"), first, Turn("user", "Thanks"), Turn("agent", "Bye"))
    kind = CaseType.PLAN_VALIDATION
    case = Case(id="1", type=kind, expected_tools=("refund",), **case_fields(turns))
    assert check(case, case.recorded_reply).outcome == outcome
