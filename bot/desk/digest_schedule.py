"""Sends each week's digest once. A week is marked as sent in the transaction that queues it."""

import asyncio
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from sqlalchemy import delete, insert, select, update

from tipline.bot.conversation.notices import paragraphs, phrase
from tipline.bot.desk.digest_formats import bulletin_of, read_week
from tipline.bot.desk.recipients import Bulletin, Desks, Recipient
from tipline.bot.desk.tables import digests
from tipline.bot.tables import subscribers
from tipline.bot.users.identity import Identity
from tipline.core.digest.outline import for_desk, for_public
from tipline.core.loops import keep_doing
from tipline.core.rumours.weeks import WEEK, Schedule
from tipline.core.storage.database import Database
from tipline.core.text.language import Language

POLL_SECONDS = 30.0
CAUGHT_UP_FOR = timedelta(weeks=8)
SUBSCRIBERS_AT_ONCE = 20
PAUSE_SECONDS = 2.0
"""The pause between batches of subscribers, so that replies are not kept waiting behind them."""


@dataclass(frozen=True)
class DigestSchedule:
    database: Database
    identity: Identity
    schedule: Schedule
    desks: Desks
    desk_name: str
    desk_url: str | None

    async def run(self) -> None:
        await keep_doing(lambda: self.send_due(datetime.now(UTC)), POLL_SECONDS)

    async def send_due(self, now: datetime) -> None:
        async with self.database.reading() as connection:
            recipients = await self.desks.reachable(connection)
        for recipient in recipients:
            while await self._send_next(recipient, now):
                pass
        await self._tell_subscribers(now)

    async def _send_next(self, recipient: Recipient, now: datetime) -> bool:
        """Queues a desk's next unsent digest; False if none is due. A desk gets the weeks that it has missed,
        starting from the one in which it was first configured."""
        key = self.desks.key(recipient)
        theirs = digests.c.recipient == key
        async with self.database.writing() as connection:
            if (sent_until := await connection.scalar(select(digests.c.sent_until).where(theirs))) is None:
                await connection.execute(insert(digests).values(recipient=key, sent_until=now))
                return False
        if (end := self.schedule.after(max(sent_until, now - CAUGHT_UP_FOR))) > now:
            return False
        digest = await read_week(self.database, end.astimezone(self.schedule.zone), mailed=True)
        outline = for_desk(digest, recipient.language, self.desk_name, self.desk_url)
        bulletin = await asyncio.to_thread(bulletin_of, digest, outline)
        async with self.database.writing() as connection:
            ours = update(digests).where(theirs, digests.c.sent_until == sent_until).values(sent_until=end)
            if (await connection.execute(ours)).rowcount:
                await self.desks.send(connection, recipient, bulletin)
        self.desks.outbox.changed.set()
        return True

    async def _tell_subscribers(self, now: datetime) -> None:
        """Sends subscribers the latest week's digest only, and nothing if that week had no debunk."""
        end = self.schedule.after(now).astimezone(self.schedule.zone) - WEEK
        due = subscribers.c.sent_until < end
        bulletins: dict[Language, Bulletin] = {}
        digest = None
        while True:
            async with self.database.reading() as connection:
                rows = (await connection.execute(select(subscribers).where(due).limit(SUBSCRIBERS_AT_ONCE))).all()
            if not rows:
                return
            digest = digest or await read_week(self.database, end, mailed=True)
            readers = {row.sender: self.identity.unseal(Recipient, row.sealed) for row in rows}
            for language in {one.language for one in readers.values() if one} - bulletins.keys():
                outline, closing = for_public(digest, language, self.desk_name), phrase(language, "how_to_unsubscribe")
                bulletins[language] = await asyncio.to_thread(bulletin_of, digest, outline, *paragraphs(closing))
            async with self.database.writing() as connection:
                for sender, reader in readers.items():
                    change = update(subscribers).values(sent_until=end) if reader else delete(subscribers)
                    ours = (await connection.execute(change.where(subscribers.c.sender == sender, due))).rowcount
                    if ours and reader and digest.published_debunks:
                        await self.desks.post(connection, reader, bulletins[reader.language])
            self.desks.outbox.changed.set()
            await asyncio.sleep(PAUSE_SECONDS if len(rows) == SUBSCRIBERS_AT_ONCE else 0)
