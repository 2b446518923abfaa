"""One run over the sources: list what is new, read what is due, then list further back."""

import asyncio
import logging
import math
import time
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta

from tipline.core.archive.store import Archive, Change
from tipline.core.domain.entries import FactCheck
from tipline.core.errors import TiplineError
from tipline.core.publishers.crawl_state import CrawlState, Due, Outcome, Receipt
from tipline.core.publishers.fetching import NotYet, PoliteFetcher, SiteUnavailable, Validators, require_ok
from tipline.core.publishers.health import UNREADABLE_RUN, health_of
from tipline.core.publishers.listings import datacommons, paged, sitemaps
from tipline.core.publishers.listings.crawl import Crawl, Processor
from tipline.core.publishers.post_reader import SHORTEST_LISTED_TEXT, PostContent, PostReader, is_whole_in_listing
from tipline.core.publishers.posts import SourceError, digest
from tipline.core.publishers.refresh_summary import RefreshCounts
from tipline.core.publishers.sources import PublisherSource
from tipline.core.publishers.storing import digests, file_reading
from tipline.core.storage.database import Database
from tipline.core.web.cache import SourceCache
from tipline.core.web.client import FetchError, WebClient

log = logging.getLogger(__name__)

READERS = {"sitemap": sitemaps, "datacommons": datacommons}
FAILED, SKIPPED = "failed", "skipped"


