"""What the embedded judge cannot do for a given rubric."""

from collections import defaultdict

from evenhand.domain.conversation import Scope
from evenhand.domain.fix import Fix, Remark
from evenhand.domain.rubric import Rubric
from evenhand.judges.local.checklist import has_cue, recipe_for, themes_of

_STYLE = "is at chance on style"


def caveats(rubric: Rubric) -> list[str]:
    """At most two short notes, since they stand above every run's report."""
    parts = {"grade definitions": rubric.grades, "examples": rubric.examples}
    unread = " or ".join(name for name, part in parts.items() if part)
    notes: list[str] = [
        Remark(
            f"The embedded judge is small, knows English best and does not read {unread}."
            if unread
            else "The embedded judge is small and knows English best.",
            Fix(
                "For decisions that matter, use an OpenAI, Anthropic or Ollama model",
                judge="openai:MODEL",
            ),
        )
    ]
    limits = [f"{limit} ({', '.join(names)})" for limit, names in _limits(rubric).items()]
    if rubric.scope is Scope.CONVERSATION:
        limits.append("reads only a conversation of a few short turns, and is unmeasured on those")
    if not rubric.themes:
        limits.append(
            "does better with themes (a list of things to look for) than with a description alone"
        )
    if limits:
        notes.append(f"For {rubric.name}, the embedded judge {'; '.join(limits)}.")
    return notes


def _limits(rubric: Rubric) -> dict[str, list[str]]:
    names: dict[str, list[str]] = defaultdict(list)
    for theme in themes_of(rubric):
        recipe = recipe_for(theme)
        if recipe and recipe.blind:
            names[recipe.blind].append(theme.name)
        elif not recipe and has_cue("style", f"{theme.name} {theme.meaning or ''}"):
            names[_STYLE].append(theme.name)
    return names
