"""What senders have told the desk about a rumour. Nothing here reads who they are."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, Select, case, literal, null, select, union
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.bot.tables import desk_requests, votes
from tipline.core.rumours.tables import rumours, sightings, suggested_wordings, variants
from tipline.core.rumours.wordings import State


@dataclass(frozen=True)
class Feedback:
    kind: str
    """One of "person", "disagrees", "wording" and "vote", which is a thumb down."""
    text: str
    at: datetime
    channel: str | None


def _by_job(job_id: ColumnElement[str]) -> Select[tuple[int]]:
    seen = select(variants.c.rumour_id).select_from(job_id.table).join(sightings, sightings.c.job_id == job_id)
    # Without this, SQLite reads every sighting instead of the few with feedback.
    narrowed = seen.where(sightings.c.job_id.in_(select(job_id).correlate(None)))
    return narrowed.join(variants, variants.c.id == sightings.c.variant_id)


_REQUEST = (
    case((desk_requests.c.disagrees, "disagrees"), else_="person").label("kind"),
    desk_requests.c.note.label("text"),
    desk_requests.c.asked_at.label("at"),
    desk_requests.c.channel,
)
_WORDING = (literal("wording"), suggested_wordings.c.text, suggested_wordings.c.suggested_at, null())
_WAITING = suggested_wordings.c.state == State.WAITING
# A union, since several sightings can share a job. A suggested wording concerns the rumour that has its words, and
# the one that has its fact-check.
_ALL = union(
    _by_job(desk_requests.c.job_id).add_columns(*_REQUEST),
    _by_job(votes.c.job_id).add_columns(literal("vote"), literal(""), votes.c.cast_at, null()).where(~votes.c.helpful),
    _by_job(suggested_wordings.c.job_id).add_columns(*_WORDING).where(_WAITING),
    select(variants.c.rumour_id, *_WORDING).where(_WAITING, variants.c.wording == suggested_wordings.c.key),
    select(rumours.c.id, *_WORDING).where(_WAITING, rumours.c.match == suggested_wordings.c.url),
).subquery()
HAS_FEEDBACK = rumours.c.id.in_(select(_ALL.c.rumour_id))


async def feedback_on(connection: AsyncConnection, rumour_ids: Collection[int]) -> dict[int, list[Feedback]]:
    """Returns each rumour's open requests, thumbs down and undecided wordings, oldest first."""
    found = defaultdict(list)
    query = select(_ALL).where(_ALL.c.rumour_id.in_(rumour_ids)).order_by(_ALL.c.at)
    for row in await connection.execute(query):
        found[row.rumour_id].append(Feedback(row.kind, row.text, row.at, row.channel))
    return found
