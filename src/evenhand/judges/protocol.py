"""What the rest of evenhand knows about a judge."""

from typing import Protocol

from evenhand.domain.judgement import Judgement, Question
from evenhand.domain.rubric import Rubric


class Judge(Protocol):
    """Making one checks its settings and contacts nothing. It is used in one event loop."""

    @property
    def name(self) -> str:
        """As a user would type it, with no secret. Corrections and validations belong to it."""

    @property
    def concurrency(self) -> int:
        """How many questions are worth having under way at once."""

    def cache_key(self, question: Question) -> str | None:
        """A fingerprint of all that could change the answer; None if asking is free."""

    def estimate_tokens(self, question: Question) -> int:
        """About how many tokens the judge would read. Makes no call."""

    def price(self, input_tokens: int, output_tokens: int | None) -> float | None:
        """Dollars for one call, if its price is known. No `output_tokens` is the longest reply."""

    def caveats(self, rubric: Rubric) -> list[str]:
        """What a user should know before trusting this judge with this rubric."""

    async def judge(self, question: Question) -> Judgement:
        """One case's fault comes back as `Judgement.error`. One that all would meet raises Halt."""

    def from_cache(self, question: Question, stored: Judgement) -> Judgement:
        """A stored answer, with what can be worked out from it without asking again."""

    async def aclose(self) -> None: ...
