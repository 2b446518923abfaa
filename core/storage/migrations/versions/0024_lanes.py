"""Each job's lane and turn key, and what was heard in each recording."""

from alembic import op
from sqlalchemy import Column, String, Text

revision = "0024"
down_revision = "0023"


def upgrade() -> None:
    op.add_column("jobs", Column("lane", String(16), nullable=False, server_default="match"))
    op.execute("UPDATE jobs SET lane = 'research' WHERE stage = 'research' OR failed_stage = 'research'")
    op.add_column("jobs", Column("turn_key", String(32)))
    op.create_index("ix_jobs_turn_key", "jobs", ["turn_key"])
    op.add_column("attachments", Column("words", Text))
    op.add_column("attachments", Column("speech_problem", String(32)))
