"""The entries that wait for a rating, and an editor's decision on each. Each step runs in the caller's transaction."""

from dataclasses import dataclass
from typing import Any, Self

from sqlalchemy import ColumnElement, Row, delete, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.core.archive.edits import Edit
from tipline.core.archive.files.exported import KINDS
from tipline.core.archive.tables import editor_ratings, entries
from tipline.core.domain.entries import Article, Entry, FactCheck, Published
from tipline.core.domain.verdict import Verdict
from tipline.core.text.detection import detect


@dataclass(frozen=True)
class Unrated:
    change: int
    """It names this version of the entry."""
    entry: Entry

    @classmethod
    def of(cls, row: Row[Any]) -> Self:
        return cls(row.change, KINDS[row.kind].model_validate_json(row.original or row.body))


async def listed(connection: AsyncConnection, offset: int, limit: int) -> list[Unrated]:
    """Claims in doubt, then articles; of each, the last stored first."""
    query = select(entries).where(entries.c.awaits.is_not(None)).order_by(entries.c.kind.desc(), entries.c.id.desc())
    return [*map(Unrated.of, await connection.execute(query.offset(offset).limit(limit)))]


async def close(connection: AsyncConnection, change: int) -> Entry | None:
    """Ends an entry's wait. None if it has changed, or someone else has ended it."""
    row = (await connection.execute(select(entries).where(still_waits(change)))).first()
    await connection.execute(update(entries).where(still_waits(change)).values(awaits=None))
    return Unrated.of(row).entry if row else None


def rated(entry: Entry, claim: str, verdict: Verdict, published: Published) -> FactCheck:
    """The publisher's rating words are shown only if it gave some, and they mean this verdict."""
    read = {"claim": claim, "verdict": verdict, "as_published": published, "language": detect(claim).language}
    inferred = {"rating": verdict.value, "rating_inferred": True}
    if isinstance(entry, Article):
        shared = entry.model_dump(include={"url", "publisher", "title", "date", "image"})
        return FactCheck.model_validate(shared | read | inferred)
    return entry.model_copy(update=read | {"rating_inferred": verdict != published.verdict})


async def queue_rating(connection: AsyncConnection, entry: Entry, claim: str, verdict: Verdict) -> None:
    """An editor's. A worker stores it, since that takes the text models."""
    given = entry.as_published if isinstance(entry, FactCheck) else None
    published = Published(
        claim=given.claim if given else entry.title, verdict=given.verdict if given else None, read_by="editor"
    )
    body = rated(entry, claim, verdict, published).model_dump_json()
    await connection.execute(delete(editor_ratings).filter_by(url=entry.url))
    await connection.execute(insert(editor_ratings).values(url=entry.url, body=body))
    # This claim and rating replace any from the entry's own page, where only the country then stands.
    own = entries.c.kind == FactCheck.kind, entries.c.url == entry.url
    if edit := await connection.scalar(select(entries.c.edit).where(*own)):
        scope = Edit.model_validate_json(edit).scope
        left = None if scope is None else Edit(seen_claim=claim, seen_verdict=verdict, scope=scope).model_dump_json()
        await connection.execute(update(entries).where(*own).values(edit=left))


def still_waits(change: int) -> ColumnElement[bool]:
    return (entries.c.change == change) & entries.c.awaits.is_not(None)
