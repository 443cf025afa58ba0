"""From what a user asked for to a checked brief. Nothing here makes a call or a change."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict

from evenhand.domain.errors import EvenhandError
from evenhand.domain.events import Listener
from evenhand.domain.fix import Fix, Remark
from evenhand.domain.proposal import Lever
from evenhand.domain.rubric import Rubric
from evenhand.domain.run import Run
from evenhand.formats.rubric_file import read_rubric
from evenhand.judges.registry import is_chat_model
from evenhand.judges.settings import JudgeSettings
from evenhand.workflows.project.settings import Settings, load_settings
from evenhand.workflows.refinement.evidence import Evidence
from evenhand.workflows.refinement.rewording import portable

_LIMITS = {"candidates": (1, 10), "rounds": (1, 10), "budget": (1_000, 10_000_000)}
"""The default and the most."""


class RefineOptions(TypedDict, total=False):
    """Named as the flags are. One that is left out or None takes its default."""

    proposer: str | None
    candidates: int | None
    rounds: int | None
    budget: int | None
    no_more_misses: bool | None
    concurrency: int | None
    rpm: int | None
    max_tokens: int | None
    timeout: float | None
    target: float | str | None
    exact_target: float | str | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Brief:
    """What to try, and within what limits."""

    by: frozenset[Lever]
    edited: Rubric | None = None
    """A hand edit, which is then the only text."""
    proposer: str | None
    candidates: int
    rounds: int
    budget: int
    no_more_misses: bool
    """Refuse a change that passes more of the responses that people failed."""
    settings: JudgeSettings
    first_attempt: int = 0


def settings_for(run: Run, options: RefineOptions) -> Settings:
    """The judge is asked as the run asked it, unless an option says otherwise."""
    own = {"proposer", "no_more_misses", *_LIMITS}
    given = {name: value for name, value in options.items() if name not in own}
    return load_settings().overridden(**run.plan.judge_settings).overridden(**given)


def brief_for(
    evidence: Evidence,
    by: str | Sequence[str] | None,
    edit: Rubric | str | Path | None,
    options: RefineOptions,
    listener: Listener,
) -> Brief:
    asked = None if by is None else _levers(by)
    edited = None if edit is None else _edited(evidence, edit)
    if edited is None:
        levers = _usable(asked or frozenset(Lever), evidence.run, listener)
    elif (levers := asked or frozenset()) - {Lever.CORRECTION}:
        raise EvenhandError(
            "A hand edit is tested as it is.",
            Fix("Add nothing, or only a correction", by="correction"),
        )
    return Brief(
        by=levers,
        edited=edited,
        proposer=options.get("proposer"),
        candidates=_limit("candidates", options.get("candidates")),
        rounds=_limit("rounds", options.get("rounds")),
        budget=_limit("budget", options.get("budget")),
        no_more_misses=bool(options.get("no_more_misses")),
        settings=settings_for(evidence.run, options).judge_settings,
    )


def _levers(by: str | Sequence[str]) -> frozenset[Lever]:
    typed = by if isinstance(by, str) else ",".join(by)
    names = set(typed.lower().replace(",", " ").split())
    if not names or not names <= set(Lever):
        raise EvenhandError(
            f"There is no way of refining called {typed[:60]!r}.",
            Fix("Choose among examples, wording and correction", by="examples,wording"),
        )
    return frozenset(map(Lever, names))


def _usable(levers: frozenset[Lever], run: Run, listener: Listener) -> frozenset[Lever]:
    if levers == {Lever.CORRECTION} or is_chat_model(run.plan.judge):
        return levers
    why = Remark(
        f"With the judge {run.judge_name}, only a correction applies. A chat model as judge "
        "(openai:, azure:, anthropic: or ollama:) would also learn from examples and reworded "
        "grade definitions.",
        Fix("Try one", "rerun", run.id, judge="openai:MODEL"),
    )
    if Lever.CORRECTION not in levers:
        raise EvenhandError(why, Fix("For now, fit a correction", by="correction"))
    listener.notice(why)
    return frozenset({Lever.CORRECTION})


def _edited(evidence: Evidence, edit: Rubric | str | Path) -> Rubric:
    base = evidence.version.rubric
    given = portable(edit) if isinstance(edit, Rubric) else read_rubric(edit)
    if evidence.run.plan.judge.strip().lower().startswith("recorded"):
        raise EvenhandError(
            "Recorded grades cannot change with the rubric's text, so an edit cannot be tested.",
            Fix("Judge the run first", "rerun", evidence.run.id, judge="J"),
        )
    if given.scale != base.scale:
        raise EvenhandError(
            f"The edit's scale is {given.scale}, but people graded these cases on {base.scale}. "
            "Keep the scale, or grade them again on the new one."
        )
    if given.text_fingerprint == base.text_fingerprint:
        raise EvenhandError(
            f"The edit reads the same as {evidence.version.label}, so there is nothing to test. "
            "Change its description, themes, grades or examples."
        )
    return given.replace(name=base.name, criterion=base.criterion)


def _limit(name: str, given: int | None) -> int:
    default, most = _LIMITS[name]
    if given is not None and not 1 <= given <= most:
        raise EvenhandError(
            f"{given:,} is out of range for {name}.", Fix(f"Give 1 to {most:,}", **{name: True})
        )
    return given or default
