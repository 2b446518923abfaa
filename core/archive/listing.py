"""Keeps the listing, which the desk counts and searches, up to date with the archive. It needs no model."""

import asyncio
from typing import Any

from sqlalchemy import Row, delete, func, insert, select

from tipline.core.archive.files.exported import KINDS
from tipline.core.archive.files.fields import printable
from tipline.core.archive.rating_words import unknown_rating_key
from tipline.core.archive.tables import entries, listing
from tipline.core.domain.entries import Entry, FactCheck
from tipline.core.loops import keep_doing
from tipline.core.storage.database import Database
from tipline.core.text.detection import detect
from tipline.core.text.folding import words

PAGE = 100
IDLE_SECONDS = 5.0
BUSY_SECONDS = 0.1
"""Leaves the bot time to answer while a whole archive is listed."""
OPENING = 300
"""The characters of an article that are searched."""
LONGEST_NAME = 200
ARTICLE, UNKNOWN = "article", "unknown"
LAST_LISTED = select(func.coalesce(func.max(listing.c.change), 0))


async def keep_listing(database: Database) -> None:
    async def step() -> float | None:
        return None if await catch_up(database) else BUSY_SECONDS

    await keep_doing(step, IDLE_SECONDS)


async def catch_up(database: Database) -> bool:
    """Lists the next page of changes. True if that was the last."""
    async with database.reading() as connection:
        last = await connection.scalar(LAST_LISTED)
        changes = select(entries).where(entries.c.change > last).order_by(entries.c.change).limit(PAGE)
        page = (await connection.execute(changes)).all()
    if page:
        rows = await asyncio.to_thread(lambda: [*map(_listed, page)])
        async with database.writing() as connection:
            # Someone else may have listed these meanwhile, or later changes to them.
            if await connection.scalar(LAST_LISTED) == last:
                await connection.execute(delete(listing).where(listing.c.entry_id.in_([row.id for row in page])))
                await connection.execute(insert(listing), rows)
    return len(page) < PAGE


def _listed(row: Row[Any]) -> dict[str, Any]:
    blank = dict.fromkeys(listing.c.keys()) | {"entry_id": row.id, "change": row.change}
    if not (row.body or row.original):
        return blank
    entry = KINDS[row.kind].model_validate_json(row.body or row.original)
    source = KINDS[row.kind].model_validate_json(row.original) if row.original else entry
    texts = _texts(entry)
    return blank | {
        "state": "off" if row.body is None else "edited" if row.edit else "unedited",
        "rating": (entry.verdict or UNKNOWN) if isinstance(entry, FactCheck) else ARTICLE,
        "language": printable(entry.language or detect(texts[0]).language)[:2].lower(),
        "publisher": printable(entry.publisher)[:LONGEST_NAME],
        "rating_key": unknown_rating_key(source),
        "words": " ".join(dict.fromkeys(words(" ".join([*texts, *(_texts(source) if row.original else ())])))),
    }


def _texts(entry: Entry) -> list[str]:
    own = [entry.claim, entry.rating, *entry.wordings] if isinstance(entry, FactCheck) else [entry.text[:OPENING]]
    return [*own, entry.title, entry.publisher, entry.url]
