import pytest

import evenhand
from tests.support.sets import cases, write_csv, write_rubric


def log(grades):
    rows = [row | {"ai_grade": grade} for row, grade in zip(cases(grades), grades, strict=True)]
    return write_csv("log.csv", rows)


def week(passed, of=40, **options):
    file = log([5] * passed + [2] * (of - passed))
    return evenhand.test(file, "gear.yaml", judge="recorded", **options)


def test_it_says_since_when_and_starts_afresh_where_the_grading_changed(cli):
    write_rubric()
    for passed in (36, 33, 20, 22):
        week(passed)
    trend = evenhand.trend("gear.yaml")
    assert [(p.pass_rate, p.worse) for p in trend.points] == [
        (0.9, False),
        (0.825, False),
        (0.5, True),
        (0.55, True),
    ]
    assert trend.points[3].interval == pytest.approx((0.398, 0.693), abs=1e-3)
    assert "clearly lower since run 3" in cli("trend", "gear").words

    write_rubric(description="Much stricter.")
    week(8)
    checks = [{"case": f"c{n}", "rater": "Bo", "grade": 5} for n in range(1, 41)]
    evenhand.report(ratings=write_csv("checks.csv", checks), spot_check=True)
    found = cli("trend", "gear", "--json", "--limit", 2).json
    before, last = found["points"]
    assert (last["changes"], last["worse"], found["worse_since"]) == (["rubric"], False, None)
    assert (before["human"], last["human"]["estimate"]) == (None, 1)


@pytest.mark.sqlite_only
def test_a_rubric_without_testing_runs_has_none(cli):
    evenhand.align(log([5]), write_rubric(), judge="recorded")
    assert "No testing run has used gear" in cli("trend", "gear").words
    assert "No testing run has used relevance" in cli("trend", "relevance").words
    assert cli("trend", "geer").code == 2


@pytest.mark.sqlite_only
def test_a_sample_is_drawn_afresh_unless_its_seed_is_given(cli):
    def ids(report):
        return [result.case for result in report.results]

    write_rubric()
    first = week(150, 300, sample=20)
    assert (first.sample.cases, first.sample.of, len(set(ids(first)))) == (20, 300, 20)
    assert ids(week(150, 300, sample=20, seed=first.sample.seed)) == ids(first)
    assert ids(week(150, 300, sample=20, seed=first.sample.seed + 1)) != ids(first)
    assert "Of all 300 cases it would be" in cli("report").words
    assert week(1, 5, sample=20).sample is None
    chosen = ["c1", "c2", "c3"]
    assert set(ids(week(150, 300, sample=2, ids=chosen))) < set(chosen)


@pytest.mark.sqlite_only
@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--sample", 0], "1 or more"),
        (["--seed", 1], "--sample"),
        (["--sample", 2, "--resume"], "--seed"),
    ],
)
def test_a_sample_that_makes_no_sense_is_refused(cli, flags, cause):
    done = cli("test", log([5] * 3), "--rubric", write_rubric(), "--judge", "recorded", *flags)
    assert (done.code, cause in done.err) == (2, True)
