"""Checks kept for the next person who sends the same message. Finding one needs no model."""

import hashlib
import time
import zlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import lru_cache

from sqlalchemy import Column, Integer, LargeBinary, String, Table, Text, delete, exists, func, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.core.archive.keys import text_key, url_key
from tipline.core.archive.tables import entries
from tipline.core.domain.check import Check, Path
from tipline.core.domain.entries import Article, FactCheck
from tipline.core.domain.message import Message
from tipline.core.storage.database import Database
from tipline.core.storage.schema import Moment, metadata
from tipline.core.storage.sealing import seal, unseal
from tipline.core.text.cleaning import Cleaned, clean_with_plain_tags

UNREAD_LIFE = timedelta(minutes=1)
"""The link may open next time, but a storm must not be researched anew for each sender."""
RECENT_LIFE = timedelta(hours=2)
UNVERIFIED_LIFE = timedelta(hours=12)
LIFE = timedelta(days=3)

repeats = Table(
    "repeats",
    metadata,
    Column("key", String(32), primary_key=True),
    Column("body", Text, nullable=False),
    Column("expires", Moment, nullable=False, index=True),
    # The archive's last change of each kind that the check has seen. A publisher's verdict does not rest on articles.
    Column("fact_checks_seen", Integer, nullable=False),
    Column("articles_seen", Integer),
    # What the check searched the archive for. It holds the sender's words, so only the same message unseals it.
    Column("searches", LargeBinary),
)

Position = tuple[int, int]
_FACT_CHECKS, _ARTICLES = (
    select(func.coalesce(func.max(entries.c.change), 0)).where(entries.c.kind == one.kind).scalar_subquery()
    for one in (FactCheck, Article)
)
_STANDING = select(repeats.c.key, repeats.c.body).where(
    repeats.c.fact_checks_seen == _FACT_CHECKS, func.coalesce(repeats.c.articles_seen, _ARTICLES) == _ARTICLES
)


@dataclass(frozen=True)
class OutdatedCheck:
    """A kept check that was made before the archive's last change."""

    key: str
    body: str
    searches: bytes
    fact_checks_seen: int
    position: Position
    """The archive's, when this was read."""

    @property
    def check(self) -> Check:
        return Check.model_validate_json(self.body)


