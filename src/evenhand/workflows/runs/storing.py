"""Putting a blueprint into the workspace, and taking it out if the run never starts."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from evenhand.domain import grading_rules as rules
from evenhand.domain.case import Case
from evenhand.domain.events import Listener
from evenhand.domain.fingerprint import fingerprint
from evenhand.domain.fix import Fix, Remark
from evenhand.domain.response import Reply, Response
from evenhand.domain.rubric import RubricVersion
from evenhand.domain.run import Plan, Run
from evenhand.store import responses, rubrics, runs, trials, validations
from evenhand.store.sql import batches
from evenhand.store.trials import Slot, Trial
from evenhand.store.workspace import Workspace
from evenhand.workflows.rubrics.resolve import FoundRubric
from evenhand.workflows.rubrics.saving import grades_left_behind
from evenhand.workflows.runs.blueprint import Blueprint, is_recorded


@dataclass(frozen=True, slots=True)
class StoredRun:
    run: Run
    new_versions: tuple[int, ...]
    """Rubric versions that were stored for it."""


def signature(blueprint: Blueprint, judge_name: str) -> str:
    """What makes two runs the same run, to --resume."""
    plan = blueprint.plan
    return fingerprint(
        [plan.mode, judge_name, plan.agent, plan.passing_grade, plan.repeat, blueprint.rerun_of],
        [rubric.fingerprint for rubric in blueprint.rubrics],
        [trials.case_key(case) for case in blueprint.case_set.cases],
        *["reasons"] * plan.reasons,
    )


def store_run(
    store: Workspace, blueprint: Blueprint, judge_name: str, listener: Listener
) -> StoredRun:
    new_versions: list[int] = []

    def version_of(found: FoundRubric) -> RubricVersion:
        if isinstance(found, RubricVersion):
            return found
        if known := rubrics.with_content(db, found):
            validations.adopt(db, found)
            latest = rubrics.find(db, found.name)
            if latest and latest.number > known.number:
                listener.notice(
                    Remark(
                        f"This rubric is {known.label}, and {latest.label} is newer.",
                        Fix("Use that", rubric=found.name),
                    )
                )
            return known
        if left := grades_left_behind(db, found):
            listener.notice(left)
        added = rubrics.add_version(db, found)
        new_versions.append(added.id)
        return added

    marker = signature(blueprint, judge_name)
    with store.writing() as db:
        own = [version_of(found) for found in blueprint.own]
        named = {name: version_of(found) for name, found in blueprint.named.items()}
        plan = replace(
            blueprint.plan,
            rubrics=tuple(version.id for version in own),
            case_rubrics={name: version.id for name, version in named.items()},
        )
        run = runs.add(db, blueprint.case_set.name, plan, judge_name, marker, blueprint.rerun_of)
        cases = () if blueprint.earlier else blueprint.case_set.cases
        given = filter(None, (recorded_response(case, plan) for case in cases))
        keys = store_responses(db, given, plan.has_ids)
        trials.add(db, run.id, _trials(blueprint, own, named, keys))
    return StoredRun(run, tuple(new_versions))


def take_back(store: Workspace, stored: StoredRun) -> None:
    with store.writing() as db:
        runs.remove(db, stored.run.id)
        rubrics.remove_unused(db, stored.new_versions)


def recorded_response(case: Case, plan: Plan) -> Response | None:
    """The response that a case brings along; for a conversation, its last."""
    last = case.steps[-1] if case.steps else case
    reply = last.recorded_reply or (Reply(messages=()) if is_recorded(plan) else None)
    if plan.agent is not None or reply is None:
        return None
    response = rules.response_of(last, reply)
    return replace(response, case=case.id) if case.steps else response


def store_responses(db: Connection, given: Iterable[Response], has_ids: bool) -> dict[str, str]:
    """Store responses that came with their cases, and give their keys by case id."""
    keys: dict[str, str] = {}
    occurrences: Counter[str] = Counter()
    taken: set[str] = set()
    for batch in batches(given):
        if has_ids:
            keyed = [(response.key, response) for response in batch]
        else:
            known = zip(batch, responses.keys_alike(db, batch), strict=True)
            keyed = [(_key_by_content(r, alike, occurrences, taken), r) for r, alike in known]
        keys |= zip((response.case for response in batch), responses.add(db, keyed), strict=True)
    return keys


def _key_by_content(
    response: Response, alike: Sequence[str], occurrences: Counter[str], taken: set[str]
) -> str:
    """Without ids, a response is whichever stored one says the same, so sorting moves no grade."""
    content = response.whole_fingerprint
    key = response.anonymous_key(occurrences[content])
    occurrences[content] += 1
    if key in taken or key not in alike:
        key = next((other for other in alike if other not in taken), key)
    taken.add(key)
    return key


def _trials(
    blueprint: Blueprint,
    own: Sequence[RubricVersion],
    named: Mapping[str, RubricVersion],
    keys: Mapping[str, str],
) -> Iterator[Trial]:
    plan = blueprint.plan
    number = position = 0
    for case in blueprint.case_set.cases:
        versions = rules.rubrics_for(case, plan.mode, own, named)
        for repeat in range(plan.repeat):
            slots = [
                Slot(
                    position=position + offset,
                    rubric_version_id=version.id if version else None,
                    criterion=version.rubric.criterion_key if version else None,
                    passing_grade=plan.passing_grade_of(case, version.rubric) if version else None,
                )
                for offset, version in enumerate(versions)
            ]
            earlier = blueprint.earlier.get(number)
            yield Trial(
                number=number,
                repeat=repeat,
                case=case,
                slots=slots,
                response_key=earlier.response_key if earlier else keys.get(case.id),
                replies=earlier.replies if earlier else None,
            )
            number += 1
            position += len(slots)
