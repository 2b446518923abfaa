"""Answers of outside sources, kept for as long as their terms allow.

A key may hold someone's query, and an answer may echo it. So the key is stored as a hash, and the answer is encrypted
under another hash of the key: only someone who already knows the query can read what it found.
"""

import asyncio
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from hashlib import sha256

from sqlalchemy import delete, insert, select
from sqlalchemy.exc import SQLAlchemyError

from tipline.core.storage.database import Database
from tipline.core.storage.sealing import seal, unseal
from tipline.core.web.tables import source_cache

OFFER_SECONDS = 0.5
MOST_WAITING = 50


class SourceCache:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._offers: set[asyncio.Task[None]] = set()
        self._one_offer = asyncio.Lock()

    async def get(self, key: str) -> bytes | None:
        fresh = (source_cache.c.key == _digest(key)) & (source_cache.c.expires_at > datetime.now(UTC))
        async with self._database.reading() as connection:
            value: bytes | None = await connection.scalar(select(source_cache.c.value).where(fresh))
        return value and unseal(key, value)

    async def put(self, key: str, value: bytes, lifetime: timedelta) -> None:
        now = datetime.now(UTC)
        value = seal(key, value)
        outdated = (source_cache.c.key == _digest(key)) | (source_cache.c.expires_at <= now)
        async with self._database.writing() as connection:
            await connection.execute(delete(source_cache).where(outdated))
            await connection.execute(
                insert(source_cache).values(key=_digest(key), value=value, expires_at=now + lifetime)
            )

    async def offer(self, key: str, value: bytes, lifetime: timedelta) -> None:
        """Like `put`, but waits only briefly, for a caller with a deadline. An ingest may hold the write lock for
        longer than a search lasts."""

        async def put_in_turn() -> None:
            # One at a time, or waiting writes would use up the connections that reading needs.
            async with self._one_offer:
                with suppress(SQLAlchemyError):
                    await self.put(key, value, lifetime)

        if len(self._offers) < MOST_WAITING:
            task = asyncio.create_task(put_in_turn())
            self._offers.add(task)
            task.add_done_callback(self._offers.discard)
            await asyncio.wait([task], timeout=OFFER_SECONDS)


def _digest(key: str) -> str:
    return sha256(f"name {key}".encode(errors="replace")).hexdigest()
