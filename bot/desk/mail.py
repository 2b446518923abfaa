"""Outgoing email, queued in SQL until the mail server has accepted it."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import format_datetime, parseaddr
from mimetypes import guess_type
from typing import Literal
from uuid import uuid4

import aiosmtplib
from sqlalchemy import delete, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.bot.desk.tables import mail
from tipline.core.failures import cause_of
from tipline.core.loops import keep_doing
from tipline.core.storage.database import Database

log = logging.getLogger(__name__)

POLL_SECONDS = 2.0
ANSWER_SECONDS = 30
LEASE = timedelta(minutes=5)
FIRST_PAUSE = timedelta(seconds=15)
LONGEST_PAUSE = timedelta(minutes=30)
TRIED_FOR = timedelta(days=14)


@dataclass(frozen=True)
class MailServer:
    host: str
    port: int
    security: Literal["starttls", "tls", "none"]
    sender: str
    user: str | None
    password: str | None = field(repr=False)


@dataclass(frozen=True)
class Email:
    subject: str
    plain: str
    html: str | None = None
    files: Mapping[str, bytes] = field(default_factory=dict)


@dataclass(frozen=True)
class Mailer:
    database: Database
    server: MailServer

    async def add(self, connection: AsyncConnection, recipient: str, letter: Email) -> None:
        """Queues an email in the caller's transaction."""
        message, mail_id, now = EmailMessage(SMTP.clone(cte_type="7bit")), uuid4().hex, datetime.now(UTC)
        message["From"], message["To"], message["Subject"] = self.server.sender, recipient, letter.subject
        # A letter that is sent again after a crash has the same id, by which mail programs drop the copy.
        message["Message-ID"] = f"<{mail_id}@{parseaddr(self.server.sender)[1].rpartition('@')[2]}>"
        message["Date"], message["Auto-Submitted"] = format_datetime(now), "auto-generated"
        message.set_content(letter.plain)
        if letter.html:
            message.add_alternative(letter.html, subtype="html")
        for name, data in letter.files.items():
            kind, _, subtype = (guess_type(name)[0] or "application/octet-stream").partition("/")
            message.add_attachment(
                data, kind, subtype, filename=name, params={"charset": "utf-8"} if kind == "text" else None
            )
        row = {"id": mail_id, "recipient": recipient, "message": message.as_bytes(), "attempts": 0}
        await connection.execute(insert(mail).values(**row, due_at=now, created_at=now))

    async def run(self) -> None:
        await keep_doing(self._send_next, POLL_SECONDS)

    async def _send_next(self) -> float | None:
        now, server = datetime.now(UTC), self.server
        async with self.database.reading() as connection:
            row = (await connection.execute(select(mail).where(mail.c.due_at <= now).limit(1))).first()
        if row is None:
            return None
        this = mail.c.id == row.id
        async with self.database.writing() as connection:
            lease = update(mail).where(this, mail.c.attempts == row.attempts)
            if not (await connection.execute(lease.values(attempts=row.attempts + 1, due_at=now + LEASE))).rowcount:
                return 0
        failed = False
        try:
            await aiosmtplib.send(
                row.message,
                sender=parseaddr(server.sender)[1],
                recipients=[row.recipient],
                hostname=server.host,
                port=server.port,
                username=server.user,
                password=server.password,
                use_tls=server.security == "tls",
                start_tls=server.security == "starttls",
                timeout=ANSWER_SECONDS,
            )
        except (aiosmtplib.SMTPException, OSError) as error:
            failed = True
            log.error("The mail server took no letter (%s); check the TIPLINE_SMTP_ settings.", cause_of(error))
        retry = update(mail).values(due_at=now + min(LONGEST_PAUSE, FIRST_PAUSE * 2 ** min(row.attempts, 10)))
        async with self.database.writing() as connection:
            await connection.execute(
                (retry if failed and now - row.created_at < TRIED_FOR else delete(mail)).where(this)
            )
        return 0
