"""Replies wait here until their channel has taken them. The address is erased with the row."""

import asyncio
from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import Any

from sqlalchemy import Select, bindparam, delete, exists, func, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.bot.channels.channel import HELD, Channel
from tipline.bot.channels.messages import Address, AnyOutgoing, Outgoing, Report, Text
from tipline.bot.tables import desk_requests, follows, outbox, subscribers, waiting
from tipline.bot.users.identity import Identity
from tipline.core.storage.database import Database

SEND_LEASE = timedelta(seconds=20)


@dataclass(frozen=True)
class Delivery:
    id: int
    sender: str
    attempts: int
    unsure: bool
    """The last try may have arrived."""
    can_wait: bool
    """It is a PDF, or only fills a wait."""
    outgoing: Outgoing | None
    """None when it was sealed under another secret."""


class Outbox:
    def __init__(self, database: Database, identity: Identity, channels: Mapping[str, Channel]) -> None:
        self._database = database
        self._identity = identity
        self._channels = channels
        self.changed = asyncio.Event()

    async def add(self, connection: AsyncConnection, *outgoing: Outgoing, after: float = 0) -> None:
        """In the caller's transaction; set `changed` after it. One row is one send, so a retry repeats no part."""
        now = datetime.now(UTC)
        rows = [
            {
                "sender": self._identity.sender(part.address),
                "sealed": self._identity.seal(part),
                "is_report": isinstance(part, Report),
                "passing": isinstance(part, Text) and part.passing,
                "attempts": 0,
                "due_at": now + timedelta(seconds=after),
                "created_at": now,
            }
            for one in outgoing
            for part in self._parts(one)
        ]
        if rows:
            await connection.execute(insert(outbox), rows)

    async def withdraw_passing(self, connection: AsyncConnection, senders: Collection[str]) -> None:
        """In a storm, "checking" for everyone would take as long to send as their verdicts."""
        await connection.execute(delete(outbox).where(outbox.c.sender.in_(senders), outbox.c.passing, ~outbox.c.unsure))

    async def lease(self, limit: int, can_wait: int, busy: Collection[str]) -> list[Delivery]:
        """Each sender's next reply, up to `limit`, of which at most `can_wait` are of those that can."""
        now = datetime.now(UTC)
        async with self._database.reading() as connection:
            rows = (await connection.execute(_next_replies(), {"now": now, "busy": [*busy], "limit": limit})).all()
        pressing = sum(not (row.is_report or row.passing) for row in rows)
        if not (rows := rows[: pressing + can_wait]):
            return []
        # Another bot may have been first.
        free = update(outbox).where(outbox.c.id.in_([row.id for row in rows]), outbox.c.due_at <= now)
        leasing = free.values(due_at=now + SEND_LEASE, attempts=outbox.c.attempts + 1, unsure=True)
        async with self._database.writing() as connection:
            ours = set(await connection.scalars(leasing.returning(outbox.c.id)))
        return [
            Delivery(row.id, row.sender, row.attempts + 1, row.unsure, place >= pressing, self._unseal(row.sealed))
            for place, row in enumerate(rows)
            if row.id in ours
        ]

    @asynccontextmanager
    async def removing(self, deliveries: Sequence[Delivery]) -> AsyncIterator[AsyncConnection]:
        async with self._database.writing() as connection:
            await connection.execute(delete(outbox).where(outbox.c.id.in_([one.id for one in deliveries])))
            yield connection

    async def postpone(self, delivery: Delivery, seconds: float, *, unsure: bool) -> None:
        values = {"due_at": datetime.now(UTC) + timedelta(seconds=seconds), "unsure": unsure}
        async with self._database.writing() as connection:
            await connection.execute(update(outbox).where(outbox.c.id == delivery.id).values(values))

    async def release(self, connection: AsyncConnection, senders: Collection[str]) -> None:
        """They have written, so what was held for them can go."""
        now = datetime.now(UTC)
        held = update(outbox).where(outbox.c.sender.in_(senders), outbox.c.due_at > now + timedelta(seconds=HELD / 2))
        await connection.execute(held.values(due_at=now, attempts=0))

    async def hurry(self, address: Address) -> None:
        """The chat can be reached again."""
        theirs = update(outbox).where(outbox.c.sender == self._identity.sender(address), ~outbox.c.unsure)
        async with self._database.writing() as connection:
            await connection.execute(theirs.values(due_at=datetime.now(UTC), attempts=0))
        self.changed.set()

    async def abandon(self, sender: str) -> None:
        """Drops all that is due to a chat, and sends what was to go elsewhere in that case."""
        async with self._database.writing() as connection:
            rows = await connection.scalars(select(outbox.c.sealed).where(outbox.c.sender == sender))
            texts = [one for one in map(self._unseal, rows) if isinstance(one, Text)]
            for table in (outbox, waiting, follows, subscribers):
                await connection.execute(delete(table).where(table.c.sender == sender))
            await connection.execute(update(desk_requests).where(desk_requests.c.sender == sender).values(sealed=None))
            for fallback in dict.fromkeys(text.otherwise for text in texts if text.otherwise):
                await self.add(connection, fallback)

    async def count(self) -> int:
        async with self._database.reading() as connection:
            return await connection.scalar(select(func.count()).select_from(outbox)) or 0

    def _unseal(self, sealed: bytes) -> Outgoing | None:
        opened = self._identity.unseal(AnyOutgoing, sealed)
        return opened.root if opened else None

    def _parts(self, outgoing: Outgoing) -> list[Outgoing]:
        channel = self._channels.get(outgoing.address.channel)
        return channel.prepare(outgoing) if channel else [outgoing]


@cache
def _next_replies() -> Select[Any]:
    """A chat's words keep their order. Answers go before "checking", and that before any PDF."""
    other = outbox.alias()
    goes_first = (~other.c.is_report & outbox.c.is_report) | (
        (other.c.is_report == outbox.c.is_report) & (other.c.id < outbox.c.id)
    )
    return (
        select(outbox)
        .where(outbox.c.due_at <= bindparam("now"), outbox.c.sender.not_in(bindparam("busy")))
        .where(~exists().where(other.c.sender == outbox.c.sender, goes_first))
        .order_by(outbox.c.is_report, outbox.c.passing, outbox.c.id)
        .limit(bindparam("limit"))
    )
