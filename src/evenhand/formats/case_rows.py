"""The rows of a table as drafts of cases: cells read, but not yet tied to one another."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from evenhand.domain.case import CaseType, RecordedGrade
from evenhand.domain.conversation import Exchange, Turn
from evenhand.domain.errors import Problem
from evenhand.domain.rating import UNNAMED_RATER, FileRating
from evenhand.domain.wording import listed
from evenhand.formats.case_columns import case_columns, spare_context
from evenhand.formats.case_fields import CELL_READERS
from evenhand.formats.cells import retrieved_passages, score_or_none
from evenhand.formats.conversations.messages import conversation_fields, messages_in, read_messages
from evenhand.formats.conversations.openai_chat import read_listed
from evenhand.formats.conversations.transcript import LeftOut, Transcript, left_out_notes
from evenhand.formats.headings import column_names, heading_key
from evenhand.formats.json_text import cell_text, nested_value
from evenhand.formats.table import Table

_PROSE = ("utterance", "response", "expected_response", "context")
_AFTER_A_COMMA = re.compile(r" [^\W\d_]")
_LISTS_OF_ANSWERS = ("target", "targets", "groundtruths", "expectedfacts")
_LOST_TO_EXCEL = "#NAME?"
_RETYPE = "Excel took this text for a formula (#NAME?); type it again with an apostrophe in front"
_OFTEN_REPEATED = frozenset({"utterance", "context", "expected_response", "group", "rubric"})


@dataclass(slots=True)
class Draft:
    place: str
    fields: dict[str, Any]
    """The cells that are filled in, by field."""
    extra: dict[str, str]
    recorded: list[RecordedGrade] = field(default_factory=list)
    ratings: list[FileRating] = field(default_factory=list)
    """Their `case` is empty until the case has its id."""
    faulty: bool = False
    """A cell could not be read, so what the case seems to lack may be only that."""


class DraftReader:
    def __init__(self, table: Table, problems: list[Problem], *, of_steps: bool = False) -> None:
        self._table = table
        self._problems = problems
        self.columns = case_columns(table, of_steps=of_steps)
        self._spare = spare_context(table, self.columns)
        self._others = list(column_names(table.headings, self.columns.others).items())
        self._readers = [(f, at, self._reader(f, at)) for f, at in self.columns.index.items()]
        self._is_foreign = not table.is_own
        self._shared: dict[str, str] = {}
        self._split: list[str] = []
        self._left_out: LeftOut = Counter()
        self.filled: set[int] = set()
        """The columns that have given a case its context."""

    @property
    def fields(self) -> Collection[str]:
        return self.columns.index.keys()

    @property
    def spare(self) -> int | None:
        """The column of retrieved passages, if it has stood in for an empty context."""
        return self._spare if self._spare in self.filled else None

    def notices(self) -> Iterator[str]:
        """Complete once the rows have been read."""
        yield from self.columns.notices
        yield from left_out_notes(self._left_out)
        if self._split:
            yield (
                f"A comma may have split a text in two, since a cell starts with a space "
                f"({listed(self._split)}). Put quotation marks around text that holds a comma."
            )

    def __iter__(self) -> Iterator[Draft]:
        index, table = self.columns.index, self._table
        watched = self._after_prose() if table.delimited and self._is_foreign else []
        for number, cells in table.rows:
            extra = {name: cells[column] for name, column in self._others if cells[column].strip()}
            draft = Draft(table.place(number), {}, extra)
            for name, column, read in self._readers:
                if (text := cells[column]) and not text.isspace():
                    self._read(draft, name, column, read, text)
            if "context" in draft.fields:
                self.filled.add(index.get("context", -1))
            elif self._spare is not None and (text := cells[self._spare]).strip():
                self._read(draft, "context", self._spare, retrieved_passages, text)
                self.filled.add(self._spare)
            if any(
                _AFTER_A_COMMA.match(cells[at]) and cells[at - 1][-1:].isalnum() for at in watched
            ):
                self._split.append(draft.place)
            if "history" in draft.fields and "history" in index and "turns" not in draft.fields:
                self._keep_every_turn(draft, cells[index["history"]])
            if self._is_foreign:
                self._read_messages(draft)
            if calls := draft.fields.pop("tool_calls", None):
                self._add_calls(draft, calls)
            if "conversation" in index and cells[index["conversation"]].strip():
                _keep_turns_for_a_plan(draft.fields)
            _set_grades_apart(draft)
            yield draft

    def _after_prose(self) -> list[int]:
        columns = (self.columns.index[name] + 1 for name in _PROSE if name in self.fields)
        return [column for column in columns if column < len(self._table.headings)]

    def _reader(self, name: str, column: int) -> Callable[[str], Any]:
        key = heading_key(self._table.headings[column].rpartition(".")[2])
        if (name == "context" and key != "context") or (
            name in _PROSE and key in _LISTS_OF_ANSWERS
        ):
            return retrieved_passages
        return self._conversation if name == "conversation" else CELL_READERS[name]

    def _conversation(self, text: str) -> dict[str, Any]:
        return conversation_fields(text, self._left_out)

    def _read(
        self, draft: Draft, name: str, column: int, read: Callable[[str], Any], text: str
    ) -> None:
        try:
            if text == _LOST_TO_EXCEL and name in ("utterance", "response"):
                raise ValueError(_RETYPE)
            value = read(text)
        except ValueError as error:
            self._problems.append(Problem(draft.place, f"{self._table.headings[column]}: {error}"))
            draft.faulty = True
            return
        if name == "conversation":
            # A column of its own says more than the conversation does.
            draft.fields = {key: one for key, one in value.items() if one} | draft.fields
        elif value is not None:
            # Many cases share one long source, which is then held once.
            shared = name in _OFTEN_REPEATED
            draft.fields[name] = self._shared.setdefault(value, value) if shared else value

    def _keep_every_turn(self, draft: Draft, history: str) -> None:
        """A history may hold a system prompt and tool calls, beside what was said."""
        earlier = (
            read_messages(nested_value(history), self._left_out).turns if history.strip() else []
        )
        if not all(turn.is_spoken for turn in earlier):
            draft.fields["turns"] = (*earlier, Turn("user", draft.fields.get("utterance", "")))

    def _add_calls(self, draft: Draft, calls: str) -> None:
        """Calls that are listed apart led to the last answer. The cell is kept if it adds none."""
        fields = draft.fields
        asked = Exchange(fields.get("history", ()), fields.get("utterance", ""), ())
        turns = fields.get("turns") or asked.turns
        is_told = any(turn.role == "tool_call" for turn in turns)
        is_count = calls.strip().isdecimal()
        # An export's fingerprints are of the turns that it holds.
        if is_told or is_count or "response" not in fields or not self._is_foreign:
            draft.extra[self._table.headings[self.columns.index["tool_calls"]]] = calls
            return
        made = Transcript(self._left_out)
        read_listed(calls, made)
        last = Exchange.last(turns)
        after = last.after or (Turn("agent", fields["response"]),)
        fields["turns"] = replace(last, after=(*made.turns, *after)).turns

    def _read_messages(self, draft: Draft) -> None:
        """An utterance or a response that is written as chat messages is read as their text."""
        fields = draft.fields
        asked, answered = (_messages(fields.get(name, "")) for name in ("utterance", "response"))
        if not (asked or answered):
            return
        column = self.columns.index.get("utterance" if asked else "response", 0)
        utterance = fields.pop("utterance", "")
        if answered:
            del fields["response"]
        said = asked or [{"role": "user", "content": utterance or "?"}]
        self._read(draft, "conversation", column, self._conversation, cell_text(said + answered))
        if not (asked or utterance):
            draft.fields.pop("utterance", None)


def _messages(text: str) -> list[Any]:
    if text[:1] not in ("[", "{") or not ("role" in text or "type" in text):
        return []
    return messages_in(nested_value(text)) or []


def _keep_turns_for_a_plan(fields: dict[str, Any]) -> None:
    """A whole conversation with no call shows that no tool was used. A response alone does not."""
    if fields.get("type") is CaseType.PLAN_VALIDATION and "response" in fields:
        said = (Turn("user", fields.get("utterance", "")), Turn("agent", fields["response"]))
        fields.setdefault("turns", (*fields.get("history", ()), *said))


def _set_grades_apart(draft: Draft) -> None:
    """A reason without a grade is kept as any other column is."""
    fields = draft.fields
    if "human_grade" in fields:
        grade, reason = fields.pop("human_grade"), fields.pop("human_reason", None)
        draft.ratings.append(FileRating("", UNNAMED_RATER, grade, None, reason))
    if "ai_grade" in fields:
        grade, rationale = fields.pop("ai_grade"), fields.pop("ai_rationale", None)
        if (score := score_or_none(fields.get("ai_score", ""))) is not None:
            del fields["ai_score"]
        draft.recorded.append(RecordedGrade(grade=grade, score=score, rationale=rationale))
    for name in ("human_reason", "ai_score", "ai_rationale"):
        if name in fields:
            draft.extra[name] = fields.pop(name)
