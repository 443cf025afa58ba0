"""Scales other than 1-5, through the pages."""

import html
import re
from urllib.parse import urljoin, urlsplit

import pytest

from evenhand.domain.scale import PASS_FAIL, Scale
from evenhand.workflows.rubrics.browsing import show_rubric
from tests.support.forms import fields_of, submit
from tests.support.pages import words
from tests.support.scales import at_both_ends, write_cases, write_csv, write_rubric

AS_A_PROGRAM = {"Accept": "*/*"}
"""So that no page first asks whether to show its grades."""
OF_ONE_TO_FIVE = r"Needs Improvement|Exemplary|out of 5|\bNone\b(?! of)"
NO_USE_ON_PASS_FAIL = r"[Ww]ithin one(?! of each other or)|[Ll]inear|Weighted kappa|[Mm]ean grade"


def a_graded_run(cli, scale):
    pairs = at_both_ends(scale)
    rows = [
        [f"c{n}", who, pair[at]]
        for n, pair in enumerate(pairs)
        for who, at in (("Bo", 0), ("Cy", 1))
    ]
    ratings = write_csv("ratings.csv", "case rater grade", rows)
    cli(
        "align",
        write_cases(pairs),
        "--rubric",
        write_rubric(scale),
        "--judge",
        "recorded",
        "--ratings",
        ratings,
    )


def every_kind_of_page(client, start):
    """One page for each pattern of address that links lead to."""
    waiting, seen = list(start), set()
    while waiting:
        address = waiting.pop(0)
        parts = urlsplit(address)
        kind = (
            re.sub(r"(?<=[a-z]{4}/)(?<!^/runs/)\d+$", "", parts.path),
            re.sub("=[^&]*", "", parts.query),
        )
        if kind in seen or parts.netloc or parts.path.startswith("/static"):
            continue
        seen.add(kind)
        page = client.get(address, headers=AS_A_PROGRAM)
        if "html" in page.headers["content-type"] or page.status_code >= 500:
            yield address, page
            links = re.findall(r'<a [^>]*href="([^"#]+)', page.text)
            waiting += [urljoin(address, html.unescape(link)) for link in links]


@pytest.mark.parametrize("scale", [PASS_FAIL, Scale(0, 10)], ids=str)
def test_every_page_speaks_in_the_rubrics_scale(cli, client, scale):
    a_graded_run(cli, scale)
    cli("calibrate", "start", "--rater", "Bo", "--rater", "Cy", "--size", 5)
    for rater, grade in (("Bo", scale.lowest), ("Cy", scale.highest)):
        cli("calibrate", "grade", "--rater", rater, input=f"{grade}\n\n" * 5)
    case = cli("calibrate", "close", "--json").json["agenda"][0]["case"]
    cli("calibrate", "agree", "--case", case, "--grade", 0)
    cli("refine", 1, "--by", "correction")
    cli("rerun", 1, "--mode", "testing")
    unwanted = f"{OF_ONE_TO_FIVE}|{NO_USE_ON_PASS_FAIL}" if scale.pass_fail else OF_ONE_TO_FIVE
    faults, shown = {}, {}
    for address, page in every_kind_of_page(client, ["/rubric?name=policy", "/runs/1", "/"]):
        shown[address] = said = words(page)
        on_any_scale = address.startswith(("/runs/new", "/rubrics/", "/rubric/edit", "/sets"))
        if page.status_code >= 500 or (not on_any_scale and re.search(unwanted, said)):
            faults[address] = (
                re.findall(f".{{0,30}}(?:{unwanted}).{{0,30}}", said) or page.status_code
            )
    assert faults == {}
    lowest = "Fail" if scale.pass_fail else "0 of 10"
    assert f"Answer 0. {lowest} {lowest}" in shown["/runs/1/full"]
    assert "1 of 5 agreed" in words(client.get("/raters/rounds/1", headers=AS_A_PROGRAM))


def test_the_editor_changes_the_scale_and_says_what_becomes_of_the_grades(cli, client):
    rubric = write_rubric("1-5", more="grades: {5: Flawless., 4: Fine., 1: Harmful.}")
    cli("align", write_cases([(1, 1), (5, 4)]), "--rubric", rubric, "--judge", "recorded")
    changed = submit(client, client.get("/rubric/edit?name=policy"), "save", {"scale": "pass/fail"})
    assert "grades of 2 responses are not converted" in words(changed)
    assert show_rubric("policy").version == 1
    assert fields_of(changed)["grade-1"].split() == ["Flawless.", "Fine."]
    submit(client, changed, "save", {"grade-1": "Keeps to it."})
    saved = show_rubric("policy").rubric
    assert (saved.scale, saved.definition(1), saved.definition(0)) == (
        PASS_FAIL,
        "Keeps to it.",
        "Harmful.",
    )


def test_the_editor_keeps_a_zero(client):
    page = submit(client, client.get("/rubrics/draft"), "change scale", {"scale": "0-10"})
    page = submit(client, page, "add example")
    typed = {
        "name": "depth",
        "description": "Goes deep.",
        "grade-0": "Empty.",
        "passing-grade": "0",
    }
    submit(client, page, "save", typed | {"example-0-response": "No.", "example-0-grade": "0"})
    saved = show_rubric("depth").rubric
    assert (saved.definition(0), saved.passing_grade, saved.examples[0].grade) == ("Empty.", 0, 0)
    assert "Nothing had changed" in words(submit(client, client.get("/rubric/edit?name=depth")))
