import json

import krippendorff
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from evenhand.domain.errors import EvenhandError
from evenhand.domain.rating import FileRating
from evenhand.domain.scale import ONE_TO_FIVE
from evenhand.reports.json import to_json
from evenhand.stats.agreement import measure_agreement
from evenhand.stats.reliability import STATISTICS


def ratings(matrix):
    """A row for each rater; 0 is a missing grade."""
    return [
        FileRating(f"c{item}", f"r{rater}", int(grade))
        for rater, row in enumerate(matrix)
        for item, grade in enumerate(row)
        if grade
    ]


def measure(matrix, **options):
    return measure_agreement(ratings(matrix), **options).criteria["overall"]


def generated(seed, raters, items, missing=0.0):
    random = np.random.default_rng(seed)
    noisy = random.integers(1, 6, items) + random.normal(0, 0.8, (raters, items))
    return np.clip(np.rint(noisy), 1, 5).astype(int) * (random.random((raters, items)) >= missing)


def test_the_example_in_krippendorffs_note():
    found = measure(
        [
            [1, 2, 3, 3, 2, 1, 4, 1, 2, 0, 0, 0],
            [1, 2, 3, 3, 2, 2, 4, 1, 2, 5, 0, 3],
            [0, 3, 3, 3, 2, 3, 4, 2, 2, 5, 1, 0],
            [1, 2, 3, 3, 2, 4, 4, 1, 2, 5, 1, 0],
        ]
    )
    published = {"nominal": 0.7434, "ordinal": 0.8154, "interval": 0.8491}
    assert found.alpha == pytest.approx(published, abs=5e-5)
    used = {key: found.used[key].items for key in ("alpha.ordinal", "fleiss_kappa", "icc.2,1")}
    assert (used, found.left_out) == ({"alpha.ordinal": 11, "fleiss_kappa": 8, "icc.2,1": 8}, 1)


@pytest.mark.parametrize(("raters", "missing"), [(2, 0), (3, 0.3), (7, 0.6)])
def test_alpha_matches_the_krippendorff_package(raters, missing):
    matrix = generated(raters, raters, 40, missing)
    for level, value in measure(matrix).alpha.items():
        data = np.where(matrix, matrix, np.nan)
        expected = krippendorff.alpha(
            data, value_domain=ONE_TO_FIVE.grades, level_of_measurement=level
        )
        assert value == pytest.approx(expected)


@pytest.mark.parametrize(("raters", "missing"), [(2, 0.2), (3, 0), (5, 0.1)])
def test_fleiss_kappa_matches_statsmodels_on_the_complete_items(raters, missing):
    matrix = generated(raters, raters, 40, missing)
    counts, _ = aggregate_raters(matrix[:, matrix.all(axis=0)].T)
    assert measure(matrix).fleiss_kappa == pytest.approx(fleiss_kappa(counts))


def test_two_raters_get_cohens_kappas_on_the_items_that_they_share():
    matrix = generated(3, 2, 40, 0.2)
    found, shared = measure(matrix), matrix[:, matrix.all(axis=0)]
    assert found.cohen_kappa == pytest.approx(cohen_kappa_score(*shared))
    weighted = cohen_kappa_score(*shared, labels=ONE_TO_FIVE.grades, weights="quadratic")
    assert (found.weighted_kappa, found.suited) == (pytest.approx(weighted), "weighted_kappa")


def test_alphas_interval_covers_the_true_value():
    truth = measure(generated(0, 3, 30_000), listed=0).alpha["ordinal"]
    intervals = [measure(generated(s, 3, 60)).intervals["alpha.ordinal"] for s in range(1, 61)]
    assert sum(low <= truth <= high for low, high in intervals) >= 52
    assert max(high - low for low, high in intervals) < 0.35


def test_copies_within_a_group_do_not_narrow_the_interval():
    once = generated(1, 3, 20)
    groups = {f"c{item}": f"g{item % 20}" for item in range(200)}
    grouped = measure(np.tile(once, 10), groups=groups).intervals["alpha.ordinal"]
    assert grouped == pytest.approx(measure(once).intervals["alpha.ordinal"], abs=0.03)


@settings(max_examples=40)
@given(
    st.lists(st.lists(st.integers(0, 5), min_size=6, max_size=6), min_size=1, max_size=4),
    st.randoms(use_true_random=True),
)
def test_neither_order_nor_names_matter_and_nothing_is_nan(matrix, random):
    rows = ratings([[3, *matrix[0][1:]], *matrix[1:]])
    names = dict(zip(["r0", "r1", "r2", "r3"], random.sample("wxyz", 4), strict=True))
    others = [FileRating(r.case, names[r.rater], r.grade) for r in random.sample(rows, len(rows))]

    first, second = (measure_agreement(one).criteria["overall"] for one in (rows, others))

    for key in STATISTICS:
        assert first.value(key) == pytest.approx(second.value(key))
        assert first.intervals[key] == pytest.approx(second.intervals[key])
        assert (first.value(key) is None) == (key in first.undefined)
    assert json.loads(to_json(first))["items"] == second.items


def test_a_missing_grade_is_not_a_category():
    found = measure([[2, 4, 0, 1], [2, 0, 5, 0], [0, 4, 5, 0]])
    assert (found.alpha["nominal"], found.items, found.left_out) == (1, 3, 1)
    assert found.undefined["icc.2,1"] == "no two items have the same raters"
    assert found.intervals["alpha.nominal"] is None


def test_what_to_look_at():
    found = measure([[5, 5, 4, 3, 5], [4, 4, 3, 3, 4], [1, 4, 3, 2, 3]])
    assert [(item.case, item.range) for item in found.divergent_items] == [("c0", 4), ("c4", 2)]
    assert (found.pairs[0].raters, found.pairs[0].mean_gap) == (("r0", "r2"), pytest.approx(1.8))
    # r0 is 2.5, 1, 1, 0.5 and 1.5 above the mean of the other two.
    assert (found.leniency[0].rater, found.leniency[0].offset) == ("r0", pytest.approx(1.3))
    assert [(c.grades, c.items) for c in found.confusions] == [
        ((4, 5), 3),
        ((3, 4), 2),
        ((2, 3), 1),
    ]


@pytest.mark.parametrize(
    ("extra", "message"),
    [(FileRating("c0", "r0", 2), "more than once"), (FileRating("c9", "r0", 6), "from 1 to 5")],
)
def test_faulty_ratings_are_explained(extra, message):
    with pytest.raises(EvenhandError, match=message):
        measure_agreement([*ratings([[1, 2], [1, 2]]), extra])
