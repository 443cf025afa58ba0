"""What a judge's score adds to its whole grade.

uv run python -m benchmarks.score DATA [--grades 50] [--draws 200]

It reads each `judge_scores.csv`: a model's grades and scores of one set, under several rubrics.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import median_low

import numpy as np

from benchmarks.correction import figures
from benchmarks.recorded_pairs import rows
from evenhand.domain.scale import Scale
from evenhand.stats.correction import Sample, fit_correction
from evenhand.stats.prediction_powered import pass_rate
from evenhand.stats.sampling import stratified_sample

SCALES = {"feedbackqa_who": Scale(1, 4), "summeval": Scale(1, 5)}
LOOKED_AT = 20


def samples(data: Path) -> Iterator[tuple[str, str, list[str], Sample]]:
    """The set, the rubric, the cases, and their grades."""
    for name, scale in SCALES.items():
        people, judged = defaultdict(list), defaultdict(list)
        for row in rows(data / name / "ratings.csv"):
            people[row["criterion"], row["case"]].append(int(row["grade"]))
        for row in rows(data / name / "judge_scores.csv"):
            human = median_low(people[row["criterion"], row["case"]])
            judged[row["judge"]].append(
                (row["case"], int(row["grade"]), human, float(row["score"]))
            )
        for rubric, cases in judged.items():
            ids, *columns = zip(*cases, strict=True)
            yield name, rubric, list(ids), Sample(*columns, scale)


def one_draw(sample: Sample, size: int, seed: int) -> dict[str, np.ndarray]:
    random, scale = np.random.default_rng(seed), sample.scale
    drawn, rest = np.split(random.permutation(len(sample.human)), [size])
    fitted, unseen = fit_correction(sample.take(drawn)), sample.take(rest)
    ways = {
        "Uncorrected": unseen.judge,
        "Grades mapped": [fitted.grades[grade] for grade in unseen.judge],
        "Fitted on the score": unseen.corrected(fitted),
    }
    found = {
        f"{way}: exact, linear, kappa": figures(np.array(grades), np.array(unseen.human), scale)
        for way, grades in ways.items()
    }
    line, checked = scale.usual_passing_grade - 0.5, stratified_sample(sample.judge, size, seed)
    passed, judge = np.array(sample.human) > line, np.array(sample.judge)
    for way, values in (("grade", judge), ("score", np.array(sample.scores))):
        rate = pass_rate(values, checked, passed[checked])
        low, high = rate.interval
        found[f"Pass rate by {way}: error, width, coverage"] = np.array(
            [abs(rate.value - passed.mean()), high - low, low <= passed.mean() <= high]
        )
        nearest = np.lexsort((random.random(len(values)), np.abs(values - line)))[:LOOKED_AT]
        wrong = np.mean(((judge > line) != passed)[nearest])
        found[f"Misjudged, of the {LOOKED_AT} nearest the line by {way}"] = np.array([wrong])
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--grades", type=int, default=50)
    parser.add_argument("--draws", type=int, default=200)
    options = parser.parse_args()
    draws = [
        one_draw(sample, options.grades, seed)
        for *_, sample in samples(options.data)
        for seed in range(options.draws)
    ]
    for way in draws[0]:
        print(f"| {way} |", np.mean([draw[way] for draw in draws], axis=0).round(3), "|")


if __name__ == "__main__":
    main()
