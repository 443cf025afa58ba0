import sys

import pytest

from tests.support.grading import save_grade
from tests.support.team import judged_run


@pytest.mark.both_databases
def test_the_first_user_is_an_admin_and_every_change_is_recorded(cli, monkeypatch):
    monkeypatch.setenv("EVENHAND_PUBLIC_URL", "https://Evenhand.example:443/")
    monkeypatch.setenv("COLUMNS", "60")
    link = cli("user", "add", "Ann Lee").out.splitlines()[-1]
    assert link.startswith("https://evenhand.example/join?code=")
    assert len(link) > 60
    assert cli("user", "add", "[b]Bo", "--json").json["user"]["role"] == "rater"
    for command in (["role", "[b]bo", "maker"], ["disable", "[b]Bo"]):
        assert cli("user", *command).code == 0
    assert "is disabled" in cli("user", "invite", "[b]Bo").words
    assert "[b]Bo maker disabled" in cli("user", "list").words
    assert cli("user", "enable", "[b]Bo").code == 0
    did = [change["action"] for change in cli("user", "record", "--json").json["changes"]]
    assert did == ["enable user", "disable user", "change role", "add user", "add user"]
    assert "from rater" in cli("user", "record", "--limit", 3).words


def test_a_user_goes_on_with_the_grades_already_under_their_name(cli):
    judged_run(cli, [5])
    save_grade(1, 0, 4, rater="Ann Lee")
    assert cli("user", "add", " ann  lee", "--json").json["user"]["name"] == "Ann Lee"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["add", "ANN"], "a user already"),
        (["add", "Human"], "human_grade column"),
        (["add", "An\u200bn"], "invisible"),
        (["add", " "], "needs a name"),
        (["add", "Bo", "--public-url", "https://example.com/evenhand"], "no path"),
        (["invite", "Bo"], "The users are Ann"),
        (["disable", "Ann"], "only admin"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(cli, dump, arguments, cause):
    cli("user", "add", "Ann")
    before = dump()
    done = cli("user", *arguments)
    assert (done.code, dump()) == (2, before)
    assert cause in done.words


def test_without_the_extra_nobody_is_added_and_the_fix_is_named(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "argon2", None)
    assert 'pip install ".[server]"' in cli("user", "add", "Ann").words
    assert "sign-in is off" in cli("user", "list").words
