"""Ratings with a column of grades for each rater, for each criterion, or for each pair of them."""

import re
import statistics
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from evenhand.domain.fix import Remark
from evenhand.domain.reading import map_fix, quoted_list
from evenhand.formats import label_studio
from evenhand.formats.case_fields import CASE_HEADINGS
from evenhand.formats.cells import grade_or_none, is_grade
from evenhand.formats.column_map import GRADES, UNUSED
from evenhand.formats.grade_rows import Entry
from evenhand.formats.headings import Assigned, Columns, Row, column_letters, heading_key
from evenhand.formats.table import Table
from evenhand.formats.text import refusal

_SUMMARY = re.compile(
    r"(mean|average|avg|median|mode|range|sum|total|count|sd|std|stdev)(grade|score)?"
    r"|(min|max)(imum|grade|score)"
    r"|agreed|agreement|consensus|date|time|timestamp|fingerprint|unnamed\d+|"
)
_SPREADS = (statistics.stdev, statistics.pstdev)
_LIKE_INITIALS: dict[str, Sequence[Callable[[list[int]], float]]] = {
    "sd": _SPREADS,
    "std": _SPREADS,
    "avg": (statistics.fmean,),
    "sum": (sum,),
    "min": (min,),
    "max": (max,),
}
"""Summaries that may be a person. Only their figures tell."""
_REMARK = re.compile(r"(.*?)(?:reason|rationale|comment|note|remark)s?")
_PLAIN_GRADES = frozenset({*"12345", "pass", "fail", "Pass", "Fail", "PASS", "FAIL"})
_SEPARATORS = (".", ":", "/", "|", " - ", " – ", "_", "-", "(", " ")
_CRITERION = re.compile(
    "accura|clarity|coheren|complete|concise|consisten|correct|empath|faithful|fluen|grounded"
    "|helpful|overall|polite|quality|relevan|safety|style|tone$"
)


@dataclass(frozen=True, slots=True)
class OtherColumns:
    """The columns of a ratings file whose headings are not known."""

    graded: list[int]
    """Those that may hold grades."""
    remarks: dict[str, int]
    """By whose they are: "anns" for "Ann's notes", and "" for "Notes"."""


def other_columns(table: Table, columns: Columns) -> OtherColumns:
    said = table.assigned or Assigned()
    free = [c for c in columns.others if c not in said.unused and c not in said.graded]
    keys = {column: heading_key(table.headings[column]) for column in free}
    found, doubtful = OtherColumns([], {}), []
    for column, key in keys.items():
        if remark := _REMARK.fullmatch(key):
            found.remarks.setdefault(remark[1], column)
        elif key in _LIKE_INITIALS:
            doubtful.append(column)
        elif not (_SUMMARY.fullmatch(key) or CASE_HEADINGS.knows(key)):
            found.graded.append(column)
    if said.graded:
        return OtherColumns(list(said.graded), found.remarks)
    if label_studio.is_export(table):  # Its other columns are the task's texts.
        return OtherColumns([c for c in found.graded if _holds_grades(table, c)], found.remarks)
    # Max, without Min beside it, is more likely a person.
    lone = {"min", "max"} & set(keys.values()) if not {"min", "max"} <= {*keys.values()} else ()
    people = [c for c in doubtful if keys[c] in lone]
    plain = found.graded + people
    people += [c for c in doubtful if c not in people and not _sums_up(table, c, plain)]
    return OtherColumns(sorted(found.graded + people), found.remarks)


def _holds_grades(table: Table, column: int) -> bool:
    return any(map(is_grade, table.first_cells(column)))


def _sums_up(table: Table, column: int, graded: list[int]) -> bool:
    """Whether its cells are no grades, or are what its heading says of the grades beside them."""
    if not all(is_grade(text, or_blank=True) for text in table.first_cells(column)):
        return True
    measures = _LIKE_INITIALS[heading_key(table.headings[column])]
    for _, cells in table.first_rows:
        grades = [grade_or_none(cells[c]) or 0 for c in graded if is_grade(cells[c])]
        if (stated := grade_or_none(cells[column])) is None:
            continue
        figures = [
            m(grades) if len(grades) > 1 or m not in _SPREADS else 0 for m in measures if grades
        ]
        if all(abs(figure - stated) > 0.5 for figure in figures):
            return False
    return True


def without_grades_in(table: Table, faults: Mapping[int, str]) -> Iterator[Row]:
    """The rows, until a grade in one of these columns shows that the headings were misread."""
    for row in table.rows:
        for column, fault in faults.items():
            if row[1][column].strip() in _PLAIN_GRADES:
                raise refusal(table.source, fault, table.place(row[0]))
        yield row


