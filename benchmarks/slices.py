"""What slices and a trend add to a large run, and the memory of a sample. Linux only.

uv run python -m benchmarks.slices [--results 100000]
"""

import argparse
import csv
import gc
import random
import time
from collections.abc import Callable
from contextlib import chdir
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import evenhand
from benchmarks.process_cost import cost_of


def write_log(size: int) -> None:
    """A year of traffic on 40 topics. People have graded one case in fifty."""
    draw, start = random.Random(0), datetime(2026, 1, 1, tzinfo=UTC)
    with Path("log.csv").open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["id", "utterance", "response", "ai_grade", "human_grade", "topic", "asked"])
        for n in range(size):
            grade, asked = draw.randint(2, 5), start + timedelta(days=365 * n / size)
            human = "" if n % 50 else grade - draw.randint(0, 1)
            response = f"Answer {n}. " + "Take boots and a map. " * 20
            rows.writerow([n, f"Question {n}?", response, grade, human, draw.randrange(40), asked])


def cpu_of(work: Callable[[], object]) -> float:
    def once() -> float:
        gc.collect()
        started = time.process_time()
        work()
        return time.process_time() - started

    return median(once() for _ in range(3))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--results", type=int, default=100_000)
    size = parser.parse_args().results
    gc.set_threshold(20_000)  # as the command does
    with TemporaryDirectory() as folder, chdir(folder):
        print("| `test --sample 200` from | Exit | Seconds | CPU seconds | Peak MB |")
        for rows in (size // 10, size):
            write_log(rows)
            run = ["test", "log.csv", "--rubric", "relevance", "--judge", "recorded"]
            cost = cost_of([*run, "--sample", "200"], {"EVENHAND_WORKSPACE": "sampled"})
            print(f"| {rows:,} rows | {cost.cells} |", flush=True)
        evenhand.test("log.csv", "relevance", judge="recorded")
        plain = cpu_of(evenhand.report)
        print(f"report: {plain:.2f} s of CPU")
        for by in ("topic", "asked:week"):
            added = cpu_of(lambda by=by: evenhand.report(by=by)) - plain
            print(f"report --by {by}: {added:.2f} s more")
        print(f"trend: {cpu_of(lambda: evenhand.trend('relevance')):.2f} s")


if __name__ == "__main__":
    main()
