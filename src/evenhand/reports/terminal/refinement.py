"""A proposal: its verdict and what to do next, then the evidence and the change."""

from collections.abc import Iterable, Iterator, Sequence

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from evenhand.domain.cost import dollars
from evenhand.domain.fix import Fix, Remark
from evenhand.domain.proof import ProofVerdict
from evenhand.domain.proposal import Attempt, Regrade
from evenhand.domain.rubric_diff import Difference
from evenhand.domain.scale import Scale
from evenhand.domain.wording import counted, listed, shell_word
from evenhand.judges.registry import is_chat_model
from evenhand.reports.advice import stronger_judge
from evenhand.reports.correction_words import correction_words
from evenhand.reports.gate_words import closeness_column
from evenhand.reports.proposal_words import before_and_after, left_out
from evenhand.reports.terminal.layout import BLANK, clipped, heading, labelled, plain_table
from evenhand.reports.terminal.rubric_text import changes
from evenhand.reports.text import local_time, one_line
from evenhand.workflows.refinement.proposals import Proposals
from evenhand.workflows.refinement.report import ProposalSummary, Refinement
from evenhand.workflows.rubrics.browsing import Diff

_CASES_NAMED = 6
_VERDICTS = {
    ProofVerdict.BETTER: ("Better", "bold green"),
    ProofVerdict.NOT_PROVEN: ("Not proven", "bold yellow"),
    ProofVerdict.WORSE: ("Worse", "bold red"),
}


def refinement(shown: Refinement, *, details: bool = False) -> RenderableType:
    aside = f"for {shown.rubric}, from run {shown.run}, judge {shown.judge}"
    sections: tuple[Iterable[RenderableType], ...] = (
        _evidence(shown, details),
        _attempts(shown.attempts, shown.after.scale) if details or not shown.changes else [],
        _change(shown),
        [heading("Rounds"), _summaries(shown.rounds)] if shown.rounds else [],
    )
    return Group(
        heading(f"Proposal {shown.proposal}", aside),
        labelled(*_conclusion(shown)),
        *(Group(BLANK, *rows) for section in sections if (rows := list(section))),
    )


def responses_named(shown: Refinement) -> set[str]:
    """The keys of those whose grades `refinement` prints."""
    return {
        case.response_key for cases in (shown.fixed, shown.broken) for case in cases[:_CASES_NAMED]
    }


def saved(shown: Refinement) -> RenderableType:
    return labelled(*_after_saving(shown), *_warnings(shown))


def proposals(listing: Proposals) -> RenderableType:
    if not listing.proposals:
        return "There are no proposals. Make one with `evenhand refine`."
    return _summaries(listing.proposals)


def points(gain: float) -> str:
    return f"{gain * 100:+z.1f}"


def _conclusion(shown: Refinement) -> Iterator[tuple[str | Text, RenderableType]]:
    words, style = _VERDICTS[shown.verdict]
    yield "Verdict", Text.assemble((f"{words}. ", style), shown.reason)
    yield from _warnings(shown)
    if shown.cost.usd:
        yield "Cost", f"{dollars(shown.cost.usd)} for this proposal"
    if shown.advice:
        yield from [("Saved", shown.saved)] if shown.saved else []
        yield "Stopped", shown.advice.message
    elif shown.saved:
        yield from _after_saving(shown)
    elif doubt := shown.before.scale_doubt:
        yield "Next", f"Check the scale first. {doubt} If it is right: {_next(shown)}"
    else:
        yield "Next", _next(shown)


def _next(shown: Refinement) -> str:
    save = f"evenhand proposal save {shown.proposal}"
    if shown.verdict is ProofVerdict.BETTER:
        consent = "If you accept more missed failures, save" if shown.more_misses > 0 else "Save"
        return f"{consent} it with `{save}`."
    if shown.promising:
        consent = "If you accept more missed failures, use" if shown.more_misses > 0 else "Use"
        return f"{consent} it with `{save} --unproven`, and let later grades decide."
    if shown.changes and shown.proof.more_grades is not None:
        return f"Add graded cases, and align again. To use it anyway, run `{save} --unproven`."
    read = Fix("Read where the judge and people disagree", "report", shown.run, all=True)
    return Remark(read, "" if is_chat_model(shown.judge) else stronger_judge(shown.run))


