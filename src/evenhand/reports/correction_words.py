"""A correction, in a sentence or two."""

from evenhand.domain.correction import Correction
from evenhand.domain.scale import Scale


def correction_words(correction: Correction | None) -> str:
    if correction is None:
        return "Removed."
    show = Scale(min(correction.grades), max(correction.grades)).show
    if correction.from_score:
        (lowest, _), *starts = sorted(correction.from_score.items())
        cuts = [f"{show(grade)} from {score:.2f}" for grade, score in reversed(starts)]
        cuts.append(f"{show(lowest)} {'below that' if cuts else 'always'}")
        return f"The judge's score earns {', '.join(cuts)}."
    if checks := correction.checks:
        weights = sorted(checks.weights.items(), key=lambda check: -check[1])
        cuts = [f"{show(grade)} from {score:.2f}" for grade, score in checks.from_score.items()]
        return (
            f"Weighs the checks: {', '.join(f'{name} {share:.0%}' for name, share in weights)}. "
            f"Their mean earns {', '.join(cuts)}."
        )
    moves = [f"{show(a)} becomes {show(b)}" for a, b in correction.grades.items() if a != b]
    return f"The judge's {', '.join(moves) or 'grades stay as they are'}."
