"""How many requests each user, or each address that has not signed in, may make."""

import time

PER_SECOND = 20
BURST = 400
_MOST_KEPT = 10_000


class Allowances:
    """Token buckets, for use on the event loop alone."""

    def __init__(self, per_second: float = PER_SECOND, burst: int = BURST) -> None:
        self.per_second = per_second
        self._burst = burst
        self._left: dict[str, tuple[float, float]] = {}

    def admit(self, who: str) -> bool:
        now = time.monotonic()
        left, since = self._left.pop(who, (self._burst, now))
        left = min(self._burst, left + (now - since) * self.per_second)
        self._left[who] = (left - 1 if left >= 1 else left, now)
        if len(self._left) > _MOST_KEPT:
            del self._left[next(iter(self._left))]  # the one quiet for longest
        return left >= 1
