"""The desk's work that needs the models: grouping and rematching rumours, and archiving what editors decide."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial

from sqlalchemy import delete, exists, select, update

from tipline.core.archive.store import Archive, Change
from tipline.core.archive.unrated_entries import UnratedEntries
from tipline.core.domain.entries import FactCheck
from tipline.core.image_verification.gallery import Gallery
from tipline.core.jobs.quotas import take
from tipline.core.jobs.repeats import drop_repeats
from tipline.core.jobs.tables import allowances, jobs
from tipline.core.jobs.turns import awaits_match
from tipline.core.loops import keep_doing, until_first
from tipline.core.matching.desk_verdicts import DeskVerdict
from tipline.core.matching.tables import desk_verdicts
from tipline.core.pipeline.checker import Checker
from tipline.core.rumours.grouping import Grouper
from tipline.core.rumours.rematching import rematch_next
from tipline.core.rumours.tables import variants
from tipline.core.rumours.wordings import as_decided, mark_archived, unarchived
from tipline.core.storage.database import Database

ARCHIVING_SECONDS = 0.3
GROUPING_SECONDS = 1.0
WORDINGS_SECONDS = 1.0
RATINGS_SECONDS = 1.0
OVERRIDES_SECONDS = 0.5
TURN = timedelta(seconds=60)


@dataclass(frozen=True)
class DeskWork:
    database: Database
    archive: Archive
    gallery: Gallery
    grouper: Grouper
    checker: Checker

    async def run(self) -> None:
        await until_first(
            keep_doing(self.archive_verdicts, ARCHIVING_SECONDS),
            keep_doing(self.archive_wording, WORDINGS_SECONDS),
            keep_doing(UnratedEntries(self.database, self.archive).store_editor_ratings, RATINGS_SECONDS),
            keep_doing(self._apply_overrides, OVERRIDES_SECONDS),
            keep_doing(self._group, GROUPING_SECONDS),
        )

    async def archive_verdicts(self) -> None:
        behind = select(desk_verdicts).where(desk_verdicts.c.archived < desk_verdicts.c.revision)
        async with self.database.reading() as connection:
            if (await connection.execute(behind.limit(1))).first() is None:
                return
        async with self._turn("archiving verdicts") as ours:
            async with self.database.reading() as connection:
                rows = (await connection.execute(behind)).all() if ours else []
            for row in rows:
                await self._store(verdict := DeskVerdict.model_validate_json(row.body), row.picture)
                await self.grouper.mark_for_rematch(verdict.claim)
                async with self.database.writing() as connection:
                    await connection.execute(
                        update(desk_verdicts).where(desk_verdicts.c.url == row.url).values(archived=row.revision)
                    )
                    # Until now it was barred from matches, so what was answered meanwhile may have missed it.
                    await drop_repeats(connection)

    async def archive_wording(self) -> float | None:
        """One at a time. It shares its turn with the verdicts, so as not to write an old copy over a correction."""
        async with self.database.reading() as connection:
            if await unarchived(connection) is None:
                return None
        async with self._turn("archiving verdicts") as ours:
            async with self.database.reading() as connection:
                row = await unarchived(connection) if ours else None
            if row is None:
                return None
            if await self.archive.add([as_decided(row)]) == [Change.UNCHANGED]:
                async with self.database.writing() as connection:
                    await mark_archived(connection, row)
        return 0

    async def _apply_overrides(self) -> float | None:
        return 0 if await self.archive.apply_overrides() else None

    async def _store(self, verdict: DeskVerdict, picture: bytes | None) -> None:
        if not verdict.stands:
            await self.archive.remove(FactCheck, verdict.url)
            return
        await self.archive.add([verdict.fact_check], with_model_texts=True)
        if picture:
            await self.gallery.store(verdict.fact_check, picture)

    async def _group(self) -> float | None:
        """While someone waits for a match, only one variant a second."""
        someone_waits = exists().where(jobs.c.due_at.is_not(None), awaits_match())
        waiting = exists().where(~variants.c.compared) | exists().where(variants.c.rematch)
        async with self.database.reading() as connection:
            due, busy = (await connection.execute(select(waiting, someone_waits))).one()
        if not due:
            return None
        async with self._turn("grouping") as ours:
            return 0 if ours and (await self.grouper.group_next() or await self.rematch_next()) and not busy else None

    async def rematch_next(self) -> bool:
        return await rematch_next(self.database, partial(self.checker.check, match_only=True))

    @asynccontextmanager
    async def _turn(self, work: str) -> AsyncIterator[bool]:
        """One worker at a time, or two wordings that came together would each miss the other."""
        async with self.database.writing() as connection:
            ours = bool(await take(connection, work, 1, 1, datetime.now(UTC) + TURN))
        try:
            yield ours
        finally:
            if ours:
                async with self.database.writing() as connection:
                    await connection.execute(delete(allowances).where(allowances.c.key == work))
