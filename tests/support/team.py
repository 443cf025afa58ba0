"""A run, and a team that grades it in rounds."""

from evenhand.workflows.grading.round_queue import round_items
from evenhand.workflows.raters.round_result import close_round
from tests.support.grading import save_round_grade
from tests.support.sets import write_csv, write_rubric

JUDGE_SAYS = "The judge's secret."
TEAM = ("--rater", "Ann", "--rater", "Bo")


def judged_run(cli, judge_grades, *options, rubrics=("gear",)):
    """Cases c1, c2, ... with those grades from a recorded judge."""
    rows = [
        {
            "id": f"c{number}",
            "utterance": f"Question {number}?",
            "response": f"Answer {number}.",
            "ai_grade": grade,
            "ai_rationale": JUDGE_SAYS,
        }
        for number, grade in enumerate(judge_grades, 1)
    ]
    named = [part for name in rubrics for part in ("--rubric", write_rubric(name))]
    done = cli("align", write_csv("cases.csv", rows), *named, "--judge", "recorded", *options)
    assert done.code == 0, done.err


def number_of(item):
    return int(item.response.case[1:])


def by_case(item):
    """A grade that spans the scale, and on which raters who use it agree."""
    return number_of(item) % 5 + 1


def grade_round(**raters):
    """Each rater grades the latest round, by a function of the item."""
    for rater, grade_of in raters.items():
        for item in round_items(rater=rater):
            save_round_grade(
                None, item.position, grade_of(item), rater=rater, reason=f"So says {rater}."
            )


def hold_round(**raters):
    grade_round(**raters)
    return close_round()


def chosen(overview):
    return [one["case"] for one in overview["responses"]]


def far_off(item):
    return 1 if by_case(item) > 2 else 5
