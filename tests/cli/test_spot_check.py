from collections import Counter

import openpyxl
import pytest

from tests.support.sets import cases, write_csv, write_rubric

# The judge passes 80%. People give one grade less, and so pass 50%.
JUDGE = [5] * 50 + [4] * 30 + [2] * 20
PEOPLE = {f"c{n}": grade - 1 for n, grade in enumerate(JUDGE, 1)}


def run(cli, *options, grades=JUDGE, rows=None):
    rows = rows or [row | {"ai_grade": g} for row, g in zip(cases(grades), grades, strict=True)]
    write_csv("cases.csv", rows)
    return cli("test", "cases.csv", "--rubric", write_rubric(), "--judge", "recorded", *options)


def standing(cli, *options):
    return cli("spot-check", "--json", *options).json["rubrics"]["gear"]


def grade(cli, ids, rater="Ann"):
    keys = "".join("s\n" if case is None else f"{PEOPLE[case]}\n\n" for case in ids)
    return cli("spot-check", "--grade", "--rater", rater, input=keys)


def human(cli):
    return cli("report", "--json").json["pass_rate"]["gear"]["human"]


def ratings_file(ids):
    return write_csv("grades.csv", [{"case": c, "rater": "Bo", "grade": PEOPLE[c]} for c in ids])


def test_a_sample_is_stratified_reproducible_and_never_drawn_again(cli):
    run(cli)
    sample = standing(cli)["sample"]
    assert Counter(PEOPLE[case] for case in sample) == {4: 25, 3: 15, 1: 10}
    assert standing(cli, "--seed", 7)["sample"] == sample
    for folder, seed in (("same", 0), ("other", 7)):
        run(cli, "--workspace", folder)
        again = standing(cli, "--workspace", folder, "--seed", seed)["sample"]
        assert (again == sample) is (seed == 0)


def test_a_sample_grows_by_size_or_by_the_precision_wanted(cli):
    run(cli)
    first = standing(cli, "--size", 20)["sample"]
    grown = standing(cli, "--margin", "10%")
    assert grown["sample"][:20] == first
    assert len(set(grown["sample"])) == 48
    assert {"margin": 0.1, "spot_checks": 48} in grown["needed"]


@pytest.mark.both_databases
def test_spot_checks_correct_a_lenient_judge_and_decide_a_gate(cli):
    run(cli)
    assert human(cli) is None
    unknown = cli("report", "--min-human-pass-rate", "10%")
    assert (unknown.code, "evenhand spot-check" in unknown.words) == (1, True)

    assert "People would pass" in grade(cli, standing(cli)["sample"]).words
    estimate = human(cli)
    assert estimate["estimate"] == pytest.approx(0.5)
    assert estimate["mean_grade"] == pytest.approx(3.1)
    assert estimate["spot_checks"] == 50
    low = estimate["interval"][0]
    assert 0.4 < low < 0.49
    assert cli("report", "--min-human-pass-rate", low).code == 0
    assert cli("report", "--min-human-pass-rate", low + 0.001).code == 1


def test_a_sample_serves_later_runs_of_just_the_same_responses(cli):
    run(cli)
    grade(cli, standing(cli, "--size", 12)["sample"])
    assert run(cli, "--json").json["pass_rate"]["gear"]["human"]["spot_checks"] == 12
    assert run(cli, "--json", grades=[*JUDGE, 5]).json["pass_rate"]["gear"]["human"] is None


def test_stopping_early_costs_only_precision_but_skipping_widens_the_interval(cli):
    run(cli)
    sample = standing(cli)["sample"]
    grade(cli, sample[:9])
    assert human(cli) is None
    grade(cli, [*[None] * 6, *sample[15:30]])
    skipped = human(cli)
    assert skipped["spot_checks"] == 24
    assert "6 sampled responses" in skipped["caveats"][0]

    grade(cli, sample[9:15])
    mended = human(cli)
    assert (mended["spot_checks"], mended["caveats"]) == (30, [])
    assert skipped["interval"][0] < mended["interval"][0] - 0.05


def test_grades_that_are_not_random_enter_no_estimate(cli):
    run(cli)
    standing(cli, "--size", 12)
    cli("report", "--ratings", ratings_file(PEOPLE))
    assert human(cli) is None


@pytest.mark.both_databases
def test_a_workbook_goes_out_blind_and_comes_back(cli):
    run(cli)
    assert cli("spot-check", "--size", 20, "--to", "s.xlsx", "--rater", "Ann").code == 0
    assert cli("spot-check", "--to", "s.xlsx", "--rater", "Ann").code == 2
    book = openpyxl.load_workbook("s.xlsx")
    headings, *rows = book.worksheets[0].iter_rows()
    column = {cell.value: n for n, cell in enumerate(headings)}
    for row in rows:
        assert not row[column["Grade"]].value
        row[column["Grade"]].value = PEOPLE[row[column["Case"]].value]
    book.save("s.xlsx")
    assert "saved 20 grades by Ann" in cli("spot-check", "--from", "s.xlsx").words
    assert "saved 0 grades" in cli("spot-check", "--from", "s.xlsx").words
    assert human(cli)["estimate"] == pytest.approx(0.5)


