from tests.support.pages import grade, listed_cases, words
from tests.support.sets import cases
from tests.support.trust_pages import SPREAD, run_of

BOTH = "/compare?before=1&after=2"


def test_it_offers_the_likely_pair_once_there_are_two_runs(client, judge_server):
    assert "needs two runs" in words(client.get("/compare"))
    for _ in range(3):
        run_of(judge_server, cases([4]))
    first, second = client.get("/compare?after=2").text.split('name="after"')
    assert 'value="1" selected' in first
    assert 'value="2" selected' in second
    assert "Pick two different runs" in words(client.get("/compare?before=1&after=1"))
    assert client.get("/compare?before=1&after=9").status_code == 404


def test_a_better_agent_and_its_changed_cases_on_request(client, judge_server):
    run_of(judge_server, cases([2] * 8 + [5, 3]))
    run_of(judge_server, cases([4] * 8 + [4, 3]))
    answer = client.get(BOTH)
    assert "Run 2 is better than run 1" in words(answer)
    assert "Mean grade 2.40 3.90 +1.50" in words(answer)
    assert listed_cases(answer) == []

    answer = client.post(BOTH)
    assert listed_cases(answer)[0] == "c9"
    assert "5 to 4" in words(answer)
    for run in (1, 2):
        assert grade(client, 0, 3, run).json()["blind"] is False
    assert grade(client, 9, 3).json()["blind"] is True


def test_runs_with_nothing_in_common_get_no_verdict(client, judge_server):
    run_of(judge_server, cases([4]))
    run_of(judge_server, [{"id": "z", "utterance": "Other?", "response": "Yes, worth 4."}])
    said = words(client.get(BOTH))
    assert "Too little evidence to say. The runs have no case in common" in said
    assert "Mean grade" not in said


def test_two_judges_are_weighed_against_people(client, judge_server):
    rows = cases(SPREAD * 2, SPREAD * 2)
    run_of(judge_server, rows)
    run_of(judge_server, rows, script=lambda request: 5, judge="openai:kind")
    said = words(client.get(BOTH))
    assert "Only the judge of run 1 is aligned" in said
    assert "Run 2 graded the same responses higher" in said
    assert "The runs differ in the judge" in said


def test_two_judges_without_human_grades_name_the_next_step(client, judge_server):
    run_of(judge_server)
    run_of(judge_server, judge="openai:other")
    said = words(client.get(BOTH))
    assert "human grades. Give them" in said
    assert "evenhand grade" not in said