def _warnings(shown: Refinement) -> Iterator[tuple[str, Text]]:
    said = shown.advice.message if shown.advice else None
    return (("Note", Text(warning, "yellow")) for warning in shown.warnings if warning != said)


def _after_saving(shown: Refinement) -> Iterator[tuple[str, str]]:
    label, proven = shown.saved or "", shown.verdict is ProofVerdict.BETTER
    yield "Saved", label if proven else f"{label}, marked as unproven"
    yield (
        "Next",
        f"See it at work with `evenhand rerun {shown.run} --rubric {shell_word(label)}`. "
        "The figures may flatter it, since it was made from these cases.",
    )


def _evidence(shown: Refinement, details: bool) -> Iterator[RenderableType]:
    if not shown.changes:
        return
    table = plain_table("", "Before", "After", "Meaning", right=("Before", "After"), fill="Meaning")
    for row in before_and_after(shown.before, shown.after):
        table.add_row(row.name, row.before, row.after, Text(row.meaning, "dim"))
    scale = shown.proposed.scale
    yield from (table, Text(shown.tested, "dim"))
    if not details:
        moved = (
            f"{counted(len(shown.fixed), 'case')} came closer to people, and {len(shown.broken):,}"
        )
        listing = f"`evenhand proposal show {shown.proposal} --details`"
        yield Text(f"{moved} went further.\n{listing} names them.", "dim")
        return
    yield BLANK
    yield labelled(("Closer", _cases(shown.fixed, scale)), ("Further", _cases(shown.broken, scale)))


def _cases(cases: Sequence[Regrade], scale: Scale) -> str:
    show = scale.show
    named = (
        f"{one_line(c.case, 30)} ({show(c.before)} to {show(c.after)}, "
        f"people {show(c.human_grade)})"
        for c in cases
    )
    return f"{counted(len(cases), 'case')}: {listed(named, _CASES_NAMED)}" if cases else "none"


def _attempts(attempts: Sequence[Attempt], scale: Scale) -> Iterator[RenderableType]:
    if len(attempts) < 2:
        return
    yield heading("Compared", "the simplest that is about as good as the best is chosen")
    gains = (closeness_column(scale), "Kappa")
    table = plain_table("Change", *gains, " ", right=gains, fill=" ")
    table.columns[0].max_width = None
    for one in attempts:
        rejected = Text(f"Rejected. {one_line(one.rejected, 240)}" * bool(one.rejected), "dim")
        table.add_row(
            Text(one.name),
            "" if one.gain is None else points(one.gain),
            "" if one.kappa_gain is None else f"{one.kappa_gain:+z.2f}",
            Text("chosen", "bold") if one.chosen and not one.rejected else rejected,
        )
    yield table


def _change(shown: Refinement) -> Iterator[RenderableType]:
    rows: list[tuple[str | Text, RenderableType]] = []
    rows += [(Text(one_line(edit.part, 24)), one_line(edit.reason, 600)) for edit in shown.edits]
    rows += [(Text("+", "green"), clipped(one.part)) for one in shown.changes if _new_example(one)]
    if any(one.part == "correction" for one in shown.changes):
        what = "It shifts the judge's grades after they are given. " * bool(
            shown.proposed.correction
        )
        rows.append(("correction", what + correction_words(shown.proposed.correction)))
    rows += [("left out", sentence) for sentence in left_out(shown.left_out)]
    if shown.changes:
        yield heading("The change", f"by {', '.join(shown.means)}")
    if rows:
        yield labelled(*rows)
    if wording := [c for c in shown.changes if c.part != "correction" and not _new_example(c)]:
        yield BLANK
        yield changes(
            Diff(before=shown.rubric, after=f"proposal {shown.proposal}", changes=wording)
        )


def _new_example(change: Difference) -> bool:
    return change.part.startswith("example") and change.before is None


def _summaries(rows: Sequence[ProposalSummary]) -> Table:
    table = plain_table("#", "Made", "Run", "Rubric", "By", "Gain", "Verdict", "Saved", fill="By")
    for one in rows:
        table.add_row(
            str(one.proposal),
            local_time(one.created_at),
            str(one.run),
            clipped(one.rubric),
            ", ".join(one.means),
            points(one.proof.gain),
            Text(*_VERDICTS[one.verdict]),
            clipped(one.saved),
        )
    return table
