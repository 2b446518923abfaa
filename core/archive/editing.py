"""An editor's view of one entry, and their changes to it. Each step runs in the caller's transaction, with no model."""

import hashlib
from dataclasses import dataclass

from sqlalchemy import delete, func, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.core.archive.edits import Edit, edited
from tipline.core.archive.files.exported import KINDS
from tipline.core.archive.overrides import SOURCE_BODY, Overrides
from tipline.core.archive.tables import entries, model_texts, parts
from tipline.core.domain.entries import Entry, FactCheck


@dataclass(frozen=True)
class HeldEntry:
    id: int
    source: Entry
    """As its source gave it, with the meaning that the desk has given to its rating words."""
    edit: Edit | None
    switched_off: bool
    outdated: bool
    """A worker has yet to apply the last change."""

    @property
    def entry(self) -> Entry:
        return edited(self.source, self.edit) if isinstance(self.source, FactCheck) else self.source

    @property
    def revision(self) -> str:
        """Tells a form that someone has overtaken. The change number would not do, since it also moves by itself."""
        state = f"{self.source.model_dump_json()}{self.edit and self.edit.model_dump_json()}{self.switched_off}"
        return hashlib.sha256(state.encode()).hexdigest()[:16]


async def held_entries(connection: AsyncConnection, ids: list[int]) -> list[HeldEntry]:
    """In the order given, without those that were removed."""
    query = select(entries.c.id, entries.c.kind, entries.c.outdated, SOURCE_BODY.label("source"))
    rows = {row.id: row for row in await connection.execute(query.where(entries.c.id.in_(ids))) if row.source}
    sources = {one: KINDS[rows[one].kind].model_validate_json(rows[one].source) for one in ids if one in rows}
    decided = await Overrides.of(connection, [*sources.values()])
    held = []
    for one, source in sources.items():
        state = decided.is_off(source), bool(rows[one].outdated)
        if isinstance(source, FactCheck):
            held.append(HeldEntry(one, decided.mapped(source), decided.edits.get(source.url), *state))
        else:
            held.append(HeldEntry(one, source, None, *state))
    return held


async def save_edit(connection: AsyncConnection, held: HeldEntry, edit: Edit | None) -> None:
    """None restores what the source gives. A worker applies it, since that takes the text models."""
    values = {"edit": edit and edit.model_dump_json(), "outdated": None if held.switched_off else True}
    await connection.execute(update(entries).filter_by(id=held.id).values(values))


async def switch_off(connection: AsyncConnection, held: HeldEntry) -> None:
    """At once. To every reader it is then a removed entry, but its text and picture are kept."""
    blank = dict.fromkeys(("body", "embedder", "claim_key", "image", "awaits", "outdated"))
    change = (await connection.scalar(select(func.max(entries.c.change))) or 0) + 1
    off = {"switched_off": True, "original": SOURCE_BODY, "change": change}
    await connection.execute(update(entries).filter_by(id=held.id).values(blank | off))
    for table in (parts, model_texts):
        await connection.execute(delete(table).filter_by(entry_id=held.id))


async def switch_on(connection: AsyncConnection, held: HeldEntry) -> None:
    await connection.execute(update(entries).filter_by(id=held.id).values(switched_off=None, outdated=True))
