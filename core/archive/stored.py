"""An entry as SQL holds it, with its change number and vectors."""

from dataclasses import dataclass, field

from sqlalchemy import ColumnElement, select
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.core.archive.packing import unpack
from tipline.core.archive.tables import entries, parts
from tipline.core.archive.vectors import Part
from tipline.core.domain.entries import Article, Entry, FactCheck
from tipline.core.models.network import Matrix

KINDS: dict[str, type[Entry]] = {kind.kind: kind for kind in (FactCheck, Article)}


@dataclass(frozen=True)
class Stored:
    id: int
    change: int
    entry: Entry | None
    """None once it is removed."""
    parts: list[Part]
    picture: dict[str, Matrix] = field(default_factory=dict)
    """Its image's vectors by space. Only `changes_after` reads them."""
    unreviewed: list[Part] = field(default_factory=list)
    """The language model's wordings. They may find the fact-check, and never stand for its claim."""
    original: Entry | None = None

    @property
    def as_given(self) -> Entry | None:
        """The entry as its source gave it, without the desk's changes. Only this may be written back."""
        return self.original or self.entry


def parse_entry(kind: str, body: str | None) -> Entry | None:
    return KINDS[kind].model_validate_json(body) if body else None


async def select_stored(
    connection: AsyncConnection, condition: ColumnElement[bool], limit: int | None, *, with_parts: bool
) -> list[Stored]:
    """The oldest change first."""
    rows = await connection.execute(select(entries).where(condition).order_by(entries.c.change).limit(limit))
    found = {
        row.id: Stored(
            row.id, row.change, parse_entry(row.kind, row.body), [], original=parse_entry(row.kind, row.original)
        )
        for row in rows
    }
    if with_parts and found:
        own = select(parts).where(parts.c.entry_id.in_([*found])).order_by(parts.c.entry_id, parts.c.number)
        for row in await connection.execute(own):
            stored, part = found[row.entry_id], Part(row.text, unpack(row.multilingual), unpack(row.english))
            (stored.unreviewed if row.unreviewed else stored.parts).append(part)
    return list(found.values())
