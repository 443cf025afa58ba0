from playwright.sync_api import expect

from tests.support.criteria import human_grades, run_on_three
from tests.support.team import judged_run
from tests.support.web import serious_accessibility_faults


def press(page, *keys):
    page.wait_for_load_state()
    for key in keys:
        page.keyboard.press(key)


def test_one_sheet_takes_three_criteria_by_keyboard(page, judge_server):
    run_on_three(judge_server)
    page.goto("/runs/1/grade")
    expect(page.get_by_role("group", name="Your grade on safe")).to_be_visible()
    assert serious_accessibility_faults(page) == []
    press(page, "4", "f", "r", *"Risky", "Escape", "1", "0", "Enter")
    expect(page.get_by_role("heading", name="Case c2")).to_be_visible()
    expect(page.get_by_text("You have graded 3 of 6")).to_be_visible()
    press(page, "1", "0", "0", "Backspace")
    expect(page.get_by_label("Your reason on safe")).to_have_value("Risky")
    assert human_grades() == [4, 0, 10, 1, 0, 0]


def test_several_criteria_are_saved_without_the_script(client, judge_server):
    run_on_three(judge_server)
    sent = {"grade-0": 2, "grade": 0, "grade-2": 7, "go": "/runs/1/grade/3"}
    assert "Answer 2," in client.post("/runs/1/grade/1", data=sent).text
    assert human_grades()[:3] == [2, 0, 7]


def test_a_key_meant_for_the_next_page_does_not_change_this_one(page, cli):
    judged_run(cli, [3, 3])
    page.goto("/runs/1/grade/0")
    page.wait_for_load_state()
    # In one turn of the event loop, so that the next page cannot have come.
    page.evaluate(
        """() => ["4", "Enter", "2"].forEach((key) => document.body.dispatchEvent(
          new KeyboardEvent("keydown", { key, bubbles: true })))"""
    )
    expect(page.get_by_role("heading", name="Case c2")).to_be_visible()
    assert human_grades() == [4, None]


def test_the_keys_work_again_if_the_next_page_is_stopped(page, cli):
    judged_run(cli, [3, 3])
    page.goto("/runs/1/grade/0")
    browser = page.context.new_cdp_session(page)
    page.route("**/grade/1", lambda route: None, times=1)  # it never comes
    with page.expect_request("**/grade/1"):
        press(page, "4", "Enter")
    browser.send("Page.stopLoading")
    expect(page.locator("[data-grading]")).to_have_js_property("inert", False)
    press(page, "5", "Enter")
    expect(page.get_by_role("heading", name="Case c2")).to_be_visible()
    assert human_grades() == [5, None]


def test_next_from_worth_a_look_stays_in_the_list(page, cli):
    judged_run(cli, [1, 4, 1, 5, 1])
    page.goto("/runs/1/trust/looks")
    page.get_by_role("button", name="Show the cases").click()
    page.get_by_role("link", name="Grade it").first.click()
    for case in ("c2", "c4"):
        expect(page.get_by_role("heading", name=f"Case {case}")).to_be_visible()
        press(page, "3", "Enter")
    page.wait_for_url("**/trust/looks?page=1")
    assert human_grades() == [None, 3, None, 3, None]
