import pytest

from evenhand.workflows.accounts.change_record import read_record
from evenhand.workflows.results.inspection import explain
from tests.support.accounts import caller, member
from tests.support.sets import cases


@pytest.fixture
def bo(address, workspace, finish):
    finish(cases=cases([5, 4, 2]), mode="refinement")
    with caller(f"{address}/api/v1", member(workspace, "Bo")) as client:
        yield client


def ratings_of(case, workspace):
    (detail,) = explain(case, workspace=workspace).details
    return [(one.rater, one.grade, one.blind) for one in detail.ratings]


def test_a_grade_is_filed_under_the_tokens_user_and_no_other(bo, workspace):
    assert bo.put("/runs/1/queue/0", json={"grade": 2, "rater": "Ann"}).status_code == 422
    for _ in range(2):
        assert bo.put("/runs/1/queue/0", json={"grade": 2}).json()["own"]["grade"] == 2
    assert ratings_of("c1", workspace) == [("Bo", 2, True)]
    left = bo.get("/runs/1/queue?ungraded=true&limit=1").json()
    assert (left["items"][0]["response"]["case"], left["next_after"]) == ("c2", 1)


def test_changing_a_grade_takes_the_id_of_the_last(bo):
    own = bo.put("/runs/1/queue/0", json={"grade": 2}).json()["own"]
    assert bo.put("/runs/1/queue/0", json={"grade": 3}).status_code == 409
    assert bo.put("/runs/1/queue/0", json={"grade": 3, "last_seen": own["id"]}).is_success


def test_a_grade_given_after_reading_the_results_is_not_blind(api, bo, workspace):
    api.get("/runs/1/results?limit=1")
    for position in (0, 1):
        api.put(f"/runs/1/queue/{position}", json={"grade": 4})
    assert ratings_of("c1", workspace) == [("ci", 4, False)]
    assert ratings_of("c2", workspace) == [("ci", 4, True)]


def test_a_maker_imports_others_grades_and_the_record_says_so(api, bo, workspace):
    sent = [{"case": case, "rater": "Ann", "grade": 3} for case in ("c1", "c2", "gone")]
    assert bo.post("/runs/1/ratings", json={"ratings": sent}).status_code == 403
    imported = api.post("/runs/1/ratings", json={"ratings": sent}).json()
    assert imported["added"] == 2
    assert "Left out 1 human grade" in imported["notices"][0]
    (line,) = read_record(1, workspace=workspace).changes
    assert (line.who, line.detail) == ("ci", "imported 2 human grades of 3 sent, by Ann")
    assert line.through.startswith("token ")
    assert api.post("/runs/1/ratings", json={"ratings": sent}).json()["added"] == 0
    twice = [sent[0] | {"grade": 1}, sent[0] | {"grade": 5}]
    assert api.post("/runs/1/ratings", json={"ratings": twice}).status_code == 400
    assert ratings_of("c1", workspace) == [("Ann", 3, True)]
