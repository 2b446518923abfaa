"""How long what is known of a rumour is kept."""

from datetime import datetime, timedelta

from sqlalchemy import delete, exists, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.core.rumours.counts import reach
from tipline.core.rumours.reason_requests import REQUEST_LIFE
from tipline.core.rumours.tables import merges, reason_requests, sightings, suggested_wordings, variants, week_keys
from tipline.core.rumours.team.retention import purge_team_records
from tipline.core.rumours.wordings import State

COUNTS_KEPT = timedelta(days=400)
"""A year and a month, so that a seasonal hoax is known when it comes back."""


async def purge_rumours(connection: AsyncConnection, now: datetime, retention: timedelta) -> None:
    """Deletes checks, pictures and wordings that only one person sent, once they are older than `retention`."""
    seen, old = sightings.c.variant_id == variants.c.id, now - retention
    quiet = (variants.c.checked_at < old) & ~exists().where(seen, sightings.c.seen_at >= old)
    due = select(variants.c.id).where(quiet, variants.c.job_id.is_not(None) | (variants.c.folded != ""))
    each = reach(sightings.c.variant_id.in_(due.correlate(None)), of=variants.c.id)
    private = variants.c.id.in_(select(each.c.id).where(each.c.senders < 2))
    unapproved = suggested_wordings.c.state.in_([State.WAITING, State.DISMISSED])
    for statement in (
        delete(suggested_wordings).where(unapproved, suggested_wordings.c.suggested_at < old),
        delete(merges).where(merges.c.merged_at < old),
        delete(reason_requests).where(reason_requests.c.asked_at < now - REQUEST_LIFE),
        delete(week_keys).where(week_keys.c.ends_at <= now),
        delete(sightings).where(sightings.c.seen_at < now - max(COUNTS_KEPT, retention)),
        delete(variants).where(variants.c.checked_at < old, ~exists().where(seen)),
        update(variants).where(private).values(text="", masked="", folded="", vector=None, check_id=""),
        update(variants).where(variants.c.result.is_not(None), quiet).values(result=None, job_id=None, check_id=""),
    ):
        await connection.execute(statement)
    await purge_team_records(connection, old)
