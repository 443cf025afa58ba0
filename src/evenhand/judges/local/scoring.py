"""From the model's probabilities to a score, a grade and the checklist that explains them."""

import re
from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from evenhand.domain.scale import Scale
from evenhand.judges.local.checklist import Check
from evenhand.judges.local.plan import Plan, Step

HOLDS = 0.5
_MEANS, _PLACES = (0.0, 0.2, 0.35, 0.55, 0.75, 1.0), (0, 1 / 8, 3 / 8, 5 / 8, 7 / 8, 1)
"""The checks' mean at each place on the scale where a grade of 1-5 starts. They are a little under
fifths, since the model is seldom sure of a paraphrase."""
_PASS_FAIL_MEANS, _PASS_FAIL_PLACES = (0.0, 0.55, 1.0), (0, 1 / 2, 1)
"""Pass starts where a 4 does, the usual passing grade."""
_LONGEST_QUOTE = 90
_UNMET = re.compile(r"^(.*?) \((\S+), scored 0\.[0-4]\d\)\.", re.MULTILINE)
_UNMET_IN_0001 = re.compile(
    r'^Not met \((.*?), \d\.\d\d\): (.*?)\.?(?: Weakest: ".*)?$', re.MULTILINE
)
"""The wording of results in stored format 0001."""
_COMBINE: dict[str, Callable[[list[float]], float]] = {
    "first": lambda parts: parts[0],
    "best": max,
    "worst": min,
    "mean": fmean,
    "strict": lambda parts: (min(parts) + fmean(parts)) / 2,
}


@dataclass(frozen=True, slots=True)
class Finding:
    step: Step
    probability: float
    weakest: str | None
    """The sentence or window that did worst, where one of several failed."""


def findings(plan: Plan, answers: Mapping[str, float]) -> list[Finding]:
    return [_finding(step, answers) for step in plan.steps]


def _finding(step: Step, answers: Mapping[str, float]) -> Finding:
    if not step.asks:
        return Finding(step, 0.0, None)
    yeses = [answers[ask.prompt] if ask.prompt else 1.0 for ask in step.asks]
    parts = yeses if step.check.wanted else [1 - yes for yes in yeses]
    worst = min(parts)
    to_blame = len(parts) > 1 and worst < HOLDS and step.check.combine != "best"
    weakest = step.asks[parts.index(worst)].about if to_blame else None
    return Finding(step, _COMBINE[step.check.combine](parts), weakest)


def score(found: Sequence[Finding]) -> float:
    return fmean([f.probability for f in found], [f.step.weight for f in found])


def on_scale(mean: float, scale: Scale) -> float:
    """The checks' mean as a fine grade."""
    means, places = (_PASS_FAIL_MEANS, _PASS_FAIL_PLACES) if scale.pass_fail else (_MEANS, _PLACES)
    upper = min(bisect_right(means, mean), len(means) - 1)
    along = (mean - means[upper - 1]) / (means[upper] - means[upper - 1])
    place = places[upper - 1] + along * (places[upper] - places[upper - 1])
    return scale.lowest + place * scale.span


def grade(found: Sequence[Finding], scale: Scale) -> int:
    return int(on_scale(score(found), scale) + 0.5)


def fine_score(plan: Plan, checks: Mapping[str, float], scale: Scale) -> float:
    """From the probabilities as they are stored, so that a cached answer gives the same."""
    mean = fmean([checks[step.name] for step in plan.steps], [step.weight for step in plan.steps])
    return round(on_scale(mean, scale), 2)


def rationale(plan: Plan, found: Sequence[Finding]) -> str:
    """A line that sums up the themes, then a sentence for each check, the weakest first."""
    lines = [_summary(found)] if len({f.step.topic for f in found}) > 1 else []
    lines += [_line(f) for f in sorted(found, key=lambda f: f.probability)]
    lines += [
        f"It was not checked for {topic}, since the case has no {field.replace('_', ' ')}."
        for topic, field in plan.unchecked.items()
    ]
    return "\n".join(lines + plan.notes)


def weakest_unmet(rationale: str) -> tuple[str, str] | None:
    """The theme and the sentence of the check that did worst, if any was not met."""
    if found := _UNMET.search(rationale):
        return found[2], found[1]
    found = _UNMET_IN_0001.search(rationale)
    return (found[1], f"Not met: {found[2]}") if found else None


def _summary(found: Sequence[Finding]) -> str:
    topics = dict.fromkeys(f.step.topic for f in found)
    scores = {topic: score([f for f in found if f.step.topic == topic]) for topic in topics}
    weakest_first = sorted(scores, key=scores.__getitem__)
    sides = {
        "falls short on": [topic for topic in weakest_first if scores[topic] < HOLDS],
        "holds up on": [topic for topic in weakest_first if scores[topic] >= HOLDS],
    }
    said = (f"{side} {_in_words(names)}" for side, names in sides.items() if names)
    return f"It {'; it '.join(said)}."


def _in_words(names: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def _shown(probability: float) -> str:
    """Rounded down, so that a check that is not met never shows 0.50."""
    return f"{int(round(probability * 100, 6)) / 100:.2f}"


def _line(finding: Finding) -> str:
    said = _sentence(finding.step.check, met=finding.probability >= HOLDS)
    line = f"{said} ({finding.step.topic}, scored {_shown(finding.probability)})."
    if finding.weakest is None:
        return line
    ellipsis = "..." if len(finding.weakest) > _LONGEST_QUOTE else ""
    return f'{line} The weakest part is "{finding.weakest[:_LONGEST_QUOTE]}{ellipsis}"'


def _sentence(check: Check, *, met: bool) -> str:
    if check.unmet:
        return f"It {check.label if met else check.unmet}"
    if check.label.endswith("?"):
        return f'The answer to "{check.label}" is {"yes" if met else "no"}'
    return f'It {"meets" if met else "does not meet"} "{check.label}"'
