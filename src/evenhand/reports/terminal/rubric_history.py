"""A rubric's versions, with the alignment of each."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.text import Text

from evenhand.domain.wording import counted, listed
from evenhand.reports.gate_words import closeness_column, mistakes
from evenhand.reports.terminal.layout import BLANK, heading, labelled, plain_table
from evenhand.reports.terminal.refinement import points
from evenhand.reports.text import decimal, local_time, one_line, percent
from evenhand.workflows.refinement.history import AlignmentHistory, Gain, MeasuredVersion

_STYLES = {"proven": "green", "confirmed": "green", "unproven": "yellow", "overturned": "red"}


def versions(history: AlignmentHistory) -> RenderableType:
    pass_fail = {one.alignment.scale.pass_fail for one in history.versions if one.alignment}
    closeness = ("Agreement",) if pass_fail == {True} else ("Linear", "Exact")
    columns = ("Cases", *closeness, "Kappa")
    table = plain_table(
        "Version", "Runs", *columns, "What changed", right=columns, fill="What changed"
    )
    follows = False
    for one in history.versions:
        runs = listed(map(str, reversed(one.runs)), 3)
        cells = [_figures(one).get(column, "") for column in columns]
        table.add_row(str(one.version), runs, *cells, Text("\n").join(_story(one, follows)))
        follows |= one.alignment is not None
    title = heading(history.name, "archived" * history.archived)
    return Group(title, table, BLANK, labelled(("Advice", history.advice.message)))


def _figures(one: MeasuredVersion) -> dict[str, str]:
    if (found := one.alignment) is None:
        return {}
    return {
        "Cases": f"{found.cases:,}",
        closeness_column(found.scale): percent(found.linear),
        "Exact": percent(found.exact),
        "Kappa": decimal(found.weighted_kappa),
    }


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
        return f"{said} About {proof.more_grades:,} more may settle it."
    return said
