"""Follows each job for the person who waits for it: typing, "checking", the verdict, the PDF, or an apology."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import Row, bindparam, delete, func, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.bot.channels.channel import Channel
from tipline.bot.channels.messages import Incoming, Outgoing
from tipline.bot.conversation.follow_ups import understood
from tipline.bot.conversation.notices import notice
from tipline.bot.conversation.results import closing, is_published, verdict
from tipline.bot.conversation.turn import Asker
from tipline.bot.delivery.inbox import Inbox
from tipline.bot.delivery.metrics import Metrics
from tipline.bot.delivery.outbox import Outbox
from tipline.bot.groups.records import Groups
from tipline.bot.tables import waiting
from tipline.bot.users.follows import Follows
from tipline.bot.users.identity import Identity
from tipline.bot.users.preferences import SenderPreferences
from tipline.bot.users.sighting_counter import SightingCounter
from tipline.bot.users.waiting import Waiting
from tipline.core.domain.caution import IN_NEED
from tipline.core.domain.check import Check, Path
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
    senders: SenderPreferences
    follows: Follows
    groups: Groups
    channels: Mapping[str, Channel]
    metrics: Metrics
    counter: SightingCounter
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
            await self.outbox.withdraw_passing(connection, {row.sender for row in rows if not row.answered})
            follow_ups = await self._answer(connection, rows)
            await self.inbox.put_back(connection, follow_ups)
        for row in rows:
            self._typed_at.pop(row.sender, None)
        if follow_ups:
            self.inbox.changed.set()
        self.outbox.changed.set()

    async def _answer(self, connection: AsyncConnection, rows: Sequence[Row[Any]]) -> list[Incoming]:
        """Queues each reply. Returns the messages that turned out to be follow-ups, which the conversation answers."""
        checks = {result: Check.model_validate_json(result) for result in {row.result for row in rows} if result}
        replies: list[Outgoing | None] = []
        answered, last_jobs, in_need, follow_ups = [], {}, set(), []
        for row in rows:
            if (asker := self.identity.unseal(Asker, row.sealed)) is None:
                continue
            check = checks.get(row.result)
            if check and (follow_up := understood(asker, check.follow_up)):
                follow_ups.append(follow_up)
            elif check and not row.answered:
                replies.append(text := verdict(asker, check, row.job_id))
                answered.append((asker, check, row.job_id))
                if text and text.about and asker.address.kind == "private":
                    last_jobs[row.sender] = row.job_id
                if check.withheld in IN_NEED and asker.address.kind == "private":
                    in_need.add(row.sender)
                self.metrics.checks.labels(check.path, check.verdict).inc()
                self.metrics.answer_seconds.labels(check.path).observe((datetime.now(UTC) - row.since).total_seconds())
            elif not row.answered:
                replies.append(notice(asker.address, asker.language, "apology"))
                self.metrics.apologies.inc()
            if row.over and check:
                replies.append(closing(asker, check, row.job_id, has_report=bool(row.report_id)))
        await self.outbox.add(connection, *filter(None, replies))
        await self.senders.answered(connection, last_jobs)
        await self.senders.erase_last(connection, in_need)
        counted = [one for one in answered if one[0].occasion == "asked" and one[0].address.kind != "inline"]
        await self.counter.sighted(connection, counted)
        for one in answered:
            await self._note(connection, *one)
        return follow_ups

    async def _note(self, connection: AsyncConnection, asker: Asker, check: Check, job_id: str) -> None:
        if asker.seen_at and check.claims:
            await self.groups.sighted(connection, asker.seen_at, check, job_id, told=True)
        if asker.address.kind == "inline":
            if not is_published(check):
                # Most likely half a sentence, which nobody asked us to keep.
                await connection.execute(delete(jobs).where(jobs.c.id == job_id))
        elif asker.occasion == "asked" and check.path != Path.REPEAT:
            await self.follows.tell_of(connection, check, asked_by=self.identity.sender(asker.address))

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
