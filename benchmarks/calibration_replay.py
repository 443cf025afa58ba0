"""The BASSE team's real grades, replayed through calibration rounds.

uv run python -m benchmarks.calibration_replay DATA

Round 1 is the ten articles graded before the raters' discussion, round 2 the same summaries after
it, and round 3 the five new articles that all three raters graded next.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from evenhand.cli.output import console
from evenhand.domain.rubric import Rubric
from evenhand.formats.ratings import read_ratings
from evenhand.reports.terminal.standing import render_standing
from evenhand.store.workspace import Workspace
from evenhand.workflows.grading.round_queue import grade_round_item, round_items
from evenhand.workflows.raters.calibration import team_standing
from evenhand.workflows.raters.round_result import close_round
from evenhand.workflows.raters.round_setup import repeat_round, start_round

RATERS = ("r1", "r2", "r3")


def grades_in(folder: Path) -> dict[tuple[str, str, str], int]:
    return {(r.case, r.criterion, r.rater): r.grade for r in read_ratings(folder / "ratings.csv")}


def hold(store: Workspace, grades: dict[tuple[str, str, str], int]) -> None:
    for rater in RATERS:
        for item in round_items(rater=rater, workspace=store):
            if grade := grades.get((item.response.case, item.criterion, rater)):
                grade_round_item(item, grade, rater=rater, workspace=store)
    # The source lacks the odd grade.
    result = close_round(unfinished=True, workspace=store)
    print(f"Round {result.round}: {result.items:,} items, {len(result.agenda):,} on the agenda")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    before, after = grades_in(data / "basse_es_round0"), grades_in(data / "basse_es")
    criteria = sorted({criterion for _, criterion, _ in before})
    rubrics = [Rubric(name=name, description=f"The summary's {name}.") for name in criteria]
    first = sorted({case for case, _, _ in before})
    by_all = {case for case, name, _ in after if all((case, name, r) in after for r in RATERS)}
    new = sorted(by_all.difference(first))

    with TemporaryDirectory() as folder, Workspace(Path(folder)) as store:
        source = data / "basse_es" / "cases.csv"
        start_round(RATERS, source=source, rubrics=rubrics, cases=first, workspace=store)
        hold(store, before)
        repeat_round(workspace=store)
        hold(store, after)
        start_round(cases=new, workspace=store)
        hold(store, after)
        console().print(render_standing(team_standing(workspace=store)))


if __name__ == "__main__":
    main()
