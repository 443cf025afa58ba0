"""The Jinja environment that the report and the web app share."""

import re
from collections.abc import Callable
from datetime import UTC, datetime
from importlib.resources import files
from typing import Literal

from jinja2 import BaseLoader, ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from evenhand.domain.criterion import name_of, scale_of
from evenhand.domain.fix import Fix, Remark
from evenhand.domain.scale import ONE_TO_FIVE
from evenhand.domain.wording import counted, listed
from evenhand.formats.transcript import is_conversation, transcript
from evenhand.reports import cost_words, text
from evenhand.reports.html.markdown import safe_markdown

Form = Literal["percent", "decimal", "count"]

_TONES = {
    "good": ("passed", "aligned", "better", "validated", "clear", "finished"),
    "bad": ("failed", "not_aligned", "worse", "flaw", "fallen"),
    "warn": ("error", "too_few_cases", "not_proven", "unclear", "expired", "not_validated"),
}
_CITATION = re.compile(r"(?i)\bturns? \d{1,5}(?:(?:, and |, | and | to |[-\u2013])\d{1,5})*\b")
_JUDGES = {"local": "embedded judge", "recorded": "file's own judge"}
_TONE_OF = {value: tone for tone, values in _TONES.items() for value in values}


def environment(*loaders: BaseLoader) -> Environment:
    """Finds `pieces.html` and `charts.html`, after the templates of `loaders`."""
    jinja = Environment(
        loader=ChoiceLoader([*loaders, PackageLoader("evenhand.reports.html")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    jinja.filters.update(
        percent=text.percent,
        decimal=text.decimal,
        time=_time,
        one_line=text.one_line,
        counted=counted,
        listed=listed,
        markdown=safe_markdown,
        message=worded_html,
        transcript=transcript,
        is_conversation=is_conversation,
        citing=_citing,
        excerpt=_excerpt,
        opening=_opening,
        preview=_preview,
        judge_name=_judge_name,
        versioned=lambda label: re.sub(r"@(\d+)$", r" (version \1)", label),
        shown=_shown,
        span=_span,
        tick=_tick,
        sentence=lambda words: words[:1].upper() + words[1:],
        words=lambda value: str(value).replace("_", " "),
        tone=lambda value: _TONE_OF.get(value, "neutral"),
        criterion_name=name_of,
        scale_of=scale_of,
    )
    jinja.globals.update(
        amount=cost_words.amount,
        paid=cost_words.paid,
        foreseen=cost_words.foreseen,
        ONE_TO_FIVE=ONE_TO_FIVE,
    )
    return jinja


def stylesheet() -> str:
    return files("evenhand.reports.html").joinpath("static/evenhand.css").read_text("utf-8")


def worded_html(message: str, word: Callable[[Fix], str] = lambda fix: f"{fix.advice}.") -> Markup:
    """One of our own messages, with its fixes worded and what stands in backticks set as code."""
    safe = Remark(message).edited(escape).worded(lambda fix: escape(word(fix)))
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", safe))


def _citing(reason: str, turns: int) -> Markup:
    """With each turn that it cites, as in "turns 7 and 9", linked to the chat on the same page."""

    def link(number: re.Match[str]) -> str:
        known = 0 < int(number[0]) <= turns
        return f'<a href="#turn-{int(number[0])}">{number[0]}</a>' if known else number[0]

    return Markup(_CITATION.sub(lambda found: re.sub(r"\d+", link, found[0]), escape(reason)))


def _time(moment: datetime) -> Markup:
    """In UTC, which the web app's script turns into the reader's own zone."""
    utc = moment.astimezone(UTC)
    return Markup(f'<time datetime="{utc:%Y-%m-%dT%H:%MZ}">{utc:%Y-%m-%d %H:%M} UTC</time>')


def _excerpt(whole: str, length: int) -> str:
    """Both ends, since what is wrong with a response often comes last."""
    if len(whole) <= length * 1.2:
        return text.printable(whole)
    left_out = f"\n[{len(whole) - length:,} characters left out]\n"
    return text.printable(whole[: length - length // 3] + left_out + whole[-(length // 3) :])


def _opening(whole: str | None, length: int) -> str:
    """The first line, which is a reason's gist."""
    first, _, rest = (whole or "").strip().partition("\n")
    return text.one_line(f"{first} …" if rest else first, length)


def _preview(markdown: str | None, length: int) -> str:
    """The start of a response, without its markup."""
    return text.one_line(safe_markdown(markdown and markdown[: length * 4]).striptags(), length)


def _judge_name(spec: str, article: str = "the") -> str:
    return f"{article} {_JUDGES[spec]}" if spec in _JUDGES else spec


def _shown(value: float | None, form: Form) -> str:
    if form == "count" and value is not None:
        return f"{value:,}"
    return text.percent(value) if form == "percent" else text.decimal(value)


def _span(interval: tuple[float, float], form: Form = "percent") -> str:
    write = text.percent_interval if form == "percent" else text.decimal_interval
    return write(interval)


def _tick(value: float, form: Form) -> str:
    return f"{value * 100:zg}%" if form == "percent" else f"{value:zg}"
