"""Follows each job for the person who waits for it: typing, "checking", the verdict, the PDF, or an apology."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import Row, bindparam, delete, func, select, update

from tipline.bot.channels.channel import Channel
from tipline.bot.channels.messages import Outgoing
from tipline.bot.conversation.notices import notice
from tipline.bot.conversation.turn import Asker
from tipline.bot.delivery.inbox import Inbox
from tipline.bot.delivery.outbox import Outbox
from tipline.bot.dispatch.verdict_replies import JobProgress, VerdictReplies
from tipline.bot.tables import waiting
from tipline.bot.users.identity import Identity
from tipline.bot.users.waiting import Waiting
from tipline.core.domain.check import Check
from tipline.core.jobs.job import Stage
from tipline.core.jobs.tables import jobs
from tipline.core.loops import keep_doing, until_first
from tipline.core.storage.database import Database

PATIENCE = timedelta(seconds=2)
TYPING_LASTS = timedelta(seconds=4)
TYPING_SHOWN_FOR = timedelta(minutes=2)
POLL_SECONDS = 0.02
IDLE_SECONDS = 2.0
TYPING_POLL_SECONDS = 0.5
TYPING_SHOWN_TO = 20
"""Only this many of the newest waiting senders see "typing". In a surge, sending it to everyone every few seconds
would crowd out the verdicts."""
TOGETHER = 200

_WITH_JOBS = waiting.outerjoin(jobs, jobs.c.id == waiting.c.job_id)
_OVER = jobs.c.stage.is_(None) | (jobs.c.stage == Stage.OVER)
_DONE = _OVER | (~waiting.c.answered & (jobs.c.stage == Stage.REPORT))
_IMPATIENT = ~waiting.c.answered & ~waiting.c.reassured & (waiting.c.since < bindparam("long_ago"))
_NEWS = (
    select(waiting.c.job_id, _DONE.label("done"))
    .select_from(_WITH_JOBS)
    .where(_DONE | _IMPATIENT)
    .order_by(_DONE.desc(), waiting.c.answered, waiting.c.since)
    .limit(TOGETHER)
)
_LATEST = select(func.max(waiting.c.since))


@dataclass
class JobReplies:
    database: Database
    identity: Identity
    waiting: Waiting
    inbox: Inbox
    outbox: Outbox
    verdicts: VerdictReplies
    channels: Mapping[str, Channel]
    _typed_at: dict[str, datetime] = field(default_factory=dict)
    _latest: datetime | None = None
    _typing_due: asyncio.Event = field(default_factory=asyncio.Event)

    async def run(self) -> None:
        await until_first(
            keep_doing(self._follow, IDLE_SECONDS, self.waiting.expected),
            keep_doing(self._show_typing, TYPING_POLL_SECONDS, self._typing_due),
        )

    async def _follow(self) -> float | None:
        async with self.database.reading() as connection:
            rows = (await connection.execute(_NEWS, {"long_ago": datetime.now(UTC) - PATIENCE})).all()
            latest = await connection.scalar(_LATEST)
        if done := [row.job_id for row in rows if row.done]:
            await self._pass_on(done)
        if impatient := [row.job_id for row in rows if not row.done]:
            await self._reassure(impatient)
        if latest != self._latest:
            self._latest = latest
            self._typing_due.set()
        return 0 if len(rows) == TOGETHER else POLL_SECONDS if latest else None

    async def _pass_on(self, job_ids: Sequence[str]) -> None:
        query = select(waiting, jobs.c.result, jobs.c.report_id, _OVER.label("over")).select_from(_WITH_JOBS)
        async with self.database.writing() as connection:
            rows = (
                await connection.execute(query.where(waiting.c.job_id.in_(job_ids), _DONE).order_by(waiting.c.since))
            ).all()
            if over := [row.job_id for row in rows if row.over]:
                await connection.execute(delete(waiting).where(waiting.c.job_id.in_(over)))
            if len(over) < len(rows):
                these = waiting.c.job_id.in_([row.job_id for row in rows])
                await connection.execute(update(waiting).where(these).values(answered=True))
            follow_ups = await self.verdicts.queue(connection, self._progress(rows))
            await self.inbox.put_back(connection, follow_ups)
        for row in rows:
            self._typed_at.pop(row.sender, None)
        if follow_ups:
            self.inbox.changed.set()
        self.outbox.changed.set()

    def _progress(self, rows: Sequence[Row[Any]]) -> list[JobProgress]:
        checks = {result: Check.model_validate_json(result) for result in {row.result for row in rows} if result}
        return [
            JobProgress(
                asker, row.job_id, checks.get(row.result), row.since, bool(row.report_id), row.over, row.answered
            )
            for row in rows
            if (asker := self.identity.unseal(Asker, row.sealed))
        ]

    async def _reassure(self, job_ids: Sequence[str]) -> None:
        """Sends the "checking" notice, once per sender however many jobs they are waiting for."""
        untold = select(waiting).where(waiting.c.job_id.in_(job_ids), ~waiting.c.reassured, ~waiting.c.answered)
        async with self.database.writing() as connection:
            oldest = {
                row.sender: row.sealed for row in await connection.execute(untold.order_by(waiting.c.since.desc()))
            }
            await connection.execute(update(waiting).where(waiting.c.sender.in_([*oldest])).values(reassured=True))
            askers = filter(None, (self.identity.unseal(Asker, sealed) for sealed in reversed(oldest.values())))
            await self.outbox.add(connection, *map(_checking, askers))
        self.outbox.changed.set()

    async def _show_typing(self) -> None:
        query = select(waiting.c.sender, waiting.c.sealed, waiting.c.since).select_from(_WITH_JOBS)
        newest = query.where(~waiting.c.answered, ~_DONE).order_by(waiting.c.since.desc()).limit(TYPING_SHOWN_TO)
        async with self.database.reading() as connection:
            rows = (await connection.execute(newest)).all()
        now, sends = datetime.now(UTC), []
        self._typed_at = {sender: at for sender, at in self._typed_at.items() if now - at < TYPING_LASTS}
        for row in rows:
            if row.sender not in self._typed_at:
                self._typed_at[row.sender] = now
                asker = self.identity.unseal(Asker, row.sealed) if now - row.since < TYPING_SHOWN_FOR else None
                if asker and asker.occasion == "asked" and (channel := self.channels.get(asker.address.channel)):
                    sends.append(channel.show_typing(asker.address))
        await asyncio.gather(*sends)


def _checking(asker: Asker) -> Outgoing:
    text = notice(asker.address, asker.language, "checking")
    return text.model_copy(update={"passing": True, "otherwise": asker.otherwise})
