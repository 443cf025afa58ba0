"""About what a refinement will cost, worked out without a call."""

from evenhand.domain.cost import Cost, Tokens, total
from evenhand.judges.registry import open_chat_model, open_judge
from evenhand.workflows.judging.cost import expected_tokens, expected_usd
from evenhand.workflows.judging.questions import question_about
from evenhand.workflows.refinement.budget import CALLS_TO_PROPOSE
from evenhand.workflows.refinement.examples import choose_examples
from evenhand.workflows.refinement.plan import Plan
from evenhand.workflows.refinement.rewording import longest_allowed

_NEW_TEXT_TOKENS = 600
"""What a rubric gains by being written afresh."""
_PROPOSAL_TOKENS = 1000
_CASES_SAMPLED = 30


def expected_cost(plan: Plan) -> Cost:
    """If no answer is cached, and none has to be asked for twice."""
    if not plan.allowance.recipes:
        return Cost(0.0)
    return Cost(total(_of_judging(plan), _of_writing(plan)))


def _of_judging(plan: Plan) -> float | None:
    evidence, allowance = plan.evidence, plan.allowance
    judge = open_judge(evidence.run.plan.judge, plan.brief.settings, keys_needed=False)
    plain = plan.brief.edited or evidence.version.rubric
    chosen = choose_examples(evidence, plan.marks, evidence.cases)
    shown = plain.replace(examples=(*plain.examples, *(one.example for one in chosen)))
    sample = [
        expected_tokens(
            judge, question_about(case.response, shown if recipe.examples else plain, evidence.form)
        )
        + Tokens(input=0 if recipe.wording is None else _NEW_TEXT_TOKENS)
        for recipe in allowance.recipes
        for case in allowance.cases[:: 1 + len(allowance.cases) // _CASES_SAMPLED]
    ]
    usd = expected_usd(judge, len(sample), sum(sample, Tokens()))
    return usd and usd * (allowance.most_calls - allowance.proposer_calls) / len(sample)


def _of_writing(plan: Plan) -> float | None:
    if not (calls := plan.allowance.proposer_calls // CALLS_TO_PROPOSE):
        return 0.0
    # Loaded here, since a correction alone needs no client for hosted models.
    from evenhand.workflows.refinement.proposer import ask_for_wording

    evidence, base = plan.evidence, plan.evidence.version.rubric
    spec = plan.brief.proposer or evidence.run.plan.judge
    proposer = open_chat_model(spec, plan.brief.settings, keys_needed=False)
    marked = [mark.example for mark in plan.marks]
    ask = ask_for_wording(base, evidence.cases, marked, attempt=0, most=longest_allowed(base))
    each = proposer.price(Tokens(ask.prompt.tokens, _PROPOSAL_TOKENS))
    return each and each * calls
