"""How far each source has been read."""

from sqlalchemy import Column, Date, Index, Integer, String, Table, Text

from tipline.core.storage.schema import Moment, metadata

sources = Table(
    "sources",
    metadata,
    Column("name", String(64), primary_key=True),
    Column("fingerprint", String(16), nullable=False),
    Column("bookmark", Text, nullable=False),
    Column("succeeded_at", Moment),
    Column("error", Text),
)

posts = Table(
    "source_posts",
    metadata,
    Column("source", String(64), primary_key=True),
    Column("url", Text, primary_key=True),
    # The post as it was last listed, and what it gave when it was last read; both JSON.
    Column("post", Text, nullable=False),
    Column("receipt", Text),
    Column("stamp", String(16), nullable=False),
    Column("date", Date),
    # "rated", "unrated" or "skipped"; null until it has been read.
    Column("outcome", String(8)),
    Column("first_tried_at", Moment),
    Column("due_at", Moment),
    Column("failures", Integer, nullable=False),
    Column("error", Text),
    Index(None, "source", "due_at"),
    Index(None, "source", "first_tried_at"),
)

# Posts that an earlier release read, until `repair.py` has been through their entries.
unrepaired_posts = Table(
    "unrepaired_posts",
    metadata,
    Column("source", String(64), primary_key=True),
    Column("url", Text, primary_key=True),
)
