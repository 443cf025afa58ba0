import pytest

from evenhand.domain.errors import InputError
from evenhand.domain.events import noting
from evenhand.formats import limits
from evenhand.formats.yaml_text import parse_yaml

LAUGHS = "a0: &a0 [x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12)
)


def test_scalars_stay_as_typed_and_know_their_line():
    root = parse_yaml("a: 007\nb: no\nc: 1e3\nd:\ne: 'null'\nf: [2026-01-02]", "f")
    assert root.plain() == dict(a="007", b="no", c="1e3", d=None, e="null", f=["2026-01-02"])  # noqa: C408
    assert root.value["c"].line == 3


@pytest.mark.parametrize(
    ("line", "lost"),
    [
        ("response: Order #1042 ships.", "#1042 ships."),
        ("- réponse: 😀 Order # 1042", "# 1042"),
        ("5: Our #1 aim is met.", "#1 aim is met."),
        ("response: #1 choice", "#1 choice"),
        ("response: 'Order #1042 ships.'", None),
        ("grade: 4  # 5 is too strict", None),
        ("response: Fine # for now", None),
        ("response: |\n  Order #1042", None),
        ("- {a: , b: C#}", None),
    ],
)
def test_text_that_is_cut_at_a_hash_is_noted_with_its_line(line, lost):
    notes = []
    with noting(notes.append):
        parse_yaml(f"# Café\n{line}\n", "f.yaml")
    assert [f"{lost!r} is not read" in note and "line 2" in note for note in notes] == [
        True
    ] * bool(lost)


def test_a_file_of_too_many_values_is_refused_as_they_come(monkeypatch):
    monkeypatch.setattr(limits, "YAML_VALUES", 10)
    with pytest.raises(InputError, match="line 10: the file passes the limit"):
        parse_yaml("- a\n" * 20 + "not: [valid", "f")


def test_aliases_and_merges():
    root = parse_yaml("- &base {a: 1, b: 2}\n- {<<: *base, b: 3}", "f")
    assert root.plain()[1] == {"a": "1", "b": "3"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: 1\na: 2", "line 2: 'a' is also on line 1"),
        ("a: b: c", "line 1: not valid YAML"),
        ("a: 1\n---\nb: 2", "second document"),
        ("a: !important note", "needs quotes"),
        ("- {id: a, response: Yes, take boots}", "line 1: .*'take boots' is cut off; put quotes"),
        ("a: *bold", "needs quotes"),
        ("a: &loop [*loop]", "needs quotes"),
        ("a: \x07", "control characters"),
        ("```yaml\na: 1\n```", "Markdown"),
        pytest.param("[" * 100_000, "nested more than 64", id="deep"),
        pytest.param(LAUGHS, "aliases stand for more", id="laughs"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(InputError, match=message):
        parse_yaml(text, "f")
