"""Walks every route and command as a fresh rater, so that a new one cannot give a grade away.

An answer gives a response away if it quotes someone's reasons for it, or if it names the response
and changes when every grade does. Whatever it gives away must have been recorded as seen.
"""

import io
import itertools
import re
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

import evenhand
from evenhand.store.workspace import Workspace
from evenhand.web.app import create_app
from scripts.command_reference import commands
from tests.support.grading import mark_example
from tests.support.pages import revealed, unstamped
from tests.support.refining import Script, rows
from tests.support.sets import write_csv, write_rubric
from tests.support.team import judged_run
from tests.support.web import client_for, serving
from tests.web.test_roles import routes_of, site_on

NEVER_END = {"serve", "worker"}
ARGUMENTS = {
    "test": "new.csv --rubric gear --judge openai:m",
    "align": "new.csv --rubric gear@1 --judge openai:m",
    "explain": "c07",
    "compare": "1 2",
    "export": "--to out.csv",
    "trend": "gear",
    "refine": "1 --by correction",
    "proposal edit": "1 gear.yaml",
    "proposal drop": "1",
    "examples mark": "good c07",
    "examples unmark": "c07",
    "calibrate close": "2 --unfinished",
    "calibrate show": "1",
    "calibrate agree": "1",
    "calibrate again": "1",
    "calibrate newcomer": "Dee",
    "calibrate promote": "c00",
    "calibrate clarify": "3 Middling",
    **dict.fromkeys(
        (f"rubric {verb}" for verb in ("show", "diff", "history", "export", "check", "delete")),
        "gear",
    ),
    "rubric duplicate": "gear copy",
    "rubric restore": "gear@1",
}
SHOW_NO_CASE = (
    "user",
    "token",
    "copy",
    "convert",
    "init",
    "record",
    "cancel",
    "rubric new",
    "rubric add",
    "calibrate collect",
)
"""They need arguments, and read or write only files, accounts or a run's status."""
QUERY = "?name=gear&rubric=gear&before=1&after=2&source=gear"
_REASONS = re.compile(r"Verdict on (c\d\d)")
_NAMES = re.compile(r"\b(?:c|route |Pair )(\d\d)\b")
_NAMED_WITHOUT_A_GRADE = re.compile(
    r" apart on \d+ cases: [c\d, ]+"
    r'|example (?:"|&#34;)Which boots suit route \d\d'  # which parts of a rubric changed
    r'|went from \d to \d.</p>\s*<div class="quoted small">.*'  # the answer that a probe swapped in
)
HAND_OUT_WORK = ("calibrate start", "calibrate sheets")
"""One lists a shuffled pick that depends on the grades; the other gives raters their own back."""
_CHANGING = re.compile(r"\d{4}-\d\d-\d\d[ T][\d:.+Z]+|127.0.0.1:\d+|[\d.]+ s\b")


