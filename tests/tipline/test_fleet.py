"""Two bots and two workers as real processes, each with its own home, on real PostgreSQL and Redis."""

import asyncio
import json
import re
import socket
from contextlib import AsyncExitStack
from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest
from aiohttp import ClientSession
from sqlalchemy import update

from tests.bot.stored import rows, settled
from tests.stand_ins.telegram import telegram_stand_in
from tests.stand_ins.twilio import twilio_stand_in
from tests.tipline.running import run_to_end, tipline
from tests.waiting import eventually
from tipline.assembly.archive import open_archive
from tipline.assembly.queue import open_queue, provide_redis
from tipline.bot.desk.tables import digests
from tipline.core.domain.entries import FactCheck
from tipline.core.domain.message import Message
from tipline.core.jobs.records import Jobs
from tipline.core.storage.database import open_database
from tipline.settings import Settings

PLACES = ("Freedonia", "Ruritania", "Elbonia", "Genovia", "Latveria", "Zubrowka")
HURRIED = (str(Path(__file__).with_name("hurried.py")),)


def rumour(place, deed="sold its boats to a circus"):
    url, claim = f"https://checks.example/{place}/{deed.split()[0]}", f"The port of {place} {deed}."
    return FactCheck(url=url, claim=claim, rating="False", verdict="false", publisher="Checks")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


@pytest.fixture(scope="module")
async def fleet(tmp_path_factory, postgresql, models):
    await asyncio.to_thread(models.load)
    async with AsyncExitStack() as stack:
        enter, url = stack.enter_async_context, await postgresql.new_database()
        # The tests play the load balancer.
        telegram, twilio = await enter(telegram_stand_in(calls_webhook=False)), await enter(twilio_stand_in())
        shared = {"TIPLINE_DATABASE_URL": url, "TIPLINE_REDIS_URL": await enter(provide_redis())}
        shared["TIPLINE_LOG_FORMAT"] = "json"
        desk, ports = telegram.person(), [free_port(), free_port()]
        desk.has_started = True
        chat = shared | telegram.settings | twilio.settings | {"TIPLINE_TELEGRAM_MODE": "webhook"}
        chat |= {"TIPLINE_SECRET": "one for all", "TIPLINE_DIGEST_TO": f"telegram:{desk.chat['id']}"}

        def start(*command, **settings):
            return enter(tipline(*command, program=HURRIED, folder=tmp_path_factory.mktemp(command[0]), **settings))

        # All at once, on a database that has no tables yet.
        bots = [await start("bot", **chat, TIPLINE_PORT=str(port)) for port in ports]
        workers = [await start("worker", **shared) for _ in range(2)]
        for one in (*bots, *workers):
            await eventually(lambda one=one: re.search("ready|Desk", one.out) or one.process.returncode is not None)
            assert one.process.returncode is None, one.err
        database = await enter(open_database(url))
        queue = await enter(open_queue(shared["TIPLINE_REDIS_URL"], database))
        archive = await open_archive(Settings.load().model_copy(update={"starter": False}), database, models)
        addresses = [f"http://127.0.0.1:{port}" for port in ports]
        twilio.bot_url = addresses[0]
        yield SimpleNamespace(**locals())


def log_of(process):
    return [json.loads(line) for line in process.err.splitlines()]


async def deliver_to_both(fleet):
    """As when Telegram hears nothing from one bot, and tries again."""
    headers = {"X-Telegram-Bot-Api-Secret-Token": fleet.telegram.webhook["secret_token"]}
    async with ClientSession(headers=headers, raise_for_status=True) as session:
        while fleet.telegram.unconfirmed:
            news = fleet.telegram.unconfirmed.pop()
            await asyncio.gather(*(session.post(f"{bot}/webhooks/telegram", json=news) for bot in fleet.addresses))


async def test_no_message_is_answered_twice_though_both_bots_get_it(fleet):
    await fleet.archive.add([*map(rumour, PLACES)])
    people = [(fleet.telegram.person(), rumour(place)) for place in PLACES * 4]
    for person, known in people:
        person.forward(known.claim)
    await deliver_to_both(fleet)
    await eventually(lambda: all(any(one.document for one in person.received) for person, _ in people))
    await eventually(lambda: settled(fleet.database))
    for person, known in people:
        verdict, report = (one for one in person.received if not one.text.startswith("🔎"))
        assert verdict.links[0] == known.url and report.document
        assert len(person.received) <= 3


async def test_a_report_made_by_a_worker_is_served_by_either_bot(fleet):
    await fleet.archive.add([known := rumour("Genovia", "painted its bridges purple")])
    await (person := fleet.twilio.person()).forward(known.claim)
    assert known.url in (await person.answer()).text
    report = await person.answer()
    for address in fleet.addresses:
        fleet.twilio.bot_url = address
        assert await fleet.twilio.download(report.url) == report.document
    assert report.document.startswith(b"%PDF")


async def test_a_bot_with_another_secret_is_refused(fleet, tmp_path):
    stranger = await run_to_end("bot", folder=tmp_path, **fleet.chat | {"TIPLINE_SECRET": "another"})
    assert stranger.process.returncode == 1 and "give all one TIPLINE_SECRET" in stranger.err


async def test_each_workers_own_index_follows_sql(fleet):
    await fleet.archive.add([known := rumour("Latveria", "hired penguins as guards")])
    jobs, asked = Jobs(fleet.database), set()

    def answered_by(worker):
        return asked & {line.get("job") for line in log_of(worker)}

    while not all(map(answered_by, fleet.workers)):
        async with fleet.database.writing() as connection:
            for _ in range(4):
                message = Message(f"Penguins are now guards at {len(asked) + 2} harbours")
                asked.add(await jobs.add(connection, message, wants_report=False, match_only=True))
        await eventually(lambda: set().union(*map(answered_by, fleet.workers)) == asked)
    for job_id in asked:
        assert (await jobs.get(job_id)).check.claims[0].candidates[0] == known.url


async def test_each_schedule_fires_once(fleet):
    await eventually(lambda: rows(fleet.database, digests))
    async with fleet.database.writing() as connection:
        await connection.execute(update(digests).values(sent_until=datetime.now(UTC) - timedelta(weeks=1)))
    await eventually(lambda: any(one.document for one in fleet.desk.received))

    def firings():
        return [line for worker in fleet.workers for line in worker.out.splitlines() if line.startswith("refresh:")]

    before = len(firings())
    await eventually(lambda: len(firings()) > before + 3)
    await eventually(lambda: settled(fleet.database))
    assert len(firings()) == len(set(firings()))
    assert [one for one in firings()[:before] if await fleet.queue.redis.exists(f"arq:job:{one}")] == []
    assert sum(bool(one.document) for one in fleet.desk.received) == 1


async def test_all_stop_cleanly_and_have_logged_no_error(fleet):
    everyone = [*fleet.bots, *fleet.workers]
    assert await asyncio.gather(*(one.stop() for one in everyone)) == [0] * 4
    complaints = [line for one in everyone for line in log_of(one) if line["level"] != "INFO"]
    # Two bots share one token's rate, and a 429 is logged before the reply is sent again.
    assert [line for line in complaints if "(429)" not in line["message"]] == []
