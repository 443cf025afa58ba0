from playwright.sync_api import expect

from evenhand.domain.rubric import Rubric
from evenhand.workflows.rubrics.browsing import show_named
from evenhand.workflows.rubrics.saving import save_rubric

DESCRIPTION = "What does a good response look like?"


def test_typed_work_survives_back_and_a_new_name_is_not_ignored(page, workspace):
    save_rubric(Rubric(name="gear", description="Fits."), workspace=workspace)
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto("/rubric/edit?name=gear")
    page.get_by_label(DESCRIPTION).fill("Fits the weather.")
    page.get_by_role("button", name="Add an example").click()
    page.get_by_label("The response", exact=True).fill("Boots.")
    page.get_by_role("button", name="Add an example").click()
    expect(page.get_by_label("The response", exact=True)).to_have_count(2)
    page.go_back()
    expect(page.get_by_label("The response", exact=True)).to_have_value("Boots.")
    page.go_back()
    expect(page.get_by_label("The response", exact=True)).to_have_count(0)
    expect(page.get_by_label(DESCRIPTION)).to_have_value("Fits the weather.")

    page.get_by_text("Save under another name").click()
    page.get_by_label("New name").fill("kit")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_role("alert")).to_contain_text("Save would change gear")
    page.get_by_role("button", name="Save as a new rubric").click()
    page.get_by_text("Saved as version 1").wait_for()
    assert show_named(workspace, "gear").rubric.description == "Fits."
    assert show_named(workspace, "kit").rubric.description == "Fits the weather."
