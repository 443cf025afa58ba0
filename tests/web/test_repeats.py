"""An action happens once, to the thing that was on the screen."""

import logging
import re
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import expect

from evenhand.workflows.accounts.credentials import list_tokens
from evenhand.workflows.sets.keeping import list_sets
from tests.support.accounts import PASSWORD, caller, invited, join
from tests.support.criteria import human_grades
from tests.support.judge_server import Fault
from tests.support.sets import cases, write_csv, write_rubric
from tests.support.team import judged_run

CSV = b"id,utterance,response\na,Boots?,Yes.\nb,Hat?,No.\n"
HTML = {"Accept": "text/html"}


def stamp_of(page):
    return {"_page": re.search(r'name="_page" value="([^"]+)"', page.text)[1]}


def upload(client, name, stamp=None):
    return client.post("/sets", data={"name": name} | (stamp or {}), files={"file": ("a.csv", CSV)})


def twice_at_once(send):
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(lambda _: send(), range(2)))


def test_a_form_sent_twice_acts_once_but_other_entries_act_again(client, workspace):
    stamp = stamp_of(client.get("/sets"))
    first, second = twice_at_once(lambda: upload(client, "one", stamp))
    assert first.url == second.url
    assert [one.name for one in list_sets(workspace=workspace)] == ["one"]
    upload(client, "two", stamp)
    upload(client, "one", stamp_of(client.get("/sets")))
    assert len(list_sets(workspace=workspace)) == 3


def test_a_double_click_on_a_slow_network_uploads_one_set(page, workspace):
    page.goto("/sets")
    page.locator("[type=file]").set_input_files({"name": "a.csv", "mimeType": "", "buffer": CSV})
    browser = page.context.new_cdp_session(page)
    browser.send("Network.enable")
    slow = {"offline": False, "latency": 600, "downloadThroughput": -1, "uploadThroughput": -1}
    browser.send("Network.emulateNetworkConditions", slow)
    page.get_by_role("button", name="Upload").evaluate(
        "(button) => { button.click(); setTimeout(() => button.click(), 300); }"
    )
    expect(page.get_by_role("heading", name="a", exact=True)).to_be_visible()
    assert len(list_sets(workspace=workspace)) == 1


def test_an_upload_that_breaks_off_is_no_fault_of_the_servers(
    client, workspace, caplog, wait_until
):
    invited(workspace, "Ann")  # only a team server logs its requests
    caplog.set_level(logging.INFO, "evenhand.requests")
    with socket.create_connection((client.base_url.host, client.base_url.port)) as browser:
        browser.sendall(b"POST /sets HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\nid,")
    wait_until(lambda: caplog.records)
    assert [record.levelname for record in caplog.records] == ["INFO"]


def test_a_stale_tab_deletes_nothing_else_and_hands_back_what_was_typed(page, client, workspace):
    upload(client, "old")
    editing, asked = page.context.new_page(), []
    page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.accept()))
    page.goto("/sets/1")
    editing.goto("/sets/1/cases/1")
    editing.locator("#response").fill("Half an hour's <b>typing</b>")
    client.post("/sets/1/delete")
    upload(client, "new")

    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_role("alert")).to_contain_text("has since been deleted")
    assert "the set old, with its 2 cases" in asked[0]
    assert [one.name for one in list_sets(workspace=workspace)] == ["new"]
    editing.get_by_role("button", name="Save").click()
    expect(editing.get_by_role("heading", name="What you had typed")).to_be_visible()
    expect(editing.get_by_label("Response")).to_have_value("Half an hour's <b>typing</b>")
    assert editing.evaluate("sessionStorage.length") == 0


def test_a_sheet_that_shows_one_name_saves_nothing_under_another(page, cli):
    judged_run(cli, [3, 3])
    page.goto("/runs/1/grade/0")
    other = page.context.new_page()
    other.goto("/name")
    other.get_by_label("Your name").fill("Bo")
    other.get_by_role("button", name="Continue").click()
    other.get_by_text("Grading as Bo").wait_for()
    page.keyboard.press("4")
    expect(page.get_by_role("alert")).to_contain_text("you are now Bo")
    assert human_grades() == [None, None]


def test_a_repeat_gets_the_session_that_the_first_was_given(address, workspace):
    code = invited(workspace, "Ann")
    with caller(address, HTML) as browser:
        form = stamp_of(browser.get("/join", params={"code": code}))
        form |= {"code": code, "password": PASSWORD, "again": PASSWORD}
        first = browser.post("/join", data=form)
        browser.cookies.clear()
        second = browser.post("/join", data=form)
        assert (first.status_code, second.status_code) == (303, 303)

        form = stamp_of(browser.get("/account"))
        form |= {"current": PASSWORD, "password": PASSWORD * 2, "again": PASSWORD * 2}
        request = browser.build_request("POST", "/account/password", data=form)
        assert [browser.send(request).status_code for _ in range(2)] == [303, 303]
        assert browser.get("/account").status_code == 200


def test_a_page_that_shows_one_name_saves_nothing_under_another(client, workspace):
    stamp = stamp_of(client.get("/sets"))
    client.post("/name", data={"name": "Bo"} | stamp)
    refused = upload(client, "one", stamp)
    assert refused.status_code == 409
    assert "you are now Bo" in refused.text
    assert list_sets(workspace=workspace) == []


def test_a_deleted_sets_number_and_its_cases_numbers_are_never_used_again(client, workspace):
    upload(client, "old")
    client.post("/sets/1/delete")
    upload(client, "new")
    assert client.post("/sets/1/delete").status_code == 404
    assert "Delete the set new, with its 2 cases?" in client.get("/sets/2").text
    client.post("/sets/2/cases/2/delete")
    client.post("/sets/2/cases/new", data={"id": "c", "utterance": "Gloves?", "response": "Yes."})
    client.post("/sets/2/cases/2/delete")
    assert [(one.name, one.size) for one in list_sets(workspace=workspace)] == [("new", 2)]


def test_reloading_a_page_that_answers_a_form_does_not_send_it_again(page, client, workspace):
    join(client, invited(workspace, "Ann"))
    page.goto("/sign-in")
    page.get_by_label("Name").fill("Ann")
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Ann").click()
    page.get_by_label("What it is for").fill("CI")
    page.get_by_role("button", name="Make a token").dblclick()
    page.get_by_text("Your new token").wait_for()
    page.wait_for_url("**/account")
    assert page.reload().request.method == "GET"
    assert len(list_tokens(workspace=workspace).tokens) == 1


def test_a_second_tabs_refused_resume_does_not_restart_a_cancelled_run(
    page, client, cli, judge_server
):
    judge_server.script = lambda request: Fault(400) if "1" in request.response else 5
    cli(
        "test", write_csv("c.csv", cases([5, 5])), "--rubric", write_rubric(), "--judge", "openai:m"
    )
    flowing = threading.Event()
    judge_server.script = lambda request: flowing.wait(120) and 5
    posts = []
    page.on("request", lambda request: request.method == "POST" and posts.append(request.url))
    try:
        page.goto("/runs/1")
        client.post("/runs/1/resume")
        page.get_by_role("button", name="Try those again").click()
        page.get_by_text("is still going").wait_for()
        client.post("/runs/1/cancel")
        page.get_by_text("This run was cancelled").wait_for()
    finally:
        flowing.set()
    assert len(posts) == 1
