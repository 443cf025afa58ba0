import ast
import copy
import pickle
import re
from pathlib import Path

import pytest

import evenhand
from evenhand.domain.errors import EvenhandError, InputError, Problem
from evenhand.domain.fix import Fix, Remark


@pytest.mark.parametrize(
    ("fix", "typed"),
    [
        (Fix("Name one", rubric=True), "Name one with --rubric."),
        (Fix("Name them", rater=("Ann", "Bo Li")), 'Name them with --rater Ann --rater "Bo Li".'),
        (
            Fix("Close it", "calibrate close", 7, unfinished=True),
            "Close it with `evenhand calibrate close 7 --unfinished`.",
        ),
        (Fix("Use that", rubric="$(rm x)"), "Use that with --rubric RUBRIC."),
        (Fix("Grade more"), "Grade more."),
    ],
)
def test_a_terminal_is_told_what_to_type(fix, typed):
    assert str(EvenhandError("No.", fix)) == f"No. {typed}"


def test_a_fix_survives_errors_problems_and_copies():
    fault = EvenhandError("Too few.", Fix("Raise it to 40 or more", budget=40))
    nested = InputError("a.csv", [Problem("row 2", str(fault)), Problem("row 3", "empty")])
    for message in (
        str(nested),
        copy.deepcopy(str(nested)),
        pickle.loads(pickle.dumps(str(nested))),
    ):
        assert Remark(message).worded() == (
            "a.csv has 2 problems:\n  row 2: Too few. Raise it to 40 or more.\n  row 3: empty"
        )


def _messages(path):
    tree = ast.parse(path.read_text("utf-8"))
    docstrings = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and id(node) not in docstrings:
            yield str(node.value)


def test_only_front_ends_spell_out_flags_and_commands():
    source = Path(evenhand.__file__).parent
    # These give pip's command, and a comment within a rubric's file.
    allowed = {"domain/extras.py", "formats/rubric_writing.py"}
    spelled = [
        (path.name, message)
        for path in source.rglob("*.py")
        if (name := path.relative_to(source).as_posix()) not in allowed
        and name.partition("/")[0] not in ("cli", "reports", "web", "api")
        for message in _messages(path)
        if re.search(r"(^|\s)--[a-z]|`evenhand ", message)
    ]
    assert not spelled, "give a Fix instead"
