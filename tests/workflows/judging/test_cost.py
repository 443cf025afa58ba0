"""Money, before and after a run, and the limit on it."""

from pathlib import Path

import pytest

import evenhand
from evenhand.domain.cost import Tokens, dollars
from evenhand.judges.hosted.prices import list_price
from evenhand.workflows.refinement.verbs import analyse
from tests.support.judge_server import Completion, Raw
from tests.support.refining import Script, rows
from tests.support.sets import cases, write_csv, write_rubric

sqlite_only = pytest.mark.sqlite_only
GRADE = '{"grade": 5}'


def set_prices(more=""):
    Path("evenhand.toml").write_text(
        f'[prices."openai:m"]\ninput = 2\noutput = 10\n{more}', "utf-8"
    )


def run(count=3, judge="openai:m", **options):
    return evenhand.test(cases([5] * count), write_rubric(), judge=judge, **options)


@pytest.fixture
def metered(judge_server):
    """At the prices above, a call costs 1000 x 2 + 100 x 10 millionths: $0.003."""
    judge_server.script = lambda request: Completion(GRADE, input_tokens=1000, output_tokens=100)
    return judge_server


def test_a_run_pays_for_its_own_calls_and_not_for_the_cache(metered):
    set_prices()
    assert run(3).cost.usd == pytest.approx(0.009)
    assert run(4).cost.usd == pytest.approx(0.003)
    assert run(4).cost.usd == 0


def test_an_unknown_price_is_unknown_until_it_is_set_and_a_paid_one_stays(metered):
    assert run().cost.usd is None
    set_prices()
    assert evenhand.report().cost.usd == pytest.approx(0.009)
    paid = run(cache=False)
    Path("evenhand.toml").unlink()
    assert evenhand.report(paid.run).cost.usd == pytest.approx(0.009)


@sqlite_only
@pytest.mark.parametrize(
    ("judge", "usd"),
    [
        ("openai:m", 400 * 2 + 600 * 0.2 + 100 * 10),
        ("openai:gpt-4o-2024-08-06", 400 * 2.5 + 600 * 1.25 + 100 * 10),
        ("anthropic:claude-haiku-4-5", 400 * 1 + 600 * 0.1 + 100 * 5),
        ("ollama:gpt-4o", 0),
    ],
)
def test_cached_input_is_kept_apart_and_costs_less(judge_server, judge, usd):
    set_prices("cached_input = 0.2")
    judge_server.script = lambda request: Completion(
        GRADE, model=request.body["model"], input_tokens=1000, output_tokens=100, cached_tokens=600
    )
    report = run(1, judge)
    assert report.cost.usd == pytest.approx(usd / 1e6)
    assert (report.usage.input_tokens, report.usage.cached_input_tokens) == (1000, usd and 600)


def test_writing_to_anthropics_cache_costs_a_quarter_more():
    tokens = Tokens(input=1000, cache_written=1000)
    assert list_price(tokens, "claude-haiku-4-5", "", "anthropic") == pytest.approx(0.00125)


@sqlite_only
def test_a_deployment_is_priced_by_the_model_that_it_reports(judge_server):
    judge_server.script = lambda request: Completion(GRADE, model="gpt-4o-2024-08-06")
    assert run(1, "azure:ours").cost.usd > 0


@sqlite_only
def test_a_server_that_counts_no_tokens_is_not_free(judge_server):
    set_prices()
    judge_server.script = lambda _: Raw(
        b'{"choices": [{"message": {"content": "{\\"grade\\": 5}"}}]}'
    )
    assert run().cost.usd is None


@sqlite_only
def test_the_estimate_is_near_what_is_then_paid(judge_server):
    def estimate():
        return evenhand.dry_run(cases([5] * 3), write_rubric(), judge="openai:m").cost.usd

    assert estimate() is None
    set_prices()
    assert estimate() == pytest.approx(run().cost.usd, rel=0.1)
    assert estimate() == 0


def test_the_limit_is_never_passed_and_holds_for_the_run_across_resumes(metered):
    set_prices()
    stopped = run(20, max_cost=0.02)
    assert (stopped.counts.passed, stopped.cost.usd) == (6, pytest.approx(0.018))
    assert (stopped.gate.passed, len(metered.requests)) == (False, 6)
    assert "cost limit" in stopped.stopped_by
    assert run(20, max_cost=0.02, resume=True).counts.passed == 6
    assert run(20, max_cost=0.03, resume=True).counts.passed == 10
    done = run(20, resume=True)
    assert (done.run, done.counts.passed, len(metered.requests)) == (stopped.run, 20, 20)


@sqlite_only
def test_the_terminal_gives_the_cost_and_exits_as_incomplete_at_the_limit(metered, cli):
    command = ("test", write_csv("c.csv", cases([5] * 9)), "--rubric", write_rubric())
    command += ("--judge", "openai:m")
    assert "price unknown" in cli(*command, "--dry-run").words
    refused = cli(*command, "--max-cost", 1)
    assert (refused.code, '[prices."openai:m"]' in refused.words) == (2, True)
    set_prices()
    assert "would stop this run" in cli(*command, "--dry-run", "--max-cost", 0.001).words
    assert "would stop this run" not in cli(*command, "--dry-run", "--max-cost", 1).words
    assert cli(*command, "--max-cost", 0).code == 3
    assert not metered.requests
    stopped = cli(*command, "--max-cost", 0.0125, "--max-errors", 9, "--html", "r.html")
    assert stopped.code == 3
    assert "$0.012; 4,000 tokens in" in stopped.words
    assert "$0.012; 4,000 tokens in" in Path("r.html").read_text("utf-8")


@sqlite_only
def test_progress_does_not_count_errors_as_done(judge_server):
    class Bar(evenhand.Listener):
        done = 0

        def progress(self, task, done, total):
            Bar.done = done

    judge_server.script = lambda request: 5 if "1" in request.response else "Hm."
    assert run(4, listener=Bar()).counts.error == 3
    assert Bar.done == 1


@pytest.mark.parametrize(
    ("usd", "shown"),
    [(0, "$0.00"), (0.00004, "under $0.0001"), (0.00312, "$0.0031"), (1234.5, "$1,234.50")],
)
def test_a_small_amount_is_not_shown_as_nothing(usd, shown):
    assert dollars(usd) == shown


@sqlite_only
def test_a_refinement_is_estimated_and_then_pays_for_the_judge_and_the_proposer(judge_server):
    set_prices()
    judge_server.script = Script()
    evenhand.align(rows(30), write_rubric(), judge="openai:m")
    judge_server.requests.clear()
    foreseen = analyse(by="wording", candidates=1).cost.usd
    paid = evenhand.refine(by="wording", candidates=1).cost.usd
    reading = sum(len(request.prompt) // 4 for request in judge_server.requests) * 2 / 1e6
    assert reading < paid < 1.5 * reading
    assert paid < foreseen < 5 * paid  # The stand-in writes far less than a model does.