def test_a_file_of_grades_can_be_vouched_for_as_a_sample(cli, dump):
    run(cli)
    command = "report", "--ratings", ratings_file(list(PEOPLE)[::2]), "--spot-check", "--json"
    estimate = cli(*command).json["pass_rate"]["gear"]["human"]
    assert (estimate["estimate"], estimate["caveats"]) == (pytest.approx(0.5), [])
    before = dump()
    cli(*command)
    assert dump() == before


def test_a_file_of_only_failures_is_doubted(cli):
    run(cli)
    cli("report", "--ratings", ratings_file(list(PEOPLE)[80:]), "--spot-check")
    assert "do not look random" in human(cli)["caveats"][0]


def test_each_case_is_held_to_its_own_passing_grade(cli):
    rows = [row | {"ai_grade": 4, "passing_grade": 4} for row in cases([4] * 4)]
    rows[0]["passing_grade"] = 5
    run(cli, rows=rows)
    cli("report", "--ratings", ratings_file(["c1", "c2", "c3", "c4"]), "--spot-check")
    assert human(cli)["interval"] == [0.75, 0.75]


def test_cases_worth_a_look_come_most_pressing_first(cli, judge_server):
    def script(request):
        return request.attempt if "Answer 3" in request.response else int(request.response[-2])

    judge_server.script = script
    write_csv("cases.csv", cases([5, 3, 1, 5, 5]))
    given = [("c4", "Ann", 1), ("c5", "Ann", 1), ("c5", "Bo", 5)]
    write_csv("grades.csv", [{"case": c, "rater": r, "grade": g} for c, r, g in given])
    options = "--judge", "openai:any", "--repeat", 2
    assert cli("test", "cases.csv", "--rubric", write_rubric(), *options).code == 1
    cli("report", "--ratings", "grades.csv")
    looks = cli("spot-check", "--worth-a-look", "--json").json["cases"]
    assert [(look["case"], look["concerns"][0]) for look in looks] == [
        ("c5", "disputed"),
        ("c4", "contradicted"),
        ("c3", "unstable"),
        ("c2", "borderline"),
    ]
    assert "borderline" in cli("spot-check", "--worth-a-look").out

    cli("spot-check", "--worth-a-look", "--grade", "--rater", "Cy", input="s\ns\ns\n2\n\n")
    report = cli("report", "--json").json
    assert report["results"][2]["human_grade"] == 2
    assert standing(cli)["graded"] == 0
    assert cli("spot-check", "--worth-a-look", "--json").json["cases"] == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--size", 0], "1 or more"),
        (["--margin", "5"], "such as 0.05 or 5%"),
        (["--margin", "5%", "--size", 9], "not both"),
        (["--rubric", "tone"], "only on gear"),
        (["--grade", "--to", "a.xlsx"], "at a time"),
        (["--from", "cases.csv"], "one that evenhand wrote"),
        ([9], "no run 9"),
    ],
)
def test_bad_input_names_the_fix(cli, options, message):
    run(cli, grades=[4, 5])
    done = cli("spot-check", *options)
    assert (done.code, message in done.words) == (2, True)


def scored(scores):
    grades = [round(score) for score in scores]
    rows = zip(cases(grades), grades, scores, strict=True)
    return [row | {"ai_grade": grade, "ai_score": score} for row, grade, score in rows]


def test_the_scores_nearest_the_passing_line_are_most_worth_a_look(cli):
    run(cli, rows=scored([4.4, 3.9, 2.7, 3.4, 3.7]))
    found = cli("spot-check", "--worth-a-look", "--json").json["cases"]
    assert [one["case"] for one in found] == ["c4", "c5", "c2"]


def test_a_score_narrows_the_range_of_peoples_pass_rate(cli, monkeypatch, tmp_path_factory):
    def width(rows):
        monkeypatch.chdir(tmp_path_factory.mktemp("project"))
        run(cli, rows=rows)
        grade(cli, standing(cli, "--size", 30)["sample"])
        low, high = human(cli)["interval"]
        return high - low

    rows = scored([4.4 if grade == 4 else 3.6 for grade in PEOPLE.values()])
    assert width(rows) < 0.7 * width([row | {"ai_score": ""} for row in rows])


def test_peoples_rate_on_pass_fail_has_that_scale_and_no_mean_grade(cli):
    rows = [row | {"ai_grade": "pass"} for row in cases([5] * 20)]
    rubric = write_rubric(more="scale: pass/fail")
    cli("test", write_csv("cases.csv", rows), "--rubric", rubric, "--judge", "recorded")
    said = cli("spot-check", "--grade", input="pass\n\nfail\n\n" * 10).words
    assert ("People would pass 50.0%" in said, "mean grade" in said) == (True, False)
