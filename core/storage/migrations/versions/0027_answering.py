"""The fact-check that an editor attached to a variant, and the reasons that editors ask the language model for."""

from alembic import op
from sqlalchemy import Boolean, Column, DateTime, PrimaryKeyConstraint, String, Text

revision = "0027"
down_revision = "0026"


def upgrade() -> None:
    op.add_column("variants", Column("attached", Text))
    op.create_table(
        "reason_requests",
        Column("key", String(64), nullable=False),
        Column("body", Text, nullable=False),
        Column("asked_at", DateTime, nullable=False),
        Column("taken", Boolean, nullable=False),
        Column("answer", Text),
        PrimaryKeyConstraint("key", name="pk_reason_requests"),
    )
