import pytest
from pydantic import ValidationError

from evenhand.domain.correction import Correction

LOWER = {1: 1, 2: 1, 3: 2, 4: 3, 5: 4}
SCALE = {"weights": {"a": 0.75, "b": 0.25}, "from_score": {2: 0, 3: 0.5, 5: 0.8}}


def correction(**fields):
    return Correction(**{"judge": "local", "rubric_text": "x", "grades": LOWER} | fields)


@pytest.mark.parametrize(
    ("checks", "expected"),
    [
        ({"a": 1, "b": 0}, 3),
        ({"a": 0, "b": 1}, 2),
        ({"b": 0.9}, 5),
        ({"other": 1}, 4),
        (None, 4),
    ],
)
def test_checks_decide_where_a_case_has_them(checks, expected):
    assert correction(checks=SCALE).apply(5, checks) == expected


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"grades": {1: 1}}, "each grade of its scale"),
        ({"grades": LOWER | {1: 3}}, "lower grade above a higher"),
        ({"grades": LOWER | {5: 6}}, "off its scale"),
        ({"checks": SCALE | {"from_score": {2: 0.5, 3: 0.1}}}, "lower score"),
    ],
)
def test_a_correction_edited_out_of_shape_is_refused(fields, message):
    with pytest.raises(ValidationError, match=message):
        correction(**fields)
