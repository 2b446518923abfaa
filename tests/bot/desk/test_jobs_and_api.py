import re
from base64 import b64encode

import pytest
from aiohttp import ClientSession
from jsonschema import validate
from openapi_spec_validator import validate as validate_description

from tests.bot.desk.client import signed_in
from tests.core.image_verification.drawn import photo, saved
from tests.core.publishers.history import read_posts
from tests.core.rumours.seen import queued, unverified
from tests.stand_ins.publisher import Publisher, Story
from tests.waiting import eventually
from tipline.assembly.bot import running_bot
from tipline.assembly.bot_settings import BotSettings
from tipline.assembly.listener import address_of, take_port
from tipline.bot.conversation.notices import phrase
from tipline.bot.desk.accounts import Accounts
from tipline.bot.desk.api_models import CHECKS
from tipline.core.jobs.job import Stage
from tipline.core.loops import alongside
from tipline.operations.worker import run_desk_work

RUMOUR = "Japan has banned microwave ovens"


def states(desk):
    """The job's, then its stages'."""
    return " ".join(re.findall(r'class="state (\w+)"', desk.page))


async def test_a_job_is_trashed_restored_and_run_again_from_where_it_failed(desk, worker, database):
    await desk.post("/desk/submit", text=RUMOUR)
    page = desk.path
    assert states(desk) == "pending pending pending pending"
    await desk.post(f"{page}/trash")
    assert states(desk).startswith("trashed") and not await worker.jobs.due()
    assert RUMOUR not in await desk.get("/desk/jobs") and RUMOUR in await desk.get("/desk/jobs?state=trashed")
    await desk.post(f"{page}/restore")
    await worker.jobs.send_to_research(job := await worker.next_job())
    await worker.jobs.give_up(await worker.jobs.get(job.id))
    await desk.get(page)
    assert states(desk) == "failed completed failed skipped"

    await desk.post(f"{page}/rerun")
    assert states(desk) == "processing completed pending pending"
    job = await worker.jobs.get(job.id)
    assert (job.stage, job.message.text, job.offline) == (Stage.RESEARCH, RUMOUR, True)
    await worker.jobs.store_check(job, unverified(RUMOUR))
    await worker.make_reports()
    await desk.get(page)
    assert states(desk) == "completed completed completed completed"

    await eventually(lambda: queued(database))
    await desk.post(f"{page}/rerun")
    assert desk.path != page and (await worker.finish(unverified(RUMOUR))).message.text == RUMOUR
    assert [row.sightings for row in await queued(database)] == [1]


async def test_someone_who_waits_for_a_trashed_job_is_told(desk, telegram, worker):
    (person := telegram.person()).forward(RUMOUR)
    await desk.post(f"/desk/jobs/{(await worker.next_job()).id}/trash")
    assert (await person.answer()).text == phrase("en", "apology")


async def test_a_source_is_refreshed_on_request_and_shows_its_health(
    database, checker, settings, tmp_path, monkeypatch
):
    online = settings.model_copy(update={"offline": False})
    async with Publisher() as site:
        site.stories = [Story("garlic", "No, garlic water does not cure dengue")]
        source = f'[desk]\npublisher = "Desk"\nreader = "feed"\nurl = "{site.url}/feed"\ndelay_seconds = 0\n'
        (tmp_path / "sources.toml").write_text(f"shipped = false\n{source}")
        monkeypatch.setenv("TIPLINE_SOURCES_FILE", str(tmp_path / "sources.toml"))
        with take_port(own := BotSettings(port=0)) as listener:
            address = address_of(listener)
            async with running_bot(online, own, listener, database, None), signed_in(address) as desk:
                assert "Not read yet" in await desk.get("/desk/sources")
                assert "Refresh queued" in await desk.post("/desk/sources", source="desk")

                async def healthy():
                    return "Healthy" in await desk.get("/desk/sources")

                async with alongside(run_desk_work(online, database, checker)):
                    await eventually(healthy)
    assert "Rated: 1" in desk.page and await checker.archive.count() == 1


async def test_a_source_whose_ratings_collapse_is_flagged(desk, database):
    await read_posts(database, "snopes", "rr" + "-" * 28 + "r" * 30)
    page = await desk.get("/desk/sources")
    assert "Needs a look" in page and "Only 2 of its newest 30 posts gave a rating, against 100% before." in page


@pytest.fixture
async def tool(bot, database):
    headers = {"Authorization": f"Bearer {await Accounts(database).new_token('cms')}"}
    async with ClientSession(bot.address, headers=headers) as session:
        yield session


async def test_a_tool_submits_and_reads_a_check_as_the_description_says(tool, worker, database):
    validate_description(description := await (await tool.get("/api/v1/openapi.json")).json())
    response = await tool.post(
        CHECKS, json={"text": RUMOUR, "image": b64encode(saved(photo(1))).decode(), "language": "es"}
    )
    assert (response.status, (await response.json())["state"]) == (202, "pending")
    message = (await worker.finish(unverified(RUMOUR))).message
    assert (message.text, message.language, len(message.attachments)) == (RUMOUR, "es", 1)
    job = await (await tool.get(path := response.headers["Location"])).json()
    validate(job, description | {"$ref": "#/components/schemas/Job"})
    assert (job["state"], job["result"]["verdict"]) == ("completed", "unverified")
    assert (await (await tool.get(job["report"])).read()).startswith(b"%PDF")
    assert await eventually(lambda: queued(database, channel="api"))
    for token, status in ((await Accounts(database).new_token("other"), 404), ("guess", 401), ("", 401)):
        for own in (path, job["report"]):
            assert (await tool.get(own, headers={"Authorization": f"Bearer {token}"})).status == status


async def test_a_request_that_cannot_be_checked_is_refused_in_json(tool, worker, monkeypatch):
    monkeypatch.setattr("tipline.bot.desk.api.CHECKS_AN_HOUR", 7)
    monkeypatch.setattr("tipline.bot.desk.api.LARGEST_REQUEST", 50_000)
    for body, status, cause in (
        ("[" * 10_000, 422, "JSON"),
        ("{}", 422, "no text"),
        ('{"txt": "a"}', 422, "txt"),
        ('{"text": "\\ud800"}', 422, "JSON"),
        (f'{{"text": "{"a" * 20_001}"}}', 422, "20000"),
        ('{"image": "bm8="}', 422, "not a picture"),
        (" " * 60_000, 413, "bytes"),
        ('{"text": "a"}', 429, "an hour"),
    ):
        response = await tool.post(CHECKS, data=body)
        assert response.status == status and cause in (await response.json())["error"]
    assert not await worker.jobs.due()
