"""Starting a job for someone who will get its verdict."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from uuid import uuid4

from sqlalchemy import insert, select
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.bot.conversation.turn import Asker
from tipline.bot.tables import waiting
from tipline.bot.users.identity import Identity
from tipline.core.domain.check import Check
from tipline.core.domain.message import Message
from tipline.core.jobs.job import Order
from tipline.core.jobs.records import Jobs
from tipline.core.jobs.tables import jobs

Asked = tuple[Message | Check, Asker]
"""A message, or its kept check if it is a repeat, and who waits for the answer."""


class Waiting:
    def __init__(self, identity: Identity, jobs: Jobs) -> None:
        self._identity = identity
        self._jobs = jobs
        self.expected = asyncio.Event()
        self.queued = asyncio.Event()

    async def add(self, connection: AsyncConnection, work: Message | Check, asker: Asker) -> str:
        return (await self.add_all(connection, [(work, asker)]))[0]

    async def add_all(self, connection: AsyncConnection, asked: Sequence[Asked]) -> list[str]:
        """In the caller's transaction; call `announce` after it."""
        if not asked:
            return []
        senders = [self._identity.sender(asker.address) for _, asker in asked]
        theirs = select(waiting.c.sender, jobs.c.turn_key).outerjoin(jobs, jobs.c.id == waiting.c.job_id)
        earlier = (await connection.execute(theirs.where(waiting.c.sender.in_({*senders})))).all()
        ahead = Counter(row.sender for row in earlier)
        turn_keys = {row.sender: row.turn_key for row in earlier if row.turn_key}
        orders, rows = [], []
        for sender, (work, asker) in zip(senders, asked, strict=True):
            # An inline query changes with each key pressed, and expires in seconds.
            inline = asker.address.kind == "inline"
            turn_key = None if inline else turn_keys.setdefault(sender, uuid4().hex)
            orders.append(Order(work, priority=ahead[sender], match_only=inline, offline=inline, turn_key=turn_key))
            ahead[sender] += 1
            rows.append(
                {
                    "sender": sender,
                    "sealed": self._identity.seal(asker),
                    "since": datetime.now(UTC),
                    "reassured": inline or asker.address.kind == "group",
                    "answered": False,
                }
            )
        ids = await self._jobs.add_all(connection, orders)
        await connection.execute(insert(waiting), [row | {"job_id": one} for row, one in zip(rows, ids, strict=True)])
        return ids

    def announce(self) -> None:
        self.queued.set()
        self.expected.set()
