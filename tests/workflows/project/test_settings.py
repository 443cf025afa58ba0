from pathlib import Path

import pytest

from evenhand.domain.errors import EvenhandError
from evenhand.workflows.project.settings import load_settings


def configured(text, encoding="utf-8"):
    Path("evenhand.toml").write_text(text, encoding)
    return load_settings()


def test_flags_beat_the_environment_which_beats_the_file(monkeypatch):
    monkeypatch.setenv("EVENHAND_RPM", "20")
    monkeypatch.setenv("EVENHAND_REPEAT", "2")
    settings = configured("concurrency = 1\nrpm = 10\nrepeat = 1").overridden(repeat=3, rpm=None)
    assert (settings.concurrency, settings.rpm, settings.repeat) == (1, 20, 3)


def test_the_file_is_found_from_below_and_its_paths_are_its_own(monkeypatch, tmp_path):
    for name in ("gear.yaml", "grades.csv"):
        Path(name).touch()
    configured('rubric = ["gear.yaml", "relevance"]\njudge = "recorded:grades.csv#a"')
    Path("below").mkdir()
    monkeypatch.chdir("below")
    settings = load_settings()
    assert settings.rubric == (str(tmp_path / "gear.yaml"), "relevance")
    assert settings.judge == f"recorded:{tmp_path / 'grades.csv'}#a"
    assert settings.workspace == str(tmp_path / ".evenhand")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_people_type_and_save_it(encoding):
    settings = configured('Min-Pass-Rate = "90%"\r\npassing_grade = "3"\r\n', encoding)
    assert (settings.min_pass_rate, settings.passing_grade) == (0.9, 3)


def test_every_fault_is_named_and_no_value_is_repeated():
    text = 'jugde = "x"\nrepeat = 0\n[agents.shop]\ntype = "directline"\nsecret = "hunter2"'
    with pytest.raises(EvenhandError) as caught:
        configured(text)
    message = str(caught.value)
    assert "Did you mean judge?" in message
    assert "key repeat" in message
    assert "secret_env" in message
    assert "hunter2" not in message


@pytest.mark.parametrize("text", ["judge = local", "a = " + "[" * 5000])
def test_a_malformed_file_gets_our_own_error(text):
    with pytest.raises(EvenhandError, match=r"evenhand\.toml"):
        configured(text)


def test_a_bad_variable_is_named(monkeypatch):
    monkeypatch.setenv("EVENHAND_CONCURRENCY", "lots")
    with pytest.raises(EvenhandError, match="EVENHAND_CONCURRENCY"):
        load_settings()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('judge =\u00a0"local"', "no-break space"),
        ("judge = \u201clocal\u201d", "curly quotation mark"),
        ('```toml\njudge = "local"\n```', "Markdown"),
    ],
)
def test_what_pasting_did_to_the_file_is_named(text, cause):
    Path("evenhand.toml").write_text(text, "utf-8")
    with pytest.raises(EvenhandError, match=cause):
        load_settings()
