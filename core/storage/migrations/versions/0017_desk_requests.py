"""Senders' requests to talk to a person, and their disagreements with a verdict."""

from alembic import op
from sqlalchemy import Boolean, Column, DateTime, Integer, LargeBinary, PrimaryKeyConstraint, String, Text

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    op.create_table(
        "desk_requests",
        Column("id", Integer, nullable=False),
        Column("sender", String(64), nullable=False),
        Column("sealed", LargeBinary),
        Column("job_id", String(32)),
        Column("disagrees", Boolean, nullable=False),
        Column("note", Text, nullable=False),
        Column("language", String(2), nullable=False),
        Column("channel", String(16), nullable=False),
        Column("revision", Integer, nullable=False),
        Column("asked_at", DateTime, nullable=False),
        PrimaryKeyConstraint("id", name="pk_desk_requests"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_desk_requests_sender", "desk_requests", ["sender"])
