"""SQLite, for one machine."""

from typing import Any

from sqlalchemy import URL, Connection, event
from sqlalchemy.engine.interfaces import DBAPIConnection
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

CONNECTIONS = 16
STATEMENTS = 16
"""Kept compiled by each connection. Every size of batch makes statements of its own, and they are large."""
# Each connection has a cache of its own, which any other's write empties, so it is kept small.
PRAGMAS = ("journal_mode=WAL", "foreign_keys=ON", "secure_delete=ON", "cache_size=-256")
SHRINKABLE = "PRAGMA auto_vacuum=INCREMENTAL"
PAGES_RELEASED = 25_000
"""100 MB at a time, since writers wait meanwhile."""
REWRITTEN_FROM = 0.25
"""The free share of a file from which one that cannot shrink is worth rewriting."""


def sqlite_engine(address: URL, busy_seconds: int) -> AsyncEngine:
    engine = create_async_engine(
        address.set(drivername="sqlite+aiosqlite"),
        connect_args={"timeout": busy_seconds, "isolation_level": None, "cached_statements": STATEMENTS},
        # Parameters hold people's messages, which must not reach a log by way of an exception.
        hide_parameters=True,
        pool_size=CONNECTIONS,
        pool_use_lifo=True,
        max_overflow=0,
    )

    @event.listens_for(engine.sync_engine, "connect")
    def configure(connection: DBAPIConnection, _record: object) -> None:
        cursor = connection.cursor()
        # Only an empty file takes this setting, and on any other it would wait for the write lock.
        cursor.execute("PRAGMA page_count")
        if not cursor.fetchall()[0][0]:
            cursor.execute(SHRINKABLE)
        for pragma in PRAGMAS:
            cursor.execute(f"PRAGMA {pragma}")
        cursor.close()

    @event.listens_for(engine.sync_engine, "begin")
    def begin(connection: Connection) -> None:
        if connection.get_execution_options().get("writing"):
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            # One trip to the driver's thread, where a statement takes three.
            connection.connection.run_async(lambda driver: driver.execute_fetchall("BEGIN"))

    return engine


async def release_free_pages(driver: Any) -> None:
    """`driver` is an aiosqlite connection outside a transaction. The file shrinks at the next checkpoint. One from an
    earlier release must first be rewritten, once."""
    figures = "SELECT * FROM pragma_auto_vacuum, pragma_freelist_count, pragma_page_count"
    ((shrinkable, free, pages),) = await driver.execute_fetchall(figures)
    if shrinkable:
        await driver.executescript(f"PRAGMA incremental_vacuum({PAGES_RELEASED})")
    elif free >= REWRITTEN_FROM * pages:
        await driver.executescript(f"{SHRINKABLE}; VACUUM")
