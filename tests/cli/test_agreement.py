from pathlib import Path

import pytest

from evenhand.store import sightings
from tests.support import grading
from tests.support.team import judged_run


def file(text):
    Path("ratings.csv").write_text(text, encoding="utf-8")
    return "ratings.csv"


def wide(*rows):
    lines = (f"c{n},{','.join(map(str, row))}" for n, row in enumerate(rows))
    return file("\n".join([",".join(["case", "Ann", "Bo", "Cy"][: len(rows[0]) + 1]), *lines]))


SIX_THREE_ONE = [(g, g, g) for g in (1, 2, 3, 4, 5, 5)] + [(3, 4, 4)] * 3 + [(1, 3, 5)]


def test_a_file_needs_no_workspace(cli):
    found = cli("agreement", wide(*SIX_THREE_ONE), "--json").json
    shares = {"items": 10, "exact": 0.6, "adjacent": 0.3, "divergent": 0.1, "within_one": 0.9}
    assert found["overall"] == shares | {"on_target": True}
    criterion = found["criteria"]["overall"]
    assert (criterion["raters"], criterion["cohen_kappa"]) == (3, None)
    assert list(criterion["icc"]) == ["1,1", "2,1", "3,1", "1,k", "2,k", "3,k"]
    assert not Path(".evenhand").exists()


def test_the_default_fits_a_screen_and_full_has_every_statistic(cli):
    short, full = (cli("agreement", wide(*SIX_THREE_ONE), *more) for more in ([], ["--full"]))
    assert len(short.out.splitlines()) <= 24
    assert "overall 10 60.0% 30.0% 10.0% 90.0% met" in short.words
    assert "c9: Cy 5, Bo 3, Ann 1" in short.words
    assert "ICC(3,k)" in full.out
    assert "10 items graded by every rater" in full.words


@pytest.mark.parametrize(
    ("options", "code"),
    [
        (["--target", "95%"], 0),
        (["--target", "0.9", "--require-target"], 0),
        (["--target", "95%", "--require-target"], 1),
        (["--target", "80"], 2),
    ],
)
def test_the_target_is_a_gate_only_when_asked(cli, options, code):
    assert cli("agreement", wide(*SIX_THREE_ONE), *options).code == code


def test_one_weak_criterion_fails_the_gate(cli):
    rows = "".join(f"c{n},tone,4,4\n" for n in range(20))
    done = cli("agreement", file(f"case,criterion,A,B\n{rows}c1,facts,1,5\n"), "--require-target")
    assert (done.code, "Below target on facts" in done.words) == (1, True)


def test_grades_that_do_not_vary(cli):
    found = cli("agreement", wide(*[(4, 4)] * 6), "--json").json["criteria"]["overall"]
    assert (found["exact"], found["weighted_kappa"], found["icc"]["2,1"]) == (1, None, None)
    assert set(found["undefined"].values()) == {"grades do not vary"}
    assert "undefined: grades do not vary" in cli("agreement", "ratings.csv").words


@pytest.mark.parametrize(
    ("rows", "code", "words"),
    [
        ("a,Ann,3\nb,Ann,4", 0, "only one rater"),
        ("a,Ann,3\nb,Bo,4", 0, "no item has two or more grades"),
        ("a,Ann,3\na,Bo,4", 0, "only one item has two or more grades"),
        ("a,Ann,3\na,Ann,4", 2, "row 3"),
        ("a,Ann,3\na,Bo,7", 2, "from 1 to 5"),
    ],
)
def test_awkward_files_are_explained(cli, rows, code, words):
    done = cli("agreement", file(f"case,rater,grade\n{rows}\n"), "--full")
    assert (done.code, words in done.words, "nan" in done.out) == (code, True, False)


def test_nothing_measured_fails_the_gate(cli):
    assert cli("agreement", file("case,rater,grade\na,Ann,3\n"), "--require-target").code == 1


@pytest.mark.parametrize("more", [[], ["--full"]])
def test_reasons_stay_text(cli, more):
    text = "case,rater,grade,reason\na,[b]Ann,1,[red]x\x1b[2J\na,Bo,5,\n"
    out = cli("agreement", file(text), *more).out
    assert ("[red]x\\x1b[2J" in out, "[b]Ann" in out, "\x1b" in out) == (True, True, False)


@pytest.mark.both_databases
def test_a_workspace_counts_the_grades_given_blind(cli, workspace):
    judged_run(cli, [3, 3])
    for position in (0, 1):
        grading.save_grade(1, position, 5, rater="Ann")
        item = grading.save_grade(1, position, 2, rater="Bo")
    with workspace.writing() as db:
        sightings.record(db, "Bo", [(item.response_key, "gear")])
    grading.save_grade(1, 1, 5, rater="Bo", last_seen=item.own.id)

    for options in ([], ["--run", 1]):
        found = cli("agreement", "--json", *options).json
        assert (found["criteria"]["gear"]["divergent"], found["not_blind"]) == (1, 1)


def test_whoever_is_shown_a_divergent_item_can_no_longer_grade_it_blind(cli, monkeypatch):
    judged_run(cli, [3, 3])
    for rater, grades in {"Ann": (5, 3), "Bo": (2, 3)}.items():
        for position, grade in enumerate(grades):
            grading.save_grade(1, position, grade, rater=rater)
    monkeypatch.setenv("EVENHAND_RATER", "Cy")
    cli("agreement")
    assert [grading.save_grade(1, p, 3, rater="Cy").own.blind for p in (0, 1)] == [False, True]
