"""A run on three rubrics, each with a scale of its own."""

import evenhand
from evenhand.domain.rubric import Rubric
from tests.support.sets import cases

SCALES = {"gear": "1-5", "safe": "pass/fail", "tone": "0-10"}


def run_on_three(judge_server, count=2):
    judge_server.script = lambda request: 1
    rubrics = [Rubric(name=n, description=f"Is {n}.", scale=scale) for n, scale in SCALES.items()]
    evenhand.align(cases([3] * count), rubrics, judge="openai:m")


def human_grades():
    return [result.human_grade for result in evenhand.report().results]
