"""The real bot, in this process. The tests play the worker, so that they decide when and how each job ends."""

import shutil
from contextlib import asynccontextmanager
from types import SimpleNamespace

import pytest
from playwright.async_api import async_playwright, expect

from tests.stand_ins.telegram import TOKEN, telegram_stand_in
from tests.stand_ins.twilio import twilio_stand_in
from tests.waiting import PATIENCE_SECONDS, eventually
from tipline.assembly.bot import running_bot
from tipline.assembly.bot_settings import BotSettings
from tipline.assembly.listener import address_of, take_port
from tipline.bot.telegram.channel import PAUSES
from tipline.core.jobs.job import Stage
from tipline.core.jobs.records import Jobs

PDF = b"%PDF-1.7 the report"


class HandWorker:
    def __init__(self, database):
        self.jobs = Jobs(database)

    async def waiting_jobs(self):
        due = [await self.jobs.get(job.id) for job in await self.jobs.due()]
        return [job for job in due if job and job.stage == Stage.MATCH]

    async def next_job(self):
        return (await eventually(self.waiting_jobs))[0]

    async def finish(self, check, *, pdf=PDF):
        job = await self.next_job()
        await self.jobs.store_check(job, check)
        checked = await self.jobs.get(job.id)
        if checked and checked.stage == Stage.REPORT:
            await (self.jobs.store_report(checked, check, pdf) if pdf else self.jobs.give_up(checked))
        return job

    async def make_reports(self):
        for job in await self.jobs.due():
            if job.stage == Stage.REPORT:
                await self.jobs.store_report(job, (await self.jobs.get(job.id)).check, PDF)


@pytest.fixture(scope="module")
async def chromium():
    expect.set_options(timeout=PATIENCE_SECONDS * 1000 / 6)
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield browser
        await browser.close()


@pytest.fixture
def worker(database):
    return HandWorker(database)


@pytest.fixture
async def telegram():
    async with telegram_stand_in() as stand_in:
        yield stand_in


@pytest.fixture
async def twilio():
    async with twilio_stand_in() as stand_in:
        yield stand_in


@pytest.fixture
def paced(telegram, monkeypatch):
    """The real pauses between sends, which most tests do without."""
    telegram.rates.each_chat = True
    monkeypatch.setattr("tipline.bot.telegram.channel.PAUSES", PAUSES)


@pytest.fixture(autouse=True)
def unpaced(telegram, monkeypatch):
    telegram.rates.each_chat = False
    monkeypatch.setattr("tipline.bot.telegram.channel.PAUSES", dict.fromkeys(PAUSES, 0))
    for name in ("telegram.intake.QUIET_SECONDS", "whatsapp.intake.QUIET_SECONDS", "whatsapp.channel.PAUSE_SECONDS"):
        monkeypatch.setattr(f"tipline.bot.{name}", 0.05)
    monkeypatch.setattr("tipline.bot.dispatch.rechecks.IDLE_SECONDS", 0.1)


@pytest.fixture
def start_bot(settings, database, telegram):
    @asynccontextmanager
    async def start(**changes):
        given = {"port": 0, "telegram_token": TOKEN, "telegram_api_url": telegram.url} | changes
        with take_port(BotSettings(**given)) as listener:
            address = address_of(listener)
            own = BotSettings(**given, **{"public_url": address} if "telegram_mode" in changes else {})
            async with running_bot(settings, own, listener, database, None) as parts:
                yield SimpleNamespace(address=address, parts=parts)

    return start


@pytest.fixture
async def bot(start_bot):
    async with start_bot() as running:
        yield running


@pytest.fixture
def start_whatsapp(start_bot, twilio):
    @asynccontextmanager
    async def start(**changes):
        given = {name.removeprefix("TIPLINE_").lower(): value for name, value in twilio.settings.items()}
        async with start_bot(**given | {"telegram_token": None} | changes) as running:
            twilio.bot_url = running.address
            yield running

    return start


@pytest.fixture
async def whatsapp(start_whatsapp):
    async with start_whatsapp() as running:
        yield running
