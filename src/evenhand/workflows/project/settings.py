"""Defaults for options. Flags beat the environment, which beats evenhand.toml."""

import os
import tomllib
from collections.abc import Callable, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, PositiveInt, ValidationError
from pydantic_core import ErrorDetails

from evenhand.agents.settings import AgentLimits, AgentSettings, Seconds
from evenhand.domain.alignment import Targets
from evenhand.domain.errors import EvenhandError, InputError, Problem
from evenhand.domain.names import canonical
from evenhand.domain.written_grade import GivenGrade
from evenhand.formats.text import FENCE, FENCED, read_text
from evenhand.judges.settings import JudgeSettings

FILE_NAME = "evenhand.toml"
DEFAULT_WORKSPACE = ".evenhand"
MOST_REPEATS = 100
NO_AGENT = "none"
OTHER_RUBRICS = "*"
_PASTED = {"\u00a0": "a no-break space", "\u201c": "a curly quotation mark"}


def _share(value: Any) -> float:
    text = str(value).strip()
    try:
        share = float(text[:-1]) / 100 if text.endswith("%") else float(text)
    except ValueError:
        share = -1
    if not 0 <= share <= 1:
        raise ValueError("give a share from 0 to 1, such as 0.9, or a percentage, such as 90%")
    return share


def _pass_rates(value: Any) -> float | dict[str, float]:
    """One rate for every rubric, or one for each: as a table, or as texts such as `tone=90%`."""
    if isinstance(value, Mapping):
        given = list(value.items())
    else:
        typed = value if isinstance(value, list | tuple) else [value]
        given = [str(one).rpartition("=")[::2] for one in typed]
    rates = {canonical(name) or OTHER_RUBRICS: _share(rate) for name, rate in given}
    if len(rates) < len(given):
        raise ValueError("give one rate for each rubric, and at most one for the rest")
    return rates[OTHER_RUBRICS] if rates.keys() == {OTHER_RUBRICS} else rates


Share = Annotated[float, BeforeValidator(_share)]
PassRates = Annotated[float | dict[str, float], BeforeValidator(_pass_rates)]
Names = Annotated[tuple[str, ...], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)]


class Settings(JudgeSettings):
    """Each field is a key of evenhand.toml and, as EVENHAND_FIELD, an environment variable."""

    workspace: str = Field(default=DEFAULT_WORKSPACE, repr=False)
    rubric: Names = ()
    passing_grade: GivenGrade | None = None
    repeat: int = Field(default=1, ge=1, le=MOST_REPEATS)
    reasons: bool = False
    max_cost: float | None = Field(default=None, ge=0)
    cache: bool = True
    rater: str | None = None

    judge: str = "local"
    judges: Names = ()
    """Further judges that the web app offers."""

    agent: str | None = None
    agents: dict[str, AgentSettings] = Field(default_factory=dict)
    agent_concurrency: PositiveInt | None = None
    agent_rpm: PositiveInt | None = None
    agent_rph: PositiveInt | None = None
    agent_timeout: Seconds | None = None

    target: Share = Targets().linear
    exact_target: Share | None = None
    min_pass_rate: PassRates | None = None
    min_human_pass_rate: Share | None = None
    max_errors: int = Field(default=0, ge=0)
    require_aligned: bool = False
    require_validated: bool = False

    map: dict[str, Names] = Field(default_factory=dict)
    """The column of each field, in cases files that have it."""
    map_ratings: dict[str, Names] = Field(default_factory=dict)

    folder: Path | None = None
    """Where evenhand.toml was found. Not itself a key."""

    @property
    def judge_settings(self) -> JudgeSettings:
        return JudgeSettings(**{name: getattr(self, name) for name in JudgeSettings.model_fields})

    @property
    def agent_limits(self) -> AgentLimits:
        return AgentLimits(**{n: getattr(self, f"agent_{n}") for n in AgentLimits.model_fields})

    @property
    def targets(self) -> Targets:
        return Targets(self.target, self.exact_target)

    def overridden(self, **options: object) -> Self:
        """With flags or arguments on top. None leaves a setting as it is."""
        if unknown := options.keys() - KEYS:
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
        given = {name: value for name, value in options.items() if value is not None}
        return self._with(given, lambda key: f"--{key.replace('_', '-')}")

    def _with(self, values: dict[str, Any], spell: Callable[[str], str]) -> Self:
        try:
            return self.model_validate(dict(self) | values)
        except ValidationError as fault:
            problems = (f"{spell(str(e['loc'][0]))}: {_explain(e)}" for e in fault.errors())
            raise EvenhandError("\n".join(problems)) from None


