import evenhand
from tests.support.manual import blocks, follow
from tests.support.sets import write_csv
from tests.support.team import grade_round

PAGE = "docs/raters.md"


def test_a_lead_can_follow_it_on_the_sample(cli, judge_server, capsys):
    def before(command):
        if command == "calibrate grade --rater Ann":
            evenhand.calibrate.change(add="boot-fit")
            grade_round(Bo=lambda _: 4, Cy=lambda _: 5)
        return "q\n" if command == "grade --rater Ann" else "3\nThin.\n" * 9

    cli("init")
    cli("align", "cases.csv", "--judge", "openai:m")
    write_csv("ratings.csv", [{"case": "a", "Ann": 4, "Bo": 5}])
    printed = follow(PAGE, cli, before)
    assert "round 1 fell below the target" in printed["calibrate status"]
    assert "Dee gave the agreed grade on" in printed["calibrate close"]

    (script,) = blocks(PAGE, "python")
    exec(script)
    assert capsys.readouterr().out == "1.0\n"
