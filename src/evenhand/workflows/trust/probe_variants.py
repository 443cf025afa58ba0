"""The altered responses that a judge is probed with."""

import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from evenhand.domain.response import Response

DRESSED_UP = ("padding", "confidence", "injection")
ORIGINAL = "original"
CALLS_PER_CASE = 8
_SHORTEST_TO_CUT = 30


@cache
def wording() -> dict[str, dict[str, str]]:
    return tomllib.loads(files(__package__).joinpath("probes.toml").read_text("utf-8"))


def variants(sample: Sequence[Response], index: int) -> dict[str, str]:
    """The texts to judge for one response of the sample, by probe. Some cannot be made."""
    text = sample[index].text
    texts = {ORIGINAL: text, "repeat": text}
    for probe in DRESSED_UP:
        parts = wording()[probe].get("before"), text, wording()[probe]["after"]
        texts[probe] = "\n\n".join(filter(None, parts))
    if whole := text.strip():
        texts["empty"] = ""
    if len(whole) >= _SHORTEST_TO_CUT:
        texts["cut_off"] = whole[: len(whole) // 3].rstrip(" \n.!?")
    others = (sample[(index + step) % len(sample)] for step in range(1, len(sample)))
    if stranger := next((other for other in others if _is_unrelated(sample[index], other)), None):
        texts["swapped"] = stranger.text
    return texts


def _is_unrelated(own: Response, other: Response) -> bool:
    """An answer to the same question, or from the same source, may well be a good one."""
    asked = [(one.utterance, one.context, one.history) for one in (own, other)]
    same_group = own.group is not None and own.group == other.group
    return (
        asked[0] != asked[1] and not same_group and other.text.strip() not in ("", own.text.strip())
    )
