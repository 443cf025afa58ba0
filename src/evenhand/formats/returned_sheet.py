"""Reading a rater's workbook back, however its rows were sorted and whatever it was saved as."""

from collections.abc import Iterable
from dataclasses import dataclass

from evenhand.domain.errors import EvenhandError, InputError, Problem
from evenhand.domain.fingerprint import fingerprint
from evenhand.domain.grading import GradingItem, checked_reason, rater_name
from evenhand.formats.cells import grade_or_none
from evenhand.formats.headings import Vocabulary, heading_key
from evenhand.formats.table import Table, read_table
from evenhand.formats.text import PathName

ITEM_HEADING = "Evenhand item"
_VOCABULARY = Vocabulary({"grade": (), "reason": (), "rater": (), "item": (ITEM_HEADING,)})


@dataclass(frozen=True, slots=True, kw_only=True)
class SheetGrade:
    place: str
    code: str
    grade: int
    reason: str | None

    @property
    def written_with(self) -> int | None:
        """The id of the rater's own grade when the workbook was written."""
        last = self.code.split(":")[2:]
        return int(last[0]) if last and last[0].isdecimal() and len(last[0]) < 12 else None


@dataclass(frozen=True, slots=True, kw_only=True)
class _Cells:
    """One row's part on one criterion, as typed."""

    place: str
    item: str
    grade: str
    reason: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class ReturnedSheet:
    source: str
    scope: str
    """What the workbook was written for, such as "round-3"."""
    rater: str
    cells: tuple[_Cells, ...]

    @property
    def items(self) -> int:
        return len({one.item for one in self.cells if one.item})

    def matched(self, items: Iterable[GradingItem]) -> list[tuple[GradingItem, SheetGrade]]:
        """Each grade with its item, read on that item's scale. Raises with every fault."""
        by_code = {_code(self.scope, item): item for item in items}
        graded: dict[str, tuple[GradingItem, SheetGrade]] = {}
        problems = []
        for cells in self.cells:
            code = ":".join(cells.item.split(":")[:2])
            item, earlier = by_code.get(code), graded[code][1] if code in graded else None
            try:
                if (grade := self._grade(cells, item, earlier)) and item:
                    graded[code] = item, grade
            except (ValueError, EvenhandError) as fault:
                problems.append(Problem(cells.place, str(fault)))
        if problems:
            raise InputError(self.source, problems)
        return list(graded.values())

    def _grade(
        self, cells: _Cells, item: GradingItem | None, earlier: SheetGrade | None
    ) -> SheetGrade | None:
        grade = grade_or_none(cells.grade, item.rubric.scale if item else None)
        reason = checked_reason(cells.reason)
        if grade is None:
            if reason:
                raise ValueError("it has a reason but no grade; pick one, or clear the reason")
            return None
        if not cells.item:
            raise ValueError("this grade stands beside no response; move it to the response's row")
        if item is None:
            raise ValueError(
                f"this response is not part of {self.scope} here; write the workbook again"
            )
        if earlier and earlier.grade != grade:
            given = item.rubric.scale.show(earlier.grade)
            raise ValueError(f"{earlier.place} grades the same response {given}; keep one grade")
        reason = reason or (earlier.reason if earlier else None)
        return SheetGrade(place=cells.place, code=cells.item, grade=grade, reason=reason)


def item_code(scope: str, item: GradingItem) -> str:
    return _code(scope, item) + (f":{item.own.id}" if item.own else "")


def read_returned_sheet(path: PathName) -> ReturnedSheet:
    table = read_table(path, lambda heading: _VOCABULARY.knows(heading.partition(":")[0]))
    rater_column, criteria = _columns(table)
    cells, raters, problems = [], {}, []
    for number, row in table.rows:
        for criterion, columns in criteria.items():
            place = ", ".join(filter(None, (table.place(number), criterion)))
            cells.append(_Cells(place=place, **{f: row[at].strip() for f, at in columns.items()}))
        try:
            if typed := row[rater_column].strip():
                raters[rater_name(typed).casefold()] = rater_name(typed)
        except EvenhandError as fault:
            problems.append(Problem(table.place(number), str(fault)))
    scopes = {one.item.partition(":")[0] for one in cells if one.item}
    if not scopes and not problems:
        problems.append(Problem("", "there are no rows below the headings; ask for the whole file"))
    elif len(raters) != 1:
        problems.append(Problem("", "the Rater column must hold one name; give each rater a file"))
    if len(scopes) > 1:
        problems.append(Problem("", "its rows must all come from one workbook that evenhand wrote"))
    if problems := table.problems + problems:
        raise InputError(table.source, problems)
    return ReturnedSheet(
        source=table.source, scope=scopes.pop(), rater=raters.popitem()[1], cells=tuple(cells)
    )


def _code(scope: str, item: GradingItem) -> str:
    return f"{scope}:{fingerprint(item.response_key, item.criterion)}"


def _columns(table: Table) -> tuple[int, dict[str, dict[str, int]]]:
    """The Rater column, and each criterion's own: "Grade: tone" where there are several."""
    split = [[part.strip() for part in heading.partition(":")[::2]] for heading in table.headings]

    def columns_of(criterion: str) -> dict[str, int]:
        own = [field if rest == criterion else "" for field, rest in split]
        return _VOCABULARY.match(own, table.source).index

    ours = {heading_key(ITEM_HEADING), "grade"}
    criteria = {rest: columns_of(rest) for field, rest in split if heading_key(field) in ours}
    rater = columns_of("").get("rater")
    if rater is None or not all(
        {"grade", "item"} <= one.keys() for one in criteria.values() or [{}]
    ):
        raise table.lacks(
            f"a rater's workbook has Grade, Rater and the hidden {ITEM_HEADING}; "
            "use one that evenhand wrote, and delete no column"
        )
    for columns in criteria.values():
        columns.pop("rater", None)
    return rater, criteria
