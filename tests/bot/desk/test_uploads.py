import io
import re
from datetime import UTC, datetime, timedelta

import openpyxl
import pytest
from aiohttp import FormData
from sqlalchemy import update

from tests.bot.stored import empty
from tipline.assembly.desk_work import build_upload_work
from tipline.bot.users.retention import purge
from tipline.core.archive import tables, uploads
from tipline.core.archive.files.ingestion import BATCH

PATH = "/desk/archive/uploads"
HEADER = "Claim,Rating,Publisher,URL"
ROW = "Garlic cures dengue,False,Lanka,https://checks.example/a"


@pytest.fixture
def work(database, archive):
    return build_upload_work(database, archive).work_on_next


@pytest.fixture
def send(desk, work):
    async def previewed(content, kind="fact_check"):
        form = FormData({"kind": kind, "csrf": re.search(r'name="csrf" value="(\w+)"', desk.page)[1]})
        form.add_field("file", content.encode() if isinstance(content, str) else content, filename="ours.csv")
        async with desk.session.post(PATH, data=form) as response:
            path = response.url.path
        await work()
        return await desk.get(path)

    return previewed


@pytest.fixture
def go_on(desk, work):
    async def posted(**fields):
        await desk.post(desk.path, **fields)
        await work()
        return await desk.get(desk.path)

    return posted


async def test_a_workbook_is_mapped_and_only_what_was_previewed_is_stored(send, go_on, archive, database):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Our checks"])
    book.active.append(["Lo que se dijo = bulo", "Nota final", "Enlace", "Fecha"])
    book.active.append(["El ajo cura el dengue", "Falso", "checks.example/ajo", "01/02/2024"])
    book.save(content)
    assert "Choose the column for: Claim, Rating, Publisher." in await send(content.getvalue())
    chosen = {"column_claim": 0, "column_rating": 1, "publisher": "Verifica"}
    assert "Skipped: <b>1</b>" in await go_on(**chosen)
    page = await go_on(**chosen, date_order="dmy", store=1)
    assert "New: <b>1</b>" in page and "1 Feb" in page and await archive.count() == 0
    assert "Rows done: 1 of 1" in await go_on(**chosen, date_order="dmy", store=1)
    held = [(one.claim, one.verdict, one.publisher, str(one.date)) async for one in archive.entries()]
    assert held == [("El ajo cura el dengue", "false", "Verifica", "2024-02-01")]
    assert await empty(database, tables.upload_files)
    await purge(database, datetime.now(UTC) + timedelta(days=31), timedelta(days=30))
    assert await empty(database, tables.uploads)


async def test_a_file_that_is_no_table_gets_its_cause(send):
    assert "it is a PDF" in await send(b"%PDF-1.7")
    assert "No table with a header row" in await send("Just a line of words")


async def test_articles_are_added_too(send, go_on, archive):
    await send("text;url\nThe bridge opened on Monday.;https://news.example/a", "article")
    await go_on(store=1)
    assert [one.text async for one in archive.entries()] == ["The bridge opened on Monday."]


async def test_a_row_cannot_name_a_file_on_the_server(send, go_on, archive, tmp_path):
    (private := tmp_path / "private.jpg").write_bytes(b"x")
    assert "ours.csv, line 2: stored without an image" in await send(f"{HEADER},Image\n{ROW},{private}")
    await go_on(store=1)
    assert [one.image async for one in archive.entries()] == [None]


async def test_stopping_keeps_the_rows_so_far(send, go_on, desk, archive, monkeypatch):
    await send("\n".join([HEADER, *(f"{ROW}{number}" for number in range(BATCH * 3))]))
    add, path = archive.add, desk.path

    async def add_and_watch(batch):
        if await archive.count():
            assert f"Rows done: {BATCH} of {BATCH * 3}" in await desk.get(path)
            await desk.post(f"{path}/stop")
        return await add(batch)

    monkeypatch.setattr(archive, "add", add_and_watch)
    assert "Stopped" in await go_on(store=1) and await archive.count() == BATCH * 2


@pytest.mark.parametrize(("crashes", "outcome"), [(1, "Added to the archive"), (uploads.MOST_ATTEMPTS, "Failed")])
async def test_an_upload_whose_worker_died_is_taken_again_a_few_times(send, desk, work, database, crashes, outcome):
    await send(f"{HEADER}\n{ROW}")
    await desk.post(desk.path, store=1)
    for _ in range(crashes):
        async with database.writing() as connection:
            assert await uploads.take(connection) and not await uploads.take(connection)
            await connection.execute(update(tables.uploads).values(due_at=datetime.now(UTC)))
    await work()
    assert outcome in await desk.get(desk.path)
