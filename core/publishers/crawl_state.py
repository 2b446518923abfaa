"""A source's place in its listing, and its queue of posts. All of it is in SQL, so any run resumes the last."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from typing import Any, Literal

from pydantic import BaseModel
from sqlalchemy import ColumnElement, func, insert, literal, select, true, update

from tipline.core.publishers.fetching import Validators
from tipline.core.publishers.posts import Post
from tipline.core.publishers.sources import PublisherSource
from tipline.core.publishers.tables import posts, sources
from tipline.core.storage.database import Database
from tipline.core.storage.schema import Moment
from tipline.core.value import Value

BATCH = 200
RETRY_HOURS = (1, 4, 16, 64)
WATCHED_FOR = timedelta(days=90)

Outcome = Literal["rated", "unrated", "skipped"]


class Bookmark(BaseModel):
    listed_at: datetime | None = None
    validators: dict[str, Validators] = {}
    sitemaps: dict[str, str] = {}
    """The last modification of each one that has been read."""
    unread_sitemaps: dict[str, str] = {}
    catch_up_page: int | None = None
    backfill_page: int | None = 2
    last_page: str = ""
    """A digest, which shows when a site answers every page number with the same page."""


class Receipt(Value):
    """What reading a post gave."""

    validators: Validators = Validators()
    version: str = ""
    """Of the listing and of the source's description. The validators hold only while it does."""
    page_title: str = ""
    """As first seen, so that a later change to it can be told from a title that always differed from the listing's."""
    stated: bool = False
    entries: frozenset[str] = frozenset()
    """A digest of each."""


@dataclass(frozen=True)
class Due:
    post: Post
    receipt: Receipt
    failures: int


