import pytest

import evenhand


@pytest.mark.parametrize(("scale", "least"), [("1-4", 2), ("1-5", 2), ("1-7", 2), ("0-10", 3)])
def test_major_gaps_and_disputes_widen_with_the_scale(scale, least, tmp_path):
    rubric = tmp_path / "tone.yaml"
    rubric.write_text(f"name: tone\ndescription: Warm.\nscale: {scale}\n")
    gaps = range(4)
    cases = [{"id": f"c{gap}", "response": f"Hi {gap}", "ai_grade": 1 + gap} for gap in gaps]
    ratings = tmp_path / "ratings.csv"
    ratings.write_text("case,Ann,Bo\n" + "".join(f"c{gap},1,{1 + gap}\n" for gap in gaps))

    report = evenhand.align(
        cases, rubric, ratings=ratings, judge="recorded", workspace=tmp_path / "w"
    )

    assert [result.disputed for result in report.results] == [gap >= least for gap in gaps]
    alignment = report.alignment["tone"]
    assert (alignment.minor, alignment.major) == (least - 1, 4 - least)
    assert alignment.within_one == 0.5
