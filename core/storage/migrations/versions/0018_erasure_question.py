"""Whether a sender has just been asked to confirm that their data is to be erased."""

from alembic import op
from sqlalchemy import Boolean, Column

revision = "0018"
down_revision = "0017"


def upgrade() -> None:
    op.add_column("senders", Column("asked_to_erase", Boolean))
