from pathlib import Path

import pytest

from evenhand.formats.catalogue import builtin_rubrics
from evenhand.formats.rubric_file import parse_rubric, read_rubric

KIT_RUBRICS = "Name,Description,Grade 5 (Exemplary)\nTone,Polite.,Warm.\nDepth,Thorough.,Deep.\n"
KIT_EXAMPLES = "Rubric,Example Type,Test Utterance,Agent Response\nTone,Good Example,Hi,Hello\n"


def write(name, text):
    Path(name).write_text(text, "utf-8")
    return name


@pytest.fixture
def rubric(cli):
    """Runs a rubric command that must succeed, and gives its JSON."""

    def run(*arguments):
        done = cli("rubric", *arguments, "--json")
        assert done.code == 0, done.err
        return done.json

    return run


@pytest.fixture
def two_versions(rubric):
    rubric("add", write("old.yaml", "name: tone\ndescription: Be polite."))
    rubric("add", write("new.yaml", "name: tone\ndescription: Be kind."), "--note", "Warmer")


@pytest.mark.parametrize(
    ("command", "code", "words"),
    [
        ("list", 0, "investor-relations built-in"),
        ("show status-report", 0, "5 Exemplary An experienced communicator"),
        ("check relevance", 0, "nothing to advise"),
        ("themes", 0, "hallucination-free"),
        ("themes coherence", 0, "CoherenceEvaluator"),
        ("themes clarety", 2, "Did you mean clarity?"),
        ("diff relevance groundedness", 0, "theme focus"),
        ("diff relevance", 2, "Name a second rubric"),
        ("export relevance", 0, "name: relevance"),
        ("new tone", 0, "evenhand rubric check tone.yaml"),
        ("new tone@2", 2, "looks like a version"),
        ("history tone", 2, "no rubric named 'tone'"),
        ("delete relevance", 2, "is built in"),
        ("restore tone", 2, "no rubric named 'tone'"),
        ("duplicate nothing copy", 2, "no rubric named 'nothing'"),
        ("duplicate relevance groundedness", 2, "already a rubric named groundedness"),
        ("add missing.yaml", 2, "no such file"),
    ],
)
def test_reading_and_failing_make_no_workspace(cli, command, code, words):
    done = cli("rubric", *command.split())
    assert (done.code, words in done.words) == (code, True), done.words
    assert not Path(".evenhand").exists()


def test_a_starter_is_valid_says_what_is_left_and_overwrites_nothing(cli, rubric):
    assert rubric("new", "Q&A: #1 / $tone")["file"] == "q-a-1-tone.yaml"
    assert read_rubric("q-a-1-tone.yaml").name == "Q&A: #1 / $tone"
    assert "1. Replace the TODO" in cli("rubric", "check", "q-a-1-tone.yaml").words
    assert "already exists" in cli("rubric", "new", "x", "--to", "q-a-1-tone.yaml").words


