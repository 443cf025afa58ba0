"""The list of runs, one case in full, and a dry run."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.rule import Rule
from rich.text import Text

from evenhand.domain.conversation import Scope, Turn
from evenhand.domain.judgement import Judgement
from evenhand.domain.result import Result
from evenhand.domain.run import Mode, Status
from evenhand.domain.scale import PASS_FAIL
from evenhand.domain.wording import counted
from evenhand.reports.cost_words import foreseen
from evenhand.reports.json import to_json
from evenhand.reports.terminal.conversation import render_chat
from evenhand.reports.terminal.layout import BLANK, clipped, heading, labelled, plain_table
from evenhand.reports.text import local_time, printable
from evenhand.store.runs import NO_RUNS
from evenhand.workflows.results.inspection import Explanation, ResultDetail, RunEntry, RunList
from evenhand.workflows.runs.estimate import ASSUMED_ANSWER_WORDS, Estimate


def render_runs(listing: RunList) -> RenderableType:
    if not listing.runs:
        return Text(NO_RUNS)
    table = plain_table("Run", "When", "Mode", "What", "Outcome", right=("Run",), fill="What")
    for entry in listing.runs:
        again = f" (rerun of {entry.rerun_of})" if entry.rerun_of else ""
        table.add_row(
            str(entry.run),
            local_time(entry.created_at),
            entry.mode,
            Group(
                clipped(f"{entry.name}{again}"),
                clipped(", ".join([*entry.rubrics, entry.judge]), "dim"),
            ),
            _outcome(entry),
        )
    return table


def render_estimate(estimate: Estimate) -> RenderableType:
    rows = [("Cases", f"{estimate.cases:,}")]
    tokens = f"about {estimate.input_tokens:,} for the judge to read"
    if estimate.agent:
        rows.append(("Agent", f"{counted(estimate.agent_calls, 'call')} to {estimate.agent}"))
        tokens += f", if an answer has {ASSUMED_ANSWER_WORDS} words"
    calls = f"{counted(estimate.judge_calls, 'call')} to {estimate.judge}"
    rows += [("Judge", f"{calls}; {estimate.cached:,} already cached"), ("Tokens", tokens)]
    rows.append(("Cost", foreseen(estimate.cost.usd)))
    return Group(heading("Dry run", "nothing was called or stored"), labelled(*rows))


def render_explanation(explanation: Explanation, *, full: bool = False) -> RenderableType:
    """Unless `full`, a conversation is shortened, and the judge's prompt and reply left out."""
    parts: list[RenderableType] = []
    shown: tuple[Turn, ...] = ()
    for detail in explanation.details:
        result = detail.result
        repeat = f"repeat {result.repeat + 1}" if explanation.details[-1].result.repeat else None
        aside = ", ".join(filter(None, (f"run {explanation.run}", result.rubric, repeat)))
        parts.append(heading(f"Case {result.case}", aside))
        rows = [("Verdict", _verdict(result, explanation.mode))]
        if (turns := _whole_conversation(detail)) and turns != shown:
            shown = turns
            parts += [labelled(rows.pop()), BLANK]
            parts += [render_chat(turns, detail.scope, unfolded=full), BLANK]
        parts.append(labelled(*rows, *_facts(detail)))
        # The reply is all there is to go by where no grade could be read from it.
        for judgement in detail.judgements if full or result.error else ():
            parts += _exchange(judgement, with_prompt=full)
        parts.append(BLANK)
    if not full and (shown or any(detail.judgements for detail in explanation.details)):
        turns_too = ", and every turn whole" * bool(shown)
        parts += [Text(f"--full adds the judge's exact prompt and reply{turns_too}.", "dim"), BLANK]
    return Group(*parts[:-1])


def _whole_conversation(detail: ResultDetail) -> tuple[Turn, ...]:
    response = detail.response
    if response and (response.turns or detail.scope is Scope.CONVERSATION):
        return response.conversation
    return ()


def _outcome(entry: RunEntry) -> str:
    counts = entry.counts
    # In refinement mode a pass count would give away what the judge said.
    done = f"{counts.passed:,} of {counts.checked:,} passed"
    lines = [done if entry.mode is Mode.TESTING else f"{counts.checked:,} graded"]
    if entry.status is not Status.FINISHED:
        lines.append(f"{entry.status}, {entry.pending:,} to do")
    elif counts.error or counts.skipped:
        lines.append(f"{counted(counts.error, 'error')}, {counts.skipped:,} skipped")
    return "\n".join(lines)


def _verdict(result: Result, mode: Mode) -> str:
    """Passing decides nothing in a run that measures the judge, so there it is not mentioned."""
    outcome = f"{result.outcome or 'not run'}.".capitalize()
    if result.grade is None:
        return outcome
    said = f"The judge gave {result.shown(result.grade)}"
    if result.raw_grade != result.grade:
        said += f", corrected from {result.shown(result.raw_grade)}"
    if result.human_grade is not None:
        said += f", and people gave {result.shown(result.human_grade)}"
    if mode is Mode.REFINEMENT:
        return f"{said}."
    needed = "" if result.scale == PASS_FAIL else f" It takes {result.passing_grade} to pass."
    return f"{outcome} {said}.{needed}"


def _facts(detail: ResultDetail) -> Iterator[tuple[str, str]]:
    result, response = detail.result, detail.response
    facts: list[tuple[str, str | None]] = []
    if result.steps:
        for step in result.steps:
            finding = step.finding
            why = finding.error or finding.rationale or ""
            critical = ", critical" * step.critical
            facts += [
                ("User", step.utterance),
                ("Agent", step.response),
                ("Step", f"{step.case}{critical}: {step.outcome_in_words}. {why}"),
            ]
    elif response:
        if not _whole_conversation(detail):
            facts += [(turn.speaker, turn.text) for turn in response.conversation]
        facts += [("Expected", response.expected_response), ("Context", response.context)]
    else:
        facts.append(("User", result.utterance))
    for reply in detail.replies:
        facts += [("Topic", reply.topic), ("Tools", ", ".join(reply.tools or ()))]
    facts.append(("Why", result.error or result.rationale))
    for rating in detail.ratings:
        how = f"{rating.occasion.replace('_', ' ')}{'' if rating.blind else ', not blind'}"
        given = f"{result.shown(rating.grade)} by {rating.rater}"
        facts.append(("Rating", f"{given} ({how}) {rating.reason or ''}"))
    return ((label, value) for label, value in facts if value)


def _exchange(judgement: Judgement, *, with_prompt: bool) -> Iterator[RenderableType]:
    prompt = judgement.prompt if with_prompt else None
    for title, text in (
        ("Prompt: instructions", prompt and prompt.instructions),
        ("Prompt: the case", prompt and prompt.case),
        ("Reply", judgement.reply),
    ):
        if text:
            yield Rule(title, align="left", style="dim")
            yield Text(printable(text))
    sent = f"; sent {to_json(judgement.parameters)}" if judgement.parameters else ""
    yield Text(
        printable(
            f"{judgement.model or 'Unnamed model'}: {judgement.input_tokens:,} tokens in, "
            f"{judgement.output_tokens:,} out, {judgement.seconds:.2f} s{sent}"
        ),
        "dim",
    )
