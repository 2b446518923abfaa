"""What the desk has decided about some entries, which each write lays over them: edits, switch-offs, rating words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from sqlalchemy import ColumnElement, func, or_, select
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.core.archive.edits import Edit, edited
from tipline.core.archive.files.exported import KINDS
from tipline.core.archive.rating_words import unknown_rating_key, with_meaning
from tipline.core.archive.tables import entries, rating_words
from tipline.core.domain.entries import Entry, FactCheck
from tipline.core.domain.verdict import Verdict

SOURCE_BODY = func.coalesce(entries.c.original, entries.c.body)
"""An entry as its source gave it. Whoever reads an entry in order to write it back must read this."""


@dataclass(frozen=True)
class Overrides:
    edits: Mapping[str, Edit]
    """By the fact-check's URL."""
    switched_off: frozenset[tuple[str, str]]
    """Each entry's kind and URL."""
    meanings: Mapping[str, Verdict]
    """By `unknown_rating_key`."""

    @classmethod
    async def of(cls, connection: AsyncConnection, batch: Sequence[Entry]) -> Self:
        decided = select(entries.c.kind, entries.c.url, entries.c.edit, entries.c.switched_off).where(at_any(batch))
        rows = (await connection.execute(decided)).all()
        keys = {*filter(None, map(unknown_rating_key, batch))}
        mapped = await connection.execute(select(rating_words).where(rating_words.c.key.in_(keys))) if keys else ()
        return cls(
            {row.url: Edit.model_validate_json(row.edit) for row in rows if row.edit},
            frozenset((row.kind, row.url) for row in rows if row.switched_off),
            {row.key: Verdict(row.verdict) for row in mapped},
        )

    def is_off(self, entry: Entry) -> bool:
        return (entry.kind, entry.url) in self.switched_off

    def mapped(self, source: FactCheck) -> FactCheck:
        return with_meaning(source, self.meanings.get(unknown_rating_key(source) or ""))

    def applied(self, source: Entry) -> Entry:
        return edited(self.mapped(source), self.edits.get(source.url)) if isinstance(source, FactCheck) else source


def at_any(batch: Sequence[Entry]) -> ColumnElement[bool]:
    return or_(
        *(
            (entries.c.kind == kind) & entries.c.url.in_({entry.url for entry in batch if entry.kind == kind})
            for kind in KINDS
        )
    )