class WideSheet:
    """Each column of grades is a rater's, or a criterion's where the rows name the rater."""

    def __init__(self, table: Table, columns: Columns) -> None:
        self._table, self._columns = table, columns
        self._said = table.assigned or Assigned()
        self._reasons = self._reasons_by_grades()
        index = columns.index
        if not self._reasons or {"rater", "criterion"} <= index.keys():
            fix = map_fix("Or say which holds them", [("grade", "COLUMN")], self._said.option)
            raise table.lacks(
                "add a column named grade, or one column of grades for each rater", fix
            )
        self._refuse_text()
        headings = {column: table.headings[column] for column in self._reasons}
        is_bare = index.keys().isdisjoint({"rater", "criterion"})
        self._pairs = _raters_and_criteria(headings) if is_bare else None
        self.used = {*self._reasons, *self._reasons.values()}
        self.notices = list(self._doubts(list(headings.values())))

    def entries(self) -> Iterator[Entry]:
        index = self._columns.index
        case, rater, criterion = index["case"], index.get("rater"), index.get("criterion", -1)
        for number, cells in without_grades_in(self._table, self._not_read_as_grades()):
            cells.append("")  # What a column that is absent reads as.
            for column, reason in self._reasons.items():
                if grade := cells[column]:
                    heading = self._table.headings[column]
                    if self._pairs:
                        who, what = self._pairs[column]
                    elif rater is None:
                        who, what = heading, cells[criterion]
                    else:
                        who, what = cells[rater], heading
                    yield number, cells[case], who, grade, what, cells[reason]

    def _reasons_by_grades(self) -> dict[int, int]:
        """Each column of grades, with that of its reasons or -1."""
        table, index = self._table, self._columns.index
        others = other_columns(table, self._columns)
        # A row's one reason is its rater's; in a row of several raters it is no one's.
        shared = index.get("reason", -1) if "rater" in index else -1
        graded: dict[str, int] = {}
        for column in others.graded:
            if graded.setdefault(heading_key(table.headings[column]), column) != column:
                heading = table.headings[column]
                raise refusal(table.source, f"two columns are headed {heading!r}; rename one")
        remarks = others.remarks
        return {at: remarks.get(key, remarks.get(key + "s", shared)) for key, at in graded.items()}

    def _refuse_text(self) -> None:
        """One message for a column that is no rater's, in place of one for each of its cells."""
        table = self._table
        texts = [
            table.headings[column]
            for column in self._reasons
            if not _holds_grades(table, column)
            and any(
                not is_grade(t, or_blank=True) and not t[0].isdigit()
                for t in table.first_cells(column)
            )
        ]
        if texts:
            fix = map_fix("Leave that out", [(UNUSED, text) for text in texts], self._said.option)
            named = [("criterion", texts[0])]
            other = map_fix("If it names the criterion, say so", named, self._said.option)
            raise table.lacks(f"there are no grades under {quoted_list(texts)}", fix, other)

    def _doubts(self, headings: list[str]) -> Iterator[str]:
        table, said = self._table, self._said
        if said.graded:
            return
        of_raters = "rater" not in self._columns.index
        if of_raters and not self._pairs and all(map(_is_criterion, headings)):
            yield (
                f"{quoted_list(headings)} are read as raters. If they are criteria, add a column "
                "named rater."
            )
        elif len(headings) > 2 and not self._pairs and not said.unused:
            kind = "a rater" if of_raters else "a criterion"
            fix = map_fix("Leave one out", [(UNUSED, headings[-1])], said.option)
            yield Remark(f"Each of {quoted_list(headings)} is read as {kind}.", fix)
        for column in self._columns.others:
            cells, heading = table.first_cells(column), table.headings[column]
            is_open = column not in self.used and column not in said.unused
            if (
                is_open
                and heading_key(heading) in _LIKE_INITIALS
                and cells
                and all(map(is_grade, cells))
            ):
                named = [(GRADES, one) for one in (*headings, heading)]
                fix = map_fix("If it is a rater, name all the raters", named, said.option)
                yield Remark(f"{heading!r} is taken for a summary of the grades.", fix)

    def _not_read_as_grades(self) -> dict[int, str]:
        table, index, said = self._table, self._columns.index, self._said
        faults = {
            column: f"column {column_letters(column)} holds grades but has no heading; add one"
            for column in self._columns.others
            if column > index["case"] and not table.headings[column] and column not in said.unused
        }
        rater = index.get("rater")
        if rater is None or "rater" in said.fields or label_studio.is_export(table):
            return faults
        if not heading_key(heading := table.headings[rater]).startswith("rater"):
            faults[rater] = Remark(
                f"{heading!r} could hold grades or raters' numbers.",
                map_fix("If it holds raters, say so", [("rater", heading)], said.option),
                f"If it holds grades, name it {heading + ' 1'!r}.",
            )
        return faults


def _is_criterion(name: str) -> bool:
    return bool(_CRITERION.match(heading_key(name)))


def _raters_and_criteria(headings: Mapping[int, str]) -> dict[int, tuple[str, str]] | None:
    """For headings such as `ann.tone`, where the same few names and criteria recur."""
    for separator in _SEPARATORS:
        for split in (str.rpartition, str.partition):
            parts = {column: split(heading, separator) for column, heading in headings.items()}
            pairs = {c: (a.strip(), b.strip(" )")) for c, (a, _, b) in parts.items()}
            if all(map(all, pairs.values())) and (ordered := _as_grid(pairs)):
                return ordered
    return None


def _as_grid(pairs: dict[int, tuple[str, str]]) -> dict[int, tuple[str, str]] | None:
    firsts, seconds = (
        Counter(heading_key(pair[side]) for pair in pairs.values()) for side in (0, 1)
    )
    known = [sum(map(_is_criterion, names)) for names in (firsts, seconds)]
    recur = all(len(names) > 1 and max(names.values()) > 1 for names in (firsts, seconds))
    is_full = len(pairs) == len(firsts) * len(seconds)
    numbered = [all(name[-1:].isdigit() for name in names) for names in (firsts, seconds)]
    if not (max(known) > 1 or (recur and (any(known) or is_full))):
        return None
    if known[0] > known[1] or (not any(known) and numbered == [False, True]):
        return {column: (second, first) for column, (first, second) in pairs.items()}
    return pairs
