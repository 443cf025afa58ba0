import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.domain.scale import ONE_TO_FIVE
from evenhand.formats.cells import grade_or_none, percentage


@pytest.mark.parametrize("typed", ["4", " 4.0", "4,00", "4 - (Strong)", "4 strong", "４", "4\xa0"])
def test_ways_to_type_a_four(typed):
    assert grade_or_none(typed) == 4


@pytest.mark.parametrize("typed", ["0", "6", "3.5", "45", "4/10", "-4", "4 (Weak)", "true", "3-4"])
def test_nothing_is_rounded_or_guessed(typed):
    with pytest.raises(ValueError, match=r"not a grade|unclear"):
        grade_or_none(typed, ONE_TO_FIVE)


@given(st.text() | st.text("012345.,- ()strong", max_size=12))
def test_any_text_is_the_grade_it_starts_with_or_an_error_with_the_fix(text):
    try:
        grade = ONE_TO_FIVE.parse(text)
    except ValueError as error:
        assert "; use " in str(error)
    else:
        assert grade in ONE_TO_FIVE.grades and text.strip().startswith(str(grade))


def test_what_excel_stores_for_a_percentage_is_not_read_as_a_tiny_one():
    assert list(map(percentage, ["80", "100 %", "1%", "0"])) == [80, 100, 1, 0]
    for stored in ("1", "0.8"):
        with pytest.raises(ValueError, match="not formatted as a percentage"):
            percentage(stored)
