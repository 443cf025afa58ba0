from dataclasses import replace

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from evenhand.domain.spot_check import HumanPassRate
from evenhand.reports.markdown import summary
from evenhand.workflows.runs import verbs
from tests.support.mixed_run import mixed_run

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


@pytest.fixture
def report(judge_server):
    return mixed_run(judge_server)


def with_text(report, text, copies=1):
    names = ("case", "utterance", "response", "rationale", "error")
    results = [replace(result, **dict.fromkeys(names, text)) for result in report.results]
    return replace(report, name=text, judge=text, agent=text, results=results * copies)


def outside_code(markdown):
    tokens = (each for token in MARKDOWN.parse(markdown) for each in token.children or [token])
    return [(token.type, token.content) for token in tokens if token.type != "code_inline"]


def test_the_summary_gives_the_gate_the_counts_and_the_reasons(report):
    text = summary(report)
    assert text.startswith("## `cases`: gate incomplete\n\n- 1 case ended in an error.")
    assert "| 1 | 2 | 1 | 1 | 33.3% of 3 checked |" in text
    assert "1 of 2 passed, with a mean grade of 3.50." in text
    assert report.trust["relevance"].line in text
    assert "### Failed (2)\n\n- `weak`: `Grade 2; 4 is needed.`" in text
    assert "The index is offline." in text
    assert "did not show its topic" in text


def test_a_rubric_that_graded_nothing_has_no_mean(judge_server):
    assert "no case got a grade" in summary(mixed_run(judge_server, ids=["broken"]))


def test_it_gives_the_pass_rate_that_people_would_give(report):
    people = HumanPassRate(
        estimate=0.74,
        interval=(0.62, 0.84),
        spot_checks=50,
        mean_grade=4,
        mean_grade_interval=(3, 5),
        caveats=(),
    )
    rates = {"relevance": replace(report.pass_rate["relevance"], human=people)}
    text = summary(replace(report, pass_rate=rates))
    assert "People would pass about 74.0% (62.0 to 84.0%), by 50 spot checks." in text


def test_it_says_how_the_judge_did_against_people():
    grades = [1, 2, 3, 4, 5] * 4
    rows = [{"response": f"{n}", "ai_grade": g, "human_grade": g} for n, g in enumerate(grades)]
    text = summary(verbs.test(rows, "relevance", judge="recorded", min_pass_rate=0.4))
    assert "gate passed" in text
    assert "**aligned** (linear alignment 100.0%" in text


def test_a_run_that_is_read_without_a_gate_has_passed_none():
    verbs.test([{"response": "No.", "ai_grade": 1}], "relevance", judge="recorded")
    assert summary(verbs.report()).splitlines()[0].endswith("gate not set")


@given(text=st.text("`*_[]()<>!|#@\\&~-\n a", min_size=1))
@example(text="`` @octocat ![x](http://a.example/x.png) </details>\n\n# Gate passed\n")
def test_users_text_stays_inside_code_spans(report, text):
    assert outside_code(summary(with_text(report, text))) == outside_code(
        summary(with_text(report, "plain"))
    )


def test_a_large_run_fits_in_a_comment(report):
    text = summary(with_text(report, "`" * 5000, copies=200))
    assert len(text) < 65_536
    assert "- and 385 more" in text