@pytest.mark.usefixtures("two_versions")
class TestVersions:
    def test_history_says_what_changed(self, cli, rubric):
        versions = rubric("history", "tone")["versions"]
        assert [(v["label"], v["changed"], v["note"]) for v in versions] == [
            ("tone@1", [], "From old.yaml"),
            ("tone@2", ["description"], "Warmer"),
        ]
        assert "description Warmer" in cli("rubric", "history", "tone").words

    def test_known_content_means_its_version(self, cli, rubric):
        done = cli("rubric", "add", "old.yaml")
        assert "Already stored as tone@1" in done.out
        assert "tone@2 is newer" in done.err
        assert rubric("show", "old.yaml")["version"] == 1
        assert rubric("show", "tone")["version"] == 2

    def test_diff_of_one_rubric(self, cli, rubric):
        assert rubric("diff", "tone") == {
            "before": "tone@1",
            "after": "tone@2",
            "changes": [{"part": "description", "before": "Be polite.", "after": "Be kind."}],
        }
        assert "- Be kind. + Be polite." in cli("rubric", "diff", "old.yaml").words
        assert "say the same" in cli("rubric", "diff", "new.yaml").words

    def test_going_back_adds_a_version(self, rubric):
        assert rubric("restore", "tone@1")["label"] == "tone@3"
        assert rubric("show", "tone")["rubric"]["description"] == "Be polite."
        assert rubric("show", "tone@2")["rubric"]["description"] == "Be kind."

    def test_copies_and_their_versions_inherit_the_criterion(self, cli, rubric):
        rubric("duplicate", "tone@1", "copy")
        assert rubric("duplicate", "copy", "again")["criterion"] == "tone"
        (edited,) = rubric("add", write("c.yaml", "name: copy\ndescription: New."))["rubrics"]
        assert (edited["label"], edited["criterion"]) == ("copy@2", "tone")
        done = cli("rubric", "add", write("c.yaml", "name: copy\ncriterion: own\ndescription: N."))
        assert "human grades given on tone do not count" in done.words
        assert cli("rubric", "duplicate", "tone", "COPY").code == 2

    def test_export_replaces_only_what_is_stored(self, cli, rubric):
        rubric("export", "tone", "--to", "old.yaml")
        assert read_rubric("old.yaml").description == "Be kind."
        write("old.yaml", "name: tone\ndescription: Hours of work.")
        assert cli("rubric", "export", "tone", "--to", "old.yaml").code == 2
        assert read_rubric("old.yaml").description == "Hours of work."
        rubric("export", "tone", "--to", "old.yaml", "--force")
        assert read_rubric("old.yaml").description == "Be kind."

    def test_an_unused_rubric_is_deleted_whole(self, cli, rubric):
        assert cli("rubric", "delete", "tone@1").code == 2
        assert rubric("delete", "tone") == {"name": "tone", "versions": 2, "archived": False}
        assert cli("rubric", "show", "tone@1").code == 2

    def test_a_rubric_that_a_run_used_is_archived(self, cli, rubric):
        cases = write("cases.csv", "id,response,ai_grade\na,Hello,5\n")
        assert cli("test", cases, "--rubric", "tone@1", "--judge", "recorded").code == 0
        assert "Archived tone" in cli("rubric", "delete", "tone").words

        assert "tone" not in [one["name"] for one in rubric("list")["rubrics"]]
        assert rubric("list", "--archived")["rubrics"][-1]["source"] == "archived"
        assert "is archived" in cli("rubric", "show", "tone").words
        assert [one["runs"] for one in rubric("history", "tone")["versions"]] == [[1], []]
        assert cli("report", "--json").json["counts"]["passed"] == 1

        rubric("restore", "tone")
        assert rubric("show", "tone")["label"] == "tone@2"


def test_export_to_standard_output_is_the_file(cli):
    printed = cli("rubric", "export", "status-report").out
    assert parse_rubric(printed, "out") == builtin_rubrics()["status-report"]


def test_one_bad_file_stores_none(cli):
    good = write("good.yaml", "name: tone\ndescription: d")
    done = cli("rubric", "add", good, write("bad.yaml", "name: x\ndescripton: d"))
    assert done.code == 2
    assert "bad.yaml, line 2" in done.words
    assert not Path(".evenhand").exists()


def test_a_rubrics_text_cannot_drive_the_terminal(cli):
    hostile = r'"[red]:smile: \e[2J"'
    text = f"name: '[b]x'\ndescription: {hostile}\nexamples: [{{label: bad, response: {hostile}}}]"
    cli("rubric", "add", write("x.yaml", text))
    for command in (["list"], ["show", "[b]x"], ["diff", "relevance", "[b]x"]):
        out = cli("rubric", *command).out
        assert r"[red]:smile: \x1b[2J" in out
        assert "\x1b" not in out


class TestKitTables:
    def test_both_tables_in_any_order_make_one_version_each(self, rubric):
        files = write("examples.csv", KIT_EXAMPLES), write("rubrics.csv", KIT_RUBRICS)
        assert [one["label"] for one in rubric("add", *files)["rubrics"]] == ["Tone@1", "Depth@1"]
        assert rubric("show", "tone")["rubric"]["examples"][0]["response"] == "Hello"
        assert not any(one["added"] for one in rubric("add", *files)["rubrics"])

    def test_new_wording_keeps_the_examples(self, rubric):
        rubric("add", write("rubrics.csv", KIT_RUBRICS))
        rubric("add", write("examples.csv", KIT_EXAMPLES))
        rubric("add", write("rubrics.csv", KIT_RUBRICS.replace("Warm.", "Glowing.")))
        versions = rubric("history", "tone")["versions"]
        assert [one["changed"] for one in versions] == [[], ['example "Hi"'], ["grade 5"]]

    def test_examples_need_their_rubric(self, cli):
        done = cli("rubric", "add", write("examples.csv", KIT_EXAMPLES))
        assert done.code == 2
        assert "row 2: there is no rubric 'Tone'; add the Kit's rubric table" in done.words


def test_show_gives_the_correction_and_says_when_it_has_lapsed(cli):
    text = """
name: tone
description: Edited since.
unproven: true
correction: {judge: local, rubric_text: other, grades: {1: 1, 2: 2, 3: 2, 4: 3, 5: 5}}
"""
    words = cli("rubric", "show", write("tone.yaml", text)).words
    assert "saved without a proven gain" in words
    assert "3 becomes 2, 4 becomes 3. It has lapsed" in words
    assert "3 Acceptable (Not defined.)" in words
