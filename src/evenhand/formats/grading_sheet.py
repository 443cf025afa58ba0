"""A rater's workbook: responses with drop-down grades, and the rubric on a second sheet."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from evenhand.domain.conversation import Scope, Turn
from evenhand.domain.errors import EvenhandError
from evenhand.domain.grading import GradingItem
from evenhand.domain.response import Response
from evenhand.domain.rubric import Rubric
from evenhand.domain.scale import Scale
from evenhand.formats.returned_sheet import ITEM_HEADING, item_code
from evenhand.formats.rubric_outline import Passages, response_outline, rubric_outline
from evenhand.formats.sheets import replacing
from evenhand.formats.text import PathName
from evenhand.formats.workbook_writing import PlainSheet

_WIDTHS = {
    "Case": 12,
    "Rubric": 16,
    "Grade": 22,
    "Reason": 36,
    "Rater": 12,
    "Response": 60,
    "Conversation": 110,
}
_SHOWN = ("Conversation", "Earlier turns", "Utterance", "Context", "Expected response", "Response")
_PROMPTS = "System prompts"
_TEXT_WIDTH = 40
_RUBRIC_WIDTH = 100
_LINES_IN_A_ROW = 22
"""Excel's tallest row shows 27 lines, and wrapping at words takes up the rest."""


def write_grading_sheet(
    path: PathName, items: Sequence[GradingItem], rater: str, scope: str
) -> None:
    """`scope` names what the grades are for, such as "round-3". Reading the file gives it back."""
    if not str(path).lower().endswith(".xlsx"):
        raise EvenhandError(f"Cannot write {path}: end the workbook's name with .xlsx.")
    texts = (turn.text for item in items for turn in item.response.turns if turn.role == "system")
    prompts = {text: f"Prompt {n}" for n, text in enumerate(dict.fromkeys(texts), 1)}
    with replacing(path) as draft:
        try:
            with Workbook(draft, {"constant_memory": True, "use_zip64": True}) as book:
                _write_items(book, *_table(items, rater, scope, prompts))
                outlines = {k: rubric_outline(one) for k, one in _fair_rubrics(items).items()}
                _write_passages(book, "Rubric", outlines)
                if prompts:
                    named = [(name, text) for text, name in prompts.items()]
                    _write_passages(book, _PROMPTS, {"What the agent was told": named})
        except FileCreateError as error:
            raise error.args[0] from None


def _table(
    items: Sequence[GradingItem], rater: str, scope: str, prompts: dict[str, str]
) -> tuple[list[dict[str, str]], list[str], dict[str, Scale]]:
    """A row for each response, the headings, and the scale of each column of grades."""
    scales = {item.criterion: item.rubric.scale for item in items}
    endings = {criterion: f": {criterion}" * (len(scales) > 1) for criterion in scales}
    rows: dict[str, dict[str, str]] = {}
    whole = {item.response_key for item in items if item.rubric.scope is Scope.CONVERSATION}
    for item in items:
        own, ending, key = item.own, endings[item.criterion], item.response_key
        graded = Scope.CONVERSATION if key in whole else Scope.RESPONSE
        shown = dict(response_outline(_with_prompts_apart(item.response, prompts), graded))
        row = rows.setdefault(
            key, {"Case": item.response.case, "Rubric": "", "Rater": rater} | shown
        )
        row["Rubric"] = f"{row['Rubric']}\n{item.rubric_label}".lstrip()
        row[f"Grade{ending}"] = _choice(item.rubric.scale, own.grade) if own else ""
        row[f"Reason{ending}"] = (own and own.reason) or ""
        row[ITEM_HEADING + ending] = item_code(scope, item)
    headings = [
        *("Case", "Rubric"),
        *(h for h in _SHOWN if any(_fills(row, h) for row in rows.values())),
        *(field + ending for ending in endings.values() for field in ("Grade", "Reason")),
        "Rater",
        *(ITEM_HEADING + ending for ending in endings.values()),
    ]
    return list(rows.values()), headings, {f"Grade{endings[c]}": s for c, s in scales.items()}


def _with_prompts_apart(response: Response, prompts: dict[str, str]) -> Response:
    """A system prompt is long and shared, so it stands once, on a sheet of its own."""
    turns = (
        Turn("system", f"see {prompts[t.text]} on the sheet {_PROMPTS}")
        if t.role == "system"
        else t
        for t in response.turns
    )
    return replace(response, turns=tuple(turns))


