"""What plain `refine` gains from a one-line rubric and 50 graded cases. It makes real calls.

uv run python -m benchmarks.refinement DATA --judge openai:MODEL [--tasks NAME...] [--keep FOLDER]

For another OpenAI-compatible endpoint, set OPENAI_BASE_URL. A task takes about 550 calls. Its
proposal is measured on 150 cases from other groups, whether or not `refine` advises saving it.
"""

import argparse
import csv
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import numpy as np

import evenhand
from benchmarks.recorded_pairs import rows
from evenhand.domain.fingerprint import fingerprint
from evenhand.domain.rubric import Rubric
from evenhand.stats.proof import gains_of, numbered

GRADED, UNSEEN = 50, 150


@dataclass(frozen=True)
class Task:
    folder: str
    criterion: str
    description: str
    scale: str = "1-5"
    shown: tuple[str, ...] = ()
    """The columns that the judge needs, beside the utterance and the response."""
    passes_from: int | None = None
    """People's grades become pass or fail at this grade."""

    @property
    def rubric(self) -> Rubric:
        return Rubric(name=self.criterion, description=self.description, scale=self.scale)


SETTLED_ON = {
    "feedbackqa": Task(
        "feedbackqa_who", "quality", "A good response answers the question that was asked.", "1-4"
    ),
    "summeval-coherence": Task(
        "summeval", "coherence", "The sentences of a good summary form an ordered whole."
    ),
    "basse": Task("basse_es", "coherence", "A good summary links its ideas into an ordered whole."),
    "fed": Task(
        "fed_turn",
        "overall",
        "A good reply makes a good impression in the chat.",
        shown=("context",),
    ),
    "roscoe": Task(
        "roscoe_gsm8k", "coherency", "A good solution makes sense as a whole, even if it is wrong."
    ),
    "summeval-relevance": Task(
        "summeval",
        "relevance",
        "A good summary picks what matters in the article, without padding.",
        "pass/fail",
        ("context",),
        passes_from=4,
    ),
}
HELD_OUT = {
    "newsroom": Task(
        "newsroom",
        "informativeness",
        "A good summary covers the main points of the article.",
        shown=("context",),
    ),
    "llm-rubric": Task(
        "llm_rubric", "satisfaction", "A good conversation leaves the user content.", "1-4"
    ),
    "basse-5w1h": Task(
        "basse_es",
        "5w1h",
        "A good summary keeps the article's who, what, when, where, why and how.",
        shown=("context",),
    ),
    "summeval-fluency": Task(
        "summeval",
        "fluency",
        "Each sentence of a good summary is well formed.",
        "pass/fail",
        passes_from=5,
    ),
}
TASKS = SETTLED_ON | HELD_OUT


def split(data: Path, task: Task) -> tuple[list[dict[str, str]], list[dict[str, str]]]:
    """A quarter of the groups give the graded cases, and the rest the unseen ones."""
    columns, groups = ("id", "group", "utterance", "response", *task.shown), defaultdict(list)
    cases = rows(data / task.folder / "cases.csv")
    for case in sorted(cases, key=lambda case: fingerprint(task.criterion, case["id"])):
        groups[case["group"]].append({column: case[column] for column in columns})
    order = [groups[name] for name in sorted(groups, key=lambda g: fingerprint(task.criterion, g))]
    quarter = len(order) // 4

    def in_turn(some: list[list[dict[str, str]]]) -> list[dict[str, str]]:
        return [case for turn in zip_longest(*some) for case in turn if case]

    return in_turn(order[:quarter])[:GRADED], in_turn(order[quarter:])[:UNSEEN]


def ratings_file(data: Path, task: Task, cases: list[dict[str, str]], file: Path) -> Path:
    ids = {case["id"] for case in cases}
    with file.open("w", encoding="utf-8", newline="") as text:
        sheet = csv.DictWriter(text, ["case", "rater", "criterion", "grade", "reason"])
        sheet.writeheader()
        for rating in rows(data / task.folder / "ratings.csv"):
            if rating["criterion"] == task.criterion and rating["case"] in ids:
                if task.passes_from:
                    rating["grade"] = "pass" if int(rating["grade"]) >= task.passes_from else "fail"
                sheet.writerow(rating)
    return file


