"""A run's results as a pandas DataFrame."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from evenhand.domain.extras import require_extra
from evenhand.domain.result import Result
from evenhand.store import exporting, runs
from evenhand.workflows.project.opening import opened

if TYPE_CHECKING:
    from pandas import DataFrame

_OF_RESULT = (
    *("case", "rubric", "repeat", "utterance", "response", "outcome", "grade", "score"),
    *("raw_grade", "passing_grade", "rationale", "human_grade", "human_reason", "error", "group"),
)
_OF_CASE = ("expected_response", "context", "tags")
_TYPES = {
    **dict.fromkeys(("grade", "raw_grade", "passing_grade", "human_grade"), "Int64"),
    "score": "Float64",
}


def data_frame(workspace: str | Path, run: int, results: Sequence[Result]) -> "DataFrame":
    """The results are a report's, in the file's order. The cases' own columns are read afresh."""
    require_extra("pandas", "A DataFrame")
    import pandas

    rows = []
    with opened(workspace, create=False) as store, store.reading() as db:
        for result, case in zip(results, exporting.cases_of(db, runs.get(db, run)), strict=True):
            row = {name: getattr(result, name) for name in _OF_RESULT}
            row |= {name: getattr(case, name) for name in _OF_CASE}
            row["outcome"] = result.outcome and result.outcome.value
            for name, text in (case.extra or {}).items():
                row[f"{name} (kept)" if name in row else name] = text
            rows.append(row)
    return pandas.DataFrame(rows).astype(_TYPES if rows else {})
