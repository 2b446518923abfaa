"""How long each record is kept, and the purge that enforces it."""

from datetime import datetime, timedelta

from sqlalchemy import delete, exists, select, update

from tipline.bot.tables import (
    desk_requests,
    follows,
    inbox,
    outbox,
    overheard,
    posts,
    receipts,
    senders,
    sightings,
    votes,
)
from tipline.bot.users.preferences import LAST_KEPT
from tipline.core.archive.tables import uploads
from tipline.core.digest.tables import answers
from tipline.core.jobs.repeats import repeats
from tipline.core.jobs.tables import allowances, attachments, jobs, reports
from tipline.core.rumours.retention import COUNTS_KEPT, purge_rumours
from tipline.core.storage.database import Database

# Both platforms stop redelivering within a day.
KEYS_KEPT = timedelta(days=2)
RECEIPTS_KEPT = timedelta(days=2)
BACKGROUND_KEPT = timedelta(hours=1)
PDFS_KEPT = timedelta(hours=1)
"""After the last job that wanted one. It is made again if anyone asks later."""
FAILED_MESSAGES_KEPT = timedelta(days=3)
REPLIES_TRIED_FOR = timedelta(days=7)


async def purge(database: Database, now: datetime, retention: timedelta) -> None:
    old, day_old = now - retention, now - LAST_KEPT
    nothing_left = [senders.c[name].is_(None) for name in ("language", "last_at", "answered_at", "heard_at")]
    failed = jobs.c.failed_stage.is_not(None) & (jobs.c.finished_at < now - FAILED_MESSAGES_KEPT)
    lately = jobs.c.finished_at.is_(None) | (jobs.c.finished_at >= now - PDFS_KEPT)
    async with database.writing() as connection:
        for statement in (
            update(senders).where(senders.c.last_at < day_old).values(sealed=None, last_at=None),
            update(senders).where(senders.c.answered_at < day_old).values(last_job=None, answered_at=None),
            update(senders).where(senders.c.heard_at < day_old).values(heard_at=None),
            delete(senders).where(*nothing_left),
            delete(inbox).where(inbox.c.sender.is_(None), inbox.c.received_at < now - KEYS_KEPT),
            delete(outbox).where(outbox.c.created_at < now - REPLIES_TRIED_FOR),
            delete(receipts).where(receipts.c.sent_at < now - RECEIPTS_KEPT),
            delete(allowances).where(allowances.c.renews_at < now),
            delete(posts).where(posts.c.expires_at < now),
            delete(repeats).where(repeats.c.expires < now),
            delete(uploads).where(uploads.c.added_at < old, uploads.c.due_at.is_(None)),
            delete(follows).where(follows.c.since < old),
            delete(desk_requests).where(desk_requests.c.asked_at < old),
            delete(jobs).where(jobs.c.finished_at < old),
            update(jobs).where(failed).values(text=None),
            delete(attachments).where(attachments.c.job_id.in_(select(jobs.c.id).where(failed))),
            delete(jobs).where(jobs.c.background, jobs.c.added_at < now - BACKGROUND_KEPT),
            delete(overheard).where(~exists().where(jobs.c.id == overheard.c.job_id)),
            delete(reports).where(~exists().where(jobs.c.report_id == reports.c.id)),
            delete(reports).where(reports.c.remakeable, ~exists().where(jobs.c.report_id == reports.c.id, lately)),
            delete(votes).where(~exists().where(jobs.c.id == votes.c.job_id)),
            delete(sightings).where(sightings.c.seen_at < old),
            delete(answers).where(answers.c.given_at < now - max(COUNTS_KEPT, retention)),
        ):
            await connection.execute(statement)
        await purge_rumours(connection, now, retention)
    await database.shrink()
