import evenhand
from tests.support.pages import words
from tests.support.sets import cases
from tests.support.web import HOSTILE


def run(grades, topics, verb=evenhand.test):
    rows = [
        row | {"ai_grade": grade, "topic": topic, "asked": f"2026-03-{2 + n % 14:02}"}
        for n, (row, grade, topic) in enumerate(zip(cases(grades), grades, topics, strict=True))
    ]
    verb(rows, "relevance", judge="recorded")


def test_slices_by_value_and_by_week(client):
    run([1] * 20 + [5] * 22, [HOSTILE] * 20 + ["boots"] * 22)
    assert "Column topic asked" in words(client.get("/runs/1/slices"))
    page = client.get("/runs/1/slices?column=topic")
    assert "Clearly worse than the rest: <img" in words(page)
    assert "<img src=x" not in page.text
    assert "Week of" in words(client.get("/runs/1/slices?column=asked&period=week"))
    refused = client.get("/runs/1/slices?column=topic&period=week")
    assert (refused.status_code, "is not a date" in words(refused)) == (400, True)
    assert "By topic" in client.post("/runs/1/slices", data={"by": "topic"}).text
    assert (
        client.get("/api/v1/runs/1/report?by=topic").json()["slices"]["relevance"]["boots"]["cases"]
        == 22
    )


def test_figures_that_give_grades_away_are_kept_back(client):
    run([1, 5], ["boots", "tents"])
    run([1] * 20, ["boots"] * 20, evenhand.align)
    for address in ("/runs/1/slices?column=topic", "/rubric/trend?name=relevance"):
        said = words(client.get(address))
        assert ("give the grades away" in said, "%" in said) == (True, False)
    assert "%" not in words(client.get("/runs/2/slices?column=topic"))
    shown = client.post("/reveal", data={"next": "/runs/1/slices?column=topic"})
    assert "100.0%" in words(shown)


def test_a_rubrics_trend_and_its_samples(client):
    run([5] * 20, "a" * 20)
    run([1] * 20, "a" * 20)
    assert "clearly lower since run 2" in words(client.get("/rubric/trend?name=relevance"))
    assert client.get("/api/v1/trend?rubric=relevance").json()["worse_since"] == 2
    assert "Random samples of 20 and 20" in words(
        client.get("/compare?before=1&after=2&samples=true")
    )
    assert client.get("/api/v1/compare?before=1&after=2&samples=true").json()["verdict"] == "worse"
