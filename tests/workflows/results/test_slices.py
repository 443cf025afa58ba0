import json
from pathlib import Path

import pytest

import evenhand
from tests.support.sets import cases, write_csv, write_rubric


def run(grades, verb=evenhand.test, **columns):
    """Each column is a function of the row's number."""
    rows = [
        row | {"ai_grade": grades[n]} | {name: value(n) for name, value in columns.items()}
        for n, row in enumerate(cases(grades))
    ]
    return verb(rows, write_rubric(), judge="recorded")


def sliced(by):
    return evenhand.report(by=by).slices["gear"]


def test_the_worst_value_is_first_and_only_a_clear_gap_is_called_worse(cli):
    grades = [5] * 36 + [1] * 4 + [5] * 22 + [1] * 18 + [5, 1, 1]
    run(
        grades,
        Topic=lambda n: (
            "boots" if n < 40 else "tents" if n > 79 else ["Billing", "billing "][n > 70]
        ),
    )
    found = cli("report", "--by", "topic", "--json").json["slices"]["gear"]
    assert [(v, s["cases"], s["worse"]) for v, s in found.items()] == [
        ("tents", 3, False),
        ("Billing", 40, True),
        ("boots", 40, False),
    ]
    assert found["Billing"]["pass_rate"] == 0.55
    assert found["Billing"]["interval"] == pytest.approx([0.398, 0.693], abs=1e-3)
    done = cli("report", "--by", "topic", "--html", "r.html", "--summary", "s.md")
    assert "Clearly worse than the rest: Billing." in done.words
    assert "Clearly worse than the rest: Billing." in Path("r.html").read_text("utf-8")
    assert "`Billing`: 55.0% (39.8 to 69.3%) of 40 cases, **worse**" in Path("s.md").read_text()


@pytest.mark.sqlite_only
def test_cases_of_one_group_count_for_less():
    grades, topic = [1] * 20 + [5] * 40, lambda n: "ab"[n >= 20]
    run(grades, topic=topic, group=lambda n: n // 20)
    assert not sliced("topic")["a"].worse
    run(grades, topic=topic)
    assert sliced("topic")["a"].worse


@pytest.mark.sqlite_only
def test_a_judge_can_be_sound_overall_and_wrong_on_one_topic():
    people = [1, 2, 3, 4, 5] * 24
    run(
        [5] * 15 + people[15:],
        evenhand.align,
        human_grade=people.__getitem__,
        topic=lambda n: "law" if n < 15 else "gear" if n < 115 else "rare",
    )
    report = evenhand.report(by="topic")
    law, gear, rare = map(report.slices["gear"].get, ("law", "gear", "rare"))
    assert report.alignment["gear"].verdict == "aligned"
    assert (law.alignment.verdict, law.judge_worse, gear.judge_worse) == (
        "not_aligned",
        True,
        False,
    )
    assert (rare.alignment, gear.pass_rate) == (None, 0.4)


@pytest.mark.sqlite_only
def test_tags_nested_values_and_periods():
    run(
        [5, 1, 5],
        tags=["a, b", "b", ""].__getitem__,
        meta=lambda n: json.dumps({"Plan": "pro" if n else "free"}),
        asked=["2026-03-09T00:30:00+02:00", "2026-03-02", "2026-03-09"].__getitem__,
    )
    assert {v: s.cases for v, s in sliced("tag").items()} == {"b": 2, "a": 1, "(blank)": 1}
    assert list(sliced("meta.plan")) == ["pro", "free"]
    weeks = [(week, one.pass_rate) for week, one in sliced("asked:week").items()]
    assert weeks == [("2026-03-02", 0.5), ("2026-03-09", 1)]
    assert list(sliced("asked:month")) == ["2026-03"]


@pytest.mark.sqlite_only
def test_a_lasting_fall_is_dated_though_most_periods_share_it(cli):
    def by_month(passed):
        grades = [5 if n < count else 1 for count in passed for n in range(40)]
        run(grades, asked=lambda n: f"2026-0{1 + n // 40}-15")
        return cli("report", "--by", "asked:month").words

    assert "clearly lower since 2026-02." in by_month([38, 24, 25, 23, 24, 25])
    assert "Clearly worse than the rest: 2026-01." in by_month([20, 36, 37, 36])
    assert "No month is worse" in by_month([36, 32, 35, 31])


@pytest.mark.sqlite_only
def test_too_many_values_are_taken_by_the_month_only_if_they_are_dates(cli):
    run([5] * 501, asked=lambda n: 1_770_000_000 + n)
    assert "--by asked:month" in cli("report", "--by", "asked").words
    assert "Pick a column whose values" in cli("report", "--by", "id").words


@pytest.mark.sqlite_only
def test_spot_checks_give_peoples_rate_in_each_slice():
    run([5] * 60, month=lambda n: f"2026-0{1 + n // 30}-15")
    checks = [
        {"case": f"c{n + 1}", "rater": "Bo", "grade": 5 if n < 30 else 1} for n in range(0, 60, 2)
    ]
    evenhand.report(ratings=write_csv("checks.csv", checks), spot_check=True)
    assert [one.human.estimate for one in sliced("month:month").values()] == [1, 0]


@pytest.mark.sqlite_only
@pytest.mark.parametrize(
    ("by", "cause"),
    [
        ("topik", "Did you mean 'topic'? Its columns are 'topic', 'asked'."),
        ("asked:week", "'03/04/2026' can be read in two ways"),
        ("asked:year", "Use day, week or month."),
        ("topic:day", "'boots' is not a date"),
    ],
)
def test_bad_input_names_its_cause(cli, by, cause):
    run([5], topic=lambda _: "boots", asked=lambda _: "03/04/2026")
    done = cli("report", "--by", by)
    assert (done.code, cause in done.words) == (2, True)
