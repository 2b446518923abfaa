"""The archive's tables."""

from enum import StrEnum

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


class Awaits(StrEnum):
    """Whose turn it is to rate an entry. An editor may take any turn."""

    MODEL = "model"
    RETRY = "retry"
    EDITOR = "editor"


archive = Table(
    "archive",
    metadata,
    # One row. The id tells an index whether it was built from these records.
    Column("id", String(32), primary_key=True),
)

entries = Table(
    "entries",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("kind", String(16), nullable=False),
    Column("url", Text, nullable=False),
    # The entry as JSON. A removed entry keeps its row with no body, so that every index learns of it.
    Column("body", Text),
    Column("change", Integer, nullable=False, unique=True),
    Column("embedder", Text, index=True),
    Column("url_key", String(32), index=True),
    Column("claim_key", String(32), index=True),
    Column("image", Text, index=True),
    # An `Awaits`, set afresh at each write; null for an entry that waits for no rating.
    Column("awaits", String(8), index=True),
    # The entry as its source gave it, where the desk has made the body differ or has switched it off.
    Column("original", Text),
    # An `Edit`, as JSON.
    Column("edit", Text),
    # These two are true or null. An outdated entry waits for a worker to apply the desk's last decision.
    Column("switched_off", Boolean),
    Column("outdated", Boolean, index=True),
    UniqueConstraint("kind", "url"),
    Index(None, "kind", "change"),
)

parts = Table(
    "parts",
    metadata,
    Column("entry_id", ForeignKey("entries.id"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("text", Text, nullable=False),
    # Half-precision, little-endian.
    Column("multilingual", LargeBinary),
    Column("english", LargeBinary),
    # A wording by the language model. These follow the entry's own parts.
    Column("unreviewed", Boolean, nullable=False, server_default=false()),
)

model_texts = Table(
    "model_texts",
    metadata,
    Column("entry_id", ForeignKey("entries.id"), primary_key=True),
    # "wordings", which are stored as parts, or the language of a translation.
    Column("kind", String(8), primary_key=True),
    # Empty if the model's answer was refused.
    Column("translation", Text),
    Column("attempts", Integer, nullable=False),
    # Null once it is written.
    Column("due_at", Moment, index=True),
)

# Fact-checks that an editor has rated, as JSON, until a worker has stored them.
editor_ratings = Table(
    "editor_ratings",
    metadata,
    Column("url", Text, primary_key=True),
    Column("body", Text, nullable=False),
)

# What editors say that a publisher's unknown rating words mean, by `rating_key`.
rating_words = Table(
    "rating_words",
    metadata,
    Column("key", String(32), primary_key=True),
    Column("verdict", String(16), nullable=False),
)

# What the desk counts and searches: a narrow row for each entry, which follows the change numbers as an index does.
listing = Table(
    "entry_listing",
    metadata,
    Column("entry_id", ForeignKey("entries.id"), primary_key=True),
    Column("change", Integer, nullable=False, index=True),
    # "unedited", "edited" or "off". Null, like all that follows, for a removed entry.
    Column("state", String(8)),
    # A verdict, "unknown" or "article".
    Column("rating", String(16)),
    Column("language", String(8)),
    Column("publisher", Text),
    Column("rating_key", String(32), index=True),
    Column("words", Text),
    Index(None, "publisher", "language", "rating", "state"),
)

uploads = Table(
    "archive_uploads",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("added_at", Moment, nullable=False),
    # An `Upload`, as JSON.
    Column("body", Text, nullable=False),
    # When a worker may take it; null while it waits for no worker.
    Column("due_at", Moment),
    Column("attempts", Integer, nullable=False),
)

# Apart, since SQLite writes a whole row again at each step of progress.
upload_files = Table(
    "archive_upload_files",
    metadata,
    Column("upload_id", ForeignKey("archive_uploads.id", ondelete="CASCADE"), primary_key=True),
    Column("content", LargeBinary, nullable=False),
)

images = Table(
    "images",
    metadata,
    Column("entry_id", ForeignKey("entries.id"), primary_key=True),
    # The entry's `image` when this was stored. The row goes when that changes.
    Column("source", Text, nullable=False),
    # Of the file as it came.
    Column("digest", String(64), index=True),
    # A source that could not be fetched has a row with no picture.
    Column("failures", Integer, nullable=False),
    Column("retry_at", Moment),
    Column("fingerprint", LargeBinary),
    # Names the CLIP model, so that the vectors of two never mix.
    Column("clip_space", String(32)),
    Column("clip", LargeBinary),
    Column("jpeg", LargeBinary),
)
