"""The little that is remembered of a sender, under a keyed hash."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import Row, bindparam, delete, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.bot.channels.messages import Content
from tipline.bot.conversation.turn import Memory
from tipline.bot.tables import desk_requests, follows, outbox, posts, receipts, senders, subscribers, waiting
from tipline.bot.users.identity import Identity
from tipline.core.storage.database import Database

LAST_KEPT = timedelta(hours=24)


class SenderPreferences:
    def __init__(self, database: Database, identity: Identity) -> None:
        self._database = database
        self._identity = identity

    async def recall(self, keys: Collection[str]) -> dict[str, Memory]:
        unanswered = select(waiting.c.sender).where(waiting.c.sender.in_(keys), ~waiting.c.answered)
        async with self._database.reading() as connection:
            rows = {
                row.sender: row for row in await connection.execute(select(senders).where(senders.c.sender.in_(keys)))
            }
            are_waiting = set(await connection.scalars(unanswered))
        return {sender: self._memory(rows.get(sender), sender in are_waiting) for sender in keys}

    async def remember(self, connection: AsyncConnection, changes: Mapping[str, tuple[Memory, Memory]]) -> None:
        """Each sender's memory before and after."""
        now, rows = datetime.now(UTC), {}
        for sender, (before, after) in changes.items():
            values: dict[str, object] = {"language": after.language, "heard_at": now}
            values["asked_to_erase"] = after.asked_to_erase
            if after.last != before.last or after.last is None:
                values |= {"sealed": after.last and self._identity.seal(after.last), "last_at": after.last and now}
            rows[sender] = values
        await _write(connection, rows)

    async def answered(self, connection: AsyncConnection, job_ids: Mapping[str, str]) -> None:
        now = datetime.now(UTC)
        await _write(connection, {sender: {"last_job": job, "answered_at": now} for sender, job in job_ids.items()})

    async def erase_last(self, connection: AsyncConnection, keys: Collection[str]) -> None:
        """Erases the last message of senders whom the worker found to be in danger, or to have been defrauded."""
        await _write(connection, {sender: {"sealed": None, "last_at": None} for sender in keys})

    async def heard_at(self, sender: str) -> datetime | None:
        async with self._database.reading() as connection:
            heard: datetime | None = await connection.scalar(
                select(senders.c.heard_at).where(senders.c.sender == sender)
            )
        return heard

    async def unhear(self, connection: AsyncConnection, sender: str) -> None:
        """The channel says that they have not written of late, whatever we thought."""
        await connection.execute(update(senders).where(senders.c.sender == sender).values(heard_at=None))

    async def forget(self, connection: AsyncConnection, sender: str) -> None:
        """Replies still on their way go too, since each holds the address."""
        for table in (senders, waiting, outbox, follows, posts, receipts, subscribers, desk_requests):
            await connection.execute(delete(table).where(table.c.sender == sender))

    def _memory(self, row: Row[Any] | None, is_waiting: bool) -> Memory:
        if row is None:
            return Memory(waiting=is_waiting)
        since = datetime.now(UTC) - LAST_KEPT
        last = self._identity.unseal(Content, row.sealed) if row.sealed and row.last_at > since else None
        last_job = row.last_job if row.last_job and row.answered_at > since else None
        asked = bool(row.asked_to_erase and row.heard_at and row.heard_at > since)
        return Memory(row.language, last, is_waiting, last_job, asked)


async def _write(connection: AsyncConnection, rows: Mapping[str, dict[str, object]]) -> None:
    if not rows:
        return
    known = set(await connection.scalars(select(senders.c.sender).where(senders.c.sender.in_([*rows]))))
    # One statement takes many rows if they have the same columns.
    alike = defaultdict(list)
    for sender, values in rows.items():
        alike[sender in known, *values].append(values | {"whose" if sender in known else "sender": sender})
    change = update(senders).where(senders.c.sender == bindparam("whose"))
    for (is_known, *_), own in alike.items():
        await connection.execute(change if is_known else insert(senders), own)
