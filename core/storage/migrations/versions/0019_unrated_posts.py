"""Entries that wait for a rating, the editors' ratings, and the posts whose stored claims must be read again."""

from alembic import op
from sqlalchemy import Column, PrimaryKeyConstraint, String, Text

revision = "0019"
down_revision = "0018"


def upgrade() -> None:
    op.add_column("entries", Column("awaits", String(8)))
    op.create_index("ix_entries_awaits", "entries", ["awaits"])
    op.create_table(
        "editor_ratings",
        Column("url", Text, nullable=False),
        Column("body", Text, nullable=False),
        PrimaryKeyConstraint("url", name="pk_editor_ratings"),
    )
    op.create_table(
        "unrepaired_posts",
        Column("source", String(64), nullable=False),
        Column("url", Text, nullable=False),
        PrimaryKeyConstraint("source", "url", name="pk_unrepaired_posts"),
    )
    op.execute("INSERT INTO unrepaired_posts SELECT source, url FROM source_posts WHERE receipt IS NOT NULL")
