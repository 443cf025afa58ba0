"""Which column of a table of cases is which field, in our own layout or another tool's."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from evenhand.domain.errors import Problem
from evenhand.domain.fix import Fix, Remark
from evenhand.domain.reading import guess_fields, map_fix, quoted_list
from evenhand.formats import limits
from evenhand.formats.case_fields import CASE_HEADINGS, ENVELOPES, RETRIEVED
from evenhand.formats.cells import is_grade
from evenhand.formats.column_map import ColumnMap
from evenhand.formats.conversations.messages import messages_in
from evenhand.formats.headings import Columns, Row, column_names, heading_key
from evenhand.formats.json_text import cell_text, nested_value
from evenhand.formats.table import Table
from evenhand.formats.text import refusal

_MAIN_FIELDS = frozenset({"id", "utterance", "response", "conversation", "steps"})
_STEP_FIELDS = ("order", "critical")
_SOLE_KEYS = {"inputs.": "utterance", "request.": "utterance", "outputs.": "response"}


def with_envelopes_opened(table: Table, column_map: ColumnMap) -> Table:
    """The objects in a column such as MLflow's `inputs` become `inputs.question` and so on."""
    plain = {CASE_HEADINGS.field(h) for h in table.headings if h.lower() not in ENVELOPES}
    closed = [
        column
        for column, heading in enumerate(table.headings)
        if heading.lower() in ENVELOPES
        and plain.isdisjoint(ENVELOPES[heading.lower()])
        and not column_map.names(heading)
        and any(isinstance(nested_value(text), dict) for text in table.first_cells(column))
        and not (heading.lower() == "request" and _is_chat(table, column))  # Read with its reply.
    ]
    if not closed or table.is_own:
        return table
    added: dict[str, int] = {}
    rows = list(_opened(table, closed, added))  # A key may first appear in the last row.
    width = len(table.headings) + len(added)
    emptied = {column for column in closed if not any(cells[column] for _, cells in rows)}
    kept = [column for column in range(width) if column not in emptied]
    headings = [*table.headings, *added]
    fitted = ((n, [cells[c] if c < len(cells) else "" for c in kept]) for n, cells in rows)
    return table.with_rows([headings[column] for column in kept], fitted)


def _opened(table: Table, closed: list[int], added: dict[str, int]) -> Iterator[Row]:
    for count, (number, cells) in enumerate(table.rows, 1):
        inner: dict[str, object] = {}
        for column in closed:
            if isinstance(value := nested_value(cells[column]), dict):
                inner |= {f"{table.headings[column]}.{key}": one for key, one in value.items()}
                cells[column] = ""
        for heading in inner:
            added.setdefault(heading, len(added))
        if len(added) > limits.COLUMNS or len(added) * count > limits.GRID_CELLS:
            raise refusal(table.source, limits.TOO_WIDE)
        try:
            yield number, cells + [cell_text(inner.get(heading)) for heading in added]
        except ValueError as error:
            table.problems.append(Problem(table.place(number), str(error)))


