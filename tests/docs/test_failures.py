import re
from datetime import date, timedelta
from pathlib import Path
from random import Random

import pytest

from tests.support.failures import parts
from tests.support.manual import blocks, follow
from tests.support.sets import write_csv

PAGE = "docs/failures.md"
KINDS = {
    "It costs $40.": ("Quotes an old price", "It gives a price that the shop no longer charges."),
    "I cannot help.": ("Refuses a fair question", "It declines what it should answer."),
    "It depends.": ("Too general to act on", "It gives no specific advice."),
}


def write_log(name, first_week, weeks=1):
    """Prices go stale in week 12."""
    draw, rows = Random(name), []
    for n in range(250 * weeks):
        week, topic = first_week + n // 250, draw.choice(["billing", "boots", "returns", "tents"])
        said = draw.choices([*KINDS, "Hmm.", "Take the lighter one."], [2, 5, 4, 1, 88])[0]
        if topic == "billing" and week >= 12:
            said = "It costs $40."
        day = date.fromisocalendar(2026, week, 1) + timedelta(n % 7)
        case = {"id": f"{week}-{n}", "utterance": f"Question {n} of {name}?", "response": said}
        rows.append(case | {"topic": topic, "asked": day})
    return write_csv(name, rows)


def scripted(request):
    def kind_of(reason):
        return next((kind for said, kind in KINDS.items() if said in reason), None)

    asked = request.schema["properties"]
    if "kinds" in asked:
        seen = {kind_of(text) for _, text in parts(request, "reason")}
        named = (kind for kind in KINDS.values() if kind in seen)
        return {"kinds": [{"name": name, "description": text} for name, text in named]}
    if "failures" in asked:
        offered = list(enumerate((text for _, text in parts(request, "kind")), 1))
        kinds = (kind_of(text) for _, text in parts(request, "failure"))
        found = (next((n for n, text in offered if kind and kind[1] in text), 0) for kind in kinds)
        return {"failures": [{"failure": n, "kind": kind} for n, kind in enumerate(found, 1)]}
    grade = 5 if "lighter" in request.response else 2
    return {"rationale": request.response, "grade": grade} if "rationale" in asked else grade


def undated(text):
    return re.sub(r"\d{4}-\d\d-\d\d(?= 200 )", "the day of a run", text)


@pytest.mark.sqlite_only
def test_a_reader_can_follow_it_and_sees_what_it_shows(cli, judge_server, monkeypatch):
    judge_server.script = scripted
    monkeypatch.setenv("EVENHAND_JUDGE", "openai:m")
    for week in (10, 11, 12):
        log = write_log(f"week-{week}.csv", week)
        cli("test", log, "--rubric", "relevance", "--sample", 200, "--seed", 1, "--reasons")
    cli("failures", 2)
    write_log("march.csv", 10, weeks=4)
    write_log("week-13.csv", 11)

    printed = []
    follow(PAGE, lambda *words, input: printed.append(done := cli(*words)) or done)
    words = " ".join(done.words for done in printed)
    for shown in blocks(PAGE, "text"):
        assert undated(" ".join(shown.split())) in undated(words)
    assert "Stale price" in Path("week-13.html").read_text("utf-8")
