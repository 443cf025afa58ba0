import random

import pytest

from evenhand.stats.unpaired import (
    beyond_chance,
    chance_of_so_few,
    mean_difference,
    share_difference,
)


def test_fishers_tea_table():
    # 1 of 4 against 3 of 4: (1 + 4 * 4) of the 70 ways to choose four cups.
    assert chance_of_so_few((0.25, 4), (0.75, 4)) == pytest.approx(17 / 70)
    assert chance_of_so_few((0.75, 4), (0.25, 4)) == 1


def test_the_interval_joins_each_sides_wilson_interval():
    # 48 of 80 is .4905 to .7004, and 56 of 70 is .6918 to .8770.
    assert share_difference((0.6, 80), (0.8, 70))[0] == pytest.approx((0.0524, 0.3339), abs=1e-4)


def test_welchs_interval():
    # Each mean has a variance of 2.5 / 5, so the error is 1, and t on 8 degrees is 2.306.
    interval, _ = mean_difference([[n] for n in range(1, 6)], [[n] for n in range(3, 8)])
    assert interval == pytest.approx((2 - 2.306, 2 + 2.306), abs=1e-3)


def test_among_twenty_equal_parts_one_is_seldom_named():
    draw, alarms = random.Random(0), 0
    for _ in range(200):
        hits = [sum(draw.random() < 0.7 for _ in range(30)) for _ in range(20)]
        chances = {
            n: chance_of_so_few((own / 30, 30), ((sum(hits) - own) / 570, 570))
            for n, own in enumerate(hits)
        }
        alarms += bool(beyond_chance(chances))
    assert alarms <= 10
