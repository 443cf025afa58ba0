"""Long texts that many rows have in common, such as a system prompt. Each is stored once."""

from dataclasses import replace

from sqlalchemy import Connection, select

from evenhand.domain.case import Case
from evenhand.domain.conversation import Exchange, Turn, spoken
from evenhand.domain.fingerprint import fingerprint
from evenhand.store.sql import upsert
from evenhand.store.tables.runs import prompts


class SharedTexts:
    """Serves one transaction. In stored turns, a system turn's text is the key of that text."""

    def __init__(self, db: Connection) -> None:
        self._db = db
        self._keys: dict[str, str] = {}
        self._texts: dict[str, str] = {}

    def key_of(self, text: str) -> str:
        """Stores the text if it is new."""
        if text not in self._keys:
            self._keys[text] = fingerprint(text)
            upsert(self._db, prompts, [{"key": self._keys[text], "instructions": text}])
        return self._keys[text]

    def text_of(self, key: str) -> str:
        if key not in self._texts:
            query = select(prompts.c.instructions).filter_by(key=key)
            self._texts[key] = self._db.execute(query).scalar_one()
        return self._texts[key]

    def packed(self, turns: tuple[Turn, ...]) -> tuple[Turn, ...]:
        return tuple(
            Turn("system", self.key_of(t.text)) if t.role == "system" else t for t in turns
        )

    def unpacked(self, turns: tuple[Turn, ...]) -> tuple[Turn, ...]:
        return tuple(
            Turn("system", self.text_of(t.text)) if t.role == "system" else t for t in turns
        )

    def packed_case(self, case: Case) -> Case:
        if not (case.turns or case.steps):
            return case
        steps = tuple(map(self.packed_case, case.steps))
        history = () if case.history == _history_in(case) else case.history
        return replace(case, history=history, turns=self.packed(case.turns), steps=steps)

    def unpacked_case(self, case: Case) -> Case:
        if not (case.turns or case.steps):
            return case
        steps = tuple(map(self.unpacked_case, case.steps))
        history = case.history or _history_in(case)
        return replace(case, history=history, turns=self.unpacked(case.turns), steps=steps)


def _history_in(case: Case) -> tuple[Turn, ...]:
    """What its turns give, and so need not be stored again."""
    return spoken(Exchange.last(case.turns).before)
