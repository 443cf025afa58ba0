"""What files of people's grades and of judges' grades have in common."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping

from evenhand.domain.errors import InputError, Problem
from evenhand.domain.names import canonical
from evenhand.domain.scale import HIGHEST, Scale
from evenhand.formats.case_fields import has_texts
from evenhand.formats.cells import grade_or_none, plain_name
from evenhand.formats.headings import Vocabulary, heading_key
from evenhand.formats.table import Table
from evenhand.formats.text import refusal

CASE_ALIASES = ("id", "case id")
CRITERION_ALIASES = ("criteria", "dimension", "metric")
GRADE_ALIASES = ("rating", "score")
_TOTALS = frozenset({"total", "totals", "grandtotal", "sum", "mean", "average", "median"})
_SLOTS = HIGHEST + 1

Entry = tuple[int, str, str, str, str, str]
"""A row's number, then the case, grader, grade, criterion and reason as typed."""
Grade = tuple[str, str, int, str | None, str | None]
"""The case, grader, grade, criterion and reason."""


class Spellings(dict[str, str]):
    """Maps each way of typing a name to the first one met, which is then held once."""

    def __init__(self, fold: Callable[[str], str], *, plain: bool = False) -> None:
        """`plain` is for names that must match one elsewhere, and so lose a stray full stop."""
        self._fold = fold
        self._plain = plain
        self._first: dict[str, str] = {}

    def __missing__(self, typed: str) -> str:
        name = unicodedata.normalize("NFKC", " ".join(typed.split()))
        plain = plain_name(name)
        self[typed] = self._first.setdefault(self._fold(plain), plain if self._plain else name)
        return self[typed]


def refuse_further_sheets(table: Table, vocabulary: Vocabulary) -> None:
    """A sheet for each rater or criterion must not lose all but one."""
    further = [
        repr(sheet)
        for sheet, headings in table.unread_sheets.items()
        if _holds_grades(headings, table.headings, vocabulary)
    ]
    if further:
        sheets = ", ".join(further)
        raise refusal(table.source, f"there are more grades on {sheets}; put them on one sheet")


def _holds_grades(headings: list[str], read: list[str], vocabulary: Vocabulary) -> bool:
    """As opposed to a summary, or the cases that were graded."""
    ours, theirs = (
        {heading_key(h) for h in row if vocabulary.knows(h)} for row in (read, headings)
    )
    fields = set(map(vocabulary.field, headings))
    return ours == theirs or ("case" in fields and ("grade" in fields or not has_texts(headings)))


def long_entries(table: Table, columns: Mapping[str, int], grader: str) -> Iterator[Entry]:
    """One entry for each row. `grader` is the field that says who graded."""
    case, grade = columns["case"], columns["grade"]
    who, criterion, reason = (columns.get(name, -1) for name in (grader, "criterion", "reason"))
    for number, cells in table.rows:
        cells.append("")  # What a column that is absent reads as.
        yield number, cells[case], cells[who], cells[grade], cells[criterion], cells[reason]


def checked_grades(
    table: Table,
    entries: Iterable[Entry],
    grader: str,
    *,
    unnamed: str | None,
    scale: Scale | None = None,
) -> Iterator[Grade]:
    """The grades given, each once. Every fault is raised together, after the last grade.

    `unnamed` stands for a blank grader; None makes that a fault.
    """
    graders, criteria = Spellings(str.casefold), Spellings(canonical, plain=True)
    ids: dict[str, str] = {}
    given: dict[tuple[str, str], dict[str, int]] = {}
    problems: list[Problem] = []
    number, typed_case = 0, ""
    for number, typed_case, typed_grader, typed_grade, typed_criterion, reason in entries:
        who, criterion = graders[typed_grader], criteria[typed_criterion]
        try:
            if (grade := grade_or_none(typed_grade, scale)) is None:
                continue
            if not (case := typed_case.strip()):
                raise ValueError("this grade has no case; fill in its id")
            if not who and unnamed is None:
                raise ValueError(f"this grade has no {grader}; fill in who gave it")
        except ValueError as error:
            problems.append(Problem(table.place(number), f"{who}: {error}" if who else str(error)))
            continue
        case = ids.setdefault(case, case)
        if (column := given.get((who, criterion))) is None:
            column = given[who, criterion] = {}
        if case not in column:
            # The row and the grade in one integer: a million tuples would cost 60 MB more.
            column[case] = number * _SLOTS + grade
            yield case, who or unnamed or "", grade, criterion or None, reason.strip() or None
        elif column[case] % _SLOTS != grade:
            first_row, first_grade = divmod(column[case], _SLOTS)
            item = f"case {case!r} on {criterion}" if criterion else f"case {case!r}"
            message = (
                f"{who or f'the {grader}'} grades {item} {grade} here, but {first_grade} on "
                f"{table.place(first_row)}; keep one, or tell them apart by {grader} or criterion"
            )
            problems.append(Problem(table.place(number), message))
    if heading_key(typed_case) in _TOTALS:
        fix = "delete it, or move it up if it is a case"
        message = f"{typed_case.strip()!r} looks like a row of totals; {fix}"
        problems = [problem for problem in problems if problem.place != table.place(number)]
        problems.append(Problem(table.place(number), message))
    if problems := table.problems + problems:
        raise InputError(table.source, problems)
