"""Messages that we have sent, so that one can be known when it is quoted, and a named one edited."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from sqlalchemy import delete, insert, select
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.bot.channels.messages import Address, Text
from tipline.bot.tables import posts
from tipline.bot.users.identity import Identity
from tipline.core.storage.database import Database

KEPT_OUTSIDE_GROUPS = timedelta(hours=24)


class SentMessages:
    def __init__(self, database: Database, identity: Identity, retention: timedelta) -> None:
        self._database = database
        self._identity = identity
        self._retention = retention

    async def record(self, connection: AsyncConnection, sent: Iterable[tuple[Text, Address]]) -> None:
        """In the caller's transaction. Each text comes with the address of the message that it became."""
        now = datetime.now(UTC)
        rows = {
            self._identity.message(message): {
                "sender": self._identity.sender(message),
                "name": self._name(text),
                "job_id": text.about,
                "sealed": self._identity.seal(message) if text.post else None,
                "expires_at": now + (self._retention if message.kind == "group" else KEPT_OUTSIDE_GROUPS),
            }
            for text, message in sent
            if text.about or text.post
        }
        if rows:
            await connection.execute(delete(posts).where(posts.c.key.in_(rows)))
            await connection.execute(insert(posts), [row | {"key": key} for key, row in rows.items()])

    async def replaced_by(self, text: Text) -> Address | None:
        if text.post is None:
            return None
        async with self._database.reading() as connection:
            sealed = await connection.scalar(select(posts.c.sealed).where(posts.c.name == self._name(text)))
        return self._identity.unseal(Address, sealed) if sealed else None

    async def job_of(self, message: Address) -> str | None:
        query = select(posts.c.job_id).where(posts.c.key == self._identity.message(message))
        async with self._database.reading() as connection:
            job_id: str | None = await connection.scalar(query)
        return job_id

    def _name(self, text: Text) -> str | None:
        return text.post and self._identity.digest("post", self._identity.sender(text.address), text.post)
