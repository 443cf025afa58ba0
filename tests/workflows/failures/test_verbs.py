import pytest

import evenhand
from evenhand.domain.scale import PASS_FAIL
from tests.support.failures import faulty, sorter
from tests.support.judge_server import Fault
from tests.support.sets import write_csv, write_rubric


@pytest.fixture
def run(judge_server):
    def run(cases, **options):
        judge_server.script = sorter
        done = evenhand.test(cases, write_rubric(), judge="openai:m", **options)
        judge_server.requests.clear()
        return done.run

    return run


def listing(found):
    return {kind.name: kind.cases for kind in found.kinds}


def asked_for(judge_server, key):
    return [one for one in judge_server.requests if key in one.schema["properties"]]


def test_every_failed_case_is_listed_once_largest_kind_first_and_other_last(run, judge_server):
    run(faulty(late=2, rude=3, odd=1, unheard=4), reasons=True)
    found = evenhand.failures()
    assert list(listing(found).items()) == [
        ("Is rude", ["rude1", "rude2", "rude3"]),
        ("Arrives too late", ["late1", "late2"]),
        ("other", ["odd1", "unheard1", "unheard2", "unheard3", "unheard4"]),
    ]
    assert (found.counts[0].failed, found.counts[0].checked, found.unsorted) == (10, 12, 0)
    assert found.calls == len(judge_server.requests) == 2

    assert listing(evenhand.failures()) == listing(found)
    assert len(judge_server.requests) == 2


def test_reasons_are_asked_only_for_failed_cases_that_have_none(run, judge_server):
    explained = {"id": "p", "response": "fault?", "human_grade": 1, "human_reason": "fault late"}
    run(faulty(late=2, more=[explained]))
    estimate = evenhand.failures(dry_run=True)
    assert (estimate.kinds, estimate.calls, judge_server.requests) == ([], 4, [])

    assert listing(evenhand.failures()) == {"Arrives too late": ["late1", "late2", "p"]}
    assert len(asked_for(judge_server, "rationale")) == 2
    assert len(judge_server.requests) == estimate.calls


def test_peoples_grades_decide_what_failed(run):
    missed = {"id": "missed", "response": "Hm.", "human_grade": 1, "human_reason": "fault late"}
    alarm = {"id": "alarm", "response": "A fault late", "human_grade": 5}
    run(faulty(late=2, more=[missed, alarm]), reasons=True)
    found = evenhand.failures()
    assert listing(found) == {"Arrives too late": ["late1", "late2", "missed"]}
    assert (found.counts[0].failed_by_people, found.counts[0].passed_by_people) == (1, 1)


def test_kinds_carry_over_under_the_names_that_people_gave_them(run):
    first = run(faulty(late=4, rude=2, passed=4), reasons=True)
    evenhand.failures()
    evenhand.failures(rename=("arrives TOO late", "Slow"))
    run(faulty("later.csv", late=1, odd=2, passed=7), reasons=True)
    found = evenhand.failures()
    assert listing(found) == {"Seen once": ["odd1", "odd2"], "Slow": ["late1"], "Is rude": []}
    new, slow, gone = (kind.earlier for kind in found.kinds)
    assert new is None
    assert (slow.run, slow.count, slow.checked, gone.count) == (first, 4, 10, 2)


def test_a_merged_kind_takes_the_later_failures_of_both(run):
    run(faulty(late=2, rude=2), reasons=True)
    evenhand.failures()
    merged = evenhand.failures(merge=("Is rude", "Arrives too late"))
    assert listing(merged) == {"Arrives too late": ["late1", "late2", "rude1", "rude2"]}
    run(faulty("later.csv", rude=2), reasons=True)
    assert listing(evenhand.failures()) == {"Arrives too late": ["rude1", "rude2"]}


def test_a_kind_becomes_a_pass_fail_rubric_and_never_replaces_one(run):
    run(faulty(rude=2), reasons=True)
    evenhand.failures()
    assert evenhand.failures(to_rubric="Is rude").saved_rubric == "avoids-is-rude"
    rubric = evenhand.rubric.show("avoids-is-rude").rubric
    assert (rubric.scale, rubric.grades[0].definition) == (PASS_FAIL, "fault rude")

    evenhand.failures(rename=("Is rude", "Is, rude"))
    with pytest.raises(evenhand.EvenhandError, match=r"avoids-is-rude\. Use it, or rename"):
        evenhand.failures(to_rubric="Is, rude")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"rename": ("Is kind", "x")}, "no kind of failure named 'Is kind'. There are 'Arr"),
        ({"rename": ("Is rude", "arrives too late")}, "already"),
        ({"rename": ("Is rude", "Other")}, "is not “other”"),
        ({"merge": ("Is rude", "is rude")}, "two different kinds"),
        ({"rubric": "tone"}, "no grades on 'tone'. Its rubrics: gear"),
        ({"rubric": "tone", "rename": ("Is rude", "Curt")}, "no grades on 'tone'"),
        ({"rename": ("Is rude", "Curt"), "to_rubric": "Is rude"}, "one change at a time"),
        ({"judge": "local"}, "cannot name kinds"),
    ],
)
@pytest.mark.sqlite_only
def test_a_change_that_makes_no_sense_is_refused(run, change, message):
    run(faulty(late=2, rude=2), reasons=True)
    before = listing(evenhand.failures())
    with pytest.raises(evenhand.EvenhandError, match=message):
        evenhand.failures(**change)
    assert listing(evenhand.failures()) == before


@pytest.mark.parametrize("reply", [Fault(400), {"failures": [{"failure": 1, "kind": 1}]}])
def test_what_a_model_fails_to_sort_stays_unsorted_and_is_not_called_other(
    run, judge_server, reply
):
    run(faulty(late=3), reasons=True)
    judge_server.script = lambda r: reply if "failures" in r.schema["properties"] else sorter(r)
    found = evenhand.failures()
    assert (found.kinds, found.unsorted) == ([], 3)
    judge_server.script = sorter
    assert listing(evenhand.failures()) == {"Arrives too late": ["late1", "late2", "late3"]}


def test_a_limit_sorts_a_part_and_the_next_call_goes_on(run):
    run(faulty(late=5), reasons=True)
    assert evenhand.failures(limit=3).unsorted == 2
    assert len(listing(evenhand.failures(limit=3))["Arrives too late"]) == 5


@pytest.mark.sqlite_only
def test_the_embedded_judges_kinds_are_its_unmet_checks():
    asked = {"utterance": "Can I return a lamp?", "expected_response": "Yes, within 30 days."}
    said = ["Yes, you can return it within 30 days.", "Our cafe serves soup.", "It may rain."]
    rows = [asked | {"id": n, "response": text} for n, text in enumerate(said)]
    report = evenhand.test(write_csv("cases.csv", rows), "relevance")
    found = evenhand.failures()
    failed = {one.case: one.rationale for one in report.results if one.outcome == "failed"}
    assert sorted(case for kind in found.kinds for case in kind.cases) == list(failed) == ["1", "2"]
    assert found.calls == 0
    for kind in found.kinds:
        assert all(kind.name in failed[case] for case in kind.cases)