@pytest.fixture
def twins(judge_server, tmp_path):
    """A workspace in which much has happened, and a copy in which every grade is another."""
    script = Script()

    def explaining(request):
        asked = request.schema["properties"]
        altered = "grade" in asked and not re.search(r"worth \d", request.response or "")
        answer = 1 if altered else script(request)
        if "rationale" not in asked or "grade" not in asked:
            return answer
        case = re.search(r"Pair (\d+)", request.response)
        return {"rationale": f"Verdict on c{case[1]}." if case else "Odd.", "grade": answer}

    def sheet(name, start, count):
        made = [
            {
                key: re.sub(r"\b(c|route |Pair )(\d)\b", r"\g<1>0\2", str(value))
                for key, value in row.items()
            }
            for row in rows(count, start)
        ]
        return write_csv(name, [row | {"human_reason": f"Verdict on {row['id']}."} for row in made])

    judge_server.script = explaining
    evenhand.align(sheet("cases.csv", 0, 24), write_rubric(), judge="openai:m")
    sheet("new.csv", 30, 5)
    for position in (1, 4):
        mark_example(1, position, "good" if position == 4 else "bad")
    evenhand.refine(by="examples", save=True, unproven=True)
    evenhand.rerun()
    evenhand.probe(1, budget=96)
    for cases in (["c00", "c01", "c02"], ["c05", "c06"]):
        evenhand.calibrate.start(raters=["Ann", "Bo"], cases=cases)
        for rater, grade in (("Ann", 1), ("Bo", 5)):
            for item in evenhand.calibrate.items(rater=rater):
                evenhand.calibrate.grade(
                    item, grade, f"Verdict on {item.response.case}.", rater=rater
                )
        if "c00" in cases:
            evenhand.calibrate.close()
            evenhand.calibrate.agree("c00", 2, note="Verdict on c00.")
    evenhand.spot_check(1, size=10)
    own, other = tmp_path / ".evenhand", tmp_path / "other"
    with closing(sqlite3.connect(own / "evenhand.db")) as db:
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    shutil.copytree(own, other)
    with closing(sqlite3.connect(other / "evenhand.db")) as db, db:
        for table in ("results", "ratings", "human_grades", "round_grades"):
            db.execute(f"UPDATE {table} SET grade = grade % 5 + 1")
        db.execute("UPDATE results SET raw_grade = grade")
        db.execute("UPDATE results SET outcome = iif(outcome = 'passed', 'failed', 'passed')")
    return own, other


def seen_by(folder, rater):
    query = "SELECT case_id FROM sightings JOIN responses ON key = response_key WHERE rater = ?"
    with closing(sqlite3.connect(folder / "evenhand.db")) as db:
        return {case for (case,) in db.execute(query, [rater])}


def unrecorded(text, seen, otherwise):
    """The cases that the text gives away. `otherwise` gets the same text from the other twin."""
    named = {f"c{n}" for n in _NAMES.findall(_NAMED_WITHOUT_A_GRADE.sub("", text))} - seen
    if named and _CHANGING.sub("", text) != _CHANGING.sub("", otherwise()):
        return named
    return set(_REASONS.findall(text)) - seen


def text_of(content):
    if not content.startswith(b"PK"):
        return unstamped(content.decode())
    with zipfile.ZipFile(io.BytesIO(content)) as book:
        return "".join(book.read(n).decode() for n in book.namelist() if "docProps" not in n)


def walk_routes(twins, only=lambda route: True):
    """What each route gives away, and the pages that recorded a sighting without having asked."""
    leaks, unasked, told, raters = {}, [], set(), (f"fresh{n}" for n in itertools.count())
    with (
        Workspace(twins[0]) as own,
        Workspace(twins[1]) as other,
        serving(site_on(own)) as here,
        serving(site_on(other)) as there,
        client_for(here) as client,
        client_for(there) as twin,
    ):

        def check(label, ask, rater):
            for one in (client, twin):
                one.cookies.clear()
                one.cookies.set("evenhand-name", rater)
            answer = ask(client)
            assert answer.status_code < 500, label
            seen = seen_by(twins[0], rater)
            if found := unrecorded(
                text_of(answer.content), seen, lambda: text_of(ask(twin).content)
            ):
                leaks[label] = sorted(found)
            return answer, seen

        routes = filter(only, routes_of(create_app(site_on(own))))
        for route in sorted(routes, key=lambda route: route.method != "GET"):
            url = route.url(1) + ("" if route.path.startswith(("/api/", "/runs/")) else QUERY)
            rater, data = next(raters), {"format": "csv"}
            if route.method != "GET":
                if route.path.endswith(("/export", "/report")) or "{position}" in route.path:
                    send = lambda c: c.request(route.method, url, data=data)  # noqa: B023, E731
                    told |= {route.path} if check(f"POST {url}", send, rater)[1] else set()
                continue
            for address in {url, url.replace("/runs/1", "/runs/2")}:
                answer, seen = check(address, lambda c: c.get(address), rater)  # noqa: B023
                if seen and not address.startswith("/api/"):
                    unasked.append(address)
                if "Show the" in answer.text:
                    seen = check(f"yes {address}", lambda c: revealed(c, address), rater)[1]  # noqa: B023
                told |= {route.path} if seen else set()
                rater = next(raters)
    return leaks, unasked, told


