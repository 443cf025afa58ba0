"""What only a real browser can show."""

import re
import subprocess
import sys
import threading
from contextlib import contextmanager

from playwright.sync_api import expect

from evenhand.domain.rubric import Example, Rubric, Theme
from evenhand.workflows.rubrics.saving import save_rubric
from evenhand.workflows.runs.verbs import report
from tests.support import grading
from tests.support.pages import finished_run, start, upload, when_over
from tests.support.refining import Script, aligned, rows
from tests.support.sets import cases
from tests.support.web import HOSTILE, client_for, serious_accessibility_faults

ARABIC = "هل الحذاء مناسب للمطر؟"
CHINESE = "这双靴子适合雨天。"


def own(position):
    item = grading.item_at(1, position, rater="Ann")
    return item.own and (item.own.grade, item.own.reason, item.mark)


def test_grading_by_keyboard_saves_as_one_goes(client, page, judge_server, workspace):
    finished_run(client, judge_server, workspace, cases([4, 2, 3]))
    page.goto("/runs/1/grade")
    page.keyboard.type("4g")
    expect(page.get_by_text("You have graded 1 of 3")).to_be_visible()
    page.keyboard.type("rGood, bar 2 points\n")
    page.wait_for_url("**/grade/1")
    assert own(0) == (4, "Good, bar 2 points", "good")

    page.keyboard.type("rNo grade yet\n")
    expect(page.get_by_role("alert")).to_contain_text("Pick a grade")
    page.keyboard.press("Escape")
    page.keyboard.type("2p")
    page.wait_for_url("**/grade/0")
    assert own(1) == (2, "No grade yet", None)
    expect(page.get_by_role("radio", name="4 Strong")).to_be_checked()

    page.route("**/grade/0", lambda route: route.abort(), times=1)
    page.keyboard.press("5")
    expect(page.get_by_role("alert")).to_contain_text("did not answer")
    page.keyboard.press("n")
    page.wait_for_url("**/grade/1")
    assert own(0)[0] == 5


def test_a_stale_tab_cannot_overwrite_a_grade_unnoticed(client, page, judge_server, workspace):
    finished_run(client, judge_server, workspace, cases([4, 2]))
    stale = page.context.new_page()
    for tab in (page, stale):
        tab.goto("/runs/1/grade/0")
    page.keyboard.press("2")
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()

    stale.keyboard.type("5n")
    expect(stale.get_by_role("alert")).to_contain_text("You gave this response a 2")
    assert own(0)[0] == 2
    stale.get_by_role("button", name="Replace it").click()
    expect(stale.get_by_text("Saved", exact=True)).to_be_visible()

    page.keyboard.press("1")
    page.get_by_role("button", name="Keep that grade").click()
    expect(page.get_by_role("radio", name="5 Exemplary")).to_be_checked()
    assert own(0)[0] == 5


def test_the_forms_keep_their_contents_and_hide_what_does_not_apply(page):
    def send(content):
        file = {"name": "trips.csv", "mimeType": "text/csv", "buffer": content}
        page.get_by_label("File", exact=True).set_input_files(file)
        page.get_by_role("button", name="Upload").click()

    page.goto("/")
    page.get_by_label("Name of the set").fill("Spring trips")
    send(b"question,answer,human_grade\nBoots?,Yes.,nine\n")
    expect(page.get_by_role("alert")).to_contain_text("trips.csv, row 2")
    page.get_by_role("link", name="Choose another file").click()
    send(b"question,answer\nBoots?,Yes.\n")
    expect(page.get_by_role("heading", name="Spring trips")).to_be_visible()

    page.get_by_role("link", name="Start a run").click()
    page.get_by_role("radio", name="Testing Find").check()
    expect(page.get_by_label("Validation instructions")).to_be_visible()
    page.get_by_label("Rubric", exact=True).select_option("relevance")
    expect(page.get_by_label("Validation instructions")).to_be_hidden()


