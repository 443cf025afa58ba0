import random
from dataclasses import replace
from itertools import count

import pytest

from evenhand.domain.alignment import Targets
from evenhand.domain.rating import Occasion
from evenhand.workflows.grading import queue
from evenhand.workflows.grading.blindness import note_seen
from evenhand.workflows.results.agreement_tally import cell
from evenhand.workflows.results.heading import heading_of
from evenhand.workflows.results.summary import Summary, summary_of
from evenhand.workflows.runs import verbs
from evenhand.workflows.trust.spot_checks import spot_check
from evenhand.workflows.trust.spot_grading import sample_queue
from tests.support.sets import as_told, cases

RUBRICS = ["relevance", "groundedness"]
LISTS = ["all", "failed", "graded", "aligned", "lenient", "strict", "major", "disputed", cell(3, 3)]
SPREAD = [1, 2, 3, 4, 5] * 4


def summary(workspace, run=1):
    return summary_of(workspace, heading_of(run, workspace=workspace), Targets())


def grade_at_random(workspace, draw, times):
    items = queue.queue(1, rater="Ann", limit=None, workspace=workspace).items
    for item in draw.choices(items, k=times):
        rater = draw.choice(["Ann", "Bo", "Cy"])
        own = queue.item_at(1, item.position, rater=rater, workspace=workspace).own
        queue.save_grade(
            1, item.position, draw.randint(1, 5), rater=rater, last_seen=own and own.id,
            workspace=workspace,
        )  # fmt: skip


@pytest.mark.parametrize("answers_vary", [False, True])
def test_following_grades_gives_what_starting_afresh_does(workspace, judge_server, answers_vary):
    judge_server.script = as_told
    rows = [row | {"group": f"g{n % 7}" if n < 12 else ""} for n, row in enumerate(cases(SPREAD))]
    answers = count()
    agent = (
        (lambda _: f"Answer {(n := next(answers))}, worth {n % 5 + 1}.") if answers_vary else None
    )
    run = verbs.align(rows, RUBRICS, judge="openai:m", repeat=2, agent=agent)
    note_seen(1, run.results[:20], rater="Bo")
    first, draw = summary(workspace), random.Random(0)
    for times in (1, 5, 40, 20):
        grade_at_random(workspace, draw, times)
        kept, afresh = summary(workspace), Summary(workspace, 1, Targets())
        assert kept.report == replace(verbs.report(1), results=[], consistency=[])
        for rubric in (None, *RUBRICS):
            for kind in LISTS:
                assert list(kept.positions(rubric, kind)) == list(afresh.positions(rubric, kind))
    assert (kept is first) is not answers_vary
    assert kept.report.rubrics["relevance"].not_blind
    assert kept.report.ceiling or answers_vary


def test_a_verdict_reached_by_grading_validates_the_judge_for_other_runs(workspace, judge_server):
    judge_server.script = as_told
    verbs.align(cases(SPREAD), "relevance", judge="openai:m")
    verbs.test(cases([5]), "relevance", judge="openai:m")
    summary(workspace)
    for position, grade in enumerate(SPREAD):
        queue.save_grade(1, position, grade, rater="Ann", workspace=workspace)
    assert not summary(workspace, 2).report.trust["relevance"].holds
    summary(workspace)
    assert summary(workspace, 2).report.trust["relevance"].holds


def test_only_a_grade_within_a_sample_means_starting_afresh(workspace, judge_server):
    judge_server.script = as_told
    verbs.align(cases(SPREAD * 2), "relevance", judge="openai:m")
    spot_check(1, size=20)
    sample = sample_queue(1, rater="Ann", workspace=workspace)
    first = summary(workspace)
    for position, occasion in sample.sample_ids.items():
        queue.save_grade(
            1, position, SPREAD[position % 20], rater="Ann", workspace=workspace,
            occasion=Occasion.SPOT_CHECK, occasion_id=occasion,
        )  # fmt: skip
    checked = summary(workspace)
    assert checked is not first
    assert checked.report.pass_rate["relevance"].human.spot_checks == 20

    outside = next(position for position in range(40) if position not in sample.sample_ids)
    queue.save_grade(1, outside, 3, rater="Ann", workspace=workspace)
    assert summary(workspace) is checked
    assert checked.report == replace(verbs.report(1), results=[], consistency=[])
