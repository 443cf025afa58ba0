from collections import Counter

import pytest
from scipy.stats import false_discovery_control, ttest_1samp

from evenhand.stats.alternative_annotator import alternative_annotator


def case(judge, *grades):
    return judge, tuple(zip("abc", grades, strict=True))


@pytest.mark.parametrize("ties", [10, 40, 80, 400])
def test_it_counts_the_raters_beaten_as_scipy_does(ties):
    # In the first kind the judge loses to a and b, and beats c. In the second it loses to all.
    cases = Counter({case(4, 3, 3, 1): 9, case(5, 3, 3, 3): 2, case(2, 2, 2, 2): ties})
    leads = [[1] * 11 + [0] * ties] * 2 + [[-1] * 9 + [1] * 2 + [0] * ties]
    if ties + 11 < 30:
        assert alternative_annotator(cases) is None
        return
    p_values = [ttest_1samp(lead, 0.15, alternative="less").pvalue for lead in leads]
    beaten = sum(false_discovery_control(p_values, method="by") <= 0.05)
    found = alternative_annotator(cases)
    assert (found.winning_rate, found.passed) == (beaten / 3, ties == 400)
    assert found.advantage == pytest.approx(1 - (11 + 11 + 2) / 3 / (11 + ties))
