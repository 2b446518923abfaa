"""How long the team's notes, drafts, tags and assignments are kept."""

from datetime import datetime

from sqlalchemy import ColumnElement, Table, delete, exists, select
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.core.matching.tables import desk_verdicts
from tipline.core.rumours.tables import variants
from tipline.core.rumours.team.tables import HOME, ORIGIN, drafts, notes, tags, work


async def purge_team_records(connection: AsyncConnection, old: datetime) -> None:
    """Notes and drafts may quote a message, so those from before `old` go once the rumour's words and pictures have.
    Tags and assignments last as long as the rumour is counted."""
    readable = (variants.c.text != "") | variants.c.result.is_not(None)
    for statement in (
        delete(notes).where(notes.c.written_at < old, _left_without(notes, readable)),
        delete(drafts).where(drafts.c.saved_at < old, _left_without(drafts, readable)),
        delete(tags).where(_left_without(tags)),
        delete(work).where(_left_without(work)),
    ):
        await connection.execute(statement)


def _left_without(table: Table, *which: ColumnElement[bool]) -> ColumnElement[bool]:
    """Returns a condition for the rows whose rumour has no such variant, and no verdict of the desk's."""
    has_variant = exists().where(variants.c.rumour_id == HOME, *which)
    ruled_on = exists().where(desk_verdicts.c.rumour_id == HOME)
    return table.c.rumour_id.in_(select(ORIGIN.c.id).join_from(table.alias(), ORIGIN).where(~has_variant, ~ruled_on))
