"""What test, align, rerun and report do with a finished report."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import typer

from evenhand.domain.errors import EvenhandError
from evenhand.domain.fix import Fix

if TYPE_CHECKING:
    from evenhand.store.workspace import Workspace
    from evenhand.workflows.grading.blindness import Shown
    from evenhand.workflows.results.report import RunReport

# A report must never replace the cases, a rubric or the settings.
_INPUT_SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl", ".json", ".yaml", ".yml", ".toml")


@dataclass(frozen=True, slots=True, kw_only=True)
class Outputs:
    workspace: str | None
    as_json: bool
    every_case: bool = False
    details: bool = False
    reveal: bool = False
    junit: Path | None = None
    summary: Path | None = None
    html: Path | None = None

    def __post_init__(self) -> None:
        for flag, path, example in (
            ("--junit", self.junit, "results.xml"),
            ("--summary", self.summary, "summary.md"),
            ("--html", self.html, "report.html"),
        ):
            if path and path.is_dir():
                raise EvenhandError(f"{path} is a folder. Name a file to write.")
            if path and path.suffix.lower() in _INPUT_SUFFIXES:
                raise EvenhandError(
                    f"{flag} does not write {path.suffix} files. Name one such as {example}."
                )

    def finish(self, report: "RunReport") -> NoReturn:
        from evenhand.cli.disclosure import disclose
        from evenhand.cli.output import complain, show
        from evenhand.reports.terminal.run import render_run

        self._write_files(report)
        status = report.gate.exit_status
        disclose(self.workspace, partial(self._shown, report), self.as_json, status=status)
        render = partial(
            render_run, every_case=self.every_case, reveal=self.reveal, details=self.details
        )
        show(report, render, self.as_json)
        if report.stopped_by and self.as_json:
            complain(report.stopped_by)
        raise typer.Exit(status)

    def _shown(self, report: "RunReport", store: "Workspace") -> "Shown":
        from evenhand.reports.terminal.run import results_shown
        from evenhand.workflows.grading import blindness

        every_case, reveal = self.every_case or self.as_json, self.reveal or self.as_json
        listed = results_shown(report, every_case=every_case, reveal=reveal)
        matrices = blindness.of_matrices(store, report.run) if self.details else set()
        return blindness.of_results(store, report.run, listed) | matrices

    def _write_files(self, report: "RunReport") -> None:
        from evenhand.cli.disclosure import disclose
        from evenhand.workflows.grading.blindness import of_results

        if self.junit:
            from evenhand.reports.junit import junit_xml

            _write(self.junit, junit_xml(report))
        if self.summary:
            from evenhand.reports.markdown import MOST_LISTED, summary

            _write(self.summary, summary(report))
            failed = [r for r in report.results if r.outcome == "failed"][:MOST_LISTED]
            disclose(self.workspace, lambda store: of_results(store, report.run, failed), ask=False)
        if self.html:
            from evenhand.reports.html.report import html_report
            from evenhand.workflows.trust.dossier import dossier
            from evenhand.workflows.trust.quoted_cases import quoted_by_report

            whole = dossier(report, workspace=self.workspace)
            _write(self.html, html_report(whole))
            disclose(self.workspace, lambda store: quoted_by_report(store, whole), ask=False)


def _write(path: Path, text: str) -> None:
    from evenhand.formats.sheets import write_text

    with suppress(OSError):  # Writing says what is wrong.
        path.parent.mkdir(parents=True, exist_ok=True)
    try:
        write_text(path, text)
    except EvenhandError as fault:
        fix = Fix("The run is saved. Write the file elsewhere", "report")
        raise EvenhandError(str(fault), fix) from None
