"""Every page that links lead to, at a phone's width and in a distant time zone."""

import json
import re
import shutil
from pathlib import Path

import pytest

from evenhand.store.workspace import Workspace
from tests.compatibility.record import WORKSPACES
from tests.support.accounts import keys_of

PHONE = {"width": 390, "height": 844}
OFF_THE_SIDE = """() => [...document.querySelectorAll("body *")]
  .filter((one) => one.checkVisibility() && !one.closest(".unseen, .skip, pre, svg, .prose table"))
  .filter((one) => one.getBoundingClientRect().right > innerWidth + 1)
  .slice(0, 1).map((one) => one.outerHTML.slice(0, 120))"""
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


def test_no_page_runs_off_the_side_and_times_are_the_readers_own(new_page, address, workspace):
    page = new_page(viewport=PHONE, timezone_id="Asia/Tokyo")
    name, _, value = keys_of(workspace, "Ann")["Cookie"].partition("=")
    page.context.add_cookies([{"name": name, "value": value, "url": address}])
    links, too_wide, times = ["/"], {}, []
    for link in links:
        assert page.goto(link).status < 500, link
        page.evaluate(UNFOLD)
        if found := page.evaluate(OFF_THE_SIDE):
            too_wide[link] = found
        times += page.locator("time").all_inner_texts()
        for new in page.evaluate(LINKS):
            if not NOT_PAGES.search(new) and kind_of(new) not in map(kind_of, links):
                links.append(new)
    assert len(links) > 30
    assert not too_wide, json.dumps(too_wide, indent=1)
    assert times
    assert all(time.endswith("GMT+9") for time in times)
