"""The team's tables. A merge moves no row: each stays with the rumour that it was made on, and is read through
`merged_into`. So undoing the merge gives each rumour its own back."""

from collections.abc import Collection

from sqlalchemy import Boolean, Column, ColumnElement, ForeignKey, Integer, String, Table, Text, func, select

from tipline.core.rumours.tables import rumours
from tipline.core.storage.schema import Moment, metadata

work = Table(
    "rumour_work",
    metadata,
    Column("rumour_id", ForeignKey("rumours.id"), primary_key=True, autoincrement=False),
    Column("assignee", String(64)),
    # "in_progress", or why it was dismissed. The other states are derived.
    Column("mark", String(16)),
)

tags = Table(
    "rumour_tags",
    metadata,
    Column("rumour_id", ForeignKey("rumours.id"), primary_key=True),
    Column("tag", Text, primary_key=True),
)

notes = Table(
    "rumour_notes",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("rumour_id", ForeignKey("rumours.id"), nullable=False, index=True),
    Column("account", String(64), nullable=False),
    Column("text", Text, nullable=False),
    Column("written_at", Moment, nullable=False),
    # A number that is used again would let a page left open delete another note.
    sqlite_autoincrement=True,
)

drafts = Table(
    "verdict_drafts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("rumour_id", ForeignKey("rumours.id"), nullable=False, index=True),
    Column("account", String(64), nullable=False),
    # The verdict form's fields, as a JSON list of names and values.
    Column("fields", Text, nullable=False),
    Column("in_review", Boolean, nullable=False),
    Column("saved_at", Moment, nullable=False),
    sqlite_autoincrement=True,
)

ORIGIN = rumours.alias("origin")
"""The rumour that a row was made on."""
HOME = func.coalesce(ORIGIN.c.merged_into, ORIGIN.c.id)
"""The rumour that shows it now."""


def shown_on(table: Table, rumour_ids: Collection[int]) -> ColumnElement[bool]:
    """Returns a condition for the rows of these rumours, and of those merged into them."""
    made_on = table.alias()
    return table.c.rumour_id.in_(select(ORIGIN.c.id).join_from(made_on, ORIGIN).where(HOME.in_(rumour_ids)))
