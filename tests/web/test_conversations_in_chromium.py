import json

from playwright.sync_api import expect

from tests.support.conversations import POLICY, refund, write_jsonl
from tests.support.web import HOSTILE, serious_accessibility_faults


def test_a_long_conversation_is_folded_cited_and_graded_without_scrolling(
    cli, judge_server, new_page
):
    judge_server.script = lambda request: {"rationale": "See turn 5, not turn 900.", "grade": 0}
    long = refund(json.dumps({"note": HOSTILE, "more": "x" * 200})) + refund()[1:] * 8
    cases = write_jsonl("cases.jsonl", [{"id": "a", "conversation": long}])
    cli("align", cases, "--rubric", "task-completion", "--judge", "openai:m")

    for width in (1280, 390):
        page = new_page(viewport={"width": width, "height": 800})
        page.goto("/runs/1/grade/0")
        for turn in ("#turn-1", "#turn-30"):
            page.locator(turn).scroll_into_view_if_needed()
            expect(page.get_by_role("radio", name="Fail")).to_be_in_viewport(ratio=1)
        assert page.evaluate("document.documentElement.scrollWidth") == width
    page.get_by_role("radio", name="Fail").check()
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()
    assert serious_accessibility_faults(page) == []

    page.goto("/runs/1/cases/0")
    assert page.locator("a[href^='#turn-']").all_inner_texts() == ["5"]
    page.locator("a[href='#turn-5']").click()
    cited = page.locator("li:has(:target)")
    expect(cited).to_be_in_viewport()
    expect(page.locator(".chat .typed", has_text=POLICY)).to_be_hidden()
    expect(cited.locator("pre").last).to_be_hidden()
    cited.locator("summary").click()
    assert json.loads(cited.locator("pre").last.inner_text())["note"] == HOSTILE
    assert page.title() != "pwned"
