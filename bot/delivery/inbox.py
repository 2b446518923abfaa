"""Messages are stored here before their channel is told that they arrived, and wait for the rest of their burst."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from sqlalchemy import delete, func, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.bot.channels.messages import Incoming
from tipline.bot.conversation.emergencies import screened
from tipline.bot.tables import inbox
from tipline.bot.users.identity import Identity
from tipline.core.storage.database import Database

LONGEST_BURST = timedelta(seconds=10)
SCREENED_IN_THREAD_FROM = 1000
"""A message of so many characters is screened off the event loop."""
CROWDED_FROM = 800
"""Waiting senders: enough to keep the dispatcher busy, and few enough for their texts to stay in `clean`'s cache."""


@dataclass(frozen=True)
class Burst:
    sender: str
    ids: list[int]
    messages: list[Incoming]


class Inbox:
    def __init__(self, database: Database, identity: Identity) -> None:
        self._database = database
        self._identity = identity
        self.changed = asyncio.Event()

    async def store(self, messages: Sequence[Incoming], quiet_seconds: float = 0) -> None:
        """A burst ends when its sender has been quiet for `quiet_seconds`."""
        if not messages:
            return
        rows = self._rows([await _screened(message) for message in messages], timedelta(seconds=quiet_seconds))
        async with self._database.writing() as connection:
            await _insert_new(connection, rows)
        self.changed.set()

    async def put_back(self, connection: AsyncConnection, follow_ups: Sequence[Incoming]) -> None:
        """In the caller's transaction; set `changed` after it."""
        if follow_ups:
            await _insert_new(connection, self._rows([*map(screened, follow_ups)], timedelta()))

    async def is_crowded(self) -> bool:
        """Whether so many senders wait that storing more would only delay their answers."""
        query = select(func.count(inbox.c.sender.distinct())).where(inbox.c.sender > "")
        async with self._database.reading() as connection:
            return (await connection.scalar(query) or 0) >= CROWDED_FROM

    async def burst_ends(self, limit: int) -> dict[str, datetime]:
        """For senders with unanswered messages, the longest waiting first."""
        query = (
            select(inbox.c.sender, func.max(inbox.c.ready_at), func.min(inbox.c.received_at))
            .where(inbox.c.sender > "")
            .group_by(inbox.c.sender)
            .order_by(func.min(inbox.c.id))
            .limit(limit)
        )
        async with self._database.reading() as connection:
            rows = await connection.execute(query)
            return {sender: min(quiet, first + LONGEST_BURST) for sender, quiet, first in rows}

    async def bursts(self, senders: Sequence[str]) -> list[Burst]:
        query = select(inbox.c.id, inbox.c.sender, inbox.c.sealed).where(inbox.c.sender.in_(senders))
        async with self._database.reading() as connection:
            rows = (await connection.execute(query.order_by(inbox.c.id))).all()
        found = {row.sender: Burst(row.sender, [], []) for row in rows}
        for row in rows:
            found[row.sender].ids.append(row.id)
            if message := self._identity.unseal(Incoming, row.sealed):
                found[row.sender].messages.append(message)
        return list(found.values())

    async def take(self, connection: AsyncConnection, bursts: Sequence[Burst]) -> set[str]:
        """Erases bursts, in the transaction that stores their answers. Gives those that no other bot has taken.

        The keys stay, by which a redelivery is known. Of a group's own talk, nothing does.
        """
        theirs = inbox.c.sender.in_([burst.sender for burst in bursts])
        unanswered = {*map(tuple, await connection.execute(select(inbox.c.sender, inbox.c.id).where(theirs)))}
        taken = [burst for burst in bursts if all((burst.sender, one) in unanswered for one in burst.ids)]
        if unasked := [one for burst in taken if not any(map(_was_asked, burst.messages)) for one in burst.ids]:
            await connection.execute(delete(inbox).where(inbox.c.id.in_(unasked)))
        erasing = update(inbox).where(inbox.c.id.in_([one for burst in taken for one in burst.ids]))
        await connection.execute(erasing.values(sender=None, sealed=None, ready_at=None))
        return {burst.sender for burst in taken}

    def _rows(self, messages: Sequence[Incoming], quiet: timedelta) -> dict[str, dict[str, object]]:
        rows: dict[str, dict[str, object]] = {}
        for message in messages:
            key = self._identity.digest("delivery", message.address.channel, message.address.chat, message.key)
            row = {"key": key, "sender": self._burst_key(message), "sealed": self._identity.seal(message)}
            now = datetime.now(UTC)
            rows.setdefault(key, row | {"received_at": now, "ready_at": now if _is_complete(message) else now + quiet})
        return rows

    def _burst_key(self, message: Incoming) -> str:
        """Each member of a group has bursts of their own, and so have its events."""
        group = message.group
        if group is None:
            return self._identity.sender(message.address)
        member = "events" if group.event else message.author or "anonymous"
        return self._identity.digest("member", self._identity.sender(message.address), member)


async def _screened(message: Incoming) -> Incoming:
    """A short message costs less than a trip to a thread. Either way, other work goes on between two messages."""
    if sum(len(one.text) for one in (message.content, message.quoted) if one) >= SCREENED_IN_THREAD_FROM:
        return await asyncio.to_thread(screened, message)
    await asyncio.sleep(0)
    return screened(message)


async def _insert_new(connection: AsyncConnection, rows: dict[str, dict[str, object]]) -> None:
    known = set(await connection.scalars(select(inbox.c.key).where(inbox.c.key.in_([*rows]))))
    if new := [row for key, row in rows.items() if key not in known]:
        await connection.execute(insert(inbox), new)


def _is_complete(message: Incoming) -> bool:
    """A command waits for nothing more."""
    return message.command is not None and message.address.kind != "inline"


def _was_asked(message: Incoming) -> bool:
    return message.address.kind == "private" or _is_complete(message)
