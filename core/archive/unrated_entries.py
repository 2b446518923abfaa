"""A worker's part in rating entries: taking the language model's turns, and storing its ratings and the editors'."""

from dataclasses import dataclass

from sqlalchemy import delete, select, update

from tipline.core.archive.store import Archive
from tipline.core.archive.tables import Awaits, editor_ratings, entries
from tipline.core.archive.unrated import Unrated, still_waits
from tipline.core.domain.entries import Article, FactCheck
from tipline.core.storage.database import Database

_NEXT_TURN = {Awaits.MODEL: Awaits.RETRY, Awaits.RETRY: Awaits.EDITOR}


@dataclass(frozen=True)
class UnratedEntries:
    database: Database
    archive: Archive

    async def any_for_model(self) -> bool:
        async with self.database.reading() as connection:
            return bool(await connection.scalar(select(entries.c.id).where(entries.c.awaits.in_(_NEXT_TURN)).limit(1)))

    async def take_for_model(self) -> Unrated | None:
        """The last stored first. One that gets no answer is taken once more, after all the others."""
        query = select(entries).where(entries.c.awaits.in_(_NEXT_TURN))
        query = query.order_by(entries.c.awaits == Awaits.RETRY, entries.c.id.desc()).limit(1)
        async with self.database.writing() as connection:
            if row := (await connection.execute(query)).first():
                await connection.execute(update(entries).filter_by(id=row.id).values(awaits=_NEXT_TURN[row.awaits]))
        return Unrated.of(row) if row else None

    async def save_reading(self, taken: Unrated, check: FactCheck | None) -> None:
        """The model's answer. It is void if the entry changed, or an editor decided, while the model read."""
        async with self.database.writing() as connection:
            left = update(entries).where(still_waits(taken.change)).values(awaits=Awaits.EDITOR)
            waits = (await connection.execute(left)).rowcount
        if waits and check and not await self._rated_since(taken):
            await self._store(check)

    async def store_editor_ratings(self) -> None:
        async with self.database.reading() as connection:
            rows = (await connection.execute(select(editor_ratings))).all()
        for row in rows:
            await self._store(FactCheck.model_validate_json(row.body))
            async with self.database.writing() as connection:
                await connection.execute(delete(editor_ratings).filter_by(url=row.url, body=row.body))

    async def _rated_since(self, taken: Unrated) -> bool:
        """Whether a fact-check has come in at a waiting article's address, as from the desk's own file."""
        return isinstance(taken.entry, Article) and bool(await self.archive.get(FactCheck, [taken.entry.url]))

    async def _store(self, check: FactCheck) -> None:
        await self.archive.add([check], with_model_texts=True)
        await self.archive.remove(Article, check.url)
