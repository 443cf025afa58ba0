import pytest

from evenhand.workflows.raters.reference import record_agreed
from evenhand.workflows.raters.round_setup import start_round
from evenhand.workflows.rubrics.browsing import show_rubric
from tests.support.grading import save_grade
from tests.support.pages import revealed, words
from tests.support.team import by_case, hold_round, judged_run, number_of


@pytest.mark.parametrize(
    ("page", "offer"),
    [
        ("", "Grade alone"),
        ("/agreement", "needs two people"),
        ("/drift", "Set up a check"),
        ("/reference", "record an agreed grade"),
        ("/new", "A spreadsheet that I upload"),
    ],
)
def test_an_empty_workspace_says_how_to_begin(client, page, offer):
    assert offer in words(client.get(f"/raters{page}"))


def test_agreement_comes_with_plain_readings(client, cli):
    judged_run(cli, [3] * 10)
    start_round(["Ann", "Bo"], size=10)
    assert "needs two people" in words(client.get("/raters/agreement"))
    hold_round(Ann=by_case, Bo=lambda item: by_case(item) + {1: 1, 2: 2}.get(number_of(item), 0))
    said = words(client.get("/raters/agreement"))
    assert "On target Within one grade 90.0%" in said
    assert "8 with the same grade 1 one grade apart 1 two or more apart" in said
    assert "Almost perfect" in said
    assert "The team is calibrated" in words(client.get("/raters"))


def test_an_undefined_figure_says_why(client, cli):
    judged_run(cli, [3] * 5)
    start_round(["Ann", "Bo"])
    hold_round(Ann=lambda item: 4, Bo=lambda item: 4)
    assert "undefined Grades do not vary" in words(client.get("/raters/agreement"))


def test_a_drifting_rater_is_named_and_offered_a_refresher(client, cli):
    judged_run(cli, [3] * 30)
    for later in (0, 2):
        start_round(["Ann", "Bo", "Cy"], check=True, size=15)
        hold_round(Ann=lambda item: 2, Bo=lambda item: 2, Cy=lambda item, by=later: 2 + by)
    page = client.get("/raters/drift")
    assert (
        "Cy gear More lenient At first level with the standard; in the last 15 grades, 2.0 of a "
        "grade above"
    ) in words(page)
    assert "Ann gear Steady" in words(page)
    assert "kind=newcomer&amp;raters=Cy" in page.text


@pytest.fixture
def agreed(cli, workspace):
    judged_run(cli, [3, 3, 3])
    start_round(["Bo", "Cy"], cases=["c1", "c2"])
    hold_round(Bo=by_case, Cy=by_case)
    record_agreed(1, "c1", 2, note="Too thin.")
    record_agreed(1, "c2", 5)


def test_the_reference_set_shows_its_gaps_and_gives_the_rubric_examples(client, agreed):
    assert "nothing to show for grade 1, 3" in words(revealed(client, "/raters/reference"))
    assert "Too thin" in client.get("/raters/reference/download?rubric=gear").text
    client.post("/raters/reference/promote", data={"rubric": "gear", "case": "c1"})
    assert show_rubric("gear").rubric.grades[2].example == "Answer 1."
    assert [save_grade(1, at, 3, rater="Ann").own.blind for at in (0, 2)] == [False, True]


def test_a_newcomer_is_measured_against_the_group(client, agreed):
    client.post("/raters/new", data={"kind": "newcomer", "raters": "Dee"})
    hold_round(Dee=lambda item: 2)
    said = words(revealed(client, "/raters/rounds/2"))
    assert "one of the agreed grade on 1 of 2 The same on 1, higher on 0 and lower on 1" in said
