"""How well the embedded judge ranks responses as people do.

    uv run python -m benchmarks.embedded_judge DATA [--keep FOLDER] [--cases N] [SET.CRITERION ...]

Every third group of a set, in sorted order, was used to choose the judge's questions. This
measures on the other groups.
"""

import argparse
import asyncio
import csv
import json
from collections import defaultdict
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import numpy as np
from scipy.stats import spearmanr

from evenhand.domain.fingerprint import fingerprint
from evenhand.domain.judgement import Question
from evenhand.domain.response import Response
from evenhand.formats.rubric_file import read_rubric
from evenhand.judges.local.checklist import topics
from evenhand.judges.local.judge import LocalJudge
from evenhand.judges.local.plan import plan

RUBRICS = Path(__file__).parent / "rubrics"
TARGETS = {
    "feedbackqa_who.quality": 0.42,
    "summeval.consistency": 0.45,
    "fed_turn.overall": None,
    "roscoe_gsm8k.overall_quality": None,
}


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def held_out(folder, criterion):
    """The questions about the untuned groups, in a fixed shuffled order."""
    cases = rows(folder / "cases.csv")
    tuned_on = set(sorted({case["group"] for case in cases})[::3])
    rubric = read_rubric(RUBRICS / f"{criterion}.yaml")
    fields = ("group", "utterance", "context", "expected_response")
    return [
        Question(
            rubric=rubric,
            response=Response(case=c["id"], text=c["response"], **{f: c[f] for f in fields}),
        )
        for c in sorted(cases, key=lambda case: fingerprint(case["id"]))
        if c["group"] not in tuned_on
    ]


def human_means(folder, criterion):
    grades = defaultdict(list)
    for rating in rows(folder / "ratings.csv"):
        if rating["criterion"] == criterion:
            grades[rating["case"]].append(int(rating["grade"]))
    return {case: fmean(given) for case, given in grades.items()}


async def judged(questions, model, path):
    """Each question's result. Those that `path` holds from this very judge are not asked again."""
    judge = LocalJudge(model)
    keys = {question.response.case: judge.cache_key(question) for question in questions}
    lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    kept = {r["case"]: r for r in map(json.loads, lines) if keys.get(r["case"]) == r["key"]}
    to_do = iter([question for question in questions if question.response.case not in kept])

    async def work(file):
        for question in to_do:
            judgement, response = await judge.judge(question), question.response
            if judgement.error:
                raise SystemExit(f"{response.case}: {judgement.error}")
            kept[response.case] = {
                "case": response.case,
                "group": response.group,
                "grade": judgement.grade,
                "score": judgement.score,
                "checks": judgement.checks,
                "key": keys[response.case],
            }
            print(json.dumps(kept[response.case]), file=file, flush=True)

    try:
        with path.open("a", encoding="utf-8") as file:
            await asyncio.gather(*(work(file) for _ in range(judge.concurrency)))
    finally:
        await judge.aclose()
    return [kept[case] for case in keys]


def score(question, checks):
    """The weighted mean that the grade is cut from."""
    steps = plan(question.response, topics(question)).steps
    return fmean([checks[step.name] for step in steps], [step.weight for step in steps])


def correlation(values, human, groups):
    """Spearman's rho, with a 95% interval from resampling whole groups."""
    values, human, groups = map(np.array, (values, human, groups))
    members = [np.flatnonzero(groups == group) for group in np.unique(groups)]
    draws = np.random.default_rng(0).integers(len(members), size=(1000, len(members)))
    samples = (np.concatenate([members[group] for group in draw]) for draw in draws)
    low, high = np.nanquantile([spearmanr(values[s], human[s])[0] for s in samples], [0.025, 0.975])
    return f"{spearmanr(values, human)[0]:.3f} ({low:.2f} to {high:.2f})"


def measure(pair, options, keep):
    name, criterion = pair.split(".")
    questions = held_out(options.data / name, criterion)[: options.cases]
    results = asyncio.run(judged(questions, options.model, keep / f"{pair}.jsonl"))
    means = human_means(options.data / name, criterion)
    human = [means[result["case"]] for result in results]
    groups = [result["group"] for result in results]
    columns = (
        [result["grade"] for result in results],
        [score(q, result["checks"]) for q, result in zip(questions, results, strict=True)],
        [len(question.response.text.split()) for question in questions],
    )
    figures = " | ".join(correlation(column, human, groups) for column in columns)
    size = f"{len(results):,} ({len(set(groups))})"
    print(f"| {pair} | {size} | {figures} | {TARGETS.get(pair) or ''} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="a folder with one folder for each set")
    parser.add_argument("pairs", nargs="*", default=list(TARGETS), metavar="SET.CRITERION")
    parser.add_argument("--cases", type=int, help="at most this many of each set")
    parser.add_argument("--model", help="a hub name or a folder")
    parser.add_argument("--keep", type=Path, help="save each case's result here, and reuse it")
    options = parser.parse_intermixed_args()
    print("| Set | Cases (groups) | Grade | Score | Response length | Target |")
    print("|---|---|---|---|---|---|")
    with TemporaryDirectory() as scratch:
        keep = options.keep or Path(scratch)
        keep.mkdir(parents=True, exist_ok=True)
        for pair in options.pairs:
            measure(pair, options, keep)


if __name__ == "__main__":
    main()
