"""Lets a command that fills the archive give way to the matches of a worker in another process."""

import asyncio
from contextlib import AbstractAsyncContextManager
from datetime import UTC, datetime

from sqlalchemy import exists, select

from tipline.core.jobs.tables import jobs
from tipline.core.jobs.turns import awaits_match
from tipline.core.loops import alongside, keep_doing
from tipline.core.models.priority import ModelPriority
from tipline.core.storage.database import Database

POLL_SECONDS = 0.05


def yielding_to_matches(database: Database, priority: ModelPriority) -> AbstractAsyncContextManager[object]:
    """Inside the block, this process's models treat any worker's match as urgent work.

    A lower process priority would not do: a starved process holds the write lock for longer.
    """

    async def give_way() -> None:
        if await is_matching(database):
            with priority.urgent():
                while await is_matching(database):  # noqa: ASYNC110
                    await asyncio.sleep(POLL_SECONDS)

    return alongside(keep_doing(give_way, POLL_SECONDS))


async def is_matching(database: Database) -> bool:
    """Whether a live worker has a match in hand. Jobs that a stopped worker left do not count."""
    in_hand = exists().where(jobs.c.due_at > datetime.now(UTC), jobs.c.running, awaits_match(), ~jobs.c.background)
    async with database.reading() as connection:
        return bool(await connection.scalar(select(in_hand)))
