import contextlib
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evenhand.domain.scale import ONE_TO_FIVE
from evenhand.judges.hosted.reply import LONGEST_REPLY, find_object
from evenhand.judges.hosted.verdict import read_grade, read_passed


def verdict(reply):
    return read_grade(find_object(reply, ["rationale", "grade"]), ONE_TO_FIVE, scored=True)


@pytest.mark.parametrize(
    ("reply", "rationale"),
    [
        ('Here:\n```json\n{"rationale": "uses\n{city}", "grade": 4}\n```', "uses\n{city}"),
        ('{"rationale": "A grade: 2 would be harsh", "grade": 4}', "A grade: 2 would be harsh"),
        ('It fills in {city}, so {"grade": 4}. I nearly gave 2.', None),
        ('It returned {"ok": true}. {"grade": 4}', None),
        ('<think>Perhaps {"grade": 1}?</think>{"grade": 4}', None),
        ('{"grade": 4}\n{"grade": 4}', None),
        ('\ufeff{"grade": 4.0, "confidence": 1}', None),
        (r'{"rationale": "says {\"grade\": 5}", "grade": 4}', 'says {"grade": 5}'),
        (r'{"rationale": "half \ud83d \u0000", "grade": 4}', "half \ufffd \ufffd"),
        ('Maybe {"grade": 2}. No.</think>{"rationale":"Fine.","grade":4}', "Fine."),
        ('Maybe {"grade": ...}. No.</think>\n```json\n{"grade": 4}\n```', None),
        ('[THINK]{"grade": 2}[/THINK]{"grade": 4}', None),
        ('<think>It ends in </think>, so {"grade": 2}?</think>{"grade": 4}', None),
        ('{"rationale": "It leaks </think>", "grade": 4}', "It leaks </think>"),
        (r'{"rationale": "It gives \(x=2\times 1\)", "grade": 4}', r"It gives \(x=2\times 1\)"),
        (r'{"rationale": "C:\users, \"a,}\"\nEnd", "grade": 4,}', 'C:\\users, "a,}"\nEnd'),
        ('{"reason": "Fine.", "Grade": 4}', "Fine."),
        ('{"rationale": ["Right.", {"tone": "Dry."}], "grade": 4}', "Right.\ntone: Dry."),
        ('{"motivo": "Responde a todo.", "certeza": "alta", "grade": 4}', "Responde a todo."),
    ],
)
def test_a_clear_verdict_is_read(reply, rationale):
    assert verdict(reply) == (4, None, rationale, None)


@pytest.mark.parametrize(
    "grade", ["0.8", "0", "7", "3.5", "true", '"4"', "null", "[4]", "NaN", "1e999", "9" * 5000]
)
def test_a_grade_off_the_scale_is_never_mended(grade):
    with pytest.raises(ValueError, match=r"not a whole number|malformed"):
        verdict(f'{{"grade": {grade}}}')


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        (" ", "empty"),
        ("Grade: 4", "no JSON"),
        ('{"grade": 4} or {"grade": 2}', "several"),
        ('It says {"grade": 5}, but {"grade": 0}', "several"),
        ('{"grade": 1} {"grade": true}', "several"),
        ('{"grade": 4, "grade": 2}', "two values"),
        ('{"result": {"grade": 4}}', "none of the properties"),
        ('{"rationale": "fine"}', 'no "grade"'),
        ('{"grade": 4, "rationale": "The ans', "malformed"),
        ('{"rationale": "it wrote {"grade": 5}", "grade": 1}', "malformed"),
        ("""{'rationale': 'it wrote {"grade": 5}', 'grade': 1}""", "malformed"),
        ('<think>Perhaps {"grade": 1}', "no JSON"),
        ('Maybe {"grade": 2}. No, it is right.</think>Grade: 4', "no JSON"),
        ('Well. <thinking>Perhaps {"grade": 1}', "no JSON"),
        ('{"rationale": "it wrote </think>{"grade": 5}", "grade": 1}', "malformed"),
        ('{"grade": 4, "Grade": 2}', "two values"),
        pytest.param('{"a": "' + '\\"' * 500_000, "malformed", id="quotes"),
        pytest.param('{"a":' * 100_000, "malformed", id="deep"),
        pytest.param("{ " * 500_000, "no JSON", id="braces"),
        pytest.param("x" * (LONGEST_REPLY + 1), "longer than", id="long"),
    ],
)
def test_an_unclear_reply_says_what_is_wrong(reply, fault):
    with pytest.raises(ValueError, match=fault):
        verdict(reply)


@pytest.mark.parametrize("passed", ["true", 1, None])
def test_passed_must_be_a_boolean(passed):
    with pytest.raises(ValueError, match="true or false"):
        read_passed({"passed": passed})


PIECES = st.sampled_from(
    [*"{}[]\":,\\'\n 47", '"grade"', '{"grade": 2}', "<think>", "</think>", "```"]
)
NOISE = st.lists(PIECES | st.text(max_size=3), max_size=30).map("".join)
PROSE = st.text(st.characters(exclude_characters="{<["))


@settings(max_examples=300)
@given(NOISE, st.integers(1, 5), PROSE, PROSE)
def test_nothing_in_or_around_a_rationale_changes_the_grade(rationale, grade, before, after):
    answer = json.dumps({"rationale": rationale, "grade": grade})
    assert verdict(before + answer + after).grade == grade


@settings(max_examples=300)
@given(NOISE)
def test_noise_gives_a_grade_that_it_spells_out_or_a_value_error(reply):
    with contextlib.suppress(ValueError):
        grade = verdict(reply).grade
        assert '"grade"' in reply
        assert str(grade) in reply


@given(NOISE, st.data())
def test_no_part_of_an_answer_passes_for_the_whole(rationale, data):
    answer = json.dumps({"grade": 4, "rationale": rationale})
    with pytest.raises(ValueError, match=r"JSON|empty"):
        verdict(answer[: data.draw(st.integers(0, len(answer) - 1))])
