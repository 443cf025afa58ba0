"""The units in which a rubric learns from cases, or is tested on them."""

from evenhand.domain.fingerprint import fingerprint
from evenhand.domain.response import Response

_TRACE = 12


def unit_of(response: Response, response_key: str) -> str:
    """What stays together: a group, else a case, whatever the agent answers it next time.

    It is stored, so the recipe must never change.
    """
    if response.group is not None:
        return fingerprint("group", response.group)
    if response_key == (own := response.key) or response_key == response.key_beside(own):
        return fingerprint("case", response.case, response.utterance.strip())
    # The id is only a position, which sorting the sheet would change.
    return response_key


def words_of(response: Response) -> str:
    """What a copy keeps when its id, group, spacing or letter case changes.

    It is stored, so the recipe must never change.
    """
    texts = (response.context or "", *(turn.text for turn in response.conversation))
    return fingerprint("words", [" ".join(text.casefold().split()) for text in texts])


def trace_of(unit: str) -> str:
    """Enough of it for a rubric's file to record."""
    return unit[:_TRACE]
