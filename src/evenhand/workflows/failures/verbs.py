"""The verb `failures`."""

from dataclasses import replace

from evenhand.domain.errors import EvenhandError
from evenhand.domain.events import SILENT, Listener
from evenhand.domain.fix import Fix, Remark
from evenhand.domain.names import canonical
from evenhand.domain.run import Run
from evenhand.domain.wording import counted, listed
from evenhand.judges.hosted.chat import ChatModel
from evenhand.judges.registry import is_chat_model, open_chat_model
from evenhand.store import results, runs
from evenhand.store.workspace import Workspace
from evenhand.workflows.failures import kinds
from evenhand.workflows.failures.sorting import Sorting, Spent
from evenhand.workflows.project.event_loop import run_blocking
from evenhand.workflows.project.opening import WorkspaceLike, opened
from evenhand.workflows.project.settings import load_settings
from evenhand.workflows.results.by_rubric import versions_by_name
from evenhand.workflows.results.failures import Failures, failed_in, failures_of
from evenhand.workflows.rubrics.saving import save_rubric

USUAL_LIMIT = 1000


def failures(
    run: int | None = None,
    *,
    rubric: str | None = None,
    judge: str | None = None,
    limit: int = USUAL_LIMIT,
    dry_run: bool = False,
    rename: tuple[str, str] | None = None,
    merge: tuple[str, str] | None = None,
    to_rubric: str | None = None,
    workspace: WorkspaceLike = None,
    listener: Listener = SILENT,
) -> Failures:
    """Sort a run's failed cases into kinds. What is sorted is kept, so asking again is free.

    `judge` names the model that sorts, if not the run's; `limit` is the most cases a rubric to
    give it at once. With `rename`, `merge` or `to_rubric`, only that is done.
    """
    edits = sum(one is not None for one in (rename, merge, to_rubric))
    if edits > 1:
        raise EvenhandError("Rename, merge or make a rubric: one change at a time.")
    if limit < 1:
        raise EvenhandError("The limit must be 1 or more.")
    if edits and dry_run:
        raise EvenhandError("A dry run tells what sorting would cost, and changes no kind.")
    saved, spent = None, Spent()
    with opened(workspace, create=False) as store:
        with store.reading() as db:
            found = runs.get(db, run)
            names = list(versions_by_name(db, found))
        if rubric and not any(_is_meant(name, rubric) for name in names):
            raise EvenhandError(
                f"Run {found.id} has no grades on {rubric!r}.",
                f"Its rubrics: {listed(names) or 'none'}.",
            )
        if rename:
            with store.writing() as db:
                kinds.rename(db, found, rubric, *rename)
        elif merge:
            with store.writing() as db:
                kinds.merge(db, found, rubric, *merge)
        elif to_rubric is not None:
            with store.reading() as db:
                new = kinds.as_rubric(db, found, rubric, to_rubric)
            saved = save_rubric(
                new, note="From a kind of failure", based_on=0, workspace=store
            ).name
        if not (edits or store.read_only):
            spent = _sort(store, found, rubric, judge, limit, dry_run, listener)
        with store.reading() as db:
            shown = failures_of(db, found)
        if store.read_only and shown.unsorted:
            listener.notice("The workspace is read-only, so nothing more was sorted into kinds.")
    return replace(
        shown,
        kinds=[kind for kind in shown.kinds if _is_meant(kind.rubric, rubric)],
        counts=[one for one in shown.counts if _is_meant(one.rubric, rubric)],
        calls=spent.calls,
        usd=spent.usd,
        dry_run=dry_run,
        saved_rubric=saved,
    )


def _is_meant(name: str | None, wanted: str | None) -> bool:
    return wanted is None or canonical(name or "") == canonical(wanted)


def _sort(
    store: Workspace,
    run: Run,
    rubric: str | None,
    judge: str | None,
    limit: int,
    dry_run: bool,
    listener: Listener,
) -> Spent:
    if judge is not None and not is_chat_model(judge):
        raise EvenhandError(
            f"{judge} cannot name kinds of failure.", Fix("Name a chat model", judge="openai:MODEL")
        )
    with store.reading() as db:
        every = failed_in(db, run, results.of_run(db, run))
    parts = [part for part in every if _is_meant(part.name, rubric)]
    sortings, spent = [Sorting(store, run, part, listener) for part in parts], Spent()
    embedded = judge is None and run.plan.judge.partition(":")[0].strip().lower() == "local"
    for sorting in sortings:
        sorting.by_checks(embedded=embedded, write=not dry_run)
        sorting.keep_to(limit)
    if not (left := sum(len(sorting.left) for sorting in sortings)):
        if judge:
            listener.notice(f"No failure is left to sort, so {judge} was not asked.")
        return spent
    if not is_chat_model(spec := judge or run.plan.judge):
        listener.notice(
            Remark(
                f"It takes a chat model to read why {counted(left, 'case')} failed.",
                Fix("Name one", "failures", run.id, judge="openai:MODEL"),
            )
        )
        return spent
    settings = load_settings().overridden(**run.plan.judge_settings).judge_settings
    model = open_chat_model(spec, settings, listener=listener, keys_needed=not dry_run)
    if dry_run:
        for sorting in sortings:
            sorting.estimate(model, spent)
    else:
        run_blocking(_by_model(sortings, model, spent))
    return spent


async def _by_model(sortings: list[Sorting], model: ChatModel, spent: Spent) -> None:
    try:
        for sorting in sortings:
            if sorting.left:
                await sorting.by_model(model, spent)
    finally:
        await model.aclose()
