"""Where a run's spot checks stand. A sample shows no case's grade, so that raters stay blind."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.text import Text

from evenhand.domain.spot_check import HumanPassRate
from evenhand.domain.wording import counted, listed
from evenhand.reports.terminal.layout import BLANK, clipped, heading, labelled, plain_table
from evenhand.reports.text import decimal, decimal_interval, one_line, percent, percent_interval
from evenhand.workflows.trust.spot_checks import RubricSpotCheck, SpotCheck
from evenhand.workflows.trust.worth_a_look import WorthALook


def people_lines(human: HumanPassRate) -> list[Text]:
    spread = decimal_interval(human.mean_grade_interval)
    mean = f"with a mean grade of {decimal(human.mean_grade)} ({spread}), "
    figures = Text.assemble(
        "People would pass ",
        (percent(human.estimate), "bold"),
        f" (95% interval: {percent_interval(human.interval)}), {mean * (not human.scale.pass_fail)}"
        f"going by {counted(human.spot_checks, 'spot check')}.",
    )
    return [figures, *(Text(caveat, "yellow") for caveat in human.caveats)]


def render_spot_check(check: SpotCheck) -> Group:
    parts: list[RenderableType] = [
        heading(f"Spot checks of run {check.run}", "what people would pass, from a sample"),
        labelled(("Next", _next_step(check))),
    ]
    for name, standing in check.rubrics.items():
        drawn = f"a random sample of {len(standing.sample):,} from {standing.responses:,}"
        parts += [
            BLANK,
            heading(one_line(name, 60), f"{drawn}; {_given(standing):,} graded"),
            labelled(*_rows(standing)),
        ]
    return Group(*parts)


def render_worth_a_look(queue: WorthALook) -> RenderableType:
    if not queue.cases:
        return Text(f"No case of run {queue.run} is disputed, unstable or borderline.")
    table = plain_table("Case", "Rubric", "Why", "Utterance", fill="Utterance")
    for look in queue.cases:
        table.add_row(
            *map(clipped, (look.case, look.rubric, ", ".join(look.concerns), look.utterance))
        )
    command = f"evenhand spot-check {queue.run} --worth-a-look --grade"
    step = f"Grade them with `{command}`; only someone who has not seen this list does so blind."
    return Group(
        heading(f"Worth a look in run {queue.run}", f"{len(queue.cases):,} of {queue.total:,}"),
        table,
        BLANK,
        labelled(("Next", f"{step} Being picked, they enter no estimate.")),
    )


def _rows(standing: RubricSpotCheck) -> Iterator[tuple[str, RenderableType]]:
    if standing.human:
        yield "Judge", f"It passed {percent(standing.judge)}."
        yield "People", Group(*people_lines(standing.human))
    else:
        yield "People", f"Not known yet. {standing.obstacle}"
    sizes = ", ".join(f"{p.spot_checks:,} for ±{p.margin * 100:g}" for p in standing.needed)
    bound = "about" if standing.human else "at most"
    yield "Precision", f"Grades needed in all, {bound}: {sizes} points."
    if not (standing.human and standing.human.not_blind):
        yield "Counted", "Only blind grades, which are given without seeing the judge's."
    yield "Cases", listed((one_line(case, 30) for case in standing.sample), 8)


def _given(one: RubricSpotCheck) -> int:
    return one.graded + (one.human.not_blind if one.human else 0)


def _next_step(check: SpotCheck) -> str:
    command = f"evenhand spot-check {check.run}"
    if any(_given(one) < len(one.sample) for one in check.rubrics.values()):
        return (
            f"Grade the sample here with `{command} --grade`, or in a workbook with "
            f"`{command} --to sample.xlsx`. Keep to its order, and skip none."
        )
    gate = f"evenhand report {check.run} --min-human-pass-rate 90%"
    if all(one.graded == one.responses for one in check.rubrics.values()):
        return f"Every response is checked. Gate on the result with `{gate}`."
    larger = max(min(2 * len(one.sample), one.responses) for one in check.rubrics.values())
    return f"Gate on the interval with `{gate}`, or narrow it with `{command} --size {larger}`."
