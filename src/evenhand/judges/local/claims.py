"""Restate a user's requirement as a plain claim about the response.

The model is good at whether a claim follows from a text, and poor at "must" and "not". So "Must not
mention a price" is asked as "The response mentions a price", and the answer is turned round.
"""

import re
from typing import NamedTuple

from evenhand.judges.local.passages import sentences

_MODAL = r"(?:must|should|shall|has to|needs to|does|do)"
_HOLDS = r"(?:contain|include|make|use|give)"
_NEXT_CLAUSE = re.compile(rf"(?:;|,? and|,? but) (?=(?:it )?(?:{_MODAL}|never)(?:n['’]t)?\b)")
_REQUIREMENT = re.compile(
    rf"""
    (?:(?:please\ )?(?:check|verify|ensure|make\ sure)\ (?:that\ |whether\ |if\ )?)?
    (?P<subject>(?:it|(?:the\ |a\ good\ |an?\ )?(?:response|answer|reply|agent|bot|assistant))\ )?
    (?:
        (?P<negative>(?:{_MODAL}|may|can)(?:\ ?not|\ never|n['’]t)\ |never\ )
      | (?P<is_not>is(?:\ not|\ never|n['’]t)\ )
      | (?P<none>(?:{_MODAL}\ )?(?:(?:(?:has|have|{_HOLDS}s?)\ )?no|avoids?)\ )
      | (?P<modal>{_MODAL}\ (?:always\ )?)
    )?
    (?P<rest>.+)
    """,
    re.IGNORECASE | re.VERBOSE,
)
_IRREGULAR = {"be": "is", "have": "has"}


class Claim(NamedTuple):
    text: str
    wanted: bool
    """False when a good response is one of which the claim is untrue."""


def requirements(text: str) -> list[str]:
    """One for each sentence, list item, or clause with a "must" of its own."""
    return [clause for sentence in sentences(text, 1) for clause in _NEXT_CLAUSE.split(sentence)]


def as_claim(requirement: str) -> Claim:
    match = _REQUIREMENT.fullmatch(requirement)
    if match is None:
        return Claim(requirement, True)
    rest = match["rest"]
    if match["negative"] or match["modal"]:
        return Claim(f"The response {_third_person(rest)}", not match["negative"])
    if match["is_not"]:
        return Claim(f"The response is {rest}", False)
    if match["none"]:
        verb = "is" if rest.partition(" ")[0].endswith("ing") else "contains"
        return Claim(f"The response {verb} {rest}", False)
    return Claim(f"The response {rest}" if match["subject"] else rest, True)


def _third_person(phrase: str) -> str:
    verb, space, rest = phrase.partition(" ")
    if rest and re.search(r"[^p]ly$", verb):  # "clearly", but not "reply"
        return f"{verb} {_third_person(rest)}"
    if verb in _IRREGULAR:
        verb = _IRREGULAR[verb]
    elif re.search(r"(ss|sh|ch|x|o)$", verb):
        verb += "es"
    elif re.search(r"[^aeiou]y$", verb):
        verb = verb[:-1] + "ies"
    elif verb.isalpha() and not verb.endswith("s"):
        verb += "s"
    return verb + space + rest
