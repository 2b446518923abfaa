"""The conversation's tables. `sender` is a keyed hash, and every `sealed` column is encrypted."""

from sqlalchemy import Boolean, Column, Index, Integer, LargeBinary, String, Table, Text, false

from tipline.core.storage.schema import Moment, metadata

# A row outlives its message, with only `key` left, so that a redelivery is recognised.
inbox = Table(
    "inbox",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("key", String(64), nullable=False, unique=True),
    Column("sender", String(64), index=True),
    Column("sealed", LargeBinary),
    Column("ready_at", Moment),
    Column("received_at", Moment, nullable=False, index=True),
)

senders = Table(
    "senders",
    metadata,
    Column("sender", String(64), primary_key=True),
    Column("language", String(2)),
    Column("sealed", LargeBinary),
    Column("last_at", Moment, index=True),
    Column("last_job", String(32)),
    Column("answered_at", Moment),
    Column("heard_at", Moment),
    Column("asked_to_erase", Boolean),
)

# Who waits for which job. It is the only link between the two, and goes when the answer is in the outbox.
waiting = Table(
    "waiting",
    metadata,
    Column("job_id", String(32), primary_key=True),
    Column("sender", String(64), nullable=False, index=True),
    Column("sealed", LargeBinary, nullable=False),
    Column("since", Moment, nullable=False),
    Column("reassured", Boolean, nullable=False),
    Column("answered", Boolean, nullable=False),
)

outbox = Table(
    "outbox",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("sender", String(64), nullable=False, index=True),
    Column("sealed", LargeBinary, nullable=False),
    Column("is_report", Boolean, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("due_at", Moment, nullable=False),
    Column("created_at", Moment, nullable=False),
    # The last try may have arrived: it is under way, or ended with no clear answer.
    Column("unsure", Boolean, nullable=False, server_default=false()),
    # It only fills a wait.
    Column("passing", Boolean, nullable=False, server_default=false()),
    Index(None, "is_report", "passing", "id"),
    # An erased row's id must not pass to a new one while its send is still under way.
    sqlite_autoincrement=True,
)

# Messages of ours that may be quoted or edited later. Only one with a `name` keeps its address, and can be edited.
posts = Table(
    "posts",
    metadata,
    Column("key", String(64), primary_key=True),
    Column("sender", String(64), nullable=False, index=True),
    Column("name", String(64), index=True),
    Column("job_id", String(32), index=True),
    Column("sealed", LargeBinary),
    Column("expires_at", Moment, nullable=False, index=True),
)

# `key` hashes the voter and the check together: each has one vote, and no two votes can be linked.
votes = Table(
    "votes",
    metadata,
    Column("key", String(64), primary_key=True),
    Column("job_id", String(32), nullable=False, index=True),
    Column("helpful", Boolean, nullable=False),
    Column("cast_at", Moment, nullable=False, index=True),
)

follows = Table(
    "follows",
    metadata,
    Column("sender", String(64), primary_key=True),
    Column("claim", String(64), primary_key=True, index=True),
    # The job whose verdict was followed. Its claims are followed together, and end together.
    Column("origin", String(32), nullable=False),
    Column("sealed", LargeBinary, nullable=False),
    # How far the archive had come when the claim was last looked at.
    Column("fact_checks_seen", Integer, nullable=False),
    Column("articles_seen", Integer, nullable=False),
    Column("researched_at", Moment),
    # The job that is looking at it now.
    Column("job_id", String(32), index=True),
    Column("since", Moment, nullable=False),
)

# Open requests to talk to a person, and disagreements with a verdict. Answering or closing one erases it.
desk_requests = Table(
    "desk_requests",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("sender", String(64), nullable=False, index=True),
    # The address, once the sender has asked for the answer.
    Column("sealed", LargeBinary),
    Column("job_id", String(32)),
    Column("disagrees", Boolean, nullable=False),
    Column("note", Text, nullable=False),
    Column("language", String(2), nullable=False),
    Column("channel", String(16), nullable=False),
    # Counts the sender's changes, so that an editor closes nothing unread.
    Column("revision", Integer, nullable=False),
    Column("asked_at", Moment, nullable=False),
    # An answer written for an erased request must not reach the sender of a new one.
    sqlite_autoincrement=True,
)

# What was handed to Twilio, without its address, until Twilio says how it ended.
receipts = Table(
    "receipts",
    metadata,
    Column("token", String(32), primary_key=True),
    Column("sender", String(64), nullable=False, index=True),
    Column("sealed", LargeBinary, nullable=False),
    Column("sent_at", Moment, nullable=False),
)

# In the tables below, `sender` is the group's hash. No member is recorded.
group_rules = Table(
    "group_rules",
    metadata,
    Column("sender", String(64), primary_key=True),
    Column("body", Text, nullable=False),
)

overheard = Table(
    "overheard",
    metadata,
    Column("job_id", String(32), primary_key=True),
    Column("sender", String(64), nullable=False, index=True),
    Column("sealed", LargeBinary, nullable=False),
)

sightings = Table(
    "sightings",
    metadata,
    Column("message", String(64), primary_key=True),
    Column("sender", String(64), nullable=False, index=True),
    Column("rumour", String(64), nullable=False),
    Column("job_id", String(32), nullable=False),
    Column("told", Boolean, nullable=False),
    Column("seen_at", Moment, nullable=False, index=True),
)

subscribers = Table(
    "subscribers",
    metadata,
    Column("sender", String(64), primary_key=True),
    Column("sealed", LargeBinary, nullable=False),
    Column("sent_until", Moment, nullable=False, index=True),
)
