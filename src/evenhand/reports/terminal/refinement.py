"""A proposal: the change, its proof, and what to do next."""

from collections.abc import Iterable, Iterator, Sequence

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from evenhand.domain.proof import ProofVerdict
from evenhand.domain.proposal import Attempt, Regrade
from evenhand.domain.rubric_diff import Difference
from evenhand.domain.stopping import worn_message
from evenhand.domain.wording import counted, listed, shell_word
from evenhand.reports.correction_words import correction_words
from evenhand.reports.terminal.analysis import analysis
from evenhand.reports.terminal.layout import BLANK, clipped, heading, labelled, plain_table
from evenhand.reports.terminal.rubric_text import changes
from evenhand.reports.text import decimal, local_time, one_line, percent
from evenhand.workflows.refinement.deciding import Proposals
from evenhand.workflows.refinement.report import ProposalSummary, Refinement
from evenhand.workflows.rubrics.browsing import Diff

_CASES_NAMED = 6
_VERDICTS = {
    ProofVerdict.BETTER: ("Better", "bold green"),
    ProofVerdict.NOT_PROVEN: ("Not proven", "bold yellow"),
    ProofVerdict.WORSE: ("Worse", "bold red"),
}


def refinement(shown: Refinement) -> RenderableType:
    aside = f"for {shown.rubric}, from run {shown.run}, judge {shown.judge}"
    parts = [heading(f"Proposal {shown.proposal}", aside)]
    sections: tuple[Iterable[RenderableType], ...] = (
        [analysis(shown.analysis)] if shown.analysis else [],
        _attempts(shown.attempts),
        _change(shown),
        _proof(shown),
        [heading("Rounds"), _summaries(shown.rounds)] if shown.rounds else [],
        [labelled(*_conclusion(shown))],
    )
    return Group(*parts, *(Group(BLANK, *rows) for s in sections if (rows := list(s))))


def responses_named(shown: Refinement) -> set[str]:
    """The keys of those whose grades `refinement` prints."""
    return {
        case.response_key for cases in (shown.fixed, shown.broken) for case in cases[:_CASES_NAMED]
    }


def saved(shown: Refinement) -> RenderableType:
    return labelled(*_after_saving(shown))


def proposals(listing: Proposals) -> RenderableType:
    if not listing.proposals:
        return "There are no proposals. Make one with `evenhand refine`."
    return _summaries(listing.proposals)


def points(gain: float) -> str:
    return f"{gain * 100:+z.1f}"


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


def _attempts(attempts: Sequence[Attempt]) -> Iterator[RenderableType]:
    if len(attempts) > 1:
        yield heading("Candidates", "points gained on open cases, which proves nothing")
        yield labelled(*((Text(one.name, "not bold"), _outcome(one)) for one in attempts))


def _outcome(attempt: Attempt) -> Text:
    if attempt.gain is None:
        return Text(f"Rejected. {one_line(attempt.rejected, 240)}", "dim")
    return Text.assemble(points(attempt.gain), ("  chosen" * attempt.chosen, "bold"))


def _change(shown: Refinement) -> Iterator[RenderableType]:
    if not shown.changes:
        return
    yield heading("The change", f"by {', '.join(shown.means)}")
    rows: list[tuple[str | Text, RenderableType]] = []
    rows += [(Text(one_line(edit.part, 24)), one_line(edit.reason, 600)) for edit in shown.edits]
    rows += [(Text("+", "green"), clipped(one.part)) for one in shown.changes if _new_example(one)]
    if any(one.part == "correction" for one in shown.changes):
        rows.append(("correction", correction_words(shown.proposed.correction)))
    yield labelled(*rows)
    if wording := [c for c in shown.changes if c.part != "correction" and not _new_example(c)]:
        yield BLANK
        yield changes(
            Diff(before=shown.rubric, after=f"proposal {shown.proposal}", changes=wording)
        )


def _new_example(change: Difference) -> bool:
    return change.part.startswith("example") and change.before is None


def _proof(shown: Refinement) -> Iterator[RenderableType]:
    before, after, proof = shown.before, shown.after, shown.proof
    groups = f" in {counted(proof.groups, 'group')}" * (proof.groups != proof.cases)
    if shown.looks is None:
        where = f"{counted(proof.cases, 'case')}{groups}, each corrected by a map fitted without it"
    else:
        looks = counted(shown.looks, "time")
        where = f"{counted(proof.cases, 'sealed case')}{groups}, consulted {looks}"
    yield heading("The proof", where)
    table = plain_table("", "Before", "After", right=("Before", "After"))
    table.add_row("Linear alignment", percent(before.linear), percent(after.linear))
    table.add_row("Constant guess", *[percent(before.constant_linear)] * 2, style="dim")
    table.add_row("Exact alignment", percent(before.exact), percent(after.exact))
    table.add_row("Weighted kappa", decimal(before.weighted_kappa), decimal(after.weighted_kappa))
    table.add_row("Net bias", f"{before.net_bias:+z.2f}", f"{after.net_bias:+z.2f}")
    yield table
    yield BLANK
    yield labelled(("Fixed", _cases(shown.fixed)), ("Broken", _cases(shown.broken)))


def _cases(cases: Sequence[Regrade]) -> str:
    named = (
        f"{one_line(c.case, 30)} ({c.before} to {c.after}, people {c.human_grade})" for c in cases
    )
    return f"{len(cases):,}: {listed(named, _CASES_NAMED)}" if cases else "none"


def _conclusion(shown: Refinement) -> Iterator[tuple[str | Text, RenderableType]]:
    words, style = _VERDICTS[shown.verdict]
    yield "Verdict", Text.assemble((f"{words}. ", style), shown.reason)
    if shown.verdict is ProofVerdict.BETTER and shown.after.linear <= shown.after.constant_linear:
        constant = shown.after.constant_grade
        yield "Still", f"Always saying {constant} would be at least as close to people."
    if shown.ungraded:
        yield "Errors", f"The judge failed on {counted(shown.ungraded, 'more sealed case')}."
    if shown.worn and not (shown.advice and shown.advice.stop == "worn"):
        yield "Warning", Text(worn_message(shown.looks or 0), "yellow")
    if shown.advice:
        yield from [("Saved", shown.saved)] if shown.saved else []
        yield "Stopped", shown.advice.message
    elif shown.saved:
        yield from _after_saving(shown)
    elif shown.verdict is ProofVerdict.BETTER:
        yield "Next", f"Save it with `evenhand proposal save {shown.proposal}`."
    elif shown.changes and shown.proof.more_grades:
        save = f"`evenhand proposal save {shown.proposal} --unproven`"
        yield "Next", f"Grade more cases, or use it now with {save} and let later grades decide."


def _after_saving(shown: Refinement) -> Iterator[tuple[str, str]]:
    label, proven = shown.saved or "", shown.verdict is ProofVerdict.BETTER
    yield "Saved", label if proven else f"{label}, marked as unproven"
    yield "Next", f"See it at work with `evenhand rerun {shown.run} --rubric {shell_word(label)}`."
