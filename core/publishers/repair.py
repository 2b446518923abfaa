"""Brings what earlier releases fetched under today's reading, once, and without fetching it again."""

import asyncio
from collections.abc import Sequence

from sqlalchemy import delete, select, tuple_, update

from tipline.core.archive.keys import url_key
from tipline.core.archive.ratings import Ratings
from tipline.core.archive.store import Archive
from tipline.core.archive.tables import Awaits, entries
from tipline.core.domain.entries import Article, FactCheck
from tipline.core.jobs.repeats import drop_repeats
from tipline.core.publishers.crawl_state import Receipt
from tipline.core.publishers.sources import PublisherSource
from tipline.core.publishers.stated_claims import with_rated_claim
from tipline.core.publishers.storing import entry_digest
from tipline.core.publishers.tables import posts, unrepaired_posts
from tipline.core.storage.database import Database
from tipline.core.web.trackers import without_trackers

BATCH = 32
"""A page may hold several fact-checks, and one look-up returns a limited number."""
_SAME_POST = (posts.c.source == unrepaired_posts.c.source) & (posts.c.url == unrepaired_posts.c.url)

Receipts = dict[tuple[str, str], Receipt]
"""By source and URL."""


async def unrepaired(database: Database) -> Receipts:
    """The next few posts to repair."""
    query = select(posts).join(unrepaired_posts, _SAME_POST).limit(BATCH)
    async with database.reading() as connection:
        return {
            (row.source, row.url): Receipt.model_validate_json(row.receipt) for row in await connection.execute(query)
        }


async def repair(database: Database, archive: Archive, ratings: Ratings, sources: Sequence[PublisherSource]) -> None:
    """It leaves whatever an operator has added or changed, and can be resumed."""
    while receipts := await unrepaired(database):
        await _rekey(database, receipts)
        await archive.add(await asyncio.to_thread(_reread, await _stated(archive, receipts), ratings))
        articles = await _unrated(archive, receipts, sources)
        async with database.writing() as connection:
            # In place, since their text and so their vectors stay as they are.
            for article in articles:
                body = article.model_copy(update={"awaits_rating": True}).model_dump_json()
                own = entries.c.kind == Article.kind, entries.c.url == article.url, entries.c.body.is_not(None)
                await connection.execute(update(entries).where(*own).values(body=body, awaits=Awaits.MODEL))
            await drop_repeats(connection)
            await connection.execute(delete(unrepaired_posts).where(tuple_(*unrepaired_posts.c).in_(receipts)))


async def _rekey(database: Database, receipts: Receipts) -> None:
    """Earlier keys kept trackers such as `itm_source`, so the same post without them would be stored twice."""
    async with database.writing() as connection:
        for url in {url for _, url in receipts if without_trackers(url) != url}:
            on_page = (entries.c.url == url) | entries.c.url.startswith(f"{url}#", autoescape=True)
            keyed = entries.c.url_key.is_not(None)
            await connection.execute(update(entries).where(on_page, keyed).values(url_key=url_key(url)))


async def _stated(archive: Archive, receipts: Receipts) -> list[FactCheck]:
    digests = {digest for receipt in receipts.values() if receipt.stated for digest in receipt.entries}
    held = (stored.as_given for stored in await archive.exact(urls=[url for _, url in receipts]))
    return [one for one in held if isinstance(one, FactCheck) and not one.as_published and entry_digest(one) in digests]


async def _unrated(archive: Archive, receipts: Receipts, sources: Sequence[PublisherSource]) -> list[Article]:
    rateable = [url for name, url in receipts if any(one.name == name and one.may_rate(url) for one in sources)]
    digests = {digest for receipt in receipts.values() for digest in receipt.entries}
    return [one for one in (await archive.get(Article, rateable)).values() if entry_digest(one) in digests]


def _reread(checks: Sequence[FactCheck], ratings: Ratings) -> list[FactCheck]:
    mapped = (old.model_copy(update={"verdict": old.verdict or ratings.verdict(old.rating)}) for old in checks)
    return [*map(with_rated_claim, mapped)]
