from dataclasses import replace

from evenhand.domain.response import Response
from evenhand.domain.units import unit_of


def test_a_case_keeps_its_unit_when_the_agent_answers_anew():
    old = Response(case="a", utterance="Boots?", text="Yes.")
    new = replace(old, text="No.")
    assert unit_of(old, old.key) == unit_of(new, new.key)


def test_a_case_without_an_id_keeps_its_unit_when_the_sheet_is_sorted():
    old = Response(case="1", utterance="Boots?", text="Yes.")
    moved = replace(old, case="9")
    assert unit_of(old, old.fingerprint) == unit_of(moved, moved.fingerprint)