class CrawlState:
    def __init__(self, database: Database, source: PublisherSource) -> None:
        self._database, self._source = database, source
        self._row = sources.c.name == source.name
        self._own = posts.c.source == source.name

    async def open(self, *, retry: bool) -> Bookmark:
        """After an edit to the source, it is listed from the top and its posts are read again."""
        source = self._source
        fresh = {"fingerprint": source.fingerprint, "bookmark": Bookmark().model_dump_json(), "error": None}
        async with self._database.writing() as connection:
            row = (await connection.execute(select(sources).where(self._row))).first()
            if retry:
                failed = (posts.c.failures > 0) & posts.c.due_at.is_not(None)
                await connection.execute(update(posts).where(self._own, failed).values(due_at=_now()))
            if row is None:
                await connection.execute(insert(sources).values(name=source.name, **fresh))
            elif row.fingerprint != source.fingerprint:
                await connection.execute(update(sources).where(self._row).values(fresh))
                await connection.execute(posts.delete().where(self._own, posts.c.receipt.is_(None)))
                # A mended XPath or category can change any rating, not only supply a missing one.
                doubtful = (posts.c.outcome == "rated") | (posts.c.failures > 0) if source.news else true()
                await connection.execute(update(posts).where(self._own, doubtful).values(due_at=_now(), failures=0))
            else:
                return Bookmark.model_validate_json(row.bookmark)
        return Bookmark()

    async def keep(self, bookmark: Bookmark) -> None:
        await self._set(bookmark=bookmark.model_dump_json())

    async def succeeded(self) -> None:
        await self._set(succeeded_at=_now(), error=None)

    async def failed(self, error: str | None) -> None:
        await self._set(error=error)

    async def error(self) -> str:
        async with self._database.reading() as connection:
            return str(await connection.scalar(select(sources.c.error).where(self._row)) or "")

    async def enqueue(self, listed: Sequence[Post]) -> set[str]:
        """Returns the URLs of those that are new or changed. A back catalogue leaves a post to its own source, if that
        has listed it."""
        fresh: set[str] = set()
        unique = list({post.url: post for post in listed}.values())
        for start in range(0, len(unique), BATCH):
            batch = unique[start : start + BATCH]
            async with self._database.writing() as connection:
                known = select(posts.c.url, posts.c.stamp).where(posts.c.url.in_([post.url for post in batch]))
                stamps = {row.url: row.stamp for row in await connection.execute(known.where(self._own))}
                taken = set(await connection.scalars(known.where(posts.c.source == self._source.catalogue_of)))
                new = []
                for post in batch:
                    if stamps.get(post.url) == post.stamp or post.url in taken:
                        continue
                    fresh.add(post.url)
                    values: dict[str, Any] = {"post": post.model_dump_json(), "stamp": post.stamp, "date": post.date}
                    values |= {"due_at": _now(), "failures": 0}
                    if post.url in stamps:
                        await connection.execute(update(posts).where(self._at(post)).values(values))
                    else:
                        new.append(values | {"source": self._source.name, "url": post.url})
                if new:
                    await connection.execute(insert(posts), new)
        return fresh

    async def due(self) -> list[Due]:
        """The next few: the newest first, but those that have failed last."""
        order = (posts.c.failures, posts.c.date.desc().nulls_first(), posts.c.due_at)
        async with self._database.reading() as connection:
            rows = await connection.execute(select(posts).where(self._is_due()).order_by(*order).limit(BATCH))
        return [
            Due(Post.model_validate_json(row.post), Receipt.model_validate_json(row.receipt or "{}"), row.failures)
            for row in rows
        ]

    async def unread(self) -> set[str]:
        """The URLs of the posts that are due, or have only ever failed."""
        unread = self._is_due() | (self._own & posts.c.outcome.is_(None))
        async with self._database.reading() as connection:
            return set(await connection.scalars(select(posts.c.url).where(unread)))

    async def any_posts(self) -> bool:
        async with self._database.reading() as connection:
            return bool(await connection.scalar(select(posts.c.url).where(self._own).limit(1)))

    async def read(self, post: Post, receipt: Receipt, outcome: Outcome, published: date | None) -> None:
        """A feed does not tell of corrections, so a recent fact-check is read again each time that its age doubles."""
        watched = outcome != "skipped" and not self._source.news and not post.reviews
        await self._tried(
            post,
            post=post.model_dump_json(exclude={"text"}),
            receipt=receipt.model_dump_json(),
            outcome=outcome,
            date=published,
            due_at=_next_look(published) if published and watched else None,
            failures=0,
            error=None,
        )

    async def unchanged(self, post: Post) -> None:
        async with self._database.reading() as connection:
            published = await connection.scalar(select(posts.c.date).where(self._at(post)))
        await self._tried(post, due_at=published and _next_look(published), failures=0, error=None)

    async def unreadable(self, due: Due, error: str) -> None:
        again = _now() + timedelta(hours=RETRY_HOURS[due.failures]) if due.failures < len(RETRY_HOURS) else None
        await self._tried(due.post, due_at=again, failures=due.failures + 1, error=error)

    async def _tried(self, post: Post, /, **values: Any) -> None:
        first = func.coalesce(posts.c.first_tried_at, literal(_now(), Moment))
        async with self._database.writing() as connection:
            # Another process may have listed a newer version meanwhile, which must stay due.
            same = self._at(post) & (posts.c.stamp == post.stamp)
            await connection.execute(update(posts).where(same).values(first_tried_at=first, **values))

    async def _set(self, **values: Any) -> None:
        async with self._database.writing() as connection:
            await connection.execute(update(sources).where(self._row).values(values))

    def _at(self, post: Post) -> ColumnElement[bool]:
        return self._own & (posts.c.url == post.url)

    def _is_due(self) -> ColumnElement[bool]:
        return self._own & (posts.c.due_at <= _now())


def _next_look(published: date) -> datetime | None:
    age = _now().date() - published
    return _now() + max(age, timedelta(days=1)) if age < WATCHED_FOR else None


def _now() -> datetime:
    return datetime.now(UTC)
