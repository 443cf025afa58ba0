"""Where a judge and people part ways, and the cases that could serve as examples."""

from collections.abc import Iterator, Sequence

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from evenhand.domain.criterion import name_of, scale_of
from evenhand.domain.scale import Scale
from evenhand.reports.cost_words import foreseen
from evenhand.reports.terminal.layout import BLANK, clipped, heading, labelled, plain_table
from evenhand.reports.text import one_line, printable
from evenhand.workflows.refinement.analysis import Lesson
from evenhand.workflows.refinement.examples import ExampleCase
from evenhand.workflows.refinement.marks import Examples
from evenhand.workflows.refinement.verbs import Outlook


def outlook(seen: Outlook) -> RenderableType:
    found, scale = seen.analysis, seen.scale
    calls = f"up to {seen.most_calls:,}; none was made" if seen.most_calls else "none"
    plan = labelled(
        ("Judge", found.summary),
        *(("Note", Text(warning, "yellow")) for warning in seen.warnings),
        ("Would try", ", ".join(seen.by) or "your edit"),
        ("Calls", calls),
        ("Cost", foreseen(seen.cost.usd)),
    )
    sections: list[RenderableType] = []
    if not scale.pass_fail:
        lines = plain_table(
            "Line", "Judge above", "Judge below", right=("Judge above", "Judge below")
        )
        for one in found.boundaries:
            lines.add_row(f"{one.below} | {one.below + 1}", f"{one.lenient:,}", f"{one.strict:,}")
        sections += [BLANK, lines]
    if found.lessons:
        lessons = (_lesson(lesson, scale) for lesson in found.lessons)
        sections += [BLANK, heading("The cases that teach most"), *lessons]
    if seen.examples:
        sections += [BLANK, heading("Examples to try"), _examples(seen.examples, scale)]
    return Group(heading(seen.rubric, f"run {seen.run}, judge {seen.judge}"), plan, *sections)


def prompt(seen: Outlook) -> str:
    if seen.prompt is None:
        return "No wording would be proposed, so there is no prompt."
    return printable(f"{seen.prompt.instructions}\n\n{seen.prompt.case}")


def marked(found: Examples) -> RenderableType:
    if not found.examples:
        return "No case is marked. `evenhand examples suggest` offers some."
    title = heading("Marked examples", name_of(found.criterion))
    return Group(title, _examples(found.examples, scale_of(found.criterion)))


def suggested(found: Examples) -> RenderableType:
    if not found.examples:
        return "There is nothing to suggest: the rubric has enough examples, or no case suits."
    title = heading("Suggested examples", name_of(found.criterion))
    step = f"`evenhand refine {found.run} --by examples` adds these to the rubric, and tests it."
    table = _examples(found.examples, scale_of(found.criterion))
    return Group(title, table, BLANK, labelled(("Next", step)))


def _examples(cases: Sequence[ExampleCase], scale: Scale) -> Table:
    are_conversations = all(one.example.turns for one in cases)
    words = "First message" if are_conversations else "Response"
    table = plain_table("Case", "Label", "Grade", "Marked", words, fill=words)
    for one in cases:
        example = one.example
        table.add_row(
            clipped(one.case, "cyan"),
            Text(example.label, "green" if example.label == "good" else "red"),
            "" if example.grade is None else scale.show(example.grade),
            "yes" * one.marked,
            clipped(example.opening if are_conversations else example.response),
        )
    return table


def _lesson(lesson: Lesson, scale: Scale) -> RenderableType:
    title = Text(no_wrap=True, overflow="ellipsis")
    title.append(one_line(lesson.case, 30), "cyan")
    title.append(f"  judge {scale.show(lesson.grade)}, people {scale.show(lesson.human_grade)}  ")
    title.append(one_line(lesson.utterance or lesson.response), "dim")
    reasons = list(_reasons(lesson))
    return Group(title, Padding(labelled(*reasons), (0, 0, 0, 2))) if reasons else title


def _reasons(lesson: Lesson) -> Iterator[tuple[str, str]]:
    for who, reason in (("Judge", lesson.rationale), ("People", lesson.human_reason)):
        if reason:
            yield who, one_line(reason, 180)
