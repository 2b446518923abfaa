"""Spreadsheets from the desk's pages, kept in SQL while a worker previews and then stores them.

Each step runs in the caller's transaction.
"""

from datetime import UTC, datetime, timedelta
from enum import StrEnum
from uuid import uuid4

from pydantic import Field
from sqlalchemy import delete, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.core.archive.dates import Order
from tipline.core.archive.tables import upload_files, uploads
from tipline.core.domain.entries import Entry
from tipline.core.domain.verdict import Verdict
from tipline.core.value import Value

LEASE = timedelta(seconds=60)
MOST_ATTEMPTS = 3


class Step(StrEnum):
    READING = "reading"
    PREVIEWED = "previewed"
    STORING = "storing"
    STORED = "stored"
    STOPPED = "stopped"
    FAILED = "failed"

    @property
    def is_workers(self) -> bool:
        return self in (Step.READING, Step.STORING)

    @property
    def is_last(self) -> bool:
        return self in (Step.STORED, Step.STOPPED, Step.FAILED)


class Preview(Value):
    names: tuple[str, ...] = ()
    """The header's; empty if the file has none."""
    columns: dict[str, str] = Field(default_factory=dict)
    """The name from which each field is read."""
    missing: tuple[str, ...] = ()
    rows: int = 0
    counts: dict[str, int] = Field(default_factory=dict)
    """How many rows are new, updated, unchanged and skipped."""
    examples: tuple[tuple[str, Entry], ...] = ()
    ratings: tuple[tuple[str, Verdict | None, int], ...] = ()
    problems: tuple[str, ...] = ()
    """The first few, in English, as `tipline ingest` prints them."""
    more_problems: int = 0


class Upload(Value):
    id: str = Field(default_factory=lambda: uuid4().hex)
    name: str
    account: str
    kind: str
    step: Step = Step.READING
    columns: dict[str, str] = Field(default_factory=dict)
    """Only those that the editor chose; the others go by their names."""
    publisher: str = ""
    date_order: Order | None = None
    preview: Preview = Preview()
    stored: int = 0
    """How many rows so far."""
    revision: int = 0
    """It rises with each step, so that an overtaken form or worker changes nothing."""

    def at(self, step: Step, **changes: object) -> "Upload":
        return self.model_copy(update=changes | {"step": step, "revision": self.revision + 1})


async def add(connection: AsyncConnection, upload: Upload, content: bytes) -> None:
    now = datetime.now(UTC)
    row = {"id": upload.id, "body": upload.model_dump_json(), "added_at": now, "due_at": now, "attempts": 0}
    await connection.execute(insert(uploads).values(row))
    await connection.execute(insert(upload_files).values(upload_id=upload.id, content=content))


async def get(connection: AsyncConnection, upload_id: str) -> Upload | None:
    body = await connection.scalar(select(uploads.c.body).filter_by(id=upload_id))
    return Upload.model_validate_json(body) if body else None


async def latest(connection: AsyncConnection, limit: int) -> list[tuple[datetime, Upload]]:
    rows = await connection.execute(select(uploads).order_by(uploads.c.added_at.desc()).limit(limit))
    return [(row.added_at, Upload.model_validate_json(row.body)) for row in rows]


async def content_of(connection: AsyncConnection, upload: Upload) -> bytes:
    return await connection.scalar(select(upload_files.c.content).filter_by(upload_id=upload.id)) or b""


async def replace(connection: AsyncConnection, old: Upload, new: Upload) -> bool:
    """False if `old` has been overtaken. The file is erased at the last step."""
    if (held := await get(connection, old.id)) is None or held.revision != old.revision:
        return False
    values: dict[str, object] = {"body": new.model_dump_json()}
    if new.revision != old.revision:
        values |= {"due_at": datetime.now(UTC) if new.step.is_workers else None, "attempts": 0}
    await connection.execute(update(uploads).filter_by(id=old.id).values(values))
    if new.step.is_last:
        await connection.execute(delete(upload_files).filter_by(upload_id=old.id))
    return True


async def any_due(connection: AsyncConnection) -> bool:
    return bool(await connection.scalar(select(uploads.c.id).where(uploads.c.due_at <= datetime.now(UTC)).limit(1)))


async def take(connection: AsyncConnection) -> Upload | None:
    """The next upload, under a lease. One that has had its attempts fails instead."""
    now = datetime.now(UTC)
    due = select(uploads).where(uploads.c.due_at <= now).order_by(uploads.c.due_at).limit(1)
    if (row := (await connection.execute(due)).first()) is None:
        return None
    upload = Upload.model_validate_json(row.body)
    if row.attempts >= MOST_ATTEMPTS:
        await replace(connection, upload, upload.at(Step.FAILED))
        return None
    await connection.execute(update(uploads).filter_by(id=row.id).values(due_at=now + LEASE, attempts=row.attempts + 1))
    return upload


async def renew(connection: AsyncConnection, upload: Upload) -> None:
    if (held := await get(connection, upload.id)) and held.revision == upload.revision:
        await connection.execute(update(uploads).filter_by(id=upload.id).values(due_at=datetime.now(UTC) + LEASE))
