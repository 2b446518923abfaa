"""Which workers are running. It is in SQL so that `tipline check` can tell without Redis."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta
from uuid import uuid4

from sqlalchemy import ColumnElement, delete, exists, func, insert, select

from tipline.core.jobs.tables import workers
from tipline.core.loops import alongside, keep_doing
from tipline.core.storage.database import Database

BEAT_SECONDS = 4
SILENCE = timedelta(seconds=20)


class Heartbeats:
    def __init__(self, database: Database) -> None:
        self._database = database

    @asynccontextmanager
    async def present(
        self, awaited_models: Callable[[], list[str]] = list
    ) -> AsyncIterator[Callable[[], Awaitable[None]]]:
        """Lists a worker for as long as the block lasts. Gives the call by which it says that it is ready."""
        worker_id, ready = uuid4().hex, asyncio.Event()

        async def beat() -> None:
            await self._beat(worker_id, ready, ", ".join(awaited_models()) or None)

        async def become_ready() -> None:
            ready.set()
            await beat()

        try:
            async with alongside(keep_doing(beat, BEAT_SECONDS)):
                yield become_ready
        finally:
            async with self._database.writing() as connection:
                await connection.execute(delete(workers).where(workers.c.id == worker_id))

    async def _beat(self, worker_id: str, ready: asyncio.Event, awaited_models: str | None) -> None:
        row = {"id": worker_id, "seen_at": datetime.now(UTC), "awaited_models": awaited_models}
        async with self._database.writing() as connection:
            await connection.execute(delete(workers).where((workers.c.id == worker_id) | ~_recent()))
            await connection.execute(insert(workers).values(**row, ready=ready.is_set()))

    async def try_writing(self) -> None:
        """Raises what a worker's beat would raise now, and leaves nothing behind."""
        async with self._database.writing() as connection:
            await connection.execute(insert(workers).values(id="trial", ready=False, seen_at=datetime.now(UTC)))
            await connection.execute(delete(workers).where(workers.c.id == "trial"))

    async def clear(self) -> None:
        """For when a worker is known to have died. Any that still runs is back with its next beat."""
        async with self._database.writing() as connection:
            await connection.execute(delete(workers))

    async def any_running(self) -> bool:
        return await self._any(_recent())

    async def any_ready(self) -> bool:
        return await self._any(_recent() & workers.c.ready)

    async def awaited_models(self) -> str | None:
        """Names the models that some worker is downloading."""
        async with self._database.reading() as connection:
            names: str | None = await connection.scalar(select(func.max(workers.c.awaited_models)).where(_recent()))
        return names

    async def _any(self, condition: ColumnElement[bool]) -> bool:
        async with self._database.reading() as connection:
            return bool(await connection.scalar(select(exists().where(condition))))


def _recent() -> ColumnElement[bool]:
    return workers.c.seen_at > datetime.now(UTC) - SILENCE
