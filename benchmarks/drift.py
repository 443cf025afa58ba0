"""How often drift flags a steady rater, and one who moves by a grade over their last 15 items.

uv run python -m benchmarks.drift [--teams 2000]

A response has a true grade. Each rater adds a lasting offset of their own and fresh noise, and
rounds to the scale. A mover gives one grade more or less than they otherwise would, as far as the
scale allows. Every team has one mover or none.
"""

import argparse
from dataclasses import dataclass

import numpy as np

from evenhand.stats.drift import FALSE_ALARM_RATE, RECENT_ITEMS, Graded, shifts

EVEN = (0.2, 0.2, 0.2, 0.2, 0.2)
MOSTLY_GOOD = (0.05, 0.1, 0.2, 0.35, 0.3)
LASTING_OFFSET = 0.2


@dataclass(frozen=True)
class Setting:
    raters: int = 3
    earlier: int = 30
    noise: float = 0.45
    truth: tuple[float, ...] = EVEN
    agreed: bool = False
    criteria: int = 1


SETTINGS = {
    "3 raters, 30 earlier items": Setting(),
    "against agreed grades": Setting(agreed=True),
    "2 raters": Setting(raters=2),
    "5 raters": Setting(raters=5),
    "15 earlier items": Setting(earlier=15),
    "60 earlier items": Setting(earlier=60),
    "mostly good responses": Setting(truth=MOSTLY_GOOD),
    "3 criteria, a move on one": Setting(criteria=3),
    "noisy raters": Setting(noise=0.8),
    "pass/fail": Setting(truth=(0.5, 0.5), noise=0.3),
    "pass/fail, 90% pass": Setting(truth=(0.1, 0.9), noise=0.3),
    "0-10": Setting(truth=(1 / 11,) * 11, noise=1.1),
}


def criterion(setting: Setting, move: int, random: np.random.Generator):
    """Which raters are flagged, and how often two raters give the same grade."""
    top = len(setting.truth)
    truth = random.choice(top, setting.earlier + RECENT_ITEMS, p=setting.truth) + 1
    offsets = random.normal(0, LASTING_OFFSET, setting.raters)
    noise = random.normal(offsets, setting.noise, (len(truth), setting.raters))
    grades = np.clip(np.rint(truth[:, None] + noise), 1, top).astype(int)
    grades[-RECENT_ITEMS:, 0] = np.clip(grades[-RECENT_ITEMS:, 0] + move, 1, top)
    histories = {
        str(rater): [
            Graded(
                row[rater],
                true if setting.agreed else None,
                {str(other): grade for other, grade in enumerate(row) if other != rater},
            )
            for true, row in zip(truth.tolist(), grades.tolist(), strict=True)
        ]
        for rater in range(setting.raters)
    }
    found = shifts(histories, FALSE_ALARM_RATE / setting.criteria)
    return [found[rater].flagged for rater in histories], np.mean(grades[:, 0] == grades[:, 1])


def team(setting: Setting, move: int, random: np.random.Generator):
    moves = [move] + [0] * (setting.criteria - 1)
    flags, exact = zip(*(criterion(setting, one, random) for one in moves), strict=True)
    return np.any(flags, axis=0), np.mean(exact)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--teams", type=int, default=2000)
    teams = parser.parse_args().teams
    print("| Setting | Exact agreement | Steady flagged | Movers flagged | Their colleagues |")
    print("|---|--:|--:|--:|--:|")
    for name, setting in SETTINGS.items():
        random = np.random.default_rng(0)
        steady, exact = zip(*(team(setting, 0, random) for _ in range(teams)), strict=True)
        moved = np.array([team(setting, (-1) ** n, random)[0] for n in range(teams)])
        shares = (np.mean(steady), moved[:, 0].mean(), moved[:, 1:].mean())
        print(f"| {name} | {np.mean(exact):.0%} | {' | '.join(f'{s:.1%}' for s in shares)} |")


if __name__ == "__main__":
    main()
