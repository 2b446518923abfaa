"""The desk's edits of the archive, its rating words and uploads, and the listing that it searches."""

from alembic import op
from sqlalchemy import (
    Boolean,
    Column,
    DateTime,
    ForeignKeyConstraint,
    Integer,
    LargeBinary,
    PrimaryKeyConstraint,
    String,
    Text,
)

revision = "0023"
down_revision = "0022"


def upgrade() -> None:
    op.add_column("entries", Column("original", Text))
    op.add_column("entries", Column("edit", Text))
    op.add_column("entries", Column("switched_off", Boolean))
    op.add_column("entries", Column("outdated", Boolean))
    op.create_index("ix_entries_outdated", "entries", ["outdated"])
    op.create_table(
        "rating_words",
        Column("key", String(32), nullable=False),
        Column("verdict", String(16), nullable=False),
        PrimaryKeyConstraint("key", name="pk_rating_words"),
    )
    op.create_table(
        "entry_listing",
        Column("entry_id", Integer, nullable=False),
        Column("change", Integer, nullable=False),
        Column("state", String(8)),
        Column("rating", String(16)),
        Column("language", String(8)),
        Column("publisher", Text),
        Column("rating_key", String(32)),
        Column("words", Text),
        PrimaryKeyConstraint("entry_id", name="pk_entry_listing"),
        ForeignKeyConstraint(["entry_id"], ["entries.id"], name="fk_entry_listing_entry_id"),
    )
    for columns in (["change"], ["rating_key"], ["publisher", "language", "rating", "state"]):
        op.create_index(f"ix_entry_listing_{'_'.join(columns)}", "entry_listing", columns)
    op.create_table(
        "archive_uploads",
        Column("id", String(32), nullable=False),
        Column("added_at", DateTime, nullable=False),
        Column("body", Text, nullable=False),
        Column("due_at", DateTime),
        Column("attempts", Integer, nullable=False),
        PrimaryKeyConstraint("id", name="pk_archive_uploads"),
    )
    op.create_table(
        "archive_upload_files",
        Column("upload_id", String(32), nullable=False),
        Column("content", LargeBinary, nullable=False),
        PrimaryKeyConstraint("upload_id", name="pk_archive_upload_files"),
        ForeignKeyConstraint(
            ["upload_id"], ["archive_uploads.id"], name="fk_archive_upload_files_upload_id", ondelete="CASCADE"
        ),
    )
