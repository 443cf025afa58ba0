import numpy as np
import pytest

from evenhand.stats.shrinkage import shrunk

USUAL = [0.0, 0.06]


def likely(found, noise):
    return shrunk(np.array(found), np.array(noise), USUAL, own_spread=0.02, shared_spread=0)


def test_a_noisy_estimate_counts_by_its_precision():
    # A variance of 0.04² against 0.02² leaves each estimate a fifth of its say.
    assert likely([0.05, 0.01], np.eye(2) * 0.04**2) == pytest.approx([0.01, 0.05])


def test_exact_estimates_stand():
    assert likely([0.05, 0.01], np.zeros((2, 2))) == pytest.approx([0.05, 0.01])


def test_estimates_that_share_all_their_noise_keep_their_difference():
    first, second = likely([0.03, 0.03], np.full((2, 2), 0.04**2))
    assert first == pytest.approx(second)
