"""Queues what a job's asker gets (the verdict, its PDF, or an apology), and records that they were answered."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import delete
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.bot.channels.messages import Incoming, Outgoing
from tipline.bot.conversation.follow_ups import understood
from tipline.bot.conversation.notices import notice
from tipline.bot.conversation.results import closing, is_published, verdict
from tipline.bot.conversation.turn import Asker
from tipline.bot.delivery.metrics import Metrics
from tipline.bot.delivery.outbox import Outbox
from tipline.bot.groups.records import Groups
from tipline.bot.users.follows import Follows
from tipline.bot.users.identity import Identity
from tipline.bot.users.preferences import SenderPreferences
from tipline.bot.users.sighting_counter import SightingCounter
from tipline.bot.users.waiting import Asked
from tipline.core.domain.caution import IN_NEED
from tipline.core.domain.check import Check, Path
from tipline.core.jobs.records import Jobs
from tipline.core.jobs.tables import jobs


@dataclass(frozen=True)
class JobProgress:
    """How far one asker's job has come."""

    asker: Asker
    job_id: str
    check: Check | None
    """None if the job failed."""
    asked_at: datetime
    has_report: bool
    over: bool = True
    answered: bool = False
    """The verdict was queued before, so only the PDF is left."""


@dataclass(frozen=True)
class VerdictReplies:
    """Every method works in the caller's transaction; set the outbox's `changed` after it."""

    identity: Identity
    jobs: Jobs
    outbox: Outbox
    senders: SenderPreferences
    follows: Follows
    groups: Groups
    metrics: Metrics
    counter: SightingCounter

    async def answer_repeats(self, connection: AsyncConnection, asked: Sequence[Asked]) -> list[Asked]:
        """Answers the repeats in private chats that need no worker, and returns the rest, which must wait. Several
        from one chat all wait, so that their verdicts keep their order."""
        sent = Counter((asker.address.channel, asker.address.chat) for _, asker in asked)
        repeats = {
            place: work
            for place, (work, asker) in enumerate(asked)
            if isinstance(work, Check) and asker.address.kind == "private" and not work.follow_up
            if sent[asker.address.channel, asker.address.chat] == 1
        }
        ids, now = await self.jobs.add_finished(connection, [*repeats.values()]), datetime.now(UTC)
        finished = {
            place: JobProgress(asked[place][1], job_id, check, now, check.has_report)
            for (place, check), job_id in zip(repeats.items(), ids, strict=True)
            if job_id
        }
        await self.queue(connection, [*finished.values()])
        return [one for place, one in enumerate(asked) if place not in finished]

    async def queue(self, connection: AsyncConnection, progress: Sequence[JobProgress]) -> list[Incoming]:
        """Returns the messages that turned out to be follow-ups, which the conversation answers."""
        replies: list[Outgoing | None] = []
        answered, last_jobs, in_need, follow_ups = [], {}, set(), []
        senders = [self.identity.sender(job.asker.address) for job in progress]
        for job, sender in zip(progress, senders, strict=True):
            asker, check = job.asker, job.check
            if check and (follow_up := understood(asker, check.follow_up)):
                follow_ups.append(follow_up)
            elif check and not job.answered:
                replies.append(text := verdict(asker, check, job.job_id))
                answered.append((asker, check, job.job_id))
                if text and text.about and asker.address.kind == "private":
                    last_jobs[sender] = job.job_id
                if check.withheld in IN_NEED and asker.address.kind == "private":
                    in_need.add(sender)
                self.metrics.checks.labels(check.path, check.verdict).inc()
                waited = datetime.now(UTC) - job.asked_at
                self.metrics.answer_seconds.labels(check.path).observe(waited.total_seconds())
            elif not job.answered:
                replies.append(notice(asker.address, asker.language, "apology"))
                self.metrics.apologies.inc()
            if job.over and check:
                replies.append(closing(asker, check, job.job_id, has_report=job.has_report))
        if unanswered := {sender for job, sender in zip(progress, senders, strict=True) if not job.answered}:
            await self.outbox.withdraw_passing(connection, unanswered)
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
