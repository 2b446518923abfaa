"""Asking one source: its cache, its rate limit, retries, and a rest when it fails."""

import asyncio
import logging
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

from aiolimiter import AsyncLimiter

from tipline.core.jobs.quotas import DailyCap
from tipline.core.web.cache import SourceCache
from tipline.core.web.client import FetchError, Response, WebClient
from tipline.core.web_search import keyless_services, services, sites
from tipline.core.web_search.hits import Dialect, Results, Search, SourceFailure
from tipline.core.web_search.source_config import Kind, SourceConfig

BACKOFF_SECONDS = 0.25
FAILURES_BEFORE_REST = 3
REST_SECONDS = 60.0
LONGEST_REST_SECONDS = 3600.0
# With less time than this, a missed deadline is our queue's fault and not the source's.
FAIR_SECONDS = 1.0

DIALECTS: dict[Kind, Dialect] = {
    "brave": services.BRAVE,
    "searxng": services.SEARXNG,
    "google-fact-check": services.GOOGLE_FACT_CHECK,
    "wikipedia": services.WIKIPEDIA,
    "gdelt": keyless_services.GDELT,
    "medlineplus": keyless_services.MEDLINEPLUS,
    "feed": sites.FEED,
    "wordpress": sites.WORDPRESS,
    "json": sites.JSON_LIST,
    "page": sites.SEARCH_PAGE,
}

log = logging.getLogger(__name__)


class SourceClient:
    def __init__(self, row: SourceConfig, web: WebClient, cache: SourceCache, cap: DailyCap | None = None) -> None:
        self.row = row
        self._cap = cap if row.kind == "brave" else None
        self._web = web
        self._cache = cache
        self._dialect = DIALECTS[row.kind]
        self._limiter = AsyncLimiter(*row.rate)
        self._at_once = asyncio.Semaphore(3 if row.kind == "wikipedia" else 16)
        self._failures = 0
        self._resting_until = 0.0

    async def ask(self, search: Search, deadline: float) -> Results:
        """`deadline` is on the monotonic clock. Raises SourceFailure."""
        key = f"live {self.row!r} {search.url} {search.language} {search.page} {search.terms}"
        if self.row.cache_minutes and (cached := await self._cache.get(key)):
            with suppress(ValueError):
                results = Results.model_validate_json(cached)
                self._web.outcomes[self.row.name, "cached"] += 1
                return results
        try:
            results = await self._persist(search, deadline)
        except SourceFailure:
            self._web.outcomes[self.row.name, "failed"] += 1
            raise
        self._web.outcomes[self.row.name, "answered"] += 1
        if self.row.cache_minutes:
            # The results only: a reply may echo the query.
            await self._cache.offer(key, results.model_dump_json().encode(), timedelta(minutes=self.row.cache_minutes))
        return results

    async def _persist(self, search: Search, deadline: float) -> Results:
        attempt = 0
        while True:
            await self._take_turn(deadline)
            if self._cap and not await self._cap.spend():
                log.warning("Live source %s was left out: today's TIPLINE_DAILY_SEARCHES are spent.", self.row.name)
                raise SourceFailure("over the daily cap")
            began = time.monotonic()
            try:
                results = await self._try(search, deadline - began)
            except SourceFailure as failure:
                pause = BACKOFF_SECONDS * 2**attempt if failure.wait is None else failure.wait
                if failure.wait:
                    self._rest(failure.wait)
                if not failure.passing or attempt == self.row.retries or time.monotonic() + pause >= deadline:
                    self._count(failure, fair=deadline - began >= FAIR_SECONDS)
                    raise
                await asyncio.sleep(pause)
                attempt += 1
            else:
                self._failures = 0
                return results

    async def _take_turn(self, deadline: float) -> None:
        """A turn that would come too late is given up at once, so that nobody waits for it."""
        if self._resting_until >= deadline:
            raise SourceFailure("resting")
        await asyncio.sleep(max(0.0, self._resting_until - time.monotonic()))
        requests, seconds = self.row.rate
        if not self._limiter.has_capacity() and time.monotonic() + seconds / requests >= deadline:
            raise SourceFailure("over its rate limit")
        try:
            async with asyncio.timeout(deadline - time.monotonic()):
                await self._limiter.acquire()
        except TimeoutError:
            raise SourceFailure("over its rate limit") from None

    async def _try(self, search: Search, seconds: float) -> Results:
        request = self._dialect.request(search)
        by_language = next((params for code, params in self.row.params.items() if code == search.language), {})
        try:
            async with self._at_once:
                response = await self._web.get(
                    search.url,
                    params={**request.params, **by_language},
                    headers=request.headers,
                    trusted=self.row.own_url,
                    seconds=seconds,
                )
        except FetchError as error:
            raise SourceFailure(str(error).rstrip("."), passing=error.failure == "unreachable") from None
        try:
            return await asyncio.to_thread(self._dialect.read, search, response)
        except SourceFailure as failure:
            failure.wait = failure.wait or _retry_after(response)
            raise

    def _count(self, failure: SourceFailure, *, fair: bool) -> None:
        log.warning("Live source %s failed: %s.", self.row.name, failure)
        # Queries that were on their way together fail together, and count once towards a longer rest.
        if not fair or self._resting_until > time.monotonic():
            return
        self._failures += 1
        if self._failures >= FAILURES_BEFORE_REST:
            self._rest(REST_SECONDS * 2 ** min(self._failures - FAILURES_BEFORE_REST, 4))

    def _rest(self, seconds: float) -> None:
        self._resting_until = max(self._resting_until, time.monotonic() + min(seconds, LONGEST_REST_SECONDS))


def _retry_after(response: Response) -> float | None:
    value = response.headers.get("Retry-After", "").strip()
    if value.isdecimal():
        return float(value)
    with suppress(ValueError, TypeError):
        return max(0.0, (parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds())
    return None