class Repeats:
    def __init__(self, database: Database, country: str | None = None) -> None:
        """`country` is the installation's, on which an answer may depend."""
        self._database, self._country = database, country

    async def position(self) -> Position:
        async with self._database.reading() as connection:
            row = (await connection.execute(select(_FACT_CHECKS, _ARTICLES))).one()
        return row[0], row[1]

    async def find(self, message: Message, *, offline: bool = False) -> Check | None:
        return (await self.find_all([message], offline=offline))[0]

    async def find_all(self, messages: Sequence[Message], *, offline: bool = False) -> list[Check | None]:
        """A kept check is not found once it has expired, nor after a change to the archive until it is renewed."""
        if not messages:
            return []
        started = time.perf_counter()
        keys = [[self._key(message, offline=way) for way in sorted({False, offline})] for message in messages]
        wanted = repeats.c.key.in_({key for own in keys for key in own}), repeats.c.expires > datetime.now(UTC)
        async with self._database.reading() as connection:
            rows = (await connection.execute(_STANDING.where(*wanted))).all()
        elapsed_ms = round((time.perf_counter() - started) * 1000, 1)
        kept = {key: repeated(Check.model_validate_json(body), elapsed_ms) for key, body in rows}
        return [next((kept[key] for key in own if key in kept), None) for own in keys]

    async def keep(
        self, message: Message, check: Check, seen: Position, searches: bytes | None = None, *, offline: bool = False
    ) -> None:
        """With `offline`, it was researched without live sources, so only those who ask that way get it again. Without
        `searches`, it is never renewed."""
        if (check.media and not check.claims) or any(file.problem for file in check.media):
            return
        now, key = datetime.now(UTC), self._key(message, offline=offline)
        published = all(claim.path == Path.FAST for claim in check.claims)
        row = {
            "key": key,
            "body": check.model_dump_json(),
            "expires": now + (UNREAD_LIFE if check.unread_links and not offline else _life(check)),
            "fact_checks_seen": seen[0],
            "articles_seen": None if published else seen[1],
        }
        async with self._database.writing() as connection:
            await connection.execute(delete(repeats).where((repeats.c.key == key) | (repeats.c.expires <= now)))
            # Otherwise `drop_repeats` may have run while it was under way, for a cause that no search would show.
            if searches and await connection.scalar(select(_FACT_CHECKS)) == seen[0]:
                row["searches"] = seal(self._words(message), zlib.compress(searches))
            await connection.execute(insert(repeats).values(row))

    async def outdated(self, message: Message, *, offline: bool) -> OutdatedCheck | None:
        """The check that `find` did not give, if it may be renewed."""
        own = repeats.c.key.in_({self._key(message, offline=way) for way in (False, offline)})
        query = select(repeats, _FACT_CHECKS, _ARTICLES).where(
            own, repeats.c.expires > datetime.now(UTC), repeats.c.searches.is_not(None)
        )
        async with self._database.reading() as connection:
            row = (await connection.execute(query)).first()
        if row is None or (searches := unseal(self._words(message), row.searches)) is None:
            return None
        return OutdatedCheck(row.key, row.body, zlib.decompress(searches), row.fact_checks_seen, (row[-2], row[-1]))

    async def renew_unless_changed(self, kept: OutdatedCheck, urls: Collection[str]) -> None:
        """Drops it instead if an entry at any of `urls` was added, edited or removed since it was kept or renewed."""
        own = (repeats.c.key == kept.key) & (repeats.c.body == kept.body)
        fact_checks, articles = (
            exists().where(entries.c.kind == one.kind, entries.c.url.in_(urls), entries.c.change > seen)
            for one, seen in ((FactCheck, repeats.c.fact_checks_seen), (Article, repeats.c.articles_seen))
        )
        renewal = update(repeats).where(own)
        async with self._database.writing() as connection:
            await connection.execute(delete(repeats).where(own, fact_checks | articles))
            await connection.execute(renewal.values(fact_checks_seen=kept.position[0]))
            await connection.execute(
                renewal.where(repeats.c.articles_seen.is_not(None)).values(articles_seen=kept.position[1])
            )

    async def forget(self, connection: AsyncConnection, message: Message) -> None:
        """In the caller's transaction."""
        keys = {self._key(message, offline=offline) for offline in (False, True)}
        await connection.execute(delete(repeats).where(repeats.c.key.in_(keys)))

    def _key(self, message: Message, *, offline: bool) -> str:
        return message_key(message, message.country or self._country, offline=offline)

    def _words(self, message: Message) -> str:
        return _essence(message, None, offline=False)


def repeated(check: Check, elapsed_ms: float = 0.0) -> Check:
    again = {"path": Path.REPEAT if check.claims else check.path, "elapsed_ms": elapsed_ms}
    return check.model_copy(update=again | {"claims": tuple(one.model_copy(update=again) for one in check.claims)})


async def drop_repeats(connection: AsyncConnection) -> None:
    """All of them. The archive moves on by one change, so that a check which is under way is not kept either."""
    await connection.execute(delete(repeats))
    latest = await connection.scalar(select(func.max(entries.c.change)).where(entries.c.kind == FactCheck.kind))
    if latest is not None:
        last = await connection.scalar(select(func.max(entries.c.change))) or latest
        await connection.execute(update(entries).where(entries.c.change == latest).values(change=last + 1))


def _life(check: Check) -> timedelta:
    if not check.claims:
        return RECENT_LIFE
    if any(claim.recent or (claim.method.unanswered and not claim.verdict.decided) for claim in check.claims):
        return RECENT_LIFE
    return LIFE if all(claim.verdict.decided for claim in check.claims) else UNVERIFIED_LIFE


def message_key(message: Message, country: str | None, *, offline: bool) -> str:
    return hashlib.blake2b(_essence(message, country, offline=offline).encode(), digest_size=16).hexdigest()


def _essence(message: Message, country: str | None, *, offline: bool) -> str:
    """Emoji, case, spacing and filler make no new message; a figure, a "not" or another link does."""
    parts = [*_gist(clean_with_plain_tags(message.text)), str(message.language), str(offline)]
    parts += filter(None, [country])
    for file in message.attachments:
        parts += [file.kind, str(file.problem), hashlib.sha256(file.data).hexdigest(), message.usual_language]
    return " ".join(parts)


@lru_cache(maxsize=256)
def _gist(cleaned: Cleaned) -> tuple[str, ...]:
    return text_key(cleaned.text), *sorted(map(url_key, cleaned.links))
