"""The tables of rumours. A rumour has variants, and each time that one is sent is a sighting."""

from sqlalchemy import (
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    String,
    Table,
    Text,
    UniqueConstraint,
    false,
)

from tipline.core.storage.schema import Moment, metadata

UNVERIFIED = '{"verdict":"unverified","reviewed":false,"match":null}'

rumours = Table(
    "rumours",
    metadata,
    Column("id", Integer, primary_key=True),
    # These three are its `Status`, which only `settle` writes.
    Column("verdict", String(16), nullable=False),
    Column("reviewed", Boolean, nullable=False),
    Column("match", Text, index=True),
    Column("first_seen", Moment, nullable=False),
    # Set once its last variant has left, so that a link to it still leads somewhere.
    Column("merged_into", Integer),
)

variants = Table(
    "variants",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("key", String(64), nullable=False, unique=True),
    Column("rumour_id", ForeignKey("rumours.id"), nullable=False, index=True),
    # The keys of its words and of its picture. It has one or both.
    Column("wording", String(32), index=True),
    Column("picture", String(32)),
    Column("text", Text, nullable=False),
    Column("masked", Text, nullable=False),
    Column("folded", Text, nullable=False),
    Column("language", String(2), nullable=False),
    # Its latest check as JSON, without the message's other claims.
    Column("result", Text),
    Column("check_id", String(32), nullable=False),
    Column("checked_at", Moment, nullable=False),
    Column("job_id", String(32)),
    # A worker has compared it with the other rumours.
    Column("compared", Boolean, nullable=False, index=True),
    # The desk put it in its rumour, so nothing else moves it.
    Column("placed", Boolean, nullable=False),
    Column("vector", LargeBinary),
    # The URL of the fact-check that an editor attached to it.
    Column("attached", Text),
    # `Status`es as JSON: what the chat answers it with, and what it would answer without the desk's ruling.
    Column("status", Text, nullable=False, server_default=UNVERIFIED),
    Column("own_status", Text, nullable=False, server_default=UNVERIFIED),
    # Its status was set without a check, so a worker is to match it again.
    Column("rematch", Boolean, nullable=False, server_default=false(), index=True),
)

# The merges that can still be undone.
merges = Table(
    "rumour_merges",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("source", Integer, nullable=False),
    Column("target", Integer, nullable=False, index=True),
    Column("body", Text, nullable=False),
    Column("merged_at", Moment, nullable=False),
    # A number that is used again would let a page left open undo another merge.
    sqlite_autoincrement=True,
)

sightings = Table(
    "rumour_sightings",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("variant_id", ForeignKey("variants.id"), nullable=False),
    Column("seen_at", Moment, nullable=False, index=True),
    Column("channel", String(16), nullable=False),
    Column("language", String(2), nullable=False),
    # `sender` is a hash under the key of `week`, so it can be compared within that week only.
    Column("week", Integer, nullable=False),
    Column("sender", String(16), nullable=False),
    Column("job_id", String(32), index=True),
    # Its check warned of a scam.
    Column("scam", Boolean, nullable=False, server_default=false()),
    Index(None, "variant_id", "seen_at"),
)

week_keys = Table(
    "week_keys",
    metadata,
    Column("week", Integer, primary_key=True, autoincrement=False),
    Column("key", LargeBinary, nullable=False),
    Column("ends_at", Moment, nullable=False),
)


actions = Table(
    "desk_actions",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("done_at", Moment, nullable=False),
    Column("account", String(64), nullable=False),
    Column("action", String(16), nullable=False),
    Column("rumour_id", Integer, index=True),
    Column("detail", Text, nullable=False),
)

# What editors have asked the language model to write. `body` and `answer` are JSON.
reason_requests = Table(
    "reason_requests",
    metadata,
    Column("key", String(64), primary_key=True),
    Column("body", Text, nullable=False),
    Column("asked_at", Moment, nullable=False),
    Column("taken", Boolean, nullable=False),
    Column("answer", Text),
)

# The last alert about each rumour.
spikes = Table(
    "spikes",
    metadata,
    Column("rumour_id", Integer, primary_key=True, autoincrement=False),
    Column("senders", Integer, nullable=False),
    Column("alerted_at", Moment, nullable=False),
)

# A sender's words for a checked claim, masked. They come from a yes to "Is this what you mean?".
suggested_wordings = Table(
    "suggested_wordings",
    metadata,
    Column("id", Integer, primary_key=True),
    # Of the fact-check.
    Column("url", Text, nullable=False),
    # Of the words as they were suggested, whatever an editor made of them.
    Column("key", String(32), nullable=False),
    Column("text", Text, nullable=False),
    Column("state", String(16), nullable=False, index=True),
    # Set while it waits and one yes is all that it has, so that a no can take it back.
    Column("job_id", String(32), index=True),
    Column("suggested_at", Moment, nullable=False),
    # The fact-check's change number when it was last seen to hold these words.
    Column("archived", Integer),
    UniqueConstraint("url", "key"),
    # A number that is used again would let a page left open decide on other words.
    sqlite_autoincrement=True,
)