def measure(options: argparse.Namespace, name: str, home: Path):
    """The proposal, and the unseen cases' reports without it and with it."""
    task, folder = TASKS[name], home / name
    folder.mkdir(parents=True, exist_ok=True)
    limits = {"concurrency": options.concurrency, "timeout": options.timeout, "workspace": folder}

    def aligned(cases: list[dict[str, str]], rubric: Rubric):
        ratings = ratings_file(options.data, task, cases, folder / "ratings.csv")
        return evenhand.align(cases, rubric, ratings=ratings, judge=options.judge, **limits)

    graded, unseen = split(options.data, task)
    aligned(graded + unseen, task.rubric)  # all the calls at once; the next two runs are cached
    before, run = aligned(unseen, task.rubric), aligned(graded, task.rubric).run
    proposal = evenhand.refine(run, by=options.by, proposer=options.proposer, **limits)
    return proposal, before, aligned(unseen, proposal.proposed), [c["group"] for c in unseen]


def resampled(task: Task, before, after, groups: list[str]) -> np.ndarray:
    """The gains in exact alignment and kappa, over 1,000 draws of the unseen groups."""
    human, old, new = (
        np.array([getattr(result, field) for result in report.results])
        for report, field in ((before, "human_grade"), (before, "grade"), (after, "grade"))
    )
    group, random, gains = numbered(groups), np.random.default_rng(0), []
    for _ in range(1000):
        times = np.bincount(
            random.integers(group.max() + 1, size=group.max() + 1), None, len(group)
        )
        h, b, a = (grades.repeat(times[group]) for grades in (human, old, new))
        gains.append([np.mean(a == h) - np.mean(b == h), gains_of(h, b, a, task.rubric.scale)[1]])
    return np.array(gains)


def line(label: str, proposed: str, figures: list[float], draws: np.ndarray) -> str:
    exact, new_exact, kappa, new_kappa = figures
    (exact_low, kappa_low), (exact_high, kappa_high) = np.quantile(draws, [0.025, 0.975], axis=0)
    return (
        f"| {label} | {proposed} | {exact:.1%} → {new_exact:.1%} "
        f"| {exact_low * 100:+.0f} to {exact_high * 100:+.0f} | {kappa:.3f} → {new_kappa:.3f} "
        f"| {kappa_low:+.2f} to {kappa_high:+.2f} |"
    )


def report(outcomes: dict) -> None:
    print("| Task | Proposed | Verdict, chance | Missed | Exact | Gain, 95% | Kappa | Gain, 95% |")
    print("|---" * 8 + "|")
    figures, draws, advised = [], [], []
    for name, (proposal, before, after, groups) in outcomes.items():
        (old,), (new,) = before.alignment.values(), after.alignment.values()
        figures.append([old.exact, new.exact, old.weighted_kappa, new.weighted_kappa])
        draws.append(resampled(TASKS[name], before, after, groups))
        advised.append(proposal.verdict == "better" or proposal.promising)
        missed = " → ".join(str(one.at_passing_grade.missed_failures) for one in (old, new))
        proposed = (
            f"{', '.join(proposal.by)} | {proposal.verdict}, {proposal.chance_better:.0%}"
            f"{', advised' * advised[-1]} "
            f"| {missed} of {new.at_passing_grade.people_failed}"
        )
        print(line(name, proposed, figures[-1], draws[-1]))
    means = list(map(fmean, zip(*figures, strict=True)))
    print(line("Mean", "| |", means, np.mean(draws, axis=0)))
    followed = np.where(np.c_[advised], figures, np.array(figures)[:, [0, 0, 2, 2]])
    saved = np.array(draws) * np.reshape(advised, (-1, 1, 1))
    print(line("Mean, saving only as advised", "| |", followed.mean(axis=0), saved.mean(axis=0)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--judge", required=True)
    parser.add_argument("--proposer")
    parser.add_argument("--tasks", nargs="+", choices=TASKS, default=list(HELD_OUT))
    parser.add_argument("--by")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the calls and proposals")
    for name in ("--concurrency", "--timeout"):
        parser.add_argument(name, type=int)
    options = parser.parse_args()
    with TemporaryDirectory() as scratch, ThreadPoolExecutor(len(options.tasks)) as pool:
        home = options.keep or Path(scratch)
        outcomes = pool.map(lambda name: measure(options, name, home), options.tasks)
        report(dict(zip(options.tasks, outcomes, strict=True)))


if __name__ == "__main__":
    main()
