import asyncio
from datetime import UTC, datetime

from sqlalchemy import update

from tests.core.models.test_priority import take_turn
from tests.waiting import eventually
from tipline.core.domain.message import Message
from tipline.core.jobs.records import Jobs
from tipline.core.jobs.tables import jobs as jobs_table
from tipline.core.jobs.yielding import is_matching, yielding_to_matches
from tipline.core.models.priority import ModelPriority


async def queued(database):
    async with database.writing() as connection:
        job_id = await Jobs(database).add(connection, Message("Onions cure the flu."))
    return await Jobs(database).get(job_id)


async def test_a_batch_of_an_ingest_waits_for_a_workers_match(database, monkeypatch):
    monkeypatch.setattr("tipline.core.models.priority.LONGEST_WAIT", 60)
    jobs, job, priority, order = Jobs(database), await queued(database), ModelPriority(), []
    await jobs.start(job)
    async with yielding_to_matches(database, priority):
        await eventually(lambda: priority._under_way)
        batch = asyncio.create_task(asyncio.to_thread(take_turn, priority, order, "batch"))
        await eventually(lambda: priority._changed._waiters)
        order.append("match")
        await jobs.send_to_research(job)
        await eventually(lambda: not priority._under_way)
        await batch
    assert order == ["match", "batch"]


async def test_jobs_that_no_worker_has_in_hand_slow_no_ingest(database):
    job = await queued(database)
    assert not await is_matching(database)
    await Jobs(database).start(job)
    assert await is_matching(database)
    async with database.writing() as connection:
        await connection.execute(update(jobs_table).values(due_at=datetime.now(UTC)))
    assert not await is_matching(database)