def test_every_route_asks_first_and_records_what_it_shows(twins):
    leaks, unasked, told = walk_routes(twins)
    assert (leaks, unasked) == ({}, [])
    assert told >= {
        "/runs/{number}/full",
        "/runs/{number}/refine",
        "/runs/{number}/grade/{position}",
        "/runs/{number}/export",
        "/proposals/{number}",
        "/rubric",
        "/raters/reference",
        "/api/v1/runs/{run}/results",
    }


def test_the_walk_finds_a_page_that_forgets(twins, monkeypatch):
    monkeypatch.setattr("evenhand.web.pages.full.disclose", lambda *_, **__: None)
    assert walk_routes(twins, lambda route: route.path.endswith("/full"))[0]


def invocations():
    """Each command bare, and with each of its switches."""
    for name, command in commands():
        if (
            hasattr(command, "commands")
            or name in NEVER_END
            or name.startswith(SHOW_NO_CASE + HAND_OUT_WORK)
        ):
            continue
        assert name in ARGUMENTS or not any(one.required for one in command.params), name
        words = [*name.split(), *ARGUMENTS.get(name, "").split()]
        switches = [one.opts[0] for one in command.params if getattr(one, "is_flag", False)]
        yield words
        if name not in ("test", "align", "rerun"):  # `report` prints for them
            yield from ([*words, one] for one in switches if one not in ("--json", "--until-done"))
    yield from (["report", "--html", "out.html"], ["report", "--summary", "out.md"])


def test_every_command_records_what_it_shows(twins, cli, monkeypatch, tmp_path):
    monkeypatch.setenv("EVENHAND_RATER", "fresh")
    monkeypatch.setenv("EVENHAND_WORKSPACE", str(copy := tmp_path / "copy"))

    def run(folder, words):
        shutil.rmtree(copy, ignore_errors=True)
        shutil.copytree(folder, copy)
        text = cli(*words, input="q\n").words
        for file in [*Path().glob("out.*"), *Path().glob("*.xlsx")]:
            text += text_of(file.read_bytes())
            file.unlink()
        return text

    leaks, told = {}, set()
    for words in invocations():
        text, seen = run(twins[0], words), seen_by(copy, "fresh")
        if found := unrecorded(text, seen, lambda: run(twins[1], words)):  # noqa: B023
            leaks[" ".join(words)] = sorted(found)
        told |= {words[0]} if seen else set()
    assert leaks == {}
    assert told >= {"align", "report", "explain", "export", "refine", "rubric", "calibrate"}


def test_a_small_confusion_matrix_is_kept_back_and_then_counts_as_seen(cli, client, tmp_path):
    judged_run(cli, [1, 2, 3, 4, 5, 5])
    for item in evenhand.grade.queue(rater="Bo")[:5]:
        evenhand.grade.save(item, 3, rater="Bo")
    assert "confusion" not in client.get("/runs/1/trust").text
    assert "confusion" in revealed(client, "/runs/1/trust").text
    assert seen_by(tmp_path / ".evenhand", "ann") == {"c1", "c2", "c3", "c4", "c5"}


@pytest.mark.parametrize(("answer", "seen"), [(False, set()), (True, {"c2"})])
def test_a_terminal_asks_someone_who_is_grading(cli, monkeypatch, tmp_path, answer, seen):
    judged_run(cli, [1, 2])
    evenhand.grade.save(evenhand.grade.queue(rater="Ann")[0], 3, rater="Ann")
    monkeypatch.setenv("EVENHAND_RATER", "Ann")
    monkeypatch.setattr("evenhand.cli.disclosure._is_terminal", lambda stream: True)
    done = cli("explain", "c2", input="y\n" if answer else "n\n")
    assert ("Answer 2." in done.out, seen_by(tmp_path / ".evenhand", "ann")) == (answer, seen)
