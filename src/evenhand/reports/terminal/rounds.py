"""A round: who has finished while it is open, and the agenda once it has closed."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.text import Text

from evenhand.domain.conversation import Scope
from evenhand.domain.round import Kind
from evenhand.domain.wording import counted, listed
from evenhand.reports.terminal.agreement import shares_table
from evenhand.reports.terminal.conversation import render_chat
from evenhand.reports.terminal.disagreements import opinion_lines
from evenhand.reports.terminal.layout import BLANK, clipped, heading, labelled, plain_table
from evenhand.reports.text import one_line, printable
from evenhand.workflows.raters.reference import ReferenceSet
from evenhand.workflows.raters.round_overview import RoundOverview
from evenhand.workflows.raters.round_result import ComparedItem, RoundResult

KIND_NAMES = {
    Kind.CALIBRATION: "calibration",
    Kind.CHECK: "reliability check",
    Kind.NEWCOMER: "reference set",
}
_MOST_LISTED = 15


def render_overview(overview: RoundOverview) -> RenderableType:
    are_whole = all(one.scope is Scope.CONVERSATION for one in overview.responses)
    words = "First message" if are_whole else "Response"
    table = plain_table("Case", words, fill=words)
    for one in overview.responses[:_MOST_LISTED]:
        table.add_row(clipped(one.case), clipped(one.utterance if are_whole else one.response))
    if (unlisted := len(overview.responses) - _MOST_LISTED) > 0:
        table.add_row("", f"and {unlisted:,} more")
    number = overview.round
    done = (f"{one_line(r, 30)} {n:,} of {overview.items:,}" for r, n in overview.graded.items())
    steps = [("Graded", ", ".join(done))]
    if overview.waiting_for:
        steps += [
            ("Grade", f"evenhand calibrate grade {number} --rater NAME"),
            ("In Excel", f"evenhand calibrate sheets {number}"),
        ]
    steps.append(("Reveal", f"evenhand calibrate close {number}"))
    return Group(_title(overview), table, BLANK, labelled(*steps))


def render_result(result: RoundResult, *, every_item: bool = False) -> RenderableType:
    is_newcomer = result.kind is Kind.NEWCOMER
    parts = [_title(result), *(_newcomer(result) if is_newcomer else _figures(result)), BLANK]
    items = result.compared if every_item else result.agenda[:_MOST_LISTED]
    if is_newcomer:
        parts.append(heading(f"{counted(len(result.agenda), 'difference')} from the agreed grades"))
    else:
        aside = f"grades {result.divergence}"
        parts.append(heading(f"Agenda: {counted(len(result.agenda), 'item')}", aside))
    parts += [render_compared(item) for item in items]
    if len(items) < len(result.agenda):
        unlisted = len(result.agenda) - len(items)
        parts.append(Text(f"And {unlisted:,} more: evenhand calibrate show {result.round} --all"))
    if not is_newcomer:
        parts += [BLANK, _next_steps(result)]
    return Group(*parts)


def render_compared(item: ComparedItem, *, brief: bool = True) -> RenderableType:
    intended, show = "", item.scale.show
    if item.intended is not None and item.agreed is None:
        intended = f"; chosen as a {show(item.intended)}"
    title = heading(f"Case {one_line(item.case, 60)}", item.criterion + intended)
    lines: list[RenderableType] = [BLANK, title]
    said = {"Utterance": item.utterance, "Response": item.response}
    if item.turns and item.scope is Scope.CONVERSATION:
        said = {"First message": item.utterance}
    if item.turns and not brief:
        lines.append(render_chat(item.turns, item.scope))
    else:
        for whole in (f"{label}: {text}" for label, text in said.items() if text):
            lines.append(clipped(whole, "dim") if brief else Text(printable(whole)))
    lines += opinion_lines(item.grades, item.scale)
    if item.agreed is not None:
        note = f": {printable(item.note)}" if item.note else ""
        lines.append(Text.assemble((f"  Agreed {show(item.agreed)}", "bold green"), note))
    return Group(*lines)


def render_reference(reference: ReferenceSet) -> RenderableType:
    if not reference.examples:
        return f"{reference.label} has no agreed grades. Record some: evenhand calibrate agree"
    table = plain_table("Grade", "Case", "Why", fill="Why")
    for one in reference.examples:
        grade = reference.rubric.scale.show(one.grade)
        table.add_row(grade, clipped(one.case), Text(printable(one.note or "")))
    size = counted(len(reference.examples), "response")
    return Group(heading(f"Reference set of {reference.label}", size), table)


def _title(overview: RoundOverview) -> Text:
    again = f", round {overview.repeat_of} again" if overview.repeat_of else ""
    state = "closed" if overview.closed_at else "open"
    return heading(
        f"Round {overview.round}: {KIND_NAMES[overview.kind]}{again}",
        f"{state}; {listed(overview.rubrics)}",
    )


def _figures(result: RoundResult) -> Iterator[RenderableType]:
    if result.fresh.overall.items:
        yield from (BLANK, Text("On fresh responses"), shares_table(result.fresh))
    if result.discussed.overall.items:
        note = "On responses that the team had discussed, which cannot show that it is calibrated"
        yield from (BLANK, Text(note), shares_table(result.discussed))
    if not (result.fresh.overall.items or result.discussed.overall.items):
        yield Text("No response has two blind grades, so there is no agreement to measure.")
    if result.left_out:
        short = printable(listed(map(str, result.left_out), 12))
        yield Text(f"These figures lack blind grades from {short}.", "yellow")
    if unblind := result.fresh.not_blind:
        yield Text(f"Left out: {counted(unblind, 'grade')} given after seeing another's.")


def _newcomer(result: RoundResult) -> Iterator[RenderableType]:
    for rater in result.graded:
        gaps = result.gaps(rater)
        near = f" and was within one on {result.near(rater):,}" * result.has_neighbours
        yield Text(
            f"{one_line(rater, 30)} gave the agreed grade on {gaps.count(0):,} of {len(gaps):,}"
            f"{near}: {sum(gap > 0 for gap in gaps):,} higher, "
            f"{sum(gap < 0 for gap in gaps):,} lower."
        )
        if len(gaps) < result.items:
            yield Text(
                f"Unfinished: that is {len(gaps):,} of the round's {result.items:,} items, too few "
                "to join the team.",
                "yellow",
            )
        if flattery := result.flattery(rater):
            yield Text(printable(flattery), "yellow")


def _next_steps(result: RoundResult) -> RenderableType:
    steps = [("Agree", f"evenhand calibrate agree {result.round}")]
    if result.agenda:
        steps.append(("Reword", 'evenhand calibrate clarify GRADE "What it means"'))
    if result.fresh.on_target:
        steps.append(("Standing", "evenhand calibrate status"))
    else:
        steps.append(("Then", "evenhand calibrate start, for a round on fresh responses"))
    return labelled(*steps)
