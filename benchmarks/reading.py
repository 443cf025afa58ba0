"""Time and peak memory of reading large files, each in a process of its own.

uv run python -m benchmarks.reading [--ratings 1000000] [--cases 100000]
"""

import argparse
import csv
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from evenhand.formats.cases import read_cases
from evenhand.formats.ratings import read_ratings
from evenhand.formats.sheets import write_table


def bare_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.reader(stream))


def write_ratings(path, count):
    rows = ([f"c{n // 10}", f"r{n % 5}", f"k{n // 5 % 2}", n * 7 % 5 + 1] for n in range(count))
    write_table(path, ["case", "rater", "criterion", "grade"], rows)


def write_cases(path, count):
    rows = ([f"c{n}", f"Question {n}?", f"Answer {n}. " * 30, n % 5 + 1] for n in range(count))
    write_table(path, ["id", "utterance", "response", "human_grade"], rows)


def write_log(path, count):
    """In MLflow's layout, whose fields are nested."""
    rows = ([{"question": f"Question {n}?"}, f"Answer {n}. " * 30] for n in range(count))
    write_table(path, ["inputs", "outputs"], rows)


def sample_of_100(path):
    return read_cases(path, sample=(100, 0))


def measure(read, path):
    start = time.process_time()
    read(path)
    return time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def alone(function, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def report(read, path):
    seconds, megabytes = alone(measure, read, path)
    print(f"{read.__name__:<14}{path.name:<14}{seconds:6.2f} s of CPU{megabytes:6.0f} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ratings", type=int, default=1_000_000)
    parser.add_argument("--cases", type=int, default=100_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        ratings = Path(folder, "ratings.csv")
        alone(write_ratings, ratings, options.ratings)
        report(bare_csv, ratings)
        report(read_ratings, ratings)
        for suffix in ("csv", "jsonl", "xlsx"):
            cases = Path(folder, f"cases.{suffix}")
            alone(write_cases, cases, options.cases)
            report(read_cases, cases)
        for suffix in ("csv", "jsonl"):
            for count in (options.cases // 4, options.cases * 4):
                log = Path(folder, f"{count}.{suffix}")
                alone(write_log, log, count)
                report(sample_of_100, log)


if __name__ == "__main__":
    main()
