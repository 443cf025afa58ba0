"""What test, align, rerun and report do with a finished report."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import typer

from evenhand.domain.errors import EvenhandError

if TYPE_CHECKING:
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
        from evenhand.cli.output import complain, show
        from evenhand.reports.terminal.run import render_run, results_shown
        from evenhand.workflows.grading.blindness import note_seen_here

        self._write_files(report)
        render = partial(
            render_run, every_case=self.every_case, reveal=self.reveal, details=self.details
        )
        show(report, render, self.as_json)
        if not self.as_json:
            shown = results_shown(report, every_case=self.every_case, reveal=self.reveal)
            note_seen_here(report.run, shown, self.workspace)
        if report.stopped_by and self.as_json:
            complain(report.stopped_by)
        raise typer.Exit(report.gate.exit_status)

    def _write_files(self, report: "RunReport") -> None:
        if self.junit:
            from evenhand.reports.junit import junit_xml

            _write(self.junit, junit_xml(report))
        if self.summary:
            from evenhand.reports.markdown import summary

            _write(self.summary, summary(report))
        if self.html:
            from evenhand.reports.html.report import html_report
            from evenhand.workflows.grading.blindness import note_seen_here
            from evenhand.workflows.trust.dossier import dossier

            whole = dossier(report, workspace=self.workspace)
            _write(self.html, html_report(whole))
            note_seen_here(report.run, whole.worst, self.workspace)


def _write(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", errors="replace")
    except OSError as fault:
        raise EvenhandError(
            f"Cannot write {path}: {fault.strerror}. The run is saved; `evenhand report` can "
            "write the file elsewhere."
        ) from None