class Refresher:
    def __init__(
        self,
        database: Database,
        archive: Archive,
        web: WebClient,
        reader: PostReader,
        *,
        background_seconds: float | None = None,
        progress: Callable[[], object] = lambda: None,
    ) -> None:
        """In the background, a run keeps to each source's schedule, rests, and starts nothing new after its time."""
        self._database, self._archive, self._reader, self._progress = database, archive, reader, progress
        self._background = background_seconds is not None
        self._deadline = math.inf if background_seconds is None else time.time() + background_seconds
        self._fetcher = PoliteFetcher(web, SourceCache(database), self._deadline)
        self._processor = Processor(rests=self._background)

    async def refresh(self, sources: Sequence[PublisherSource], limit: int | None = None) -> list[RefreshCounts]:
        """`limit` is the most posts to read from each."""
        await self._archive.require_own_vectors()
        async with asyncio.TaskGroup() as group:
            runs = [group.create_task(self._refresh(source, limit or math.inf)) for source in sources]
        return [run.result() for run in runs]

    async def _refresh(self, source: PublisherSource, limit: float) -> RefreshCounts:
        ledger = CrawlState(self._database, source)
        bookmark = await ledger.open(retry=not self._background)
        visit = Crawl(source, self._fetcher, self._processor, self._reader.ratings, ledger, bookmark)
        results: dict[str, str] = {}
        before = await health_of(self._database, source)
        listed, held_up = False, None
        try:
            if listed := self._is_due(visit):
                await self._list_newest(visit)
            if listed or not before.error:
                await self._work_through(visit, results, limit)
        except NotYet as wait:
            held_up = None if self._background else str(wait)
        except TiplineError as error:
            await ledger.failed(str(error))
        except Exception as error:
            log.exception("Reading the source %s failed", source.name)
            await ledger.failed(f"Reading it ended in an unexpected {type(error).__name__}; see the log.")
        await ledger.keep(bookmark)
        health = await health_of(self._database, source)
        if health.error and health.error != before.error and self._background:
            log.warning("Source %s: %r", source.name, health.error)
        if visit.answered and not health.error:
            await ledger.succeeded()
        counts = Counter(results.values())
        return RefreshCounts(
            source,
            found=len(visit.listed | results.keys()),
            new=counts[Change.NEW],
            updated=counts[Change.UPDATED],
            known=counts[Change.UNCHANGED] + len(visit.listed - results.keys() - await ledger.unread()),
            skipped=counts[SKIPPED],
            failed=counts[FAILED],
            waiting=health.waiting,
            error=health.error,
            warning=held_up or health.warning,
        )

    def _is_due(self, visit: Crawl) -> bool:
        last, interval = visit.bookmark.listed_at, timedelta(minutes=visit.source.every_minutes)
        return not self._background or last is None or datetime.now(UTC) - last >= interval

    async def _list_newest(self, visit: Crawl) -> None:
        # Noted first, so that a listing that gets the process killed is not asked for again at once.
        last, visit.bookmark.listed_at = visit.bookmark.listed_at, datetime.now(UTC)
        await visit.ledger.keep(visit.bookmark)
        try:
            await READERS.get(visit.source.reader, paged).newest(visit)
        except NotYet:
            visit.bookmark.listed_at = last
            raise
        visit.answered = True
        await visit.ledger.failed(None)
        await visit.ledger.keep(visit.bookmark)

    async def _work_through(self, visit: Crawl, results: dict[str, str], limit: float) -> None:
        taken = unreadable = 0
        while taken < limit and time.time() < self._deadline:
            queue = await visit.ledger.due()
            for due in queue:
                if taken >= limit or time.time() >= self._deadline:
                    return
                result = results[due.post.url] = await self._take(visit, due)
                taken += 1
                self._progress()
                unreadable = unreadable + (not due.failures) if result == FAILED else 0
                if unreadable == UNREADABLE_RUN:
                    return
            if not queue:
                if not await READERS.get(visit.source.reader, paged).older(visit):
                    if not await visit.ledger.any_posts():
                        raise visit.nothing_listed(0)
                    return
                await visit.ledger.keep(visit.bookmark)

    async def _take(self, visit: Crawl, due: Due) -> str:
        source, post, before = visit.source, due.post, due.receipt
        version = digest(source.fingerprint, post.stamp)
        current = before if before.version == version else Receipt()
        whole = len(post.text) >= SHORTEST_LISTED_TEXT
        if not visit.own([post]):
            # The source has been edited since this was listed.
            await visit.ledger.read(post, before, "skipped", post.date)
            return SKIPPED
        if is_whole_in_listing(source, post):
            return await self._file(visit, due, await self._processor.run(self._reader.listed, source, post), Receipt())
        try:
            response = await self._fetcher.get(source, post.url, current.validators)
            if response.status == 304 and current.validators.headers():
                await visit.ledger.unchanged(post)
                return Change.UNCHANGED
            require_ok(post.url, response.status)
            reading = await self._processor.run(self._reader.fetched, source, post, response, current.page_title)
        except NotYet:
            raise
        except SiteUnavailable as error:
            await visit.ledger.unreadable(due, str(error))
            raise
        except Exception as error:
            # The parsers of other people's pages fail in many ways, and one page must not block the queue for ever.
            result = FAILED
            if whole and not current.entries:
                reading = await self._processor.run(self._reader.listed, source, post)
                result = await self._file(visit, due, reading, Receipt(version=version))
            await visit.ledger.unreadable(due, _cause(post.url, error))
            return result
        receipt = Receipt(validators=Validators.of(response.headers), version=version, page_title=reading.page_title)
        return await self._file(visit, due, reading, receipt)

    async def _file(self, visit: Crawl, due: Due, reading: PostContent, receipt: Receipt) -> str:
        async with self._processor.turn():
            change = await file_reading(self._archive, due.post, reading, due.receipt)
        outcome: Outcome = "skipped"
        if reading.entries:
            # Unknown rating words are no rating: a changed layout may put any text where the rating was.
            checks = (entry.as_published or entry for entry in reading.entries if isinstance(entry, FactCheck))
            outcome = "rated" if any(check.verdict for check in checks) else "unrated"
        receipt = receipt.model_copy(update={"entries": digests(reading), "stated": reading.stated})
        await visit.ledger.read(due.post, receipt, outcome, reading.date)
        return change if reading.entries else SKIPPED


def _cause(url: str, error: Exception) -> str:
    if isinstance(error, SourceError):
        return str(error)
    if isinstance(error, FetchError):
        return f"{url}: {error}"
    log.error("Reading %s failed", url, exc_info=error)
    return f"{url} ended in an unexpected {type(error).__name__}; see the log."
