"""Limits on how often and how much anyone may ask."""

from collections.abc import Callable
from threading import Lock
from time import monotonic

MAX_REQUEST_BYTES = 256_000
# Only an instructor may send this much.
MAX_UPLOAD_BYTES, MAX_UPLOAD_FILES = 2 * 10**9, 5000
# A student may send this much, but only as photos of their pages.
MAX_PHOTOS_BYTES = 60 * 10**6
_MAX_TRACKED = 10_000


class Allowance:
    """A token bucket for each asker: `burst` at once, and `rate` a second in the long run."""

    def __init__(self, rate: float, burst: float, clock: Callable[[], float] = monotonic) -> None:
        self.rate, self.burst, self._clock, self._lock = rate, burst, clock, Lock()
        self._left: dict[object, tuple[float, float]] = {}

    def grants(self, asker: object, cost: float = 1) -> bool:
        with self._lock:
            now = self._clock()
            left, since = self._left.pop(asker, (self.burst, now))
            left = min(self.burst, left + (now - since) * self.rate)
            self._left[asker] = left - cost if left >= cost else left, now
            if len(self._left) > _MAX_TRACKED:
                del self._left[next(iter(self._left))]
            return left >= cost
