"""The models that a worker waits for, the result of an upload until it is shown, and the job that a re-run repeats."""

from alembic import op
from sqlalchemy import Column, String, Text

revision = "0021"
down_revision = "0020"


def upgrade() -> None:
    op.add_column("workers", Column("awaited_models", Text))
    op.add_column("sessions", Column("notice", Text))
    op.add_column("submissions", Column("rerun_of", String(32)))
