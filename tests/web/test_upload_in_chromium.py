"""A sheet with headings of its own, from the file chooser to a stored set."""

from pathlib import Path

from playwright.sync_api import expect

from evenhand.web.guard import LARGEST_BODY_MEGABYTES
from tests.support.web import serious_accessibility_faults


def upload(page, name):
    page.goto("/sets")
    page.locator("input[type=file]").set_input_files(name)
    page.locator("form:has(input[type=file]) button.primary").click()


def test_columns_are_chosen_and_rows_with_no_answer_left_out(page):
    Path("own.csv").write_text(
        "Ticket,Customer question,Bot reply,Score,Team\nT1,Open?,At ten.,4,Shop\nT2,Shut?,,,Web\n"
    )
    upload(page, "own.csv")
    expect(page.get_by_label("Bot reply")).to_have_value("response")
    assert serious_accessibility_faults(page) == []
    page.get_by_label("Team").select_option("tags")
    page.get_by_role("button", name="Add the set").click()
    expect(page.locator("main")).to_contain_text("1 row with no response (row 3)")
    expect(page.get_by_label("Team")).to_have_value("tags")
    leave_out = page.get_by_label("Leave out the rows")
    expect(leave_out).not_to_be_checked()
    leave_out.check()
    page.get_by_role("button", name="Read the file again").click()
    expect(page.locator("main")).to_contain_text("leaves out 1 row with no response")
    expect(leave_out).to_be_checked()


def test_a_browser_that_is_still_sending_is_shown_the_limit(page):
    with Path("huge.csv").open("wb") as file:
        file.truncate((LARGEST_BODY_MEGABYTES + 10) * 2**20)
    upload(page, "huge.csv")
    expect(page.locator("main")).to_contain_text(f"{LARGEST_BODY_MEGABYTES} MB at most")