def test_every_page_keeps_text_as_text_and_is_accessible(client, page, judge_server, workspace):
    judge_server.script = lambda request: {"rationale": HOSTILE, "grade": 4}
    rubric = Rubric(
        name="gear",
        description=HOSTILE,
        themes=[Theme(name=HOSTILE, meaning=HOSTILE)],
        grades={5: {"definition": HOSTILE, "example": f"{HOSTILE}!"}},
        examples=[Example(label="bad", utterance=HOSTILE, response=f"{HOSTILE}?", reason=HOSTILE)],
    )
    save_rubric(rubric, workspace=workspace)
    fields = ("id", "utterance", "context", "expected_response", "group", "human_reason", HOSTILE)
    markdown = f"**Bold** ![map](http://127.0.0.1:9/a.png) [go](javascript:alert(1)) {HOSTILE}"
    given = [
        dict.fromkeys(fields, HOSTILE) | {"response": markdown, "human_grade": 1},
        {"id": "2", "utterance": ARABIC, "response": CHINESE + "x" * 300, "human_grade": 4},
    ]
    upload(client, given, name=HOSTILE)
    start(client, rubric="gear")
    when_over(client)
    page.goto("/name")
    page.get_by_label("Your name").fill(HOSTILE)
    page.get_by_role("button", name="Continue").click()
    page.goto("/runs/1/grade/0")
    page.get_by_label("Your reason").fill(f"</textarea>{HOSTILE}")
    page.get_by_role("radio", name="2 Weak").check()
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()
    expect(page.locator(".graded strong")).to_have_text("Bold")
    page.goto("/runs/1/full")
    page.get_by_role("button", name="Show the judge's grades").click()

    page.set_viewport_size({"width": 820, "height": 1100})
    paths = "/ /sets /sets/1?reading=true /sets/1/cases/1 /runs /runs/new /runs/1 /runs/1/queue"
    paths += " /runs/1/grade/0 /runs/1/full /runs/1/cases/0 /runs/1/cases/1"
    for number, path in enumerate(paths.split()):
        page.emulate_media(color_scheme="dark" if number % 2 else "light")
        assert page.goto(path).ok
        assert HOSTILE[:20] in page.locator("main").text_content(), path
        assert page.locator("body script, main img, [href^=javascript]").count() == 0, path
        assert page.evaluate("() => document.documentElement.scrollWidth <= innerWidth"), path
        assert serious_accessibility_faults(page) == [], path
    expect(page.get_by_text(ARABIC, exact=True)).to_have_css("direction", "rtl")
    expect(page.locator(".graded")).to_contain_text(CHINESE)


@contextmanager
def server_process():
    command = [sys.executable, "-u", "-m", "evenhand", "serve", "--port", "0"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        try:
            found = (re.search(r"http://[\d.]+:\d+", line) for line in process.stdout)
            yield next(filter(None, found))[0]
        finally:
            process.kill()


def test_a_run_survives_a_restart(page, judge_server, monkeypatch):
    monkeypatch.setenv("EVENHAND_JUDGE", "openai:m")
    restarted = threading.Event()
    judge_server.script = lambda r: 4 if "worth 4" in r.response or restarted.wait(120) else 1
    with server_process() as address, client_for(address) as client:
        upload(client, cases([4, 4, 4, 5, 5]))
        start(client, mode="testing")
        page.goto(f"{address}/runs/1")
        expect(page.get_by_text("Running: 3 of 5 done")).to_be_visible()
        page.goto("about:blank")
    restarted.set()
    with server_process() as address:
        page.goto(f"{address}/runs/1")
        expect(page.get_by_text("3 of 5 results are kept")).to_be_visible()
        page.get_by_role("button", name="Resume").click()
        expect(page.get_by_text("of 5 results checked")).to_be_visible()
    assert report().counts.passed == 5
    assert sum("worth 4" in request.response for request in judge_server.requests) == 3


def test_a_refinement_cut_off_by_a_restart_says_so_on_its_tab(page, cli, judge_server):
    asked, restarted = threading.Event(), threading.Event()
    judge_server.script = Script(lambda request: asked.set() or (restarted.wait(120) and {}))
    aligned(cli, rows(12))
    with server_process() as doomed, client_for(doomed) as client:
        client.post("/runs/1/refine", data={"by": "wording"})
        assert asked.wait(60)
    restarted.set()
    page.goto("/runs/1/refine")
    page.get_by_role("button", name="Show the grades").click()
    expect(page.get_by_text("The server stopped while this was under way")).to_be_visible()
    expect(page.get_by_role("button", name="Propose a refinement")).to_be_enabled()
