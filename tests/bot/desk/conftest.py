"""The real bot and the real method in one process, and a client that has signed in to the desk."""

import pytest

from tests.bot.desk.client import PASSWORD, signed_in
from tipline.assembly.desk_work import build_desk_work
from tipline.bot.desk.accounts import Accounts
from tipline.bot.desk.roles import Role
from tipline.core.jobs.records import Jobs
from tipline.core.loops import alongside, keep_doing
from tipline.core.reports.pdf import render_pdf


@pytest.fixture(autouse=True)
async def account(database, monkeypatch):
    monkeypatch.setenv("TIPLINE_DESK_NAME", "Harbour Checks")
    await Accounts(database).set_password("ana", PASSWORD)


@pytest.fixture
async def desk(bot):
    async with signed_in(bot.address) as client:
        yield client


@pytest.fixture
async def ben(bot, database):
    """A second person, who is an editor."""
    await Accounts(database).set_password("ben", PASSWORD, role=Role.EDITOR)
    async with signed_in(bot.address, "ben") as client:
        yield client


@pytest.fixture
async def working(settings, database, checker):
    jobs = Jobs(database)

    async def work():
        for due in await jobs.due():
            if job := await jobs.get(due.id):
                if job.check:
                    await jobs.store_report(job, job.check, render_pdf(job.check))
                elif job.message:
                    await jobs.store_check(job, await checker.check(job.message, match_only=job.match_only))

    async with alongside(keep_doing(work, 0.02), build_desk_work(settings, database, checker).run()):
        yield
