"""When the next request to a service may go."""

import re
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from email.utils import parsedate_to_datetime
from functools import cache

from explorer.read.sources.services import Service

LONGEST_WAIT = 60.0  # seconds; past this, saying when to come back beats seeming to hang


class Pace:
    """Lets one request at a time through to a service, with a pause after each."""

    def __init__(self, interval: float) -> None:
        self._least_interval = self._interval = interval
        self._free_at = 0.0
        self._lock = threading.Lock()

    @contextmanager
    def turn(self, at_least: float = 0.0) -> Iterator[None]:
        """Wait for the service's pause to end, and for `at_least` seconds."""
        with self._lock:
            if (wait := max(self._free_at - time.monotonic(), at_least)) > 0:
                time.sleep(wait)
            try:
                yield
            finally:
                self._free_at = time.monotonic() + self._interval

    def obey(self, headers: Mapping[str, str]) -> None:
        """Slow down to the rate that a reply announces, as Crossref's do."""
        requests = _number(headers.get("x-rate-limit-limit", ""))
        seconds = _number(headers.get("x-rate-limit-interval", "").removesuffix("s"))
        if requests and seconds:
            self._interval = min(max(self._least_interval, seconds / requests), LONGEST_WAIT)


@cache
def pace_of(service: Service) -> Pace:
    """The process's one pace for the service: each id on a command line has its own client."""
    return Pace(service.interval)


def requested_wait(headers: Mapping[str, str]) -> float:
    """How many seconds a refusal asks us to stay away; 0 if it does not say."""
    if retry_after := headers.get("retry-after"):
        try:
            return _number(retry_after) or max(
                parsedate_to_datetime(retry_after).timestamp() - time.time(), 0.0
            )
        except (ValueError, OverflowError):
            return 0.0
    # OpenAlex always says when the daily budget renews, which matters only once it is spent.
    if _number(headers.get("x-ratelimit-remaining", "")) == 0:
        return _number(headers.get("x-ratelimit-reset", "")) or 0.0
    return 0.0


def _number(text: str) -> float | None:
    return float(text) if re.fullmatch(r"\d{1,12}(\.\d+)?", text.strip()) else None
