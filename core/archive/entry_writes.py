"""Writes entries and their vectors, each under the next change number."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import delete, func, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.core.archive.keys import text_key, url_key
from tipline.core.archive.overrides import at_any
from tipline.core.archive.packing import pack
from tipline.core.archive.tables import Awaits, entries, images, parts
from tipline.core.archive.text_requests import request_again
from tipline.core.archive.vectors import Part
from tipline.core.domain.entries import Entry, FactCheck


async def last_change(connection: AsyncConnection) -> int:
    return await connection.scalar(select(func.max(entries.c.change))) or 0


def part_row(entry_id: int, number: int, part: Part) -> dict[str, Any]:
    vectors = {"multilingual": pack(part.multilingual), "english": pack(part.english)}
    return {"entry_id": entry_id, "number": number, "text": part.text, **vectors}


def _awaited(entry: Entry) -> Awaits | None:
    if isinstance(entry, FactCheck):
        return Awaits.EDITOR if entry.in_doubt else None
    return Awaits.MODEL if entry.awaits_rating else None


async def write_entries(
    connection: AsyncConnection,
    batch: Sequence[Entry],
    sources: Sequence[Entry],
    embedded: Sequence[Sequence[Part]],
    embedder: str,
) -> None:
    """`sources` are the same entries without the desk's changes."""
    known = select(entries.c.kind, entries.c.url, entries.c.id).where(at_any(batch))
    ids = {(row.kind, row.url): row.id for row in await connection.execute(known)}
    await connection.execute(delete(parts).where(parts.c.entry_id.in_([*ids.values()])))
    await request_again(connection, [*ids.values()])
    first = await last_change(connection) + 1
    rows = [_row(*pair, change, embedder) for change, pair in enumerate(zip(batch, sources, strict=True), first)]
    for row in rows:
        if entry_id := ids.get((row["kind"], row["url"])):
            await connection.execute(update(entries).where(entries.c.id == entry_id).values(row))
            outdated = images.c.source != (row["image"] or "")
            await connection.execute(delete(images).where(images.c.entry_id == entry_id, outdated))
    if new := [row for row in rows if (row["kind"], row["url"]) not in ids]:
        await connection.execute(insert(entries), new)
    ids = {(row.kind, row.url): row.id for row in await connection.execute(known)}
    part_rows = [
        part_row(ids[entry.kind, entry.url], number, part)
        for entry, own in zip(batch, embedded, strict=True)
        for number, part in enumerate(own)
    ]
    if part_rows:
        await connection.execute(insert(parts), part_rows)


def _row(entry: Entry, source: Entry, change: int, embedder: str) -> dict[str, Any]:
    return {
        "kind": entry.kind,
        "url": entry.url,
        "body": entry.model_dump_json(),
        "original": None if entry == source else source.model_dump_json(),
        "outdated": None,
        "change": change,
        "image": entry.image,
        "awaits": _awaited(entry),
        "embedder": embedder,
        "url_key": url_key(entry.url) if isinstance(entry, FactCheck) else None,
        "claim_key": text_key(entry.claim) if isinstance(entry, FactCheck) else None,
    }
