"""Which jobs may be queued now, so that no sender fills a lane and no background work delays a match."""

from datetime import UTC, datetime
from functools import cache
from typing import Any

from sqlalchemy import ColumnElement, FromClause, Select, bindparam, case, exists, func, select

from tipline.core.jobs.job import Lane, Stage
from tipline.core.jobs.tables import jobs

SENDERS_SHARE = {Lane.MATCH: 2, Lane.RESEARCH: 2, Lane.PICTURES: 1, Lane.SPEECH: 1}
"""How many of one sender's jobs may be queued or running in each lane."""
SWEEP_BATCH = 200


@cache
def due_jobs() -> Select[Any]:
    """Of jobs alike, only the oldest. Background jobs take turns, and start only while nobody waits for a match."""
    other = jobs.alias()
    is_open = other.c.due_at > datetime.min.replace(tzinfo=UTC)
    someone_waits = exists().where(is_open, ~other.c.background, awaits_match(other))
    next_up = select(other.c.id).where(is_open, other.c.background).order_by(other.c.added_at).limit(1)
    its_turn = ~jobs.c.background | (~someone_waits & (jobs.c.id == next_up.scalar_subquery()))
    leader = select(other.c.id).where(other.c.alike == jobs.c.alike, ~other.c.background).order_by(other.c.added_at)
    leads = func.coalesce(leader.limit(1).scalar_subquery(), jobs.c.id) == jobs.c.id
    due = select(jobs).where(jobs.c.due_at <= bindparam("now"), its_turn, leads, within_senders_share())
    return due.order_by(jobs.c.due_at).limit(SWEEP_BATCH)


@cache
def within_senders_share() -> ColumnElement[bool]:
    """A job whose result another sender waits for too is never held back."""
    own, copy = jobs.alias(), jobs.alias()
    under_way = select(func.count()).where(
        own.c.turn_key == jobs.c.turn_key, own.c.lane == jobs.c.lane, own.c.ticket.is_not(None), own.c.id != jobs.c.id
    )
    shared = exists().where(copy.c.alike == jobs.c.alike, copy.c.turn_key.is_distinct_from(jobs.c.turn_key))
    share = case({lane.value: count for lane, count in SENDERS_SHARE.items()}, value=jobs.c.lane)
    return (under_way.scalar_subquery() < share) | shared


def awaits_match(table: FromClause = jobs) -> ColumnElement[bool]:
    """Not true of a message whose files are being read, which may take minutes."""
    return (table.c.stage == Stage.MATCH) & (table.c.lane == Lane.MATCH)
