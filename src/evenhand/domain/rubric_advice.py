"""Advice on a rubric that is valid, but could be graded by more reliably."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from evenhand.domain.fix import Fix, Remark
from evenhand.domain.rubric import Priority, Rubric
from evenhand.domain.wording import counted, listed

FEWEST_THEMES, MOST_THEMES = 3, 5
MOST_EXAMPLES = 10
WIDEST_EXAMPLE_RATIO = 2
PLACEHOLDER = "TODO"
"""Starts each text that `rubric new` leaves for the author to write."""


@dataclass(frozen=True, slots=True)
class Advice:
    code: str
    """For scripts. The message's wording may change."""
    message: str


def advise(rubric: Rubric) -> list[Advice]:
    checks = (_on_placeholders, _on_grades, _on_themes, _on_balance, _on_examples, _on_correction)
    return [advice for check in checks for advice in check(rubric)]


def has_lapsed_correction(rubric: Rubric) -> bool:
    correction = rubric.correction
    return correction is not None and correction.rubric_text != rubric.text_fingerprint


def _on_placeholders(rubric: Rubric) -> Iterator[Advice]:
    texts = {"the description": rubric.description}
    texts |= {f"the theme {theme.name}": theme.meaning or "" for theme in rubric.themes}
    texts |= {f"grade {rubric.scale.show(g)}": own.definition for g, own in rubric.grades.items()}
    if unwritten := [part for part, text in texts.items() if text.startswith(PLACEHOLDER)]:
        yield Advice("unfinished", f"Replace the {PLACEHOLDER} in {listed(unwritten)}.")


def _on_grades(rubric: Rubric) -> Iterator[Advice]:
    scale = rubric.scale
    undefined = [scale.show(grade) for grade in scale.grades if grade not in rubric.grades]
    # No one defines eleven grades: on a wide scale, both ends and one between are enough.
    anchored = len(rubric.grades) > 2 and {scale.lowest, scale.highest} <= rubric.grades.keys()
    wide = len(scale.grades) > len(scale.levels)
    if undefined and not (anchored and wide):
        ends = f"grades {scale.lowest} and {scale.highest}, and at least one between"
        wanted = ends if wide else _numbered("grade", undefined)
        yield Advice(
            "undefined_grades",
            f"Define {wanted}. Without a definition a grade has only its "
            "general meaning, and graders draw its lines in different places.",
        )
    alike: dict[str, list[str]] = {}
    for grade, own in sorted(rubric.grades.items()):
        alike.setdefault(" ".join(own.definition.casefold().split()), []).append(scale.show(grade))
    for grades in alike.values():
        if len(grades) > 1:
            yield Advice(
                "same_definition",
                f"Say what sets {_numbered('grade', grades)} apart. They have the same definition.",
            )


def _on_themes(rubric: Rubric) -> Iterator[Advice]:
    count = len(rubric.themes)
    aim = f"It has {counted(count, 'theme')}, and {FEWEST_THEMES} to {MOST_THEMES} work best."
    if count < FEWEST_THEMES:
        yield Advice("few_themes", f"Add themes, which tell graders what to look for. {aim}")
    if count > MOST_THEMES:
        yield Advice("many_themes", f"Drop some themes, or split the rubric in two. {aim}")
    if count >= FEWEST_THEMES and len({theme.priority for theme in rubric.themes}) == 1:
        yield Advice(
            "unranked_themes",
            f"Rank the themes ({', '.join(Priority)}). All are {rubric.themes[0].priority}, so "
            "nothing says which fault costs more.",
        )


def _on_balance(rubric: Rubric) -> Iterator[Advice]:
    labels = Counter(example.label for example in rubric.examples)
    good, bad = labels["good"], labels["bad"]
    if not labels and not any(own.example for own in rubric.grades.values()):
        yield Advice(
            "no_examples", "Add a few good and bad examples from real cases, each with its reason."
        )
    if max(good, bad) > WIDEST_EXAMPLE_RATIO * min(good, bad):
        yield Advice(
            "unbalanced_examples",
            f"Add {'bad' if good > bad else 'good'} examples. With {good} good and {bad} bad, a "
            "judge sees mostly one end of the scale.",
        )
    if good + bad > MOST_EXAMPLES:
        yield Advice(
            "many_examples",
            f"Keep the {MOST_EXAMPLES} most telling of the {good + bad:,} examples. Every one is "
            "paid for in every call, and many tie the rubric to the cases they came from.",
        )


def _on_examples(rubric: Rubric) -> Iterator[Advice]:
    at_odds, unexplained, repeats = [], [], []
    seen = set()
    middle = (rubric.scale.lowest + rubric.scale.highest) / 2
    for number, example in enumerate(rubric.examples, 1):
        grade = middle if example.grade is None else example.grade
        if grade < middle if example.label == "good" else grade > middle:
            at_odds.append(number)
        if not example.reason:
            unexplained.append(number)
        if (said := example.words) in seen:
            repeats.append(number)
        seen.add(said)
    if at_odds:
        yield Advice(
            "label_against_grade",
            f"Check {_numbered('example', at_odds)}, where the label and the grade disagree.",
        )
    if repeats:
        yield Advice(
            "repeated_examples",
            f"Remove {_numbered('example', repeats)}: an earlier one has the same response.",
        )
    if unexplained:
        yield Advice(
            "unexplained_examples",
            f"Give a reason for {_numbered('example', unexplained)}. The reason is what carries "
            "over to other responses.",
        )


def _on_correction(rubric: Rubric) -> Iterator[Advice]:
    if has_lapsed_correction(rubric):
        yield Advice(
            "lapsed_correction",
            Remark(
                "The correction was fitted to other wording, so it no longer applies.",
                Fix("Remove it, or fit a new one", "refine", by="correction"),
            ),
        )


def _numbered(noun: str, numbers: Iterable[int | str]) -> str:
    each = list(map(str, numbers))
    return f"{noun}{'s' if len(each) > 1 else ''} {listed(each)}"
