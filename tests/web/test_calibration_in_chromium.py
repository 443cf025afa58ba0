"""Writing a rubric, refining it and calibrating a team, with hostile markup in every field."""

import pytest
from playwright.sync_api import expect

from evenhand.workflows.raters.reference import reference_set
from evenhand.workflows.rubrics.browsing import show_rubric
from tests.support.refining import RULE, Script, aligned, rows, wording
from tests.support.web import HOSTILE, serious_accessibility_faults


def inspect(page):
    """The page has run no one's markup, fits the window, and satisfies axe-core."""
    page.wait_for_load_state()
    assert page.title().endswith("evenhand")
    assert page.locator("main img, main script").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url
    assert serious_accessibility_faults(page) == [], page.url


def follow(page, name, role="link"):
    with page.expect_navigation():
        page.get_by_role(role, name=name).first.click()


def press(page, name):
    follow(page, name, "button")


@pytest.fixture
def page(new_page):
    return new_page(viewport={"width": 820, "height": 1100})


@pytest.fixture
def run(cli, judge_server, workspace):
    edits = [{"part": "description", "reason": HOSTILE}]
    # Other markup than the cases', since a wording that quotes a case is refused.
    judge_server.script = Script(lambda request: wording(f"{RULE} <img src=y>", edits=edits))
    texts = ("id", "utterance", "response", "human_reason")
    aligned(cli, [row | {text: row[text] + HOSTILE for text in texts} for row in rows(24)])


def test_writing_a_rubric(page):
    page.goto("/rubrics/new")
    inspect(page)
    page.get_by_label("Accuracy", exact=True).select_option("critical")
    press(page, "Continue with these themes")
    press(page, "Add the theme")
    press(page, "Add an example")
    for summary in page.get_by_text("Add an example response").all():
        summary.click()
    expect(page.locator("[data-advice]")).to_contain_text("Define grades")
    for field in page.locator("textarea, #name, #theme-1-name").all():
        field.fill(HOSTILE)
    page.locator("#name").press("Enter")
    expect(page.locator("[data-advice]")).to_contain_text("They have the same definition")
    inspect(page)
    press(page, "Create the rubric")
    inspect(page)
    saved = show_rubric(HOSTILE).rubric
    assert [theme.name for theme in saved.themes] == ["accuracy", HOSTILE]
    assert saved.grades[3].example == saved.examples[0].reason == HOSTILE

    follow(page, "Edit")
    page.get_by_label("Grade 5: Exemplary").fill(f"Better. {HOSTILE}")
    page.get_by_label("What did you change?").fill(HOSTILE)
    press(page, "Save")
    for link in ("History", "Changes to grade 5", "Rubrics"):
        follow(page, link)
        inspect(page)


def test_refining(page, run):
    page.emulate_media(color_scheme="dark")
    page.goto("/runs/1/refine")
    press(page, "Show the grades")
    inspect(page)
    page.get_by_label("The examples").uncheck()
    press(page, "Propose a refinement")
    page.get_by_role("button", name="Show the grades").click(timeout=90_000)
    expect(page.get_by_text("Proposal 1 is better")).to_be_visible()
    expect(page.locator("ins").first).to_contain_text("<img src=y>")
    page.locator("summary", has_text="Closer").click()
    inspect(page)
    follow(page, "Edit and test again")
    inspect(page)
    follow(page, "Proposal 1")
    press(page, "Save as the next version")
    press(page, "Re-run with this version")
    assert page.url.endswith("/runs/2")
    expect(page.get_by_text("Linear alignment went from 62.5% to 100.0%")).to_be_visible()


def test_a_calibration_round_with_three_raters(page, new_page, run):
    page.goto("/raters/new")
    inspect(page)
    page.get_by_label("Who will grade?").fill(f"Ann\nليلى\n{HOSTILE}")
    page.get_by_label("How many responses").fill("2")
    press(page, "Open the round")
    page.get_by_text("See or change").click()
    inspect(page)

    links = [button.get_attribute("data-copy") for button in page.locator("[data-copy]").all()]
    for link, grades in zip(links, ("54", "24", "43"), strict=True):
        rater = new_page()
        rater.goto(link)
        press(rater, "Continue")
        follow(rater, "Start grading")
        for grade in grades:
            rater.wait_for_load_state()
            rater.keyboard.press(grade)
            rater.get_by_label("Your reason").fill(HOSTILE)
            if grade == "3":
                inspect(rater)
            with rater.expect_navigation():
                rater.keyboard.press("Enter")
        expect(rater.get_by_text("You have finished")).to_be_visible()
    inspect(rater)

    expect(page.get_by_text("Everyone has finished")).to_be_visible()
    press(page, "Reveal the grades")
    expect(page.get_by_text("within one of each other on 50%")).to_be_visible()
    inspect(page)
    follow(page, "Start the discussion")
    inspect(page)
    page.get_by_role("radio", name="Strong").check()
    page.get_by_label("Why").fill(HOSTILE)
    press(page, "Record and continue")
    assert [(one.grade, one.note) for one in reference_set("gear").examples] == [(4, HOSTILE)]
    for link in ("Raters", "Agreement", "Drift", "Reference set"):
        follow(page, link)
        inspect(page)
