"""Reads whom a rumour is assigned to, its tags, and its state: how far the team has got with it."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import ColumnElement, case, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.core.matching.tables import desk_verdicts
from tipline.core.rumours.tables import rumours
from tipline.core.rumours.team.tables import HOME, ORIGIN, drafts, tags, work

STATES = ("new", "in_progress", "in_review", "published", "dismissed")
DISMISSALS = ("spam", "not_checkable", "out_of_scope")
MARKS = ("new", "in_progress", *DISMISSALS)
"""What an editor can set. A rumour is in review or published because of its verdict."""

# After a merge the survivor's assignee prevails, and work in progress on either rumour prevails over a dismissal.
_OWN = ORIGIN.c.merged_into.is_(None)
_WORK = (
    select(
        HOME.label("id"),
        func.coalesce(func.max(case((_OWN, work.c.assignee))), func.max(work.c.assignee)).label("assignee"),
        func.coalesce(
            func.max(case((work.c.mark == "in_progress", work.c.mark))), func.max(case((_OWN, work.c.mark)))
        ).label("mark"),
    )
    .join_from(work, ORIGIN)
    .group_by(HOME)
    .subquery()
)
_DRAFTED = select(HOME).join_from(drafts, ORIGIN)
STATE = case(
    (rumours.c.id.in_(_DRAFTED.where(drafts.c.in_review)), "in_review"),
    (rumours.c.id.in_(select(desk_verdicts.c.rumour_id).where(desk_verdicts.c.stands)), "published"),
    (rumours.c.id.in_(select(_WORK.c.id).where(_WORK.c.mark.in_(DISMISSALS))), "dismissed"),
    (rumours.c.id.in_(select(_WORK.c.id).where(_WORK.c.mark == "in_progress")), "in_progress"),
    (rumours.c.id.in_(_DRAFTED), "in_progress"),
    else_="new",
)


@dataclass(frozen=True)
class Work:
    state: str
    dismissal: str | None
    """Why it was dismissed, if that is its state."""
    assignee: str | None
    tags: list[str]


def assigned_to(account: str | None) -> ColumnElement[bool]:
    """Returns a condition for this account's rumours, or for the unassigned ones."""
    if account is None:
        return rumours.c.id.not_in(select(_WORK.c.id).where(_WORK.c.assignee.is_not(None)))
    return rumours.c.id.in_(select(_WORK.c.id).where(_WORK.c.assignee == account))


def tagged(tag: str) -> ColumnElement[bool]:
    return rumours.c.id.in_(select(HOME).join_from(tags, ORIGIN).where(tags.c.tag == tag))


async def tags_in_use(connection: AsyncConnection) -> list[str]:
    return [*await connection.scalars(select(tags.c.tag).distinct().order_by(tags.c.tag))]


async def work_on(connection: AsyncConnection, rumour_ids: Collection[int]) -> dict[int, Work]:
    own_tags = defaultdict(list)
    query = select(HOME, tags.c.tag).join_from(tags, ORIGIN).where(HOME.in_(rumour_ids))
    for rumour_id, tag in await connection.execute(query.distinct().order_by(tags.c.tag)):
        own_tags[rumour_id].append(tag)
    states = select(rumours.c.id, STATE.label("state"), _WORK.c.assignee, _WORK.c.mark)
    states = states.outerjoin_from(rumours, _WORK, _WORK.c.id == rumours.c.id).where(rumours.c.id.in_(rumour_ids))
    return {
        row.id: Work(row.state, row.mark if row.state == "dismissed" else None, row.assignee, own_tags[row.id])
        for row in await connection.execute(states)
    }
