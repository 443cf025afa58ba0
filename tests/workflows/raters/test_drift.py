from tests.support.team import TEAM, hold_round, judged_run


def test_drift_names_the_rater_who_moved(cli, calibrate):
    judged_run(cli, [3] * 30)
    for shift in (0, 1):
        calibrate("check", *TEAM, "--rater", "Cy", "--size", 15)
        hold_round(Ann=lambda _: 3, Bo=lambda _, shift=shift: 3 + shift, Cy=lambda _: 3)
    found = calibrate("drift", "--json").json["raters"]
    verdicts = [(one["rater"], one["shift"]["verdict"]) for one in found]
    assert verdicts == [("Bo", "more_lenient"), ("Ann", "steady"), ("Cy", "steady")]
    assert [period["against_others"] for period in found[0]["periods"]] == [0, 1]
    assert "Bo gear 30 +0.00 +1.00 more lenient" in calibrate("drift").words
