from tests.support.refining import aligned, rows


def marked(done):
    return [one["example"]["response"] for one in done.json["examples"]]


def test_suggestions_span_the_scale_and_can_be_marked(cli, script):
    aligned(cli, rows(30))
    suggested = cli("examples", "suggest", "--mark", "--json").json["examples"]
    assert [one["example"]["grade"] for one in suggested[:5]] == [5, 1, 3, 4, 2]
    assert [one["example"]["label"] for one in suggested[:3]] == ["good", "bad", "bad"]
    assert len(marked(cli("examples", "list", "--json"))) == 8


def test_unmarking_leaves_another_sets_case_of_the_same_id(cli, script):
    first, second = rows(5), [row | {"id": f"c{n}"} for n, row in enumerate(rows(5, 100))]
    for cases in (first, second):
        aligned(cli, cases)
        cli("examples", "mark", "good", "c1")
    assert marked(cli("examples", "unmark", "c1", "--json")) == [first[1]["response"]]
    assert cli("examples", "unmark", "c1").code == 2
    assert marked(cli("examples", "unmark", "c1", "--run", 1, "--json")) == []


def test_a_marked_example_that_is_left_out_is_reported_with_the_reason(cli, script):
    aligned(cli, rows(12))
    cli("examples", "mark", "bad", "c1")

    def left_out(*by):
        return {o["case"]: o["reason"] for o in cli("refine", *by, "--json").json["left_out"]}

    assert "without examples" in left_out()["c1"]
    assert "You marked c1." in cli("proposal", "show").words
    assert "not among the changes asked for" in left_out("--by", "correction")["c1"]
    assert "budget" in left_out("--budget", 35)["c1"]
    assert left_out("--by", "examples") == {}


def test_bad_marks_are_refused_whole(cli, script):
    aligned(cli, rows(5))
    assert "no response for a case 'zz'" in cli("examples", "mark", "good", "c1", "zz").words
    assert "good or bad, not 'fine'" in cli("examples", "mark", "fine", "c1").words
    assert "is not marked" in cli("examples", "unmark", "c1").words
