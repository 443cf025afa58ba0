import re
from html.parser import HTMLParser
from pathlib import Path

from tests.support import refining
from tests.support.sets import cases, write_csv, write_rubric

HOSTILE = '</style><img src="https://example.com/a.png"><script>alert(1)</script>{{ 7*7 }}'


class Page(HTMLParser):
    def __init__(self, cli, *arguments):
        super().__init__()
        cli(*arguments, "--html", "report.html")
        self.tags, self.attributes, self.parts = set(), set(), []
        self.feed(Path("report.html").read_text("utf-8"))
        self.text = " ".join(" ".join(self.parts).split())

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes |= {name for name, _ in attrs}

    def handle_data(self, data):
        if self.lasttag != "style":
            self.parts.append(data)


def recorded(grades, **more):
    rows = [row | {"ai_grade": g} | more for row, g in zip(cases(grades), grades, strict=True)]
    return write_csv("cases.csv", rows), "--rubric", write_rubric(), "--judge", "recorded"


def test_the_answer_comes_first_and_the_evidence_in_order(cli):
    grades = [1, 2, 3, 4, 5] * 8
    cli("align", *recorded(grades), "--passing-grade", 4)
    rows = [
        {"case": f"c{n}", "rater": rater, "grade": grade}
        for n, grade in enumerate(grades[:30], 1)
        for rater in ("Ann", "Bo")
    ]
    text = Page(cli, "report", "--ratings", write_csv("g.csv", rows), "--spot-check").text
    expected = [
        "People would pass about 40% of the responses.",
        "and agrees with them",
        "95% interval",
        "Constant guess",
        "Human ceiling",
        "Within one grade 100.0%",
        "Probes of the judge",
        "Answer 1, worth 1.",
        "What is not known yet",
        "Probe it with altered responses.",
        "gear (version 1)",
    ]
    places = [text.index(words) for words in expected]
    assert places == sorted(places)
    assert "grade a random sample" not in text


def test_a_bare_run_says_what_is_missing_and_what_to_do(cli):
    text = Page(cli, "test", *recorded([5, 2])).text
    assert "The judge passed 1 of 2 responses (50%)" in text
    assert "People might give a quite different pass rate" in text
    for step in ("grade a random sample", "Measure it on 15", "grade the same cases", "Probe it"):
        assert step in text
    assert re.findall(r"evenhand [a-z]+|--\w", text) == ["evenhand report"]


def test_a_validation_from_another_run_is_drawn_from_its_record(cli):
    rows = [row | {"ai_grade": row["human_grade"]} for row in cases([1, 5] * 10, [1, 5] * 10)]
    cli("align", write_csv("cases.csv", rows), "--rubric", write_rubric(), "--judge", "recorded")
    text = Page(cli, "test", *recorded([4, 4])).text
    assert "Constant guess one grade for everything 50.0%" in text
    assert "not from this run" in text


def test_users_text_stays_text_and_nothing_is_loaded(cli):
    page = Page(cli, "test", *recorded([1], id=HOSTILE, utterance=HOSTILE, response=HOSTILE))
    assert page.text.count(HOSTILE) == 3
    assert page.tags.isdisjoint({"script", "img", "link", "iframe"})
    assert page.attributes.isdisjoint({"src", "href", "style"})


def test_errors_come_before_any_number(cli, judge_server):
    judge_server.script = lambda request: 5 if "worth 5" in request.response else "Hmm."
    text = Page(cli, "test", *recorded([5, 1, 1]), "--judge", "openai:any").text
    assert text.index("too incomplete") < text.index("100%")
    assert "Nothing was checked." in Page(cli, "test", *recorded([1]), "--judge", "openai:any").text


def test_a_run_without_a_rubric_has_a_page(cli):
    row = {"id": "a", "type": "response_match", "response": "Yes", "expected_response": "No"}
    text = Page(cli, "test", write_csv("cases.csv", [row]), "--judge", "recorded").text
    assert "0 of 1 result passed." in text
    assert "No case has a rubric" in text


def test_a_refinement_run_answers_for_the_judge_and_not_for_a_pass_rate(cli):
    rows = [row | {"ai_grade": 3} for row in cases([3] * 20, [1, 2, 3, 4] * 5)]
    file = write_csv("cases.csv", rows)
    text = Page(cli, "align", file, "--rubric", write_rubric(), "--judge", "recorded").text
    answer = text.partition("The judge against people")[0]
    assert "The judge does not agree with people" in answer
    assert "the same grade to 25% of them, and came within one grade on 75%" in answer
    assert "Passed by the judge" not in text
    assert "the judge failed 5 of the 5 that people passed" in answer


def test_a_validation_on_the_cases_that_were_learned_from_is_not_the_last_word(cli, judge_server):
    judge_server.script = refining.Script()
    refining.aligned(cli, refining.rows(24))
    assert "on new cases" not in Page(cli, "report").text
    cli("refine", "--by", "wording", "--save")
    cli("rerun", "--rubric", "gear")
    assert "How well the judge does on new cases" in Page(cli, "report").text


def test_control_characters_are_made_visible(cli):
    text = Page(cli, "test", *recorded([1], id="a\x1b[2J\x07b")).text
    assert "a\\x1b[2J\\x07b" in text
    assert not {"\x1b", "\x07"} & set(text)
