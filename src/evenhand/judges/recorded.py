"""A judge that repeats the grades which another tool gave."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from evenhand.domain.case import RecordedGrade
from evenhand.domain.errors import EvenhandError, Halt
from evenhand.domain.fix import Fix
from evenhand.domain.judgement import Judgement, Question
from evenhand.domain.names import canonical
from evenhand.domain.rubric import Rubric
from evenhand.domain.wording import listed
from evenhand.domain.written_grade import off_scale
from evenhand.formats.recorded import read_recorded_grades

MOST_NAMES_LISTED = 12


class RecordedJudge:
    """Takes what follows "recorded:": nothing for the cases' own grades, FILE or FILE#NAME."""

    concurrency = 64

    def __init__(self, source: str) -> None:
        self._file, self._judge = _split(source)
        self._by_case: dict[str, list[RecordedGrade]] | None = None
        self._criteria: set[str | None] = set()
        self._on_scale: set[str] = set()
        if self._file:
            self._read()

    @property
    def name(self) -> str:
        """A judge that the file names is the same judge in any file, so a correction fitted on
        one set applies to the next. Of an unnamed one, only the file tells whose grades they are.
        """
        if self._judge:
            return f"recorded:#{self._judge}"
        return f"recorded:{Path(self._file).as_posix()}" if self._file else "recorded"

    def cache_key(self, question: Question) -> None:
        return None

    def estimate_tokens(self, question: Question) -> int:
        return 0

    def price(self, input_tokens: int, output_tokens: int | None) -> float:
        return 0.0

    def caveats(self, rubric: Rubric) -> list[str]:
        """Raises Halt if the file could grade no case on this rubric, or is on another scale."""
        if self._by_case is not None and not self._criteria & {None, rubric.criterion_name}:
            whose = f" by {self._judge}" if self._judge else ""
            raise Halt(
                f"{self._file} has no grades{whose} for the criterion {rubric.criterion_name!r}, "
                f"only for {_listed(self._criteria)}. Use a rubric of that name, or set "
                "`criterion:` in this one."
            )
        if rubric.criterion_key not in self._on_scale:
            self._refuse_other_scale(rubric)
            self._on_scale.add(rubric.criterion_key)
        return []

    async def judge(self, question: Question) -> Judgement:
        if question.rubric is None:
            return Judgement(skipped="Recorded grades serve only cases that have a rubric.")
        self.caveats(question.rubric)
        grades = _on_criterion(self._grades_for(question), question.rubric.criterion_name)
        if not grades:
            return Judgement(skipped="No grade was recorded for this case.")
        if len({recorded.grade for recorded in grades}) > 1:
            different = _listed(str(recorded.grade) for recorded in grades)
            return Judgement(error=f"This case has several recorded grades: {different}. Keep one.")
        given, scale = grades[0], question.rubric.scale
        if fault := off_scale(given.grade, scale):
            return Judgement(error=f"The recorded grade is off the scale {scale}: {fault}.")
        if given.score is not None and not scale.lowest <= given.score <= scale.highest:
            return Judgement(error=f"The recorded score {given.score:g} is off the scale {scale}.")
        return Judgement(
            grade=int(given.grade), score=given.score, rationale=given.rationale, model=self._judge
        )

    def from_cache(self, question: Question, stored: Judgement) -> Judgement:
        return stored

    async def aclose(self) -> None:
        pass

    def _refuse_other_scale(self, rubric: Rubric) -> None:
        for case, grades in (self._by_case or {}).items():
            for given in _on_criterion(grades, rubric.criterion_name):
                if fault := off_scale(given.grade, rubric.scale, rubric.name):
                    raise Halt(f"{self._file}, case {case!r}: {fault}.")

    def _grades_for(self, question: Question) -> Sequence[RecordedGrade]:
        if self._by_case is not None:
            return self._by_case.get(question.response.case, ())
        if self._judge:
            raise Halt(f"Name the file with this judge's grades: recorded:FILE#{self._judge}.")
        return question.recorded_grades

    def _read(self) -> None:
        everything = read_recorded_grades(Path(self._file))
        judges = {grade.judge for grades in everything.values() for grade in grades}
        self._judge = self._choose(judges)
        self._by_case = {
            case: [grade for grade in grades if grade.judge == self._judge]
            for case, grades in everything.items()
        }
        self._criteria = {_criterion(g) for grades in self._by_case.values() for g in grades}

    def _choose(self, judges: set[str | None]) -> str | None:
        named = sorted(judge for judge in judges if judge)
        if self._judge is None:
            if len(judges) == 1:
                return next(iter(judges))
            raise EvenhandError(
                f"{self._file} holds the grades of several judges: {_listed(judges)}.",
                Fix("Pick one", judge=f"recorded:{self._file}#{named[0]}"),
            )
        if self._judge in named:
            return self._judge
        alike = [judge for judge in named if canonical(judge) == canonical(self._judge)]
        if len(alike) == 1:
            return alike[0]
        fix = f"Its judges are {_listed(named)}." if named else "It names none: leave out #NAME."
        raise EvenhandError(f"{self._file} has no judge called {self._judge!r}. {fix}")


def _split(source: str) -> tuple[str, str | None]:
    """A path may hold a # of its own."""
    if "#" not in source or Path(source).is_file():
        return source, None
    file, _, judge = source.rpartition("#")
    return file.strip(), judge.strip() or None


def _criterion(grade: RecordedGrade) -> str | None:
    return canonical(grade.criterion) if grade.criterion else None


def _on_criterion(grades: Sequence[RecordedGrade], criterion: str) -> list[RecordedGrade]:
    """Those given for this criterion, or else those given for none in particular."""
    exact = [grade for grade in grades if _criterion(grade) == criterion]
    return exact or [grade for grade in grades if not grade.criterion]


def _listed(names: Iterable[str | None]) -> str:
    return listed(sorted({name or "(unnamed)" for name in names}), MOST_NAMES_LISTED)
