"""Roles, and the team's assignments, tags, notes and drafts. Every existing account becomes an admin."""

from alembic import op
from sqlalchemy import Boolean, Column, DateTime, ForeignKeyConstraint, Integer, PrimaryKeyConstraint, String, Text

revision = "0026"
down_revision = "0025"


def upgrade() -> None:
    op.add_column("accounts", Column("role", String(16), nullable=False, server_default="admin"))
    op.create_table(
        "rumour_work",
        Column("rumour_id", Integer, nullable=False, autoincrement=False),
        Column("assignee", String(64)),
        Column("mark", String(16)),
        PrimaryKeyConstraint("rumour_id", name="pk_rumour_work"),
        _of_a_rumour("rumour_work"),
    )
    op.create_table(
        "rumour_tags",
        Column("rumour_id", Integer, nullable=False),
        Column("tag", Text, nullable=False),
        PrimaryKeyConstraint("rumour_id", "tag", name="pk_rumour_tags"),
        _of_a_rumour("rumour_tags"),
    )
    op.create_table(
        "rumour_notes",
        Column("id", Integer, nullable=False),
        Column("rumour_id", Integer, nullable=False),
        Column("account", String(64), nullable=False),
        Column("text", Text, nullable=False),
        Column("written_at", DateTime, nullable=False),
        PrimaryKeyConstraint("id", name="pk_rumour_notes"),
        _of_a_rumour("rumour_notes"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "verdict_drafts",
        Column("id", Integer, nullable=False),
        Column("rumour_id", Integer, nullable=False),
        Column("account", String(64), nullable=False),
        Column("fields", Text, nullable=False),
        Column("in_review", Boolean, nullable=False),
        Column("saved_at", DateTime, nullable=False),
        PrimaryKeyConstraint("id", name="pk_verdict_drafts"),
        _of_a_rumour("verdict_drafts"),
        sqlite_autoincrement=True,
    )
    for table in ("rumour_notes", "verdict_drafts"):
        op.create_index(f"ix_{table}_rumour_id", table, ["rumour_id"])


def _of_a_rumour(table: str) -> ForeignKeyConstraint:
    return ForeignKeyConstraint(["rumour_id"], ["rumours.id"], name=f"fk_{table}_rumour_id")
