"""The desk's accounts, what it has handed in or trashed, and what is to be sent to it."""

from sqlalchemy import Boolean, Column, ForeignKey, Integer, LargeBinary, String, Table, Text

from tipline.core.storage.schema import Moment, metadata

accounts = Table(
    "accounts",
    metadata,
    Column("name", String(64), primary_key=True),
    # Both are hashes. A person has a password, and a tool a token.
    Column("password", Text),
    Column("token", String(64), unique=True),
    Column("language", String(2), nullable=False),
    Column("role", String(16), nullable=False, server_default="admin"),
)

sessions = Table(
    "sessions",
    metadata,
    Column("key", String(64), primary_key=True),
    Column("account", ForeignKey("accounts.name", ondelete="CASCADE"), nullable=False),
    Column("expires_at", Moment, nullable=False),
    # What a form has left, as JSON, for the page that it redirects to.
    Column("notice", Text),
)

submissions = Table(
    "submissions",
    metadata,
    Column("job_id", ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True),
    Column("account", String(64), nullable=False),
    # "desk" or "api". A re-run has none, since it is no new sighting.
    Column("channel", String(16)),
    Column("rerun_of", String(32)),
    Column("label", Text, nullable=False),
    Column("filed", Boolean, nullable=False, index=True),
)

trash = Table(
    "trash",
    metadata,
    Column("job_id", ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True),
    Column("was_open", Boolean, nullable=False),
)

# The end of the last week that each desk, under a hash of its address, has been sent.
digests = Table(
    "digests",
    metadata,
    Column("recipient", String(64), primary_key=True),
    Column("sent_until", Moment, nullable=False),
)

# Those that were added in the desk, under the same hash as in `digests`.
digest_recipients = Table(
    "digest_recipients",
    metadata,
    Column("key", String(64), primary_key=True),
    Column("sealed", LargeBinary, nullable=False),
)

mail = Table(
    "mail",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("recipient", Text, nullable=False),
    Column("message", LargeBinary, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("due_at", Moment, nullable=False),
    Column("created_at", Moment, nullable=False),
)
