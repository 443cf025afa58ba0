"""Looking at rubrics. None of this makes a workspace."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

from evenhand.domain.errors import EvenhandError
from evenhand.domain.rubric import Rubric, RubricVersion
from evenhand.domain.rubric_advice import Advice, advise
from evenhand.domain.rubric_diff import Difference, differences
from evenhand.domain.scale import Scale
from evenhand.formats.catalogue import CatalogueTheme, builtin_rubrics, find_theme, themes
from evenhand.formats.yaml_fields import closest, quoted
from evenhand.store import rubrics
from evenhand.store.workspace import Workspace
from evenhand.workflows.project.opening import WorkspaceLike, opened_if_any
from evenhand.workflows.rubrics.resolve import content, find_named, find_rubric, split_reference
from evenhand.workflows.rubrics.validations import with_validations

Source = Literal["stored", "archived", "built-in", "file"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Listed:
    name: str
    version: int | None
    """The latest. None for a built-in rubric."""
    source: Source
    criterion: str
    scale: Scale
    description: str
    saved_at: datetime | None


@dataclass(frozen=True, slots=True)
class Listing:
    rubrics: list[Listed]


@dataclass(frozen=True, slots=True, kw_only=True)
class Shown:
    name: str
    version: int | None
    """None unless its content is stored."""
    label: str
    source: Source
    criterion: str
    rubric: Rubric


@dataclass(frozen=True, slots=True, kw_only=True)
class Checked:
    rubric: str
    advice: list[Advice]


@dataclass(frozen=True, slots=True, kw_only=True)
class Diff:
    before: str
    after: str
    changes: list[Difference]


@dataclass(frozen=True, slots=True)
class Catalogue:
    themes: list[CatalogueTheme]


def list_rubrics(*, archived: bool = False, workspace: WorkspaceLike = None) -> Listing:
    """Stored rubrics, the built-in ones that they do not replace and, if asked, the archived."""
    with opened_if_any(workspace) as store:
        stored = _latest_versions(store, archived=False)
        put_away = _latest_versions(store, archived=True) if archived else {}
    builtin = [rubric for name, rubric in builtin_rubrics().items() if name not in stored]
    return Listing(
        [
            *(_listed(version, "stored") for version in stored.values()),
            *(_listed(rubric, "built-in") for rubric in builtin),
            *(_listed(version, "archived") for version in put_away.values()),
        ]
    )


def show_rubric(reference: str | Path, *, workspace: WorkspaceLike = None) -> Shown:
    """A file, a stored or built-in name, or `name@version`."""
    with opened_if_any(workspace) as store:
        return describe(store, find_rubric(store, reference))


def show_named(store: Workspace, reference: str) -> Shown:
    """For a browser: it finds archived rubrics too, and never a file."""
    name, number = split_reference(reference)
    with store.reading() as db:
        latest = rubrics.find(db, name) if number is None else None
    return describe(store, latest or find_named(store, reference))


def describe(store: Workspace | None, found: Rubric | RubricVersion) -> Shown:
    """With `find_named`, this shows a rubric to someone who must not reach the disk."""
    rubric = content(found)
    version = found if isinstance(found, RubricVersion) else None
    source: Source = "built-in" if rubric is builtin_rubrics().get(rubric.name) else "file"
    if store is not None:
        with store.reading() as db:
            if version:
                source = "archived" if rubrics.is_archived(db, rubric.name) else "stored"
            elif source == "file":
                version = rubrics.with_content(db, rubric)
            if version:
                rubric = with_validations(db, rubric)
    return Shown(
        name=rubric.name,
        version=version.number if version else None,
        label=version.label if version else rubric.name,
        source=source,
        criterion=rubric.criterion_name,
        rubric=rubric,
    )


def check_rubric(reference: str | Path, *, workspace: WorkspaceLike = None) -> Checked:
    """Advice on a valid rubric. One that is not valid raises, as it would in a run."""
    shown = show_rubric(reference, workspace=workspace)
    return Checked(rubric=_title(shown, reference), advice=advise(shown.rubric))


def diff_rubrics(
    before: str | Path, after: str | Path | None = None, *, workspace: WorkspaceLike = None
) -> Diff:
    """Given one rubric: a version against the one before it, or a file against the latest."""
    with opened_if_any(workspace) as store:
        first = describe(store, find_rubric(store, before))
        if after is None:
            after = before
            old, new = describe(store, _predecessor(store, first)), first
        else:
            old, new = first, describe(store, find_rubric(store, after))
    changes = differences(old.rubric, new.rubric)
    return Diff(before=_title(old, before), after=_title(new, after), changes=changes)


def list_themes(name: str | None = None) -> Catalogue:
    """The whole catalogue, or the one theme named."""
    if name is None:
        return Catalogue(list(themes()))
    if theme := find_theme(name):
        return Catalogue([theme])
    keys = [theme.key for theme in themes()]
    meant = closest(name, keys)
    fix = f"Did you mean {meant}?" if meant else f"It has {', '.join(keys)}."
    raise EvenhandError(f"The catalogue has no theme {quoted(name)}. {fix}")


def _latest_versions(store: Workspace | None, *, archived: bool) -> dict[str, RubricVersion]:
    if store is None:
        return {}
    with store.reading() as db:
        names = rubrics.names(db, archived=archived)
        return {name: latest for name in names if (latest := rubrics.find(db, name))}


def _listed(found: Rubric | RubricVersion, source: Source) -> Listed:
    rubric = content(found)
    version = found if isinstance(found, RubricVersion) else None
    return Listed(
        name=rubric.name,
        version=version.number if version else None,
        source=source,
        criterion=rubric.criterion_name,
        scale=rubric.scale,
        description=rubric.description,
        saved_at=version.created_at if version else None,
    )


def _title(shown: Shown, reference: str | Path) -> str:
    return str(reference) if shown.source == "file" else shown.label


def _predecessor(store: Workspace | None, shown: Shown) -> RubricVersion:
    earlier = []
    if store is not None and shown.source != "built-in":
        with store.reading() as db:
            earlier = rubrics.history(db, shown.name)
    if shown.source != "file":
        earlier = [version for version in earlier if version.number < (shown.version or 0)]
    if not earlier:
        raise EvenhandError(
            f"No earlier version of {shown.name} is stored. Name a second rubric to compare with."
        )
    return earlier[-1]
