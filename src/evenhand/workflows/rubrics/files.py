"""Writing rubric files: a starter to fill in, or a rubric in its portable form."""

import re
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from string import Template

from evenhand.domain.errors import EvenhandError, InputError
from evenhand.domain.fix import Fix
from evenhand.domain.names import canonical
from evenhand.domain.rubric import Rubric
from evenhand.domain.scale import ONE_TO_FIVE, Scale, chosen_scale
from evenhand.formats.rubric_file import SUFFIXES, read_rubric, rubric_yaml
from evenhand.formats.rubric_writing import one_line_yaml
from evenhand.formats.sheets import write_text
from evenhand.formats.text import PathName
from evenhand.store import rubrics
from evenhand.store.workspace import Workspace
from evenhand.workflows.project.opening import WorkspaceLike, opened_if_any
from evenhand.workflows.rubrics.browsing import describe
from evenhand.workflows.rubrics.resolve import find_rubric
from evenhand.workflows.rubrics.saving import checked_name
from evenhand.workflows.rubrics.validations import with_validations

_LONGEST_STEM = 60
_STARTER_GRADES = {
    "Exemplary": "Correct, complete and clear. It could be sent as it is.",
    "Strong": "Correct, and covers all that matters. A detail or the wording could be better.",
    "Acceptable": "Correct as far as it goes, but it is generic or leaves a main part unanswered.",
    "Weak": "It has an error or a gap that would set the user back.",
    "Needs Improvement": "Wrong on the main point, harmful, or no answer at all.",
    "Pass": "Correct, and covers all that matters. Only a detail or the wording could be better.",
    "Fail": "It has an error or a gap that would set the user back.",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class RubricFile:
    rubric: str
    file: Path | None
    """None when it was not written."""
    yaml: str
    prompt: str | None = None
    """Where it was exported as one."""


def new_rubric(
    name: str, *, to: PathName | None = None, scale: Scale | str = ONE_TO_FIVE
) -> RubricFile:
    """Write a commented starter, by default to NAME.yaml. It never overwrites."""
    if to is None and name.lower().endswith(SUFFIXES):
        name, to = Path(name).stem, name
    name = checked_name(name)
    file = _yaml_path(to or file_name(name))
    if file.exists():
        raise EvenhandError(f"{file} already exists.", Fix("Name another file", to=True))
    starter = (files("evenhand.formats") / "builtin" / "starter.yaml").read_text("utf-8")
    scale = chosen_scale(scale)
    grades = (
        f"  {scale.show(grade).lower()}: {_STARTER_GRADES[level.label]}"
        for grade, level in reversed(scale.levels.items())
    )
    text = Template(starter).substitute(
        name=one_line_yaml(name),
        scale=scale,
        grades="\n".join(grades),
        lowest=scale.show(scale.lowest).lower(),
    )
    write_text(file, text)
    return RubricFile(rubric=name, file=file, yaml=text)


def export_rubric(
    reference: str | Path,
    *,
    to: PathName | None = None,
    force: bool = False,
    workspace: WorkspaceLike = None,
) -> RubricFile:
    """The rubric's portable form. Without `force`, it replaces only a rubric that is stored."""
    file = None if to is None else _yaml_path(to)
    with opened_if_any(workspace) as store:
        shown = describe(store, find_rubric(store, reference))
        rubric = shown.rubric
        if store is not None:
            with store.reading() as db:
                rubric = with_validations(db, rubric)
        if file and file.is_file() and not force and not _is_kept(store, file, rubric):
            raise EvenhandError(
                f"{file} holds something that is not stored, and would be lost.",
                Fix("Store it first", "rubric add"),
                Fix("Or name another file, or replace this one", force=True),
            )
    text = rubric_yaml(rubric)
    if file:
        write_text(file, text)
    return RubricFile(rubric=shown.label, file=file, yaml=text)


def file_name(name: str) -> str:
    """For a rubric of that name, on any system."""
    stem = re.sub(r"\W+", "-", canonical(name))[:_LONGEST_STEM].strip("-")
    return f"{stem or 'rubric'}.yaml"


def _yaml_path(path: PathName) -> Path:
    if Path(path).suffix.lower() not in SUFFIXES:
        raise EvenhandError(f"Cannot write {path}: end its name with .yaml.")
    return Path(path)


def _is_kept(store: Workspace | None, file: Path, exported: Rubric) -> bool:
    """Whether the rubric in the file will still be somewhere once the file is replaced."""
    try:
        held = read_rubric(file)
    except InputError:
        return False
    if held.fingerprint == exported.fingerprint:
        return True
    if store is None:
        return False
    with store.reading() as db:
        return rubrics.with_content(db, held) is not None
