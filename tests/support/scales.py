"""Scales for property tests, and a graded set on any of them."""

import csv
from pathlib import Path

from hypothesis import strategies as st

from evenhand.domain.scale import Scale

scales = st.sampled_from([Scale(low, high) for high in range(1, 11) for low in range(high)])


def write_csv(name, headings, rows):
    with Path(name).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([headings.split(), *rows])
    return name


def write_rubric(scale, name="policy", more=""):
    text = f"name: {name}\ndescription: It keeps to the policy.\nscale: {scale}\n{more}"
    Path(f"{name}.yaml").write_text(text)
    return f"{name}.yaml"


def write_cases(pairs, name="cases.csv"):
    """A case for each pair of the judge's grade and people's, as they are to be typed."""
    rows = [[f"c{n}", f"Question {n}?", f"Answer {n}.", *pair] for n, pair in enumerate(pairs)]
    return write_csv(name, "id utterance response ai_grade human_grade", rows)


def at_both_ends(scale):
    """40 pairs: 20 at the bottom, of which the judge passes 4, and 20 at the top; it fails 1."""
    low, high = scale.show(scale.lowest), scale.show(scale.highest)
    return [(low, low)] * 16 + [(high, low)] * 4 + [(high, high)] * 19 + [(low, high)]
