"""Looking into the records."""

from sqlalchemy import insert, select, update

from tipline.bot import tables
from tipline.core.archive.entry_writes import last_change
from tipline.core.archive.tables import entries
from tipline.core.domain.entries import FactCheck


async def rows(database, table):
    async with database.reading() as connection:
        return (await connection.execute(select(table))).all()


async def empty(database, *some):
    return not any([await rows(database, table) for table in some])


async def settled(database):
    """Nothing is on its way, so what has not been sent by now never will be."""
    async with database.reading() as connection:
        unread = select(tables.inbox).where(tables.inbox.c.sender.is_not(None))
        queries = [unread, *map(select, (tables.overheard, tables.waiting, tables.outbox))]
        return not any([(await connection.execute(query)).first() for query in queries])


def on_disk(folder):
    return b"".join(path.read_bytes() for path in folder.glob("*.db*"))


async def hold(database, fact_check, url=None):
    """Writes a fact-check's row with no vectors, so that no model is needed. None is one that was removed."""
    row = {"kind": FactCheck.kind, "url": url or fact_check.url, "body": fact_check and fact_check.model_dump_json()}
    async with database.writing() as connection:
        change = await last_change(connection) + 1
        replaced = update(entries).where(entries.c.url == row["url"]).values(**row, change=change)
        if not (await connection.execute(replaced)).rowcount:
            await connection.execute(insert(entries).values(**row, change=change))
