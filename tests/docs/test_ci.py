import shlex
from pathlib import Path

import pytest
import yaml

import evenhand
from tests.support.manual import blocks

PAGE = "docs/ci.md"


@pytest.fixture(autouse=True)
def sample(cli, judge_server):
    cli("init")
    judge_server.script = lambda request: 4 if "grade" in request.schema["properties"] else True


def test_the_workflows_command_writes_both_reports(cli):
    recipe = blocks(PAGE, "yaml")[0]
    assert len(recipe.splitlines()) == 5
    command = yaml.safe_load(recipe)[-1]["run"].replace("$GITHUB_STEP_SUMMARY", "step_summary")
    Path("step_summary").touch()
    Path("evenhand.toml").write_text(
        'rubric = "trail-guide.yaml"\njudge = "openai:m"\n'
        'agent = "python:evenhand.sample.agent:answer"\n'
    )
    done = cli(*shlex.split(command)[1:])
    assert done.code == 0, done.words
    assert 'tests="30" failures="0"' in Path("results.xml").read_text("utf-8")
    assert "30 of 30 passed" in Path("step_summary").read_text("utf-8")


def test_the_pytest_recipe_passes_and_can_fail(judge_server, monkeypatch, tmp_path):
    monkeypatch.setenv("EVENHAND_JUDGE", "openai:m")
    recipe = {}
    exec(blocks(PAGE, "python")[0], recipe)
    recipe["test_the_agent_is_fit_to_release"](tmp_path / "first")
    judge_server.script = lambda request: 2 if "grade" in request.schema["properties"] else False
    with pytest.raises(AssertionError) as failure:
        recipe["test_the_agent_is_fit_to_release"](tmp_path / "second")
    results = evenhand.report(workspace=tmp_path / "second").results
    failed = next(result for result in results if result.grade == 2)
    for fact in (failed.case, failed.utterance, failed.response, "Grade 2; 4 is needed"):
        assert fact in str(failure.value)


def test_a_report_that_was_held_to_no_demand_cannot_be_asserted():
    with pytest.raises(AssertionError, match="no demand"):
        evenhand.align("cases.csv", judge="openai:m").assert_passed()
