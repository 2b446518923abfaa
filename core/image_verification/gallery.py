"""The images of the archive's entries, in SQL. Storing one changes its entry, so the index and the repeats follow."""

import asyncio
import hashlib
from collections.abc import AsyncIterator, Collection
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Any

from PIL import Image
from sqlalchemy import ColumnElement, delete, exists, func, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.core.archive.entry_writes import last_change
from tipline.core.archive.packing import pack, unpack
from tipline.core.archive.stored import KINDS
from tipline.core.archive.tables import entries, images
from tipline.core.domain.entries import Entry
from tipline.core.image_verification.clip import Clip
from tipline.core.image_verification.fingerprints import Fingerprinter
from tipline.core.media_extraction.attachments import as_jpeg
from tipline.core.media_extraction.pictures import open_picture
from tipline.core.models.network import Matrix
from tipline.core.storage.database import Database

KEPT_SIDE = 1024
MOST_SHARING = 5
"""An image that more entries of one publisher carry is its logo or a stock picture, and identifies none of them."""
TRIES = 4
FIRST_RETRY = timedelta(hours=1)
PAGE = 16
_IN_USE = entries.c.body.is_not(None)
"""An entry that the desk has switched off keeps its picture, unused."""


@dataclass(frozen=True, eq=False)
class KnownPicture:
    """A published picture."""

    entry: Entry
    jpeg: bytes = field(repr=False)
    id: int | None = None
    """None for one that a search has just found."""
    fingerprint: Matrix | None = None
    clip: Matrix | None = None

    @cached_property
    def picture(self) -> Image.Image:
        return open_picture(self.jpeg)


class Gallery:
    def __init__(self, database: Database, fingerprinter: Fingerprinter, clip: Clip) -> None:
        self.fingerprinter, self.clip = fingerprinter, clip
        self.clip_space = f"clip-{hashlib.sha256(clip.name.encode()).hexdigest()[:16]}"
        self._database = database

    async def store(self, entry: Entry, data: bytes, *, restored: bool = False) -> bool:
        """False if it is held already, or the entry has another image by now. Raises UnreadableMedia."""
        digest = hashlib.sha256(data).hexdigest()
        if await self._any(_of(entry), images.c.digest == digest):
            return False
        row = await asyncio.to_thread(self._described, data, restored)
        async with self._database.writing() as connection:
            return await _replace(connection, entry, row | {"digest": digest, "failures": 0})

    async def note_failure(self, entry: Entry) -> None:
        """Its source is tried again later, a few times."""
        async with self._database.writing() as connection:
            failures = await connection.scalar(select(images.c.failures).join(entries).where(_of(entry))) or 0
            retry_at = datetime.now(UTC) + FIRST_RETRY * 6**failures if failures + 1 < TRIES else None
            await _replace(connection, entry, {"failures": failures + 1, "retry_at": retry_at})

    async def unfetched(self, limit: int) -> list[Entry]:
        """Entries whose image is a URL that is due to be fetched, the latest first."""
        due = images.c.entry_id.is_(None) | (images.c.retry_at <= datetime.now(UTC))
        query = select(entries.c.kind, entries.c.body).outerjoin(images).where(entries.c.image.like("http%://%"), due)
        async with self._database.reading() as connection:
            rows = await connection.execute(query.order_by(entries.c.change.desc()).limit(limit))
            return [KINDS[row.kind].model_validate_json(row.body) for row in rows]

    async def by_id(self, ids: Collection[int]) -> list[KnownPicture]:
        """Without the pictures that identify nothing."""
        found = await self._select(images.c.entry_id.in_(ids))
        return [known for known in found if not await self._is_stock(known)]

    async def at(self, urls: Collection[str]) -> list[KnownPicture]:
        return await self._select(entries.c.kind.in_(KINDS) & entries.c.url.in_(urls))

    async def everything(self) -> AsyncIterator[KnownPicture]:
        last = 0
        while page := await self._select(images.c.entry_id > last, PAGE):
            for known in page:
                last = known.id or last
                yield known

    async def is_empty(self) -> bool:
        return not await self._any(images.c.digest.is_not(None))

    async def add_clip_vectors(self) -> int:
        """For one page of the pictures that this CLIP has not seen. Returns how many."""
        page = await self._select(func.coalesce(images.c.clip_space, "") != self.clip_space, PAGE)
        if not page or not await asyncio.to_thread(self.clip.available):
            return 0
        vectors = await asyncio.to_thread(lambda: self.clip.embed_pictures([known.picture for known in page]))
        async with self._database.writing() as connection:
            for known, vector in zip(page, vectors, strict=True):
                own = update(images).where(images.c.entry_id == known.id)
                await connection.execute(own.values(clip_space=self.clip_space, clip=pack(vector)))
                await _touch(connection, known.id)
        return len(page)

    def _described(self, data: bytes, restored: bool) -> dict[str, Any]:
        picture = open_picture(data)
        # What we exported is kept as it is, so that a round trip loses nothing.
        ours = restored and data.startswith(b"\xff\xd8") and b"Exif" not in data and max(picture.size) <= KEPT_SIDE
        jpeg = data if ours else as_jpeg(picture, KEPT_SIDE, quality=88)
        return {"jpeg": jpeg, "fingerprint": pack(self.fingerprinter.embed([picture])[0])}

    async def _is_stock(self, known: KnownPicture) -> bool:
        own = select(images.c.digest).where(images.c.entry_id == known.id).scalar_subquery()
        query = select(entries.c.kind, entries.c.body).join(images).where(images.c.digest == own, _IN_USE).limit(100)
        async with self._database.reading() as connection:
            sharing = [KINDS[row.kind].model_validate_json(row.body) for row in await connection.execute(query)]
        return sum(entry.publisher == known.entry.publisher for entry in sharing) > MOST_SHARING

    async def _any(self, *conditions: ColumnElement[bool]) -> bool:
        async with self._database.reading() as connection:
            return bool(await connection.scalar(select(exists().where(images.c.entry_id == entries.c.id, *conditions))))

    async def _select(self, condition: ColumnElement[bool], limit: int | None = None) -> list[KnownPicture]:
        query = (
            select(entries.c.kind, entries.c.body, images)
            .join(images)
            .where(condition, images.c.digest.is_not(None), _IN_USE)
        )
        async with self._database.reading() as connection:
            rows = await connection.execute(query.order_by(images.c.entry_id).limit(limit))
            return [
                KnownPicture(
                    KINDS[row.kind].model_validate_json(row.body),
                    row.jpeg,
                    row.entry_id,
                    unpack(row.fingerprint),
                    unpack(row.clip) if row.clip_space == self.clip_space else None,
                )
                for row in rows
            ]


def _of(entry: Entry) -> ColumnElement[bool]:
    return (entries.c.kind == entry.kind) & (entries.c.url == entry.url) & (entries.c.image == entry.image)


async def _replace(connection: AsyncConnection, entry: Entry, row: dict[str, Any]) -> bool:
    entry_id = await connection.scalar(select(entries.c.id).where(_of(entry), entries.c.image.is_not(None)))
    if entry_id is None:
        return False
    await connection.execute(delete(images).where(images.c.entry_id == entry_id))
    await connection.execute(insert(images).values(entry_id=entry_id, source=entry.image, **row))
    if "jpeg" in row:
        await _touch(connection, entry_id)
    return True


async def _touch(connection: AsyncConnection, entry_id: int | None) -> None:
    change = await last_change(connection) + 1
    await connection.execute(update(entries).where(entries.c.id == entry_id).values(change=change))
