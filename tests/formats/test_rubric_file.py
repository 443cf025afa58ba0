from pathlib import Path

import pytest

from evenhand.domain.errors import InputError
from evenhand.domain.rubric import Example, GradeDefinition, Priority, Theme
from evenhand.formats.rubric_file import LONGEST_FILE, parse_rubric, read_rubric

HEAD = "name: tone\ndescription: Polite.\n"


def faults(text):
    with pytest.raises(InputError) as raised:
        parse_rubric(text, "tone.yaml")
    return [str(problem) for problem in raised.value.problems]


def test_short_and_long_forms():
    rubric = parse_rubric(
        HEAD
        + """
themes:
  - accuracy
  - {name: warmth, priority: critical, meaning: Sounds kind., check: "Is it kind?"}
grades:
  5: Gracious.
  3: {definition: Civil., example: Noted.}
  1:
examples:
  - {label: bad, utterance: "Help?", response: Go away., grade: 1, reason: Rude.}
""",
        "tone.yaml",
    )
    assert rubric.themes == (
        Theme(name="accuracy"),
        Theme(name="warmth", priority="critical", meaning="Sounds kind.", check=("Is it kind?",)),
    )
    assert rubric.grades == {
        5: GradeDefinition(definition="Gracious."),
        3: GradeDefinition(definition="Civil.", example="Noted."),
    }
    assert rubric.examples == (
        Example(label="bad", utterance="Help?", response="Go away.", grade=1, reason="Rude."),
    )


@pytest.mark.parametrize("typed", ["007", "No", "1e3", "2026-01-02", "12:30", "1.10"])
def test_text_stays_as_typed(typed):
    text = f"name: {typed}\ndescription: d\ngrades:\n  1:\n    definition: x\n    example: {typed}"
    rubric = parse_rubric(text, "r")
    assert (rubric.name, rubric.grades[1].example) == (typed, typed)


def test_letter_case_and_spelling_are_free():
    rubric = parse_rubric(
        """
Name: tone
DESCRIPTION: Polite.
Themes:
  - {Name: Clarity & Coherence, Priority: Nice-to-have}
Grades:
  4 - (Strong): Warm.
  Grade 2: Curt.
  1.0: Rude.
Examples:
  - {Label: Good Example, Response: Gladly., Expected Response: Yes., Grade: 5 (Exemplary)}
""",
        "r",
    )
    assert rubric.themes[0].priority is Priority.NICE_TO_HAVE
    assert sorted(rubric.grades) == [1, 2, 4]
    assert rubric.examples == (
        Example(label="good", response="Gladly.", expected_response="Yes.", grade=5),
    )


def test_every_fault_is_listed_once_with_its_line_and_fix():
    assert faults(
        """name: tone
descripton: Polite.
themes:
  - name: acuracy
    priority: high
  - warmth
grades:
  6: Divine.
  4: Good.
  4 - (Strong): Also good.
examples:
  - label: great
    grade: 3.5
"""
    ) == [
        "line 2: 'descripton' is not a key of the rubric; did you mean 'description'?",
        "line 4: 'acuracy' is not in the catalogue; did you mean 'accuracy'? "
        "If not, give the theme a `meaning:`",
        "line 5: 'high' is not a priority; use critical, important or nice to have",
        "line 6: 'warmth' is not in the catalogue; pick one that is, "
        "or give the theme a `meaning:`",
        "line 8: '6' is not a grade; use a whole number from 1 to 5, or set another `scale:`",
        "line 10: grade 4 is also on line 9; keep one",
        "line 12: an example has no response; add `response: ...`",
        "line 12: 'great' is not a label; use good or bad",
        "line 13: '3.5' is not a grade; use a whole number from 1 to 5",
    ]


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("", "this is not a rubric"),
        ("- utterance: Hello", "this is not a rubric"),
        ("name: tone", "line 1: the rubric has no description"),
        ("name: tone\ndescription: ' '", "line 2: the description is empty"),
        ("name: tone\ndescription: [a, b]", "line 2: the description must be text"),
        ("name: tone\ndescription: Be: kind", "line 2: not valid YAML"),
        ("name: tone@2\ndescription: d", "line 1: the name 'tone@2' looks like a version"),
        ("name: tone.yaml\ndescription: d", "looks like a file"),
        ('name: "a\\eb"\ndescription: d', "one line"),
        (HEAD + "name: other", "line 3: 'name' is also on line 1"),
        (HEAD + "Name: other", "line 3: 'name' is also on line 1"),
        (HEAD + "themes: accuracy, clarity", "line 3: themes must be a list"),
        (
            HEAD + "themes:\n- accuracy\n- Accuracy",
            "line 5: the theme 'Accuracy' is also on line 4",
        ),
        (HEAD + "themes:\n- {name: x, meaning: Short, and kind}", "put quotes around that whole"),
        (HEAD + "priority: critical", "line 3: 'priority' is not a key of the rubric; check its"),
        (HEAD + "grades:\n- 5: Good.", "line 3: write each grade on its own line with no dash"),
        (HEAD + "grades:\n  5: {example: Hi}", "line 4: grade 5 has no definition"),
        (HEAD + "grades:\n  5 - (Weak): Good.", "grade 5 is Exemplary"),
        (HEAD + "examples:\n- Hello", "line 4: an example is written as keys and values"),
        (HEAD + "unproven: perhaps", "use true or false"),
        (
            HEAD + "correction:\n  judge: j\n  rubric_text: t\n  grades:\n    1: 19",
            "line 7: correction.grades.1: input should be less than or equal to 10",
        ),
    ],
)
def test_one_fault_gets_one_message(text, fault):
    (message,) = faults(text)
    assert fault in message


def test_a_huge_text_is_refused_unparsed():
    assert "limited to" in faults("[" * (LONGEST_FILE + 1))[0]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_is_the_same_version(encoding):
    text = "name: tone\ndescription: |\n  Très poli.\n  Toujours.\n"
    Path("tone.yaml").write_text(text, encoding, newline="\r\n")
    assert read_rubric("tone.yaml") == parse_rubric(text, "r")
