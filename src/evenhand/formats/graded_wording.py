"""What a file of grades shows of the responses that were graded."""

from dataclasses import dataclass

from evenhand.domain.fingerprint import fingerprint
from evenhand.domain.rating import FileRating


@dataclass(frozen=True, slots=True)
class ShownRating(FileRating):
    """A grade that stood beside its response, and so applies to no other."""

    wording: str | None = None
    """From `wording_of`."""
    fingerprint: str | None = None
    """From an export, whose fingerprint also covers the utterance and the sources."""

    def is_of(self, wording: str | None, *fingerprints: str | None) -> bool:
        """What either side does not show cannot differ. Any of the fingerprints may be the one."""
        if self.wording and wording and self.wording != wording:
            return False
        return not (self.fingerprint and any(fingerprints)) or self.fingerprint in fingerprints


def wording_of(response: str | None) -> str | None:
    """Without what a spreadsheet changes unasked: spacing, and the apostrophe before a sign."""
    words = (response or "").lstrip("'").split()
    return fingerprint(words) if words else None


def beside(rating: FileRating, wording: str | None, fingerprint: str | None = None) -> FileRating:
    if not (wording or fingerprint):
        return rating
    given = (rating.case, rating.rater, rating.grade, rating.criterion, rating.reason)
    return ShownRating(*given, wording, fingerprint)
