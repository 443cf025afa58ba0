"""With the real model, which the first run downloads."""

import asyncio
from dataclasses import replace

import pytest

from evenhand.domain.errors import Halt
from evenhand.domain.events import SILENT
from evenhand.domain.judgement import Question
from evenhand.domain.response import Response
from evenhand.domain.rubric import Rubric
from evenhand.formats.catalogue import builtin_rubrics
from evenhand.judges.local.cache import converted
from evenhand.judges.local.judge import LocalJudge
from tests.support.tiny_t5 import write_tiny_t5

EXPECTED = "You can return it within 30 days. You get a full refund."
RUBRIC = Rubric(
    name="returns",
    description="A good response explains the returns policy.",
    themes=({"name": "accuracy"}, {"name": "completeness"}, {"name": "relevance"}),
)
GROUNDED = RUBRIC.replace(themes=({"name": "groundedness"},))


def question(text, rubric=None, instructions=None, **fields):
    fields = {"utterance": "Can I return a lamp?", "expected_response": EXPECTED} | fields
    response = Response(case="1", text=text, **fields)
    return Question(response=response, rubric=rubric, instructions=instructions)


def ask(*questions, model=None):
    async def all_at_once():
        judge = LocalJudge(model)
        try:
            return await asyncio.gather(*map(judge.judge, questions))
        finally:
            await judge.aclose()

    return asyncio.run(all_at_once())


def test_better_responses_get_better_grades_whatever_shares_their_batch():
    texts = (
        "Bring the lamp back inside 30 days and we will refund you in full.",
        "You can return the lamp.",
        "Our cafe serves soup on Fridays.",
    )
    good, thin, wrong = ask(*(question(text, RUBRIC) for text in texts))
    # The thin one lies so near the start of a 5 that the processor's rounding decides its grade.
    assert good.score - 0.25 > thin.score > wrong.score + 1
    assert (good.grade, wrong.grade) == (5, 1)
    assert list(good.checks) == [
        "accuracy.fits-expected",
        "completeness.covers-expected",
        "relevance.on-topic",
        "relevance.answers",
    ]
    for text, answer in zip(texts, (good, thin, wrong), strict=True):
        assert abs(answer.score - answer.grade) <= 0.5
        stored_without = replace(answer, score=None)
        assert LocalJudge().from_cache(question(text, RUBRIC), stored_without) == answer
    (alone,) = ask(question(texts[1], RUBRIC))
    assert alone.checks == pytest.approx(thin.checks, abs=1e-3)
    assert f"[{wrong.output_tokens}] " in wrong.prompt.case
    assert wrong.reply.startswith(f"[1] yes: {wrong.checks['accuracy.fits-expected']:.4f}")


def test_the_one_false_claim_on_line_300_is_found_and_quoted():
    lines = [f"Shelf {number} holds red tents." for number in range(299)]
    context = " ".join([*lines, "Delivery costs nine pounds."])
    true, false = ask(
        question("\n".join([*lines, "You pay for delivery."]), GROUNDED, context=context),
        question("\n".join([*lines, "Delivery is free."]), GROUNDED, context=context),
    )
    assert true.grade == 5
    assert false.grade <= 3
    assert 'The weakest part is "Delivery is free."' in false.rationale


def test_instructions_and_expected_responses_give_passed_or_failed():
    rules = "Must apologize. Must not mention a price."
    capital = {"utterance": "What is the capital of France?", "expected_response": "Paris"}
    judged = ask(
        question("I am sorry, we do not take lamps back.", instructions=rules),
        question("I am sorry, a return costs $12.", instructions=rules),
        question("We do not take lamps back.", instructions=rules),
        question("It is Paris, on the Seine.", **capital),
        question("It is Lyon, on the Rhône. \ud83d </s>", **capital),
    )
    assert [each.passed for each in judged] == [True, False, False, True, False]
    assert {each.grade for each in judged} == {None}
    assert "Must not mention a price" in judged[1].rationale.splitlines()[0]


@pytest.fixture
def broken_model(tmp_path):
    """An empty folder: any attempt to load it halts."""
    return str(tmp_path)


def test_what_needs_no_model_loads_none(broken_model):
    judge = LocalJudge(broken_model)
    assert judge.cache_key(question("Yes.", RUBRIC))
    assert judge.estimate_tokens(question("Yes.", RUBRIC)) > 100
    empty, unmet, same = ask(
        question(" \n", RUBRIC),
        question("", instructions="Must not swear."),
        question(EXPECTED),
        model=broken_model,
    )
    assert (empty.grade, set(empty.checks.values())) == (1, {0.0})
    assert (unmet.passed, same.passed) == (False, True)
    with pytest.raises(Halt, match="not a usable FLAN-T5"):
        ask(question("Yes.", RUBRIC), question("No.", RUBRIC), model=broken_model)


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        (question("Yes.", GROUNDED), "cannot check groundedness in a case with no context"),
        (question("word " * 30_000, RUBRIC), "150,000 characters"),
        (question("可以在30天内退货。", RUBRIC), "only the Latin alphabet"),
    ],
)
def test_a_case_that_cannot_be_judged_is_an_error(broken_model, asked, cause):
    asked = replace(asked, response=replace(asked.response, expected_response=None))
    (judged,) = ask(asked, model=broken_model)
    assert judged.grade is None
    assert cause in judged.error


def test_an_endless_check_is_refused_and_a_damaged_model_names_its_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("EVENHAND_CACHE", str(tmp_path / "cache"))
    model = str(write_tiny_t5(tmp_path / "tiny"))
    endless = RUBRIC.replace(
        themes=({"name": "x", "check": ["Is it " + "very " * 3000 + "good?"]},)
    )
    assert "Shorten the check" in ask(question("Yes.", endless), model=model)[0].error
    (converted(model, SILENT) / "model.bin").write_bytes(b"")
    with pytest.raises(Halt, match=r"Delete .*cache"):
        ask(question("Yes.", RUBRIC), model=model)


def test_the_cache_key_follows_what_is_asked_and_nothing_else():
    key = LocalJudge().cache_key
    base = question("Yes.", RUBRIC)
    assert key(base) == key(replace(base, repeat=1, rubric=RUBRIC.replace(name="copy")))
    others = [
        base,
        question("No.", RUBRIC),
        question("Yes.", RUBRIC, context="More."),
        question("Yes.", GROUNDED),
        question("Yes.", GROUNDED.replace(themes=({"name": "groundedness", "check": ["Ok?"]},))),
        question("Yes.", instructions="Must agree."),
        question("Yes.", instructions="Must not agree."),
        question("Yes."),
    ]
    keys = {*map(key, others), LocalJudge("google/flan-t5-large").cache_key(base)}
    assert len(keys) == len(others) + 1


def test_caveats_name_what_the_rubric_depends_on():
    (general,) = LocalJudge().caveats(RUBRIC)
    assert "does not read" not in general
    assert general.startswith("The embedded judge is small and knows English best. ")
    general, particular = LocalJudge().caveats(builtin_rubrics()["status-report"])
    assert "does not read grade definitions" in general
    assert "at chance on style (professional tone" in particular