def case_columns(table: Table, *, of_steps: bool = False) -> Columns:
    # In an export, a column such as `target` is one that the user's file had and no run read.
    borrow = not table.is_own
    columns = CASE_HEADINGS.match(table.headings, table.source, table.assigned, borrow=borrow)
    index = dict(columns.index)
    said = table.assigned.fields if table.assigned else {}
    free = [c for c in columns.others if borrow and not _is_left_out(table, c)]
    for prefix, name in _SOLE_KEYS.items():
        inside = [c for c, heading in enumerate(table.headings) if heading.startswith(prefix)]
        is_sole = len(inside) == 1 and inside[0] in free and not _is_nested(table, inside[0])
        if is_sole and not {name, "conversation"} & index.keys():
            index[name] = inside[0]
    if "data.id" in table.headings and "annotations" in table.headings and "id" not in said:
        index["id"] = table.headings.index("data.id")  # The other id is Label Studio's own.
    turns = next((c for c in free if table.headings[c] == "turns"), None)  # DeepEval's
    if (
        turns is not None
        and not {"utterance", "conversation"} & index.keys()
        and _is_chat(table, turns)
    ):
        index["conversation"] = turns
        # There, it says in prose how the conversation should end.
        if "expected_outcome" in index.keys() - said.keys():
            index.setdefault("expected_response", index.pop("expected_outcome"))
    if index.keys() <= {"id"} and {"role", "content"} <= set(map(str.lower, table.headings)):
        raise table.lacks(
            "each row seems to be one message, and a case is a whole conversation. Give each "
            "conversation one row, with its messages as a JSON list in a column named messages"
        )
    if not _MAIN_FIELDS & index.keys():
        fixes = [] if table.assigned is None else [_guessed_map(table, free)]
        raise table.lacks("cases need a column for the utterance, the response or the id", *fixes)
    if not of_steps and "parent" not in index:
        index = {name: at for name, at in index.items() if name not in _STEP_FIELDS}
    taken = set(index.values())
    others = [column for column in range(len(table.headings)) if column not in taken]
    return replace(columns, index=index, others=others)


def spare_context(table: Table, columns: Columns) -> int | None:
    """DeepEval writes `context` and `retrieval_context`, of which either may be empty."""
    if table.is_own or (table.assigned and "context" in table.assigned.fields):
        return None
    keys = set(map(heading_key, RETRIEVED))
    spares = (c for c in columns.others if heading_key(table.headings[c]) in keys)
    return next((column for column in spares if not _is_left_out(table, column)), None)


def hints(table: Table, columns: Columns, names: Mapping[str, int]) -> Iterator[str]:
    """Where a column may have been meant otherwise. `names` are all, as the file has them."""
    if table.is_own or table.assigned is None:
        return
    by_column = {column: name for name, column in names.items()}
    free = [c for c in columns.others if not _is_left_out(table, c)]
    graded = [
        by_column[column]
        for column in free
        if "human_grade" in guess_fields([table.headings[column]]) and _holds_grades(table, column)
    ]
    if graded and "human_grade" not in columns.index:
        yield Remark(
            f"Not used, though it looks like grades: {quoted_list(graded)}.",
            map_fix("If people gave them, read them as human grades", [("human_grade", graded[0])]),
        )
    given, spare = columns.index.get("context"), spare_context(table, columns)
    if (
        given is not None
        and spare is not None
        and table.first_cells(given)
        and table.first_cells(spare)
    ):
        yield Remark(
            f"Where both are filled in, the sources are {by_column[given]!r}.",
            map_fix(f"Use {by_column[spare]!r} instead", [("context", by_column[spare])]),
        )
    for name in ("utterance", "response"):
        cells = table.first_cells(columns.index[name]) if name in columns.index else []
        value = nested_value(cells[0]) if cells else None
        if isinstance(value, dict) and value and not {"messages", "choices"} & value.keys():
            heading = by_column[columns.index[name]]
            key = guess_fields(map(str, value)).get(name, next(iter(value)))
            yield Remark(
                f"The {name} in {heading!r} is JSON, and is used whole.",
                map_fix("Pick one part of it", [(name, f"{heading}.{key}")]),
            )


def _guessed_map(table: Table, free: list[int]) -> Fix:
    guessed = guess_fields(column_names(table.headings, free))
    if not _MAIN_FIELDS & guessed.keys():
        guessed = {"utterance": "COLUMN", "response": "COLUMN"}
    return map_fix("Say which is which", guessed.items())


def _is_left_out(table: Table, column: int) -> bool:
    return table.assigned is not None and column in table.assigned.unused


def _is_chat(table: Table, column: int) -> bool:
    return any(messages_in(nested_value(text)) for text in table.first_cells(column))


def _is_nested(table: Table, column: int) -> bool:
    return any(nested_value(text) is not None for text in table.first_cells(column))


def _holds_grades(table: Table, column: int) -> bool:
    cells = table.first_cells(column)
    return any(map(is_grade, cells)) and all(is_grade(c, or_blank=True) for c in cells)
