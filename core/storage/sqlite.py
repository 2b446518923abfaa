"""SQLite, for one machine."""

import sqlite3
from collections.abc import Callable
from typing import Any

import aiosqlite
from sqlalchemy import URL, Connection, event
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

CONNECTIONS = 16
STATEMENTS = 16
"""Kept compiled by each connection. Every size of batch makes statements of its own, and they are large."""
# Each connection has a cache of its own, which any other's write empties, so it is kept small.
PRAGMAS = "PRAGMA journal_mode=WAL; PRAGMA foreign_keys=ON; PRAGMA secure_delete=ON; PRAGMA cache_size=-256;"


def sqlite_engine(address: URL, busy_seconds: int) -> AsyncEngine:
    def connect() -> sqlite3.Connection:
        path = address.database or ":memory:"
        connection = sqlite3.connect(
            path, timeout=busy_seconds, isolation_level=None, check_same_thread=False, cached_statements=STATEMENTS
        )
        connection.executescript(PRAGMAS)
        return connection

    engine = create_async_engine(
        address.set(drivername="sqlite+aiosqlite"),
        async_creator=lambda: _Connection(connect),
        # Parameters hold people's messages, which must not reach a log by way of an exception.
        hide_parameters=True,
        pool_size=CONNECTIONS,
        pool_use_lifo=True,
        max_overflow=0,
    )

    @event.listens_for(engine.sync_engine, "begin")
    def begin(connection: Connection) -> None:
        connection.exec_driver_sql("BEGIN IMMEDIATE" if connection.get_execution_options().get("writing") else "BEGIN")

    return engine


class _Connection(aiosqlite.Connection):
    """aiosqlite hands every call to a thread, ten for one small query. Here only those go that can take long."""

    def __init__(self, connect: Callable[[], sqlite3.Connection]) -> None:
        super().__init__(connect, iter_chunk_size=64)
        self._thread.daemon = True
        self._in_thread = False

    async def _execute(self, fn: Any, *args: Any, **kwargs: Any) -> Any:
        if not self._in_thread and _is_instant(fn, args):
            return fn(*args, **kwargs)
        # It stays set if the caller is cancelled, since the thread may still be at work.
        self._in_thread = True
        result = await super()._execute(fn, *args, **kwargs)
        self._in_thread = False
        return result


def _is_instant(call: Any, arguments: tuple[Any, ...]) -> bool:
    """It waits for no lock and syncs nothing to disk. Many rows are written only once the write lock is held."""
    name = getattr(call, "__qualname__", "")
    return arguments[:1] == ("BEGIN",) or name in (
        "Connection.cursor",
        "Connection.rollback",
        "Cursor.close",
        "Cursor.executemany",
        "Cursor.fetchall",
    )
