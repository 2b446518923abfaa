"""What the purge gives back to the disk, and what can still be read after it."""

import os
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import insert, select

from tests.core.reports.samples import check_of, debunked
from tipline.bot.delivery.report_files import report_of
from tipline.bot.users.retention import purge
from tipline.core.jobs.job import Stage
from tipline.core.jobs.records import Jobs
from tipline.core.jobs.tables import reports
from tipline.core.reports.pdf import render_pdf
from tipline.core.storage.database import open_database

CHECK = check_of(debunked("si"))


async def purge_after(database, **age):
    await purge(database, datetime.now(UTC) + timedelta(**age), timedelta(days=30))


async def new_job(database):
    jobs = Jobs(database)
    async with database.writing() as connection:
        job_id = await jobs.add(connection, CHECK, wants_report=True)
    return await jobs.get(job_id)


async def reported_job(database):
    jobs, job = Jobs(database), await new_job(database)
    assert await report_of(jobs, job) is None
    await jobs.store_report(job, CHECK, render_pdf(CHECK))
    return await jobs.get(job.id)


async def test_a_pdf_is_purged_after_an_hour_and_the_same_one_is_made_for_whoever_asks_later(database):
    jobs, job = Jobs(database), await reported_job(database)
    await purge_after(database, minutes=50)
    sent = await jobs.report(job.report_id)
    await purge_after(database, minutes=70)
    assert await jobs.report(job.report_id) is None
    assert await report_of(jobs, job) == sent == render_pdf(CHECK)
    assert (await new_job(database)).stage == Stage.REPORT


@pytest.mark.parametrize("minutes", [0, 70])
async def test_a_withdrawn_report_never_comes_back_and_a_digest_stays(database, minutes):
    jobs, job = Jobs(database), await reported_job(database)
    await purge_after(database, minutes=minutes)
    async with database.writing() as connection:
        await jobs.replace_report(connection, CHECK, job.report_id, b"withdrawn")
        digest = await jobs.host(connection, b"digest")
    await purge_after(database, days=29)
    assert [await report_of(jobs, one) for one in (job, await jobs.get(digest))] == [b"withdrawn", b"digest"]


@pytest.mark.parametrize("earlier_release", [False, True])
async def test_the_file_shrinks_when_records_are_purged(tmp_path, earlier_release):
    file = tmp_path / "records.db"
    if earlier_release:
        with closing(sqlite3.connect(file)) as made:
            made.execute("PRAGMA journal_mode=WAL")
    async with open_database(f"sqlite:///{file}") as database:
        job = await reported_job(database)
        for size in (3_000_000, 100_000):
            async with database.writing() as connection:
                await connection.execute(insert(reports).values(id="held by no job", pdf=os.urandom(size)))
            await database.scrub()
            full = file.stat().st_size
            await purge_after(database, minutes=1)
            await database.scrub()
            assert file.stat().st_size < full - 0.9 * size
        async with database.reading() as connection:
            assert [*await connection.scalars(select(reports.c.id))] == [job.report_id]
