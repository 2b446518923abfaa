"""What people were told, for the digest to count. A sighting cannot say, since a scam often has no claim."""

from sqlalchemy import Column, Integer, String, Table

from tipline.core.storage.schema import Moment, metadata

answers = Table(
    "answers",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("given_at", Moment, nullable=False, index=True),
    # As in a sighting: `sender` is a hash under the key of `week`.
    Column("week", Integer, nullable=False),
    Column("sender", String(16), nullable=False),
    Column("outcome", String(16), nullable=False),
)