def _fills(row: dict[str, str], heading: str) -> bool:
    """An empty response is something to grade."""
    return heading in row and bool(row[heading] or heading == "Response")


def _choice(scale: Scale, grade: int) -> str:
    return scale.titled(grade).replace(" ", " - ", 1)


def _field(heading: str) -> str:
    return heading.partition(":")[0]


def _write_items(
    book: Any, items: list[dict[str, str]], headings: list[str], scales: dict[str, Scale]
) -> None:
    sheet = book.add_worksheet("Grades", worksheet_class=PlainSheet)
    # The Text format keeps Excel from running a reason that starts with = or -.
    plain = {"num_format": "@", "text_wrap": True, "valign": "top"}
    to_fill = book.add_format(plain | {"bg_color": "#FFF8DC", "border": 1, "border_color": "gray"})
    text, bold = book.add_format(plain), book.add_format(plain | {"bold": True, "bottom": 1})
    for column, heading in enumerate(headings):
        hidden = {"hidden": _field(heading) == ITEM_HEADING}
        sheet.set_column(column, column, _WIDTHS.get(_field(heading), _TEXT_WIDTH), text, hidden)
        sheet.write_string(0, column, heading, bold)
    rows = [row for item in items for row in _rows(item)]
    for number, row in enumerate(rows, 1):
        for column, heading in enumerate(headings):
            style = to_fill if _field(heading) in ("Grade", "Reason") else text
            if row.get(heading):
                sheet.write_string(number, column, row[heading], style)
            elif heading in row:
                sheet.write_blank(number, column, None, style)
    for heading, scale in scales.items():
        drop_down = {
            "validate": "list",
            "source": [_choice(scale, grade) for grade in reversed(scale.grades)],
            # A bare 4 is as good as the list's own words, so typing is not refused.
            "show_error": False,
        }
        column = headings.index(heading)
        sheet.data_validation(1, column, len(rows), column, drop_down)
    sheet.freeze_panes(1, 1)


def _rows(item: dict[str, str]) -> Iterator[dict[str, str]]:
    """Text too long to show in one row runs on in the next, so that none is out of sight."""
    texts = [heading for heading in _SHOWN if heading in item]
    columns = (_pieces(item[heading], _WIDTHS.get(heading, _TEXT_WIDTH)) for heading in texts)
    continued = {h: item[h] for h in item if _field(h) in ("Rater", ITEM_HEADING)}
    continued["Case"] = "(continued)"
    for number, pieces in enumerate(zip_longest(*columns, fillvalue="")):
        yield (continued if number else item) | dict(zip(texts, pieces, strict=True))


def _pieces(text: str, width: int) -> Iterator[str]:
    piece, lines = "", 0
    for paragraph in _paragraphs(text, width * _LINES_IN_A_ROW):
        needed = math.ceil(len(paragraph) / width)
        if lines + needed > _LINES_IN_A_ROW:
            yield piece
            piece, lines = "", 0
        piece, lines = piece + paragraph, lines + needed
    yield piece


def _paragraphs(text: str, longest: int) -> Iterator[str]:
    for line in text.splitlines(keepends=True):
        start = 0
        while len(line) - start > longest:
            end = line.rfind(" ", start, start + longest) + 1 or start + longest
            yield line[start:end]
            start = end
        yield line[start:]


def _fair_rubrics(items: Sequence[GradingItem]) -> dict[str, Rubric]:
    """One sheet serves all responses, so it leaves out the examples that give any of them away."""
    rubrics: dict[str, Rubric] = {}
    for item in items:
        rubrics.setdefault(item.rubric_label, item.rubric)
    for item in items:
        rubrics = {label: rubric.fair_to(item.response) for label, rubric in rubrics.items()}
    return rubrics


def _write_passages(book: Any, name: str, outlines: dict[str, Passages]) -> None:
    sheet = book.add_worksheet(name, worksheet_class=PlainSheet)
    wrapped = {"text_wrap": True, "valign": "top"}
    sheet.set_column(0, 0, 30, book.add_format(wrapped | {"bold": True}))
    sheet.set_column(1, 1, _RUBRIC_WIDTH, book.add_format(wrapped))
    title = book.add_format({"bold": True, "font_size": 14})
    row = 0
    for label, outline in outlines.items():
        sheet.write_string(row, 0, label, title)
        for heading, text in outline:
            sheet.write_string(row + 1, 0, heading)
            for piece in _pieces(text, _RUBRIC_WIDTH):
                row += 1
                sheet.write_string(row, 1, piece)
        row += 2