KEYS = Settings.model_fields.keys() - {"folder"}


def load_settings() -> Settings:
    """From the environment, and the nearest evenhand.toml at or above the current folder."""
    here = Path.cwd()
    found = next((f / FILE_NAME for f in (here, *here.parents) if (f / FILE_NAME).is_file()), None)
    settings = _read(found) if found else Settings()
    variables = {
        key: os.environ.get(_variable(key), "").strip()
        for key in KEYS - {"map", "map_ratings", "agents", "prices"}
    }
    return settings._with({key: value for key, value in variables.items() if value}, _variable)


def _variable(key: str) -> str:
    return f"EVENHAND_{key.upper()}"


def _read(path: Path) -> Settings:
    text = read_text(path)
    try:
        table = tomllib.loads(text)
    except tomllib.TOMLDecodeError as fault:
        raise InputError(str(path), [Problem("", _explain_syntax(fault, text))]) from None
    except RecursionError:
        raise InputError(str(path), [Problem("", "it is nested too deeply.")]) from None

    values: dict[str, Any] = {}
    problems = []
    for typed, value in table.items():
        key = canonical(typed).replace("-", "_")
        if key not in KEYS:
            close = get_close_matches(key, sorted(KEYS), n=1)
            hint = f"Did you mean {close[0]}?" if close else "Remove it."
            problems.append(Problem(f"key {typed}", f"there is no such setting. {hint}"))
        elif key in values:
            problems.append(Problem(f"key {typed}", f"{key} is already set. Keep one."))
        else:
            values[key] = value
    try:
        settings = Settings(**values, folder=path.parent)
    except ValidationError as fault:
        for error in fault.errors():
            problems.append(Problem(f"key {'.'.join(map(str, error['loc']))}", _explain(error)))
    if problems:
        raise InputError(str(path), problems)
    return _anchored(settings, path.parent)


def _explain_syntax(fault: tomllib.TOMLDecodeError, text: str) -> str:
    if text.startswith(FENCE):
        return FENCED
    if pasted := next((name for sign, name in _PASTED.items() if sign in text), None):
        return f"{fault}. The file holds {pasted}, as pasted text may; type a plain one there."
    return f"{fault}. Put text in quotes, and a Windows path in single quotes."


def _explain(error: ErrorDetails) -> str:
    """Never repeats the value, which may be a secret in the wrong place."""
    if error["type"] == "extra_forbidden":
        return "there is no such setting."
    if error["type"] in ("union_tag_not_found", "union_tag_invalid"):
        return 'set type to "python", "http", "openai", "directline" or "copilot-studio".'
    message = error["msg"].removeprefix("Value error, ").removeprefix("Input ")
    return f"{message[:1].lower()}{message[1:]}."


def _anchored(settings: Settings, folder: Path) -> Settings:
    """A path in the file is relative to the file, wherever the command is run."""

    def path(name: str) -> str:
        return name if folder == Path.cwd() else str(folder / Path(name).expanduser())

    def judge(spec: str) -> str:
        kind, _, rest = spec.partition(":")
        is_file = rest and (folder / rest.partition("#")[0]).exists()
        return f"{kind}:{path(rest)}" if is_file and kind in ("recorded", "local") else spec

    workspace = settings.workspace
    return settings.model_copy(
        update={
            "workspace": workspace if "://" in workspace else path(workspace),
            "rubric": tuple(path(r) if (folder / r).is_file() else r for r in settings.rubric),
            "judge": judge(settings.judge),
            "judges": tuple(map(judge, settings.judges)),
        }
    )
