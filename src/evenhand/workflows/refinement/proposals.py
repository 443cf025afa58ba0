"""What a user does with a kept proposal: read it, export it, save it or drop it."""

from dataclasses import dataclass, replace
from pathlib import Path

from sqlalchemy import Connection

from evenhand.domain.errors import EvenhandError
from evenhand.domain.events import SILENT, Listener
from evenhand.domain.fix import Fix, Remark
from evenhand.domain.proof import ProofVerdict
from evenhand.domain.proposal import Proposal
from evenhand.domain.wording import counted
from evenhand.formats.rubric_file import rubric_yaml
from evenhand.formats.sheets import write_text
from evenhand.store import proposals, rubrics
from evenhand.workflows.project.opening import WorkspaceLike, opened, opened_if_any
from evenhand.workflows.project.settings import load_settings
from evenhand.workflows.refinement.report import (
    ProposalSummary,
    Refinement,
    refinement_of,
    summary_of,
)
from evenhand.workflows.rubrics.files import RubricFile
from evenhand.workflows.rubrics.saving import copy_of, make_latest, require_free_name


@dataclass(frozen=True, slots=True)
class Proposals:
    proposals: list[ProposalSummary]
    """Newest first."""


def list_proposals(run: int | None = None, *, workspace: WorkspaceLike = None) -> Proposals:
    """Those of one run, or of all."""
    with opened_if_any(workspace) as store:
        if store is None:
            return Proposals([])
        with store.reading() as db:
            return Proposals([summary_of(db, one) for one in proposals.kept(db, run)])


def show_proposal(proposal: int | None = None, *, workspace: WorkspaceLike = None) -> Refinement:
    """The latest by default, as it was tested."""
    with opened(workspace, create=False) as store, store.reading() as db:
        return refinement_of(db, proposals.get(db, proposal), load_settings().targets)


def export_proposal(
    proposal: int | None = None, *, to: str | Path | None = None, workspace: WorkspaceLike = None
) -> RubricFile:
    """The proposed rubric as a file to edit. It never overwrites."""
    shown = show_proposal(proposal, workspace=workspace)
    text = rubric_yaml(shown.proposed.replace(unproven=shown.verdict is not ProofVerdict.BETTER))
    file = None if to is None else Path(to)
    if file:
        if file.exists():
            raise EvenhandError(f"{file} already exists.", Fix("Name another file", to=True))
        write_text(file, text)
    return RubricFile(rubric=f"proposal {shown.proposal}", file=file, yaml=text)


def save_proposal(
    proposal: int | None = None,
    *,
    save_as: str | None = None,
    unproven: bool = False,
    no_more_misses: bool = False,
    workspace: WorkspaceLike = None,
    listener: Listener = SILENT,
) -> Refinement:
    """Save it as the rubric's next version, or as a new rubric that shares its human grades."""
    targets = load_settings().targets
    with opened(workspace, create=False) as store, store.writing() as db:
        kept = proposals.get(db, proposal)
        shown = refinement_of(db, kept, targets)
        if refusal := why_not_saved(shown, unproven=unproven, no_more_misses=no_more_misses):
            raise EvenhandError(refusal)
        return save_kept(db, kept, shown, save_as, listener)


def drop_proposal(proposal: int, *, workspace: WorkspaceLike = None) -> ProposalSummary:
    """Forget it. A version saved from it stays, and it still counts as a change tested."""
    with opened(workspace, create=False) as store, store.writing() as db:
        kept = proposals.get(db, proposal)
        proposals.drop(db, kept.id)
        return summary_of(db, kept)


def why_not_saved(shown: Refinement, *, unproven: bool, no_more_misses: bool) -> str | None:
    start = f"Proposal {shown.proposal} was not saved:"
    if not shown.changes:
        return f"{start} it changes nothing."
    if shown.verdict is ProofVerdict.WORSE:
        return f"{start} it is worse than {shown.rubric}."
    if no_more_misses and shown.more_misses > 0:
        return f"{start} it lets {counted(shown.more_misses, 'more failure')} through."
    if shown.verdict is ProofVerdict.NOT_PROVEN and not unproven:
        return Remark(
            f"{start} its gain is not proven.",
            Fix(
                "You can save it, marked as unproven",
                "proposal save",
                shown.proposal,
                unproven=True,
            ),
        )
    return None


def save_kept(
    db: Connection, kept: Proposal, shown: Refinement, save_as: str | None, listener: Listener
) -> Refinement:
    rubric = kept.change.rubric.replace(unproven=shown.verdict is not ProofVerdict.BETTER)
    if save_as is not None:
        rubric = copy_of(rubric, save_as)
        require_free_name(db, rubric.name)
    latest = rubrics.find(db, rubric.name)
    note = f"Refined from {shown.rubric} by {', '.join(shown.means)} (proposal {kept.id})"
    saved = make_latest(db, rubric, note)
    if latest and saved.added and latest.id != kept.base_version_id:
        listener.notice(
            Remark(
                f"This change was made to {shown.rubric} and tested against it, so {saved.label} "
                f"lacks what {latest.label} changed.",
                Fix("You can go back", "rubric restore", latest.label),
            )
        )
    proposals.mark_saved(db, kept.id, saved.label)
    return replace(shown, saved=saved.label)
