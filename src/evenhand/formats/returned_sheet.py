"""Reading a rater's workbook back, however its rows were sorted and whatever it was saved as."""

from collections.abc import Iterable
from dataclasses import dataclass

from evenhand.domain.errors import EvenhandError, InputError, Problem
from evenhand.domain.fingerprint import fingerprint
from evenhand.domain.fix import Fix, Remark
from evenhand.domain.grading import GradingItem, checked_reason, rater_name
from evenhand.formats.cells import grade_or_none
from evenhand.formats.headings import Vocabulary
from evenhand.formats.table import read_table
from evenhand.formats.text import PathName, refusal

ITEM_HEADING = "Evenhand item"
_VOCABULARY = Vocabulary({"grade": (), "reason": (), "rater": (), "item": (ITEM_HEADING,)})


@dataclass(frozen=True, slots=True, kw_only=True)
class SheetGrade:
    place: str
    code: str
    grade: int
    reason: str | None


@dataclass(frozen=True, slots=True, kw_only=True)
class ReturnedSheet:
    source: str
    scope: str
    """What the workbook was written for, such as "round-3"."""
    rater: str
    grades: tuple[SheetGrade, ...]
    ungraded: int

    def number_of(self, kind: str, fix: Fix) -> int:
        """3 for the scope "round-3" and the kind "round"."""
        found, _, number = self.scope.rpartition("-")
        if found != kind or not (number.isdecimal() and len(number) < 10):
            raise refusal(self.source, Remark(f"this workbook is for {self.scope}.", fix))
        return int(number)

    def matched(self, items: Iterable[GradingItem]) -> list[tuple[GradingItem, SheetGrade]]:
        """Each grade with its item. Raises if one belongs to none of them."""
        by_code = {item_code(self.scope, item): item for item in items}
        stray = f"this response is not part of {self.scope} here; write the workbook again"
        if problems := [Problem(g.place, stray) for g in self.grades if g.code not in by_code]:
            raise InputError(self.source, problems)
        return [(by_code[grade.code], grade) for grade in self.grades]


def item_code(scope: str, item: GradingItem) -> str:
    return f"{scope}:{fingerprint(item.response_key, item.criterion)}"


def read_returned_sheet(path: PathName) -> ReturnedSheet:
    table = read_table(path, _VOCABULARY.knows)
    columns = _VOCABULARY.match(table.headings, table.source).index
    if not {"grade", "rater", "item"} <= columns.keys():
        raise table.lacks(
            f"a rater's workbook has Grade, Rater and the hidden {ITEM_HEADING}; "
            "use one that evenhand wrote, and delete no column"
        )
    grades: dict[str, SheetGrade] = {}
    codes, raters, problems = set(), {}, []
    for number, cells in table.rows:
        row = {field: cells[column].strip() for field, column in columns.items()}
        try:
            if grade := _grade(row, table.place(number), grades.get(row["item"])):
                grades[grade.code] = grade
            if row["item"]:
                codes.add(row["item"])
            if row["rater"]:
                raters[rater_name(row["rater"]).casefold()] = rater_name(row["rater"])
        except (ValueError, EvenhandError) as fault:
            problems.append(Problem(table.place(number), str(fault)))
    scopes = {code.partition(":")[0] for code in codes}
    if not codes and not problems:
        problems.append(Problem("", "there are no rows below the headings; ask for the whole file"))
    elif len(raters) != 1:
        problems.append(Problem("", "the Rater column must hold one name; give each rater a file"))
    if len(scopes) > 1:
        problems.append(Problem("", "its rows must all come from one workbook that evenhand wrote"))
    if problems := table.problems + problems:
        raise InputError(table.source, problems)
    return ReturnedSheet(
        source=table.source,
        scope=scopes.pop(),
        rater=raters.popitem()[1],
        grades=tuple(grades.values()),
        ungraded=len(codes) - len(grades),
    )


def _grade(row: dict[str, str], place: str, earlier: SheetGrade | None) -> SheetGrade | None:
    grade, reason = grade_or_none(row["grade"]), checked_reason(row.get("reason"))
    if grade is None:
        if reason:
            raise ValueError("it has a reason but no grade; pick one, or clear the reason")
        return None
    if not row["item"]:
        raise ValueError("this grade stands beside no response; move it to the response's row")
    if earlier and earlier.grade != grade:
        raise ValueError(
            f"{earlier.place} grades the same response {earlier.grade}; keep one grade"
        )
    reason = reason or (earlier.reason if earlier else None)
    return SheetGrade(place=place, code=row["item"], grade=grade, reason=reason)
