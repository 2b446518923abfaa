"""What a job's page says of its check, its wait and what has happened since."""

import pytest
from aiohttp import FormData
from sqlalchemy import delete

from tests.bot.stored import rows
from tests.core.image_verification.drawn import photo, saved
from tests.core.rumours.seen import queued, unverified
from tests.waiting import eventually
from tipline.bot.desk.tables import submissions
from tipline.core.jobs.heartbeats import Heartbeats
from tipline.core.jobs.tables import jobs
from tipline.core.matching.desk_verdicts import DeskVerdict
from tipline.core.matching.tables import desk_verdicts
from tipline.core.rumours.tables import variants

RUMOUR = "Japan has banned microwave ovens"
SCAM = "Your parcel is held at customs. Pay the fee here: https://slpost-lk.top/pay?id=48151623"


@pytest.fixture
def filed(database):
    async def all_filed():
        return all(row.filed for row in await rows(database, submissions)) and not any(
            row.due_at for row in await rows(database, jobs)
        )

    return lambda: eventually(all_filed)


async def submit_file(desk, name, data, text=""):
    form = FormData({"csrf": desk.page.split('name="csrf" value="')[1].split('"')[0], "text": text})
    form.add_field("file", data, filename=name)
    async with desk.session.post("/desk/submit", data=form) as response:
        return response.url, await response.text()


async def test_a_scam_keeps_its_link_and_its_warning_however_often_it_is_run(working, desk, database, filed):
    await desk.post("/desk/submit", text=SCAM)
    for _ in range(3):
        await filed()
        page = await desk.get(path := desk.path)
        assert "Likely scam" in page and "held at customs. Pay the fee here: slpost-lk[.]top" in page
        assert "imitates a well-known" in page and "48151623" not in page and "slpost-lk.top" not in page
        await desk.post(f"{path}/rerun")
    assert len(await rows(database, variants)) == 1


async def test_running_a_picture_again_renews_its_variant_and_adds_none(working, desk, database, filed):
    path = (await submit_file(desk, "a.jpg", saved(photo(1)), RUMOUR))[0].path
    for _ in range(2):
        await filed()
        await desk.post(f"{path}/rerun")
        path = desk.path
    await filed()
    assert [f"/desk/jobs/{row.job_id}" for row in await rows(database, variants)] == [path]
    assert [row.variants for row in await queued(database)] == [1]


async def test_a_text_beside_a_damaged_zip_is_queued_once(desk, database):
    url, page = await submit_file(desk, "a.zip", b"no zip", RUMOUR)
    assert url.path_qs == "/desk/submit?result" and "The zip is damaged" in page
    await desk.get(url.path_qs)
    assert len(await rows(database, submissions)) == 1


async def test_a_verdict_that_no_longer_stands_is_marked(desk, worker, database):
    async def marks():
        pages = [await desk.get(one) for one in (path, "/desk/jobs")]
        return [
            word for word in ("retracted", "corrected", "withdrawn") if all(f"Since {word}" in one for one in pages)
        ]

    await desk.post("/desk/submit", text=RUMOUR)
    await worker.finish(unverified(RUMOUR))
    await eventually(lambda: queued(database))
    await desk.publish(1, RUMOUR)
    (row,) = await rows(database, desk_verdicts)
    await desk.post("/desk/submit", text=RUMOUR)
    path = desk.path
    await worker.finish(DeskVerdict.model_validate_json(row.body).check(RUMOUR, "en"))
    assert await marks() == []
    await desk.publish(1, RUMOUR, reason="The same verdict, better put.")
    assert await marks() == []
    await desk.publish(1, RUMOUR, "misleading")
    assert await marks() == ["corrected"]
    await desk.get("/desk/rumours/1")
    await desk.post("/desk/rumours/1/retract", why="We erred.")
    assert await marks() == ["retracted"]


async def test_history_names_a_job_by_its_words_for_as_long_as_they_are_kept(desk, database):
    await desk.post("/desk/submit", text=RUMOUR)
    await desk.post(f"{(path := desk.path)}/trash")
    assert (await desk.get("/desk/history")).count(f'href="{path}">{RUMOUR}<') == 2
    async with database.writing() as connection:
        await connection.execute(delete(jobs))
    assert (await desk.get("/desk/history")).count("since been erased") == 2 and path[-32:] not in desk.page


async def test_a_waiting_job_says_what_it_waits_for(desk, database):
    assert "No worker is ready" in await desk.post("/desk/submit", text=RUMOUR)
    awaited = ["openai/whisper-small"]
    async with Heartbeats(database).present(lambda: awaited) as beat:
        await beat()
        assert "downloaded and prepared (openai/whisper-small)" in await desk.get(desk.path)
        awaited.clear()
        await beat()
        assert 'id="waiting"' not in await desk.get(desk.path)
