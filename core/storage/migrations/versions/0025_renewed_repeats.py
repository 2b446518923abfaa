"""The searches by which a kept check is renewed, and the PDFs that can be made again."""

from alembic import op
from sqlalchemy import Boolean, Column, LargeBinary, false

revision = "0025"
down_revision = "0024"


def upgrade() -> None:
    op.add_column("repeats", Column("searches", LargeBinary))
    op.add_column("reports", Column("remakeable", Boolean, nullable=False, server_default=false()))
    op.create_index("ix_reports_remakeable", "reports", ["remakeable"])
