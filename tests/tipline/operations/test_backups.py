"""Backing up, restoring and moving, with a row in every table."""

import shutil
import sqlite3
from contextlib import closing
from datetime import date, datetime
from zipfile import ZipFile

import pytest
from sqlalchemy import MetaData, insert, select

from tests.core.archive.samples import BRIDGE, RICE, found
from tests.tipline.running import run_to_end
from tipline.assembly.archive import open_archive, open_search
from tipline.assembly.records import open_records
from tipline.assembly.secret import load_secret
from tipline.core.domain.entries import FactCheck
from tipline.core.errors import TiplineError
from tipline.core.jobs.heartbeats import Heartbeats
from tipline.core.publishers.tables import posts
from tipline.core.storage.database import open_database
from tipline.operations.backups import back_up, move, restore

SAMPLES = {str: "ශ්‍රී'ñ", int: 1, bool: True, float: 0.5, bytes: b"\0\xff"}
SAMPLES |= {datetime: datetime(2026, 1, 2, 3, 4, 5, 6), date: date(2026, 1, 2)}  # noqa: DTZ001 (as they are stored)
PARSED = {"images": {"fingerprint": None, "clip": None}, posts.name: {"receipt": "{}"}}
"""The columns that are read when an archive opens, and so cannot hold just anything."""


async def tables_of(connection):
    await connection.run_sync((schema := MetaData()).reflect)
    return [table for table in schema.sorted_tables if table.name not in ("alembic_version", "archive")]


async def contents(settings):
    async with open_records(settings) as database, database.reading() as connection:
        return {table.name: set(await connection.execute(select(table))) for table in await tables_of(connection)}


@pytest.fixture
async def filled(settings, models):
    async with open_records(settings) as database:
        await (await open_archive(settings, database, models)).add([RICE])
        async with database.writing() as connection:
            for table in await tables_of(connection):
                if table.name not in ("entries", "parts"):
                    row = {column.name: SAMPLES[column.type.python_type] for column in table.columns}
                    await connection.execute(insert(table).values(row | PARSED.get(table.name, {})))
    load_secret(settings)
    return await contents(settings)


async def goes_on_working(settings, models):
    async with open_records(settings) as database:
        archive = await open_archive(settings, database, models)
        await archive.add([BRIDGE])
        async with open_search(settings, archive) as search:
            assert set(await found(search, "arroz Kelani")) == {RICE.url, BRIDGE.url}
        await archive.remove(FactCheck, BRIDGE.url)


async def test_move_copies_every_row_and_the_installation_goes_on(settings, filled, postgresql, models, tmp_path):
    url = await postgresql.new_database()
    command = await run_to_end("move", url, folder=tmp_path)
    assert command.out.startswith(f"Copied {sum(map(len, filled.values()))} rows"), command.err
    moved = settings.model_copy(update={"database_url": url})
    assert await contents(moved) == await contents(settings) == filled
    await goes_on_working(moved, models)
    with pytest.raises(TiplineError, match="not empty"):
        await move(settings, url)


async def test_move_refuses_while_a_worker_runs(settings, filled, postgresql):
    async with open_records(settings) as database, Heartbeats(database).present() as ready:
        await ready()
        with pytest.raises(TiplineError, match="stop it first"):
            await move(settings, await postgresql.new_database())


async def test_a_backup_goes_from_sqlite_to_postgresql_and_back(settings, filled, postgresql, models, tmp_path):
    (settings.home / "matching.json").write_text("{}")
    shared = settings.model_copy(update={"home": tmp_path / "shared", "database_url": await postgresql.new_database()})
    small, file = settings.model_copy(update={"home": tmp_path / "small"}), tmp_path / "tipline.zip"
    for source, target in ((settings, shared), (shared, small)):
        await back_up(source, file)
        assert file.stat().st_mode & 0o077 == 0
        await restore(target, file)
        assert await contents(target) == filled
        assert load_secret(target) == load_secret(settings)
        assert (target.home / "matching.json").read_text() == "{}"
    await goes_on_working(small, models)


async def test_the_commands_back_up_during_a_write_and_restore(settings, filled, tmp_path):
    with closing(sqlite3.connect(settings.home / "tipline.db")) as running:
        running.execute("PRAGMA wal_autocheckpoint=0")
        with running:
            running.execute("UPDATE allowances SET spent = 7")
        expected = await contents(settings)
        assert (await run_to_end("backup", "tipline.zip", folder=tmp_path)).process.returncode == 0
    shutil.rmtree(settings.home)
    assert (await run_to_end("restore", "tipline.zip", folder=tmp_path)).out.startswith("Restored")
    assert await contents(settings) == expected != filled


async def test_nothing_is_overwritten_by_mistake(settings, filled, tmp_path):
    with pytest.raises(TiplineError, match="is not a backup"):
        await back_up(settings, settings.home / "tipline.db")
    await back_up(settings, tmp_path / "tipline.zip")
    with pytest.raises(TiplineError, match="already has records"):
        await restore(settings, tmp_path / "tipline.zip")
    with pytest.raises(TiplineError, match="no records in"):
        await back_up(settings.model_copy(update={"home": tmp_path / "elsewhere"}), tmp_path / "tipline.zip")
    assert await contents(settings) == filled


@pytest.mark.parametrize("harm", ["cut short", "another zip", "other records", "absent"])
async def test_a_bad_backup_is_refused_in_a_sentence(settings, filled, tmp_path, harm):
    file, fresh = tmp_path / "tipline.zip", settings.model_copy(update={"home": tmp_path / "fresh"})
    if harm == "cut short":
        await back_up(settings, file)
        file.write_bytes(file.read_bytes()[:-100])
    elif harm != "absent":
        with ZipFile(file, "w") as packed:
            packed.writestr("notes.txt" if harm == "another zip" else "tipline.db", "Not a database. " * 100)
    with pytest.raises(TiplineError, match=r"tipline\.zip"):
        await restore(fresh, file)
    assert not any((await contents(fresh)).values())


async def test_an_unreachable_postgresql_is_named_without_its_password(tmp_path):
    with pytest.raises(TiplineError, match="TIPLINE_DATABASE_URL") as caught:
        async with open_database(f"postgresql://tipline:hunter2@/tipline?host={tmp_path}"):
            pass
    assert "hunter2" not in str(caught.value)
