"""One rubric's alignment: the figures, the confusion matrix and the largest disagreements."""

from collections.abc import Iterator, Sequence

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from evenhand.domain.alignment import Alignment, Verdict
from evenhand.domain.result import Result
from evenhand.domain.run_figures import largest_disagreements
from evenhand.reports.advice import VERDICTS, verdict_reasons
from evenhand.reports.gate_words import figure_names
from evenhand.reports.terminal.layout import BLANK, clipped, heading, labelled, plain_table
from evenhand.reports.text import decimal, decimal_interval, one_line, percent, percent_interval

_RATIONALE_WIDTH = 135
_STYLES = {
    Verdict.ALIGNED: "bold green",
    Verdict.NOT_ALIGNED: "bold red",
    Verdict.TOO_FEW_CASES: "bold yellow",
}


def verdict(alignment: Alignment) -> Text:
    words = VERDICTS[alignment.verdict]
    return Text.assemble((f"{words}. ", _STYLES[alignment.verdict]), verdict_reasons(alignment))


def disagreements(results: Sequence[Result], alignment: Alignment) -> Iterator[RenderableType]:
    shown = largest_disagreements(results)
    if not shown:
        return
    yield BLANK
    total = alignment.minor + alignment.major
    yield heading(
        "Disagreements" if alignment.scale.pass_fail else "Largest disagreements",
        f"{len(shown)} of {total:,}; --all lists every case",
    )
    for result in shown:
        disputed = " (disputed)" * result.disputed
        title = Text(no_wrap=True, overflow="ellipsis")
        title.append(one_line(result.case, 30), "cyan")
        judge, people = (alignment.scale.show(g or 0) for g in (result.grade, result.human_grade))
        title.append(f"  judge {judge}, people {people}{disputed}  ")
        title.append(one_line(result.utterance or result.response), "dim")
        reasons: list[tuple[str | Text, RenderableType]] = []
        if result.rationale:
            reasons.append(("Judge", one_line(result.rationale, _RATIONALE_WIDTH)))
        if result.human_reason:
            reasons.append(("People", clipped(result.human_reason)))
        yield Group(title, Padding(labelled(*reasons), (0, 0, 0, 2))) if reasons else title


def figures(alignment: Alignment, *, details: bool) -> Table:
    table = plain_table("", " ", "95% interval", "Meaning", right=(" ",), fill="Meaning")
    for label, value, interval, meaning in _rows(alignment, details):
        table.add_row(label, Text(value, "bold"), interval, Text(meaning, "dim"))
    return table


def _rows(a: Alignment, details: bool) -> Iterator[tuple[str, str, str, str]]:
    def interval(key: str) -> str:
        return percent_interval((a.intervals | at.intervals)[key], 0)

    at, (closeness, kappa), graded = (
        a.at_passing_grade,
        figure_names(a.scale),
        not a.scale.pass_fail,
    )
    under = f" (under {at.passing_grade})" * graded
    missed = f"{at.missed_failures:,} of {at.people_failed:,}"
    alarms = f"{at.false_alarms:,} of {at.people_passed:,}"
    mistakes = [
        ("Missed failures", missed, interval("missed_failures"), f"people fail{under}, it passes"),
        ("False alarms", alarms, interval("false_alarms"), "people pass, it fails"),
    ]
    yield from () if graded else mistakes
    near = "how near it comes to people's grades" if graded else "how often it says what people do"
    yield closeness, percent(a.linear), interval("linear"), near
    always = f"what always saying {a.scale.show(a.constant_grade)} would score"
    yield "Constant guess", percent(a.constant_linear), "", always
    yield (
        kappa,
        decimal(a.weighted_kappa),
        decimal_interval(a.intervals["weighted_kappa"]),
        a.undefined.get("weighted_kappa", "agreement beyond chance; 1 is perfect"),
    )
    yield from mistakes if graded else ()
    if not details:
        return
    if not graded:
        yield "Pass rate", percent(a.judge_mean), "", f"people's is {percent(a.human_mean)}"
        return
    yield "Exact alignment", percent(a.exact), interval("exact"), "the very same grade"
    if a.within_one is not None:
        minor = "one grade" if a.scale.major_gap == 2 else "one or two grades"
        gaps = f"{a.minor:,} are {minor} off, {a.major:,} more"
        yield "Within one", percent(a.within_one), "", gaps
    yield "Mean grade", decimal(a.judge_mean), "", f"people's is {decimal(a.human_mean)}"
    sides = (
        f"{a.lenient:,} too high, {a.strict:,} too low. Not in grades: -1 if every miss is too "
        "low, +1 if too high"
    )
    yield "Net bias", f"{a.net_bias:+z.2f}", "", sides


def matrix(alignment: Alignment) -> RenderableType:
    scale = alignment.scale
    table = Table.grid(padding=(0, 1))
    table.add_column(style="dim", justify="right")
    for _ in range(len(scale.grades) + 1):
        table.add_column(justify="right", min_width=2)
    table.add_row("judge", *map(scale.show, scale.grades), "exact", style="dim")
    for grade, counts in zip(scale.grades, alignment.confusion, strict=True):
        cells = (
            Text(str(count), "bold green" if given == grade else "") if count else Text(".", "dim")
            for given, count in zip(scale.grades, counts, strict=True)
        )
        row = alignment.by_human_grade.get(grade)
        exact = Text(percent(row.exact, 0) if row else "", "dim")
        table.add_row(f"people {scale.show(grade)}", *cells, exact)
    return Group(heading("Confusion matrix", "cases, by people's grade and the judge's"), table)
