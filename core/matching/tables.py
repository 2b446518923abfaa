"""The desk's own verdicts, and its rulings on what matches what. The desk writes them, and matching obeys them."""

from sqlalchemy import Boolean, Column, ForeignKey, Integer, LargeBinary, String, Table, Text

from tipline.core.storage.schema import Moment, metadata

desk_verdicts = Table(
    "desk_verdicts",
    metadata,
    Column("rumour_id", Integer, ForeignKey("rumours.id"), primary_key=True, autoincrement=False),
    Column("slug", String(16), nullable=False, unique=True),
    Column("url", Text, nullable=False, unique=True),
    Column("body", Text, nullable=False),
    Column("picture", LargeBinary),
    Column("revision", Integer, nullable=False),
    # The revision that the archive holds. A worker catches up, since the archive needs vectors.
    Column("archived", Integer, nullable=False),
    # What the public index is searched and ordered by: `DeskVerdict.listing`.
    Column("language", String(2)),
    Column("folded", Text),
    Column("stands", Boolean),
    Column("changed_at", Moment, index=True),
    # As in `body`. It names the rumour in the queue when no variant does.
    Column("claim", Text),
)

# That a wording or a picture is, or is not, what a fact-check is about. The key may also be that of a publisher's
# fact-check, which the desk's verdict at `url` has overruled.
rulings = Table(
    "rulings",
    metadata,
    Column("key", String(32), primary_key=True),
    Column("url", Text, primary_key=True),
    Column("holds", Boolean, nullable=False),
)
