from dataclasses import asdict

import evenhand
from tests.support.sets import write_rubric


def test_a_frame_has_a_row_for_each_result_with_the_files_own_columns(
    database, monkeypatch, tmp_path
):
    rows = [
        {"id": "007", "response": "Yes.", "ai_grade": 4, "ai_score": 3.7, "Shop": "Oslo"},
        {"id": "008", "response": "No.", "repeat": "never", "human_grade": 2},
    ]
    report = evenhand.align(rows, write_rubric(), judge="recorded", repeat=2)
    monkeypatch.chdir(tmp_path.parent)
    frame = report.to_pandas()
    assert list(frame["case"]) == ["007", "007", "008", "008"]
    first, last = frame.iloc[0], frame.iloc[-1]
    assert (first["grade"], first["score"], first["Shop"]) == (4, 3.7, "Oslo")
    assert (last["outcome"], last["human_grade"]) == ("skipped", 2)
    assert (last["repeat"], last["repeat (kept)"]) == (1, "never")
    assert frame["grade"].dtype == "Int64"
    assert "_workspace" not in asdict(report)
