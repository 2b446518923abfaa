"""Opening the records, and bringing their tables up to date."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager, nullcontext
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import URL, Connection, make_url
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from tipline.core.errors import TiplineError
from tipline.core.failures import DISK_FULL, is_disk_full
from tipline.core.storage.sqlite import release_free_pages, sqlite_engine

BUSY_SECONDS = 60
SCRUB_WAIT_MS = 100
FULL_SECONDS = 10
"""How long the disk counts as full after it refuses a write. Smaller writes may succeed meanwhile."""


class Database:
    def __init__(self, engine: AsyncEngine) -> None:
        self.shared = engine.dialect.name == "postgresql"
        """Whether other machines can reach it."""
        self._reader = engine
        # A writer must see what was committed while it waited for the lock.
        isolation = {"isolation_level": "READ COMMITTED"} if self.shared else {}
        self._writer = engine.execution_options(writing=True, **isolation)
        # SQLite's own waiting is by sleeping and trying again, in no order, with a pooled connection in hand.
        self._one_writer = asyncio.Lock()
        self._full_until = 0.0

    @property
    def is_full(self) -> bool:
        return time.monotonic() < self._full_until

    def reading(self) -> AbstractAsyncContextManager[AsyncConnection]:
        return self._reader.connect()

    @asynccontextmanager
    async def writing(self) -> AsyncIterator[AsyncConnection]:
        """A transaction that holds the write lock from its start, so that what it reads stays true. Keep it short."""
        with self._noting_full_disk():
            async with self._one_writer, self._writer.begin() as connection:
                yield connection

    def sharing_secret(self, digest: Callable[[str], str]) -> AbstractAsyncContextManager[None]:
        """Refuses a bot whose secret differs from a running one's: each would drop what the other had sealed."""
        if not self.shared:
            return nullcontext()
        from tipline.core.storage.postgresql import sharing_secret

        return sharing_secret(self._reader, int(digest("shared secret")[:7], 16))

    async def shrink(self) -> None:
        """Gives the disk back what deleted rows took. PostgreSQL's autovacuum reuses that space instead."""
        if not self.shared:
            async with self._one_writer, self._reader.connect() as connection:
                await release_free_pages((await connection.get_raw_connection()).driver_connection)

    async def scrub(self) -> None:
        """Empties the write-ahead log, where deleted rows linger. It gives way if another process is busy."""
        if self.shared:
            return
        async with self._one_writer, self._reader.connect() as connection:
            driver: Any = (await connection.get_raw_connection()).driver_connection
            try:
                with self._noting_full_disk():
                    await driver.executescript(f"PRAGMA busy_timeout={SCRUB_WAIT_MS}; PRAGMA wal_checkpoint(TRUNCATE);")
            finally:
                await driver.executescript(f"PRAGMA busy_timeout={BUSY_SECONDS * 1000};")

    @contextmanager
    def _noting_full_disk(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if is_disk_full(error):
                self._full_until = time.monotonic() + FULL_SECONDS
            raise


@asynccontextmanager
async def open_database(url: str | URL) -> AsyncIterator[Database]:
    engine = _engine(url)
    try:
        database = Database(engine)
        await _migrate(database)
        yield database
    finally:
        await engine.dispose()


def _engine(url: str | URL) -> AsyncEngine:
    try:
        address = make_url(url.strip() if isinstance(url, str) else url)
    except (SQLAlchemyError, ValueError):
        raise TiplineError(
            "TIPLINE_DATABASE_URL is not a database URL such as postgresql://user:password@host/tipline."
        ) from None
    if address.get_backend_name() in ("postgresql", "postgres"):
        from tipline.core.storage.postgresql import postgresql_engine

        return postgresql_engine(address, BUSY_SECONDS)
    if address.get_backend_name() != "sqlite":
        raise TiplineError("TIPLINE_DATABASE_URL must name a SQLite or PostgreSQL database.")
    return sqlite_engine(address, BUSY_SECONDS)


async def _migrate(database: Database) -> None:
    def upgrade(connection: Connection) -> None:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(Path(__file__).parent / "migrations").replace("%", "%%"))
        command.upgrade(config, "head")

    try:
        async with database.writing() as connection:
            await connection.run_sync(upgrade)
    except CommandError as error:
        raise TiplineError("The records were written by a newer Tipline; upgrade this one to open them.") from error
    except SQLAlchemyError as error:
        if is_disk_full(error):
            raise TiplineError(DISK_FULL) from error
        cause = getattr(error, "orig", error)
        raise TiplineError(f"Cannot open the records ({cause}); check TIPLINE_HOME or TIPLINE_DATABASE_URL.") from error
