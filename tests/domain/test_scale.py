import pytest
from hypothesis import given
from pydantic import TypeAdapter, ValidationError

from evenhand.domain.case import RecordedGrade
from evenhand.domain.criterion import criterion_key, name_of, names_for, scale_of
from evenhand.domain.rating import Rating, human_grade
from evenhand.domain.rescaling import rescaled
from evenhand.domain.rubric import Example, GradeDefinition, Rubric
from evenhand.domain.scale import ONE_TO_FIVE, PASS_FAIL, Scale
from evenhand.domain.scale_doubt import scale_doubt
from evenhand.domain.written_grade import off_scale, read_grade
from evenhand.formats.rubric_file import parse_rubric, rubric_yaml
from tests.support.scales import scales

ONE_TO_FOUR, TO_TEN = Scale(1, 4), Scale(0, 10)


def whole_rubric(scale):
    return Rubric(
        name="r",
        description="d",
        scale=scale,
        passing_grade=scale.lowest,
        grades={grade: GradeDefinition(definition=f"Level {grade}.") for grade in scale.grades},
        examples=(Example(label="bad", response="x", grade=scale.lowest),),
    )


@pytest.mark.parametrize("name", ["pass/fail", "Pass / Fail", "pass-fail", "yes/no", "0-1", "1/0"])
def test_the_names_of_pass_fail(name):
    assert Scale.named(name) == PASS_FAIL


@pytest.mark.parametrize(
    "name", ["5", "5-1", "3-3", "0-11", "0-100", "-1-1", "good/bad", "1/5", ""]
)
def test_what_is_no_scale_is_refused(name):
    with pytest.raises(ValueError, match="scale"):
        Scale.named(name)


@given(scales)
def test_the_usual_passing_grade_is_the_first_two_thirds_up(scale):
    passing = [g for g in scale.grades if 3 * (g - scale.lowest) >= 2 * scale.span]
    assert scale.usual_passing_grade == passing[0]


@given(scales)
def test_what_is_shown_reads_back(scale):
    assert Scale.named(str(scale)) == scale
    for grade in scale.grades:
        for typed in (scale.show(grade), scale.titled(grade), f"{grade}/{scale.highest}"):
            assert scale.parse(typed) == read_grade(typed) == grade
            assert off_scale(read_grade(typed), scale) is None


@pytest.mark.parametrize(
    ("scale", "grade", "texts"),
    [
        (PASS_FAIL, 1, ["PASS", " passed ", "Yes", "TRUE", "1", "1.0", "p", "1 - Pass"]),
        (PASS_FAIL, 0, ["fail", "Failed", "no", "False", "0", "f"]),
        (ONE_TO_FIVE, 4, ["4 - Good", "4/5", "4 out of 5", "4 - (Strong)", "4 stars"]),
        (TO_TEN, 10, ["10", "10/10", "10,0"]),
    ],
)
def test_grades_as_people_type_them(scale, grade, texts):
    assert [scale.parse(text) for text in texts] == [grade] * len(texts)


@pytest.mark.parametrize(
    ("scale", "text"),
    [
        *(
            (ONE_TO_FIVE, t)
            for t in ("4/10", "0", "Pass", "4 - Weak", "1 - Excellent", "4 or five")
        ),
        *((PASS_FAIL, text) for text in ("5", "1/5", "1 - Fail", "maybe", "0.5")),
        *((TO_TEN, text) for text in ("11", "4/5", "yes", "7-8", "7ish", "-1")),
    ],
)
def test_a_grade_that_could_be_misread_is_refused_even_after_being_stored(scale, text):
    with pytest.raises(ValueError, match=r"not a grade|unclear"):
        scale.parse(text)
    try:
        recorded = RecordedGrade(grade=read_grade(text))
    except ValueError:
        return
    stored = TypeAdapter(RecordedGrade)
    assert off_scale(stored.validate_json(stored.dump_json(recorded)).grade, scale)


@given(scales)
def test_a_rubric_comes_back_from_its_file_and_from_json(scale):
    rubric = whole_rubric(scale)
    assert parse_rubric(rubric_yaml(rubric), "r.yaml") == rubric
    assert Rubric.model_validate_json(rubric.model_dump_json(exclude_defaults=True)) == rubric


@given(scales)
def test_every_grade_has_a_meaning_though_the_rubric_gives_none(scale):
    rubric = Rubric(name="r", description="d", scale=scale)
    assert all(rubric.definition(grade) for grade in scale.grades)


def test_a_rubric_holds_no_grade_off_its_scale():
    with pytest.raises(ValidationError, match="not on the scale 1-4"):
        whole_rubric(ONE_TO_FIVE).replace(scale=ONE_TO_FOUR)


@given(scales, scales)
def test_two_scales_share_neither_grades_nor_answers(one, other):
    first, second = (Rubric(name="Our tone", description="d", scale=s) for s in (one, other))
    assert (first.criterion_key == second.criterion_key) == (one == other)
    assert (first.text_fingerprint == second.text_fingerprint) == (one == other)
    assert (name_of(first.criterion_key), scale_of(first.criterion_key)) == ("our-tone", one)


def test_a_name_that_looks_like_a_key_is_still_a_name():
    assert scale_of(criterion_key("tone (1-4)", ONE_TO_FIVE)) == ONE_TO_FIVE
    keys = ["tone", "tone (1-4)", "policy (pass/fail)"]
    assert list(names_for(keys).values()) == ["tone", "tone (1-4)", "policy"]


@given(scales, scales)
def test_changing_a_drafts_scale_loses_no_definition(old, new):
    moved = rescaled(whole_rubric(old), new)
    lines = [line for own in moved.grades.values() for line in own.definition.split("\n")]
    assert sorted(lines) == sorted(f"Level {grade}." for grade in old.grades)
    assert moved.definition(new.highest).startswith(f"Level {old.highest}.")


@pytest.mark.parametrize(("scale", "disputed"), [(PASS_FAIL, True), (TO_TEN, False)])
def test_pass_against_fail_is_a_dispute(scale, disputed):
    key = criterion_key("policy", scale)
    given = [Rating(response_key="k", criterion=key, rater=f"r{g}", grade=g) for g in (0, 1)]
    assert (human_grade(given).grade, human_grade(given).disputed) == (0, disputed)


@pytest.mark.parametrize(
    ("grades", "scale", "likely"),
    [
        ([1, 2, 3, 4] * 8, ONE_TO_FIVE, ONE_TO_FOUR),
        ([1, 5] * 15, ONE_TO_FIVE, PASS_FAIL),
        ([0, 1] * 8, TO_TEN, PASS_FAIL),
        ([0, 1] * 7, TO_TEN, None),
        ([0, 2, 5] * 10, TO_TEN, Scale(0, 5)),
        ([1, 2, 3, 4] * 7, ONE_TO_FIVE, None),
        ([1, 2, 3, 4] * 8 + [5], ONE_TO_FIVE, None),
        ([2, 5, 9] * 10, TO_TEN, None),
        ([0] * 40, PASS_FAIL, None),
    ],
)
def test_many_grades_that_fit_another_scale_raise_a_doubt(grades, scale, likely):
    doubt = scale_doubt(grades, scale)
    assert (doubt and doubt.likely) == likely
