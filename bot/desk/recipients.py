"""The desks that Tipline writes to, each by email or in a chat, and in its own language."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import delete, insert, select
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.bot.channels.messages import Address, Report, Text
from tipline.bot.delivery.outbox import Outbox
from tipline.bot.desk.addresses import EMAIL
from tipline.bot.desk.mail import Email, Mailer
from tipline.bot.desk.tables import digest_recipients, digests, mail
from tipline.bot.users.identity import Identity
from tipline.core.jobs.records import Jobs
from tipline.core.reports.rich_text import Reply
from tipline.core.text.language import Language
from tipline.core.value import Value


class Recipient(Value):
    language: Language
    address: Address
    """Its channel may also be "email"."""

    @classmethod
    def at(cls, language: Language, channel: str, chat: str) -> "Recipient":
        address = Address(channel=channel, chat=chat, kind="group" if chat.startswith("-") else "private")
        return cls(language=language, address=address)


@dataclass(frozen=True)
class Bulletin:
    """One piece of news, as both an email and a chat message."""

    letter: Email
    reply: Reply
    pdf: bytes
    """Sent after the reply. Outside WhatsApp's 24-hour window, a template carries the email's subject and a link to
    this PDF."""
    filename: str


@dataclass(frozen=True)
class Desks:
    configured: Sequence[Recipient]
    """Those of TIPLINE_DIGEST_TO. The others are added in the desk."""
    channels: Sequence[str]
    """The channels that are set up."""
    identity: Identity
    outbox: Outbox
    jobs: Jobs
    postman: Mailer | None

    def key(self, recipient: Recipient) -> str:
        return self.identity.digest("desk", self.identity.sender(recipient.address), recipient.language)

    def reaches(self, recipient: Recipient) -> bool:
        return recipient.address.channel in self.channels

    async def listed(self, connection: AsyncConnection) -> dict[str, Recipient]:
        """Every recipient, once, by its key."""
        sealed = await connection.scalars(select(digest_recipients.c.sealed))
        added = filter(None, (self.identity.unseal(Recipient, one) for one in sealed))
        return {self.key(one): one for one in (*self.configured, *sorted(added, key=lambda one: one.address.chat))}

    async def reachable(self, connection: AsyncConnection) -> list[Recipient]:
        return [*filter(self.reaches, (await self.listed(connection)).values())]

    async def add(self, connection: AsyncConnection, recipient: Recipient) -> None:
        """Its first digest is this week's, even if it was a recipient before."""
        key = self.key(recipient)
        await connection.execute(insert(digest_recipients).values(key=key, sealed=self.identity.seal(recipient)))
        await connection.execute(delete(digests).where(digests.c.recipient == key))
        await connection.execute(insert(digests).values(recipient=key, sent_until=datetime.now(UTC)))

    async def remove(self, connection: AsyncConnection, recipient: Recipient) -> None:
        """Mail that still waits for it is dropped too, since a wrong address would be tried for days."""
        key = self.key(recipient)
        await connection.execute(delete(digest_recipients).where(digest_recipients.c.key == key))
        await connection.execute(delete(digests).where(digests.c.recipient == key))
        if all(one.address != recipient.address for one in (await self.listed(connection)).values()):
            await connection.execute(delete(mail).where(mail.c.recipient == recipient.address.chat))

    async def send(self, connection: AsyncConnection, recipient: Recipient, bulletin: Bulletin) -> None:
        """Queues a bulletin in the caller's transaction. Mark it as sent in the same transaction, so that it goes
        out once."""
        if recipient.address.channel == EMAIL and self.postman:
            await self.postman.add(connection, recipient.address.chat, bulletin.letter)
            return
        job_id = await self.post(connection, recipient, bulletin)
        report: dict[str, Any] = {
            "job_id": job_id,
            "filename": bulletin.filename,
            "caption": "",
            "follows_verdict": True,
        }
        await self.outbox.add(connection, Report(address=recipient.address, language=recipient.language, **report))

    async def post(self, connection: AsyncConnection, recipient: Recipient, bulletin: Bulletin) -> str:
        """Queues the bulletin's chat message without its PDF. Returns the id of the job that holds the PDF."""
        job_id = await self.jobs.host(connection, bulletin.pdf)
        words: dict[str, Any] = {"reply": bulletin.reply, "summary": bulletin.letter.subject, "about": job_id}
        await self.outbox.add(connection, Text(address=recipient.address, language=recipient.language, **words))
        return job_id
