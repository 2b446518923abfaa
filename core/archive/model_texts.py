"""The queue and the store of what the language model writes for fact-checks. It never changes a fact-check itself."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from sqlalchemy import func, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.core.archive.entry_writes import last_change, part_row
from tipline.core.archive.store import REINDEX_MARK, Archive
from tipline.core.archive.tables import entries, model_texts, parts
from tipline.core.archive.text_requests import TextKind, request_texts, useful_texts
from tipline.core.domain.entries import FactCheck
from tipline.core.storage.database import Database
from tipline.core.text.language import Language

FIRST_RETRY = timedelta(minutes=10)
MOST_DOUBLINGS = 10


@dataclass(frozen=True)
class TextRequest:
    entry_id: int
    kind: TextKind
    fact_check: FactCheck
    lease: datetime
    """When it falls due again. A change to the fact-check resets that, and so voids the answer under way."""


@dataclass(frozen=True)
class ModelTexts:
    database: Database
    archive: Archive

    async def translation(self, fact_check: FactCheck, language: Language) -> str:
        """The stored translation of its reason. If there is none, returns "" and queues it for later readers."""
        if language not in useful_texts(fact_check):
            return ""
        own = entries.c.kind == FactCheck.kind, entries.c.url == fact_check.url, model_texts.c.kind == language
        stored = select(model_texts.c.translation, entries.c.body).join_from(model_texts, entries).where(*own)
        async with self.database.reading() as connection:
            row = (await connection.execute(stored)).first()
        if row is None:
            async with self.database.writing() as connection:
                await request_texts(connection, fact_check, [language])
            return ""
        return str(row.translation) if row.translation and FactCheck.model_validate_json(row.body) == fact_check else ""

    async def request_all_wordings(self) -> int:
        """Queues wordings for each fact-check that has never had them, and returns their number."""
        queued = 0
        async for entry in self.archive.entries():
            if isinstance(entry, FactCheck) and "wordings" in useful_texts(entry):
                async with self.database.writing() as connection:
                    queued += await request_texts(connection, entry, ["wordings"])
        return queued

    async def take(self, kinds: Sequence[TextKind]) -> TextRequest | None:
        """The latest request that is due, so that a bulk import holds up nothing newer. Unless it is answered, it
        falls due again, each time twice as late."""
        now = datetime.now(UTC)
        due = select(model_texts, entries.c.body).join_from(model_texts, entries)
        due = due.where(model_texts.c.due_at <= now, model_texts.c.kind.in_(kinds))
        async with self.database.reading() as connection:
            if (await connection.execute(due.limit(1))).first() is None:
                return None
        async with self.database.writing() as connection:
            row = (await connection.execute(due.order_by(model_texts.c.due_at.desc()).limit(1))).first()
            if row is None:
                return None
            lease = now + FIRST_RETRY * 2 ** min(row.attempts, MOST_DOUBLINGS)
            taken = update(model_texts).filter_by(entry_id=row.entry_id, kind=row.kind)
            await connection.execute(taken.values(attempts=row.attempts + 1, due_at=lease))
        return TextRequest(row.entry_id, row.kind, FactCheck.model_validate_json(row.body), lease)

    async def save_translation(self, request: TextRequest, translation: str) -> None:
        async with self.database.writing() as connection:
            await _close(connection, request, translation)

    async def save_wordings(self, request: TextRequest, wordings: Sequence[str]) -> None:
        await self.archive.require_own_vectors()
        embedded = await asyncio.to_thread(self.archive.vectoriser.wording_parts, wordings)
        async with self.database.writing() as connection:
            if not (await _close(connection, request) and embedded):
                return
            held = await connection.scalar(select(func.count()).where(parts.c.entry_id == request.entry_id)) or 0
            rows = [part_row(request.entry_id, number, part) for number, part in enumerate(embedded, held)]
            await connection.execute(insert(parts).values(unreviewed=True), rows)
            mark, change = {"kind": REINDEX_MARK, "url": request.fact_check.url}, await last_change(connection) + 1
            if not (await connection.execute(update(entries).filter_by(**mark).values(change=change))).rowcount:
                await connection.execute(insert(entries).values(**mark, change=change))


async def _close(connection: AsyncConnection, request: TextRequest, translation: str | None = None) -> bool:
    """False if the fact-check was changed or removed while the model wrote."""
    leased = update(model_texts).filter_by(entry_id=request.entry_id, kind=request.kind, due_at=request.lease)
    return bool((await connection.execute(leased.values(translation=translation, due_at=None))).rowcount)
