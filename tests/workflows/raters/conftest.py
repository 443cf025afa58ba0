import pytest

from tests.support.team import (
    TEAM,
    by_case,
    hold_round,
    judged_run,
    number_of,
)


@pytest.fixture
def calibrate(cli):
    def run(*arguments, code=0, input=None):
        done = cli("calibrate", *arguments, input=input)
        assert done.code == code, done.words
        return done

    return run


@pytest.fixture
def discussed(cli, calibrate):
    """A closed round on c1 to c5, where Bo gave c1 a 5 and Ann a 2."""
    judged_run(cli, [1, 2, 3, 4, 5] * 5)
    calibrate("start", *TEAM, *(part for n in range(1, 6) for part in ("--case", f"c{n}")))
    return hold_round(Ann=by_case, Bo=lambda item: 5 if number_of(item) == 1 else by_case(item))
