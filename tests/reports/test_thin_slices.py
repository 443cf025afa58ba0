from types import SimpleNamespace

import pytest

from evenhand.reports.rate_words import slices_verdict


@pytest.mark.parametrize(("cases", "doubted"), [(1, True), (5, False)])
def test_no_difference_among_tiny_slices_is_not_reassuring(cases, doubted):
    one = SimpleNamespace(cases=cases, worse=False, judge_worse=False)
    assert ("too few" in slices_verdict("topic", {"a": one, "b": one})) is doubted
