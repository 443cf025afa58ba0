"""A rubric's versions, with the alignment of each."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.text import Text

from evenhand.domain.wording import counted, listed
from evenhand.reports.gate_words import mistakes
from evenhand.reports.terminal.layout import BLANK, heading, labelled, plain_table
from evenhand.reports.terminal.refinement import points
from evenhand.reports.text import decimal, local_time, one_line, percent
from evenhand.workflows.refinement.history import AlignmentHistory, Gain, MeasuredVersion

_FIGURES = ("Cases", "Linear", "Exact", "Kappa")
_STYLES = {"proven": "green", "confirmed": "green", "unproven": "yellow", "overturned": "red"}


def versions(history: AlignmentHistory) -> RenderableType:
    table = plain_table(
        "Version", "Runs", *_FIGURES, "What changed", right=_FIGURES, fill="What changed"
    )
    follows = False
    for one in history.versions:
        runs = listed(map(str, reversed(one.runs)), 3)
        table.add_row(str(one.version), runs, *_figures(one), Text("\n").join(_story(one, follows)))
        follows |= one.alignment is not None
    title = heading(history.name, "archived" * history.archived)
    return Group(title, table, BLANK, labelled(("Advice", history.advice.message)))


def _figures(one: MeasuredVersion) -> list[str]:
    if (found := one.alignment) is None:
        return [""] * len(_FIGURES)
    return [
        f"{found.cases:,}",
        percent(found.linear),
        percent(found.exact),
        decimal(found.weighted_kappa),
    ]


def _story(one: MeasuredVersion, follows: bool) -> Iterator[Text]:
    yield Text(one_line(listed(one.changed, 3)) or "first version")
    if one.note:
        yield Text(one_line(one.note), "dim")
    measured = f"; run {one.run} with {one_line(one.judge)}" if one.judge else ""
    yield Text(f"Saved {local_time(one.saved_at)}{measured}", "dim")
    if one.alignment:
        yield Text(mistakes(one.alignment.at_passing_grade, one.alignment.scale), "dim")
    if one.alignment and follows and not one.comparable:
        yield Text("Other cases or another judge: not comparable with those above", "yellow")
    if one.corrected_for:
        yield Text(f"Corrected for {one_line(one.corrected_for)}", "dim")
    if one.gain:
        yield Text(_gain(one.gain), _STYLES[one.gain.standing])
    elif one.unproven:
        yield Text("Saved without a proven gain", "yellow")


def _gain(gain: Gain) -> str:
    proof = gain.proof
    later = f", {gain.later_cases:,} of them graded later" * bool(gain.later_cases)
    cases = counted(proof.cases, "unseen case")
    said = f"{gain.standing.capitalize()}: {points(proof.gain)} points on {cases}{later}."
    if gain.rerun:
        return f"{said} To count newer grades: `{one_line(gain.rerun)}`."
    if proof.more_grades:
        return f"{said} About {proof.more_grades:,} more would settle it."
    return said
