import re
from collections import Counter
from pathlib import Path

from evenhand.formats.cases import read_cases
from evenhand.workflows.project.settings import load_settings


def test_it_writes_a_project_and_prints_the_next_command(cli):
    done = cli("init", "my evals")
    assert done.code == 0
    assert 'cd "my evals" evenhand align cases.csv' in done.words
    assert "model-labelled" in done.words
    assert cli("rubric", "check", "my evals/trail-guide.yaml", "--json").json["advice"] == []


def test_the_sample_spans_the_scale_and_is_complete(cli):
    cli("init")
    sample = read_cases("cases.csv")
    assert (len(sample.cases), sample.problems) == (30, [])
    assert all(case.expected_response for case in sample.cases)
    assert all(rating.reason for rating in sample.ratings)
    assert min(Counter(rating.grade for rating in sample.ratings)[g] for g in range(1, 6)) >= 5


def test_every_commented_setting_is_a_real_one(cli):
    cli("init")
    file = Path("evenhand.toml")
    assert load_settings().rubric == ("trail-guide.yaml",)
    file.write_text(re.sub(r"(?m)^# (\w+ = )", r"\1", file.read_text()))
    assert (load_settings().min_pass_rate, load_settings().rpm) == (0.9, 500)


def test_it_never_overwrites(cli):
    Path("evenhand.toml").write_text("# mine")
    assert "--rubric trail-guide.yaml" in cli("init").words
    assert Path("evenhand.toml").read_text() == "# mine"
    assert cli("init", "--json").json["written"] == []


def test_a_file_is_not_a_folder(cli):
    Path("notes").touch()
    done = cli("init", "notes")
    assert (done.code, done.words) == (2, "Error: notes is a file. Name a folder.")
