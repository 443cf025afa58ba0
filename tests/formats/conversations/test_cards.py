from hypothesis import given
from hypothesis import strategies as st

from evenhand.agents.activities import read_turn
from evenhand.domain.response import Source
from evenhand.formats.conversations.cards import flatten

KEYS = (
    "type text title value label body items columns rows cells facts choices actions buttons "
    "inlines card content contentType name isVisible total image attachments suggestedActions "
    "entities citation appearance channelData steps"
)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=4)
    ),
    max_leaves=20,
)
OBJECTS = st.dictionaries(st.sampled_from(KEYS.split()), JSON, max_size=4)


def block(text, **fields):
    return {"type": "TextBlock", "text": text, **fields}


def test_an_adaptive_card_reads_from_top_to_bottom():
    card = {
        "actions": [
            {"title": "Track", "data": {"text": "never shown"}},
            {"title": "More", "card": {"body": [block("Call us")]}},
        ],
        "speak": "never shown",
        "body": [
            {"columns": [{"items": [block("Order 12")]}, {"items": [{"altText": "A tent"}]}]},
            block("never shown", isVisible=False),
            {"inlines": ["Due ", {"type": "TextRun", "text": "Friday"}]},
            {"facts": [{"title": "Weight:", "value": 2}]},
            {"rows": [{"cells": [{"items": [block("Tent")]}, {"items": [block("€90")]}]}]},
            {"label": "Size", "choices": [{"title": "Small", "value": "s"}]},
        ],
    }
    assert flatten([{"content": card}]).splitlines() == [
        *("Order 12", "A tent", "Due Friday", "Weight: 2", "Tent | €90", "Size", "[Small]"),
        *("[Track]", "[More]", "Call us"),
    ]


def test_hero_cards_and_files_are_readable_too():
    hero = {
        "title": "Tent",
        "subtitle": "2 people",
        "buttons": [{"type": "imBack", "value": "Buy"}],
    }
    file = {"contentType": "application/pdf", "name": "manual.pdf"}
    assert flatten([{"content": hero}, file]) == "Tent\n2 people\n[Buy]\n\n[Attachment: manual.pdf]"


def test_suggested_actions_and_citations_are_read_from_an_activity():
    cited = {"textCitations": [{"title": "Hours", "text": "9-5"}] * 2}
    activity = {
        "type": "message",
        "text": "Nine.",
        "suggestedActions": {"actions": [{"title": "Thanks"}, {"title": "More"}]},
        "channelData": {"pva:gpt-feedback": {"summarizationOpenAIResponse": {"result": cited}}},
    }
    reply = read_turn([activity])
    assert (reply.text, reply.sources) == ("Nine.\n\n[Thanks] [More]", (Source("9-5", "Hours"),))
    assert (reply.topic, reply.tools) == (None, None)


@given(OBJECTS, JSON)
def test_no_attachment_is_blank(attachment, content):
    assert flatten([attachment | {"content": content}]).strip()


@given(st.lists(st.sampled_from(["items", "columns", "body"]), max_size=20), OBJECTS)
def test_text_is_found_at_any_depth_among_any_neighbours(containers, neighbour):
    card = block("Parcel 12")
    for key in containers:
        card = {key: [neighbour, card]}
    assert "Parcel 12" in flatten([{"content": card}]).splitlines()


@given(st.lists(OBJECTS, max_size=3), JSON)
def test_activities_of_any_shape_give_only_readable_messages(activities, value):
    plan = {"name": "DynamicPlanReceived", "value": value}
    reply = read_turn([plan, *(activity | {"type": "message"} for activity in activities)])
    assert all(message.readable for message in reply.messages)
    assert all(isinstance(tool, str) for tool in reply.tools)
