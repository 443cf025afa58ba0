"""Every page that links lead to, at a phone's width and in a distant time zone."""

import json
import re
import shutil
from pathlib import Path

import pytest

import evenhand
from evenhand.store.workspace import Workspace
from tests.compatibility.record import WORKSPACES
from tests.support.accounts import keys_of
from tests.support.sets import cases

PHONE = {"width": 390, "height": 844}
OFF_THE_SIDE = """() => [...document.querySelectorAll("body *")]
  .filter((one) => one.checkVisibility() && !one.closest(".unseen, .skip, pre, svg, .prose table"))
  .filter((one) => one.getBoundingClientRect().right > innerWidth + 1)
  .slice(0, 1).map((one) => one.outerHTML.slice(0, 120))"""
COLLIDING = """() => {
  const labels = [...document.querySelectorAll("svg text")].filter((one) => one.checkVisibility());
  const meet = (a, b) =>
    a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const box = (label) => label.getBoundingClientRect();
  return labels.filter((a) => labels.some((b) => a !== b && meet(box(a), box(b))))
    .map((one) => one.textContent);
}"""
COMMANDS = r"""() => [...document.querySelectorAll("main code")].map((one) => one.textContent)
  .filter((code) => code.startsWith("evenhand "))
  .concat(document.querySelector("main").innerText.match(/\s--[a-z]+/g) ?? [])"""
LINKS = """() => [...document.querySelectorAll('a[href^="/"]')]
  .map((link) => link.getAttribute("href"))"""
UNFOLD = """() => {
  document.querySelectorAll("details").forEach((one) => (one.open = true));
  dispatchEvent(new Event("resize"));
}"""
NOT_PAGES = re.compile("download|workbook|prompt|/api/")


@pytest.fixture
def workspace():
    """It holds some of everything."""
    with Workspace(shutil.copytree(WORKSPACES / "0001", Path(".evenhand"))) as store:
        yield store


def kind_of(link):
    """The first run and round are kinds of their own, since their pages differ from the rest."""
    return re.sub(r"(?<!runs/)(?<!rounds/)\d+|/[2-9]\b|[?#].*", "", link)


def test_every_page_fits_gives_no_command_and_tells_the_readers_time(new_page, address, workspace):
    page = new_page(viewport=PHONE, timezone_id="Asia/Tokyo")
    name, _, value = keys_of(workspace, "Ann")["Cookie"].partition("=")
    page.context.add_cookies([{"name": name, "value": value, "url": address}])
    dated = [
        row | {"ai_grade": 1 + n % 5, "asked": f"2026-03-{1 + n % 28:02}"}
        for n, row in enumerate(cases([4] * 60))
    ]
    # The second run is worse, so that the trend has advice to give.
    for rows in (dated, [row | {"ai_grade": 1} for row in dated]):
        run = evenhand.test(rows, "relevance", judge="recorded", workspace=workspace).run
    links = ["/", "/rubric/trend?name=relevance", f"/runs/{run}/slices?column=asked&period=week"]
    faults, times = {}, []
    for link in links:
        assert page.goto(link).status < 500, link
        if (reveal := page.locator('[action$="/reveal"] button')).count():
            with page.expect_navigation():
                reveal.first.click()
        page.evaluate(UNFOLD)
        found = page.evaluate(OFF_THE_SIDE) + page.evaluate(COLLIDING)
        if found := found + page.evaluate(COMMANDS):
            faults[link] = found
        times += page.locator("time").all_inner_texts()
        for new in page.evaluate(LINKS):
            if not NOT_PAGES.search(new) and kind_of(new) not in map(kind_of, links):
                links.append(new)
    assert len(links) > 30
    assert not faults, json.dumps(faults, indent=1)
    assert times
    assert all(time.endswith("GMT+9") for time in times)
