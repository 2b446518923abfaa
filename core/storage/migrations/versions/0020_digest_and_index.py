"""What the digest counts, the recipients added in the desk, and what the public index of verdicts is searched by."""

import json
from datetime import UTC, datetime

from alembic import op
from sqlalchemy import Boolean, Column, Integer, LargeBinary, PrimaryKeyConstraint, String, Text, column, false, table

from tipline.core.storage.schema import Moment
from tipline.core.text.folding import words

revision = "0020"
down_revision = "0019"

desk_verdicts = table(
    "desk_verdicts", *map(column, ("slug", "body", "language", "folded", "stands")), column("changed_at", Moment)
)


def upgrade() -> None:
    op.create_table(
        "answers",
        Column("id", Integer, nullable=False),
        Column("given_at", Moment, nullable=False),
        Column("week", Integer, nullable=False),
        Column("sender", String(16), nullable=False),
        Column("outcome", String(16), nullable=False),
        PrimaryKeyConstraint("id", name="pk_answers"),
    )
    op.create_index("ix_answers_given_at", "answers", ["given_at"])
    op.create_table(
        "digest_recipients",
        Column("key", String(64), nullable=False),
        Column("sealed", LargeBinary, nullable=False),
        PrimaryKeyConstraint("key", name="pk_digest_recipients"),
    )
    op.add_column("rumour_sightings", Column("scam", Boolean, nullable=False, server_default=false()))
    op.execute(
        "UPDATE rumour_sightings SET scam = true "
        """WHERE variant_id IN (SELECT id FROM variants WHERE result LIKE '%"kind":"scam"%')"""
    )
    _list_verdicts()


def _list_verdicts() -> None:
    for name, kind in (("language", String(2)), ("folded", Text()), ("stands", Boolean()), ("changed_at", Moment())):
        op.add_column("desk_verdicts", Column(name, kind))
    op.create_index("ix_desk_verdicts_changed_at", "desk_verdicts", ["changed_at"])
    connection = op.get_bind()
    for row in connection.execute(desk_verdicts.select()).all():
        verdict = json.loads(row.body)
        listing = {
            "language": verdict["language"],
            "folded": " ".join(words(f"{verdict['claim']} {verdict['reason']}")),
            "stands": verdict["verdict"] != "unverified",
            "changed_at": datetime.fromisoformat(verdict["date"]).replace(tzinfo=UTC),
        }
        connection.execute(desk_verdicts.update().where(desk_verdicts.c.slug == row.slug).values(listing))
