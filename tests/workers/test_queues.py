"""Real Redis, arq and SQL. The checker is scripted, so that a job fails or stalls when a test needs it to."""

import asyncio
import errno
import json
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
from sqlalchemy import update

from tests.core.reports import samples
from tests.waiting import eventually
from tipline.assembly.queue import open_queue, provide_redis
from tipline.core.domain.message import Message
from tipline.core.errors import TiplineError
from tipline.core.failures import DISK_FULL
from tipline.core.jobs.heartbeats import Heartbeats
from tipline.core.jobs.job import Stage
from tipline.core.jobs.records import TRIES, Jobs
from tipline.core.jobs.tables import jobs as jobs_table
from tipline.core.loops import alongside
from tipline.operations.checking.through_worker import check_through_worker
from tipline.workers.job_runner import JobRunner
from tipline.workers.queues import MATCHES_AT_ONCE, RESEARCH_AT_ONCE, Queues

KNOWN, RESEARCHED = samples.check_of(samples.debunked()), samples.check_of(samples.open_alert())
HANDOVER = SimpleNamespace(model_dump_json=lambda: "{}")


class Rig:
    def __init__(self, database, queue):
        self.database, self.queue, self.jobs = database, queue, Jobs(database)
        self.tried, self.researching, self.rendered, self.refreshes = [], [], 0, 0
        self.research_may_end = asyncio.Event()

    async def answer_known(self, message, offline):
        self.tried.append(message.text)
        if message.text == "poison":
            raise ValueError(message.text)
        return KNOWN if message.text == "known" else HANDOVER

    async def check(self, message, *, match_only, offline, handover):
        self.researching.append((message.text, match_only, offline))
        await self.research_may_end.wait()
        return RESEARCHED

    def render(self, check):
        self.rendered += 1
        return b"%PDF"

    async def refresh(self):
        self.refreshes += 1

    def working(self):
        return alongside(Queues(self.queue, JobRunner(self.jobs, self.queue, self, self.render), self.refresh).run())

    async def add(self, work, **options):
        async with self.database.writing() as connection:
            return await self.jobs.add(connection, Message(work) if isinstance(work, str) else work, **options)

    async def outcome(self, job_id):
        async def over():
            return job if (job := await self.jobs.get(job_id)).stage == Stage.OVER else None

        return await eventually(over)

    async def let_time_pass(self):
        async with self.database.writing() as connection:
            await connection.execute(update(jobs_table).values(due_at=datetime.now(UTC)))


@pytest.fixture
async def rig(database, monkeypatch):
    monkeypatch.setattr("tipline.core.jobs.records.RETRY_PAUSE", timedelta(0))
    monkeypatch.setattr("tipline.core.loops.PAUSE_AFTER_FAILURE", 0.1)
    monkeypatch.setattr("tipline.workers.queues.DRAIN_SECONDS", 0.1)
    async with provide_redis() as url, open_queue(url, database) as queue:
        yield Rig(database, queue)


async def test_a_known_rumour_is_answered_while_research_is_full(rig):
    slow = [await rig.add(f"new {number}") for number in range(RESEARCH_AT_ONCE + 1)]
    async with rig.working():
        await eventually(lambda: len(rig.researching) == RESEARCH_AT_ONCE)
        job = await rig.outcome(await rig.add("known"))
        assert (job.check, job.message, await rig.jobs.report(job.report_id)) == (KNOWN, None, b"%PDF")
        rig.research_may_end.set()
        assert [(await rig.outcome(job_id)).check for job_id in slow] == [RESEARCHED] * len(slow)


async def test_a_repeated_check_has_its_pdf_made_once(rig):
    repeats = [await rig.add(KNOWN.model_copy(update={"elapsed_ms": float(number)})) for number in range(5)]
    async with rig.working():
        assert len({(await rig.outcome(job_id)).report_id for job_id in repeats}) == 1
    assert (rig.rendered, rig.tried) == (1, [])


async def test_copies_of_a_new_message_share_one_run_and_a_changed_number_has_its_own(rig):
    copies = [await rig.add(text) for text in ["14 schools closed", "🚨 14 SCHOOLS  closed!!"] * 10]
    other = await rig.add("15 schools closed")
    async with rig.working():
        await eventually(lambda: len(rig.researching) == 2)
        copies.append(await rig.add("14 schools closed. Please share"))
        rig.research_may_end.set()
        first, *rest = [await rig.outcome(job_id) for job_id in copies]
        assert (await rig.outcome(other)).check == first.check == RESEARCHED
    assert (
        sorted(rig.tried) == sorted(text for text, *_ in rig.researching) == ["14 schools closed", "15 schools closed"]
    )
    assert {(job.check.path, job.check.id, job.message) for job in rest} == {("repeat", RESEARCHED.id, None)}
    assert all(job.report_id for job in rest) and rig.rendered == 2


async def test_copies_fail_together_but_go_on_when_only_the_first_is_stopped(rig):
    poisoned, (stopped, second) = (
        [await rig.add("poison") for _ in range(5)],
        [await rig.add("known") for _ in range(2)],
    )
    async with rig.database.writing() as connection:
        await rig.jobs.halt(connection, stopped)
    async with rig.working():
        assert [(await rig.outcome(job_id)).check for job_id in (*poisoned, second)] == [None] * 5 + [KNOWN]
    assert rig.tried.count("poison") == TRIES


async def test_a_failing_job_is_given_up_after_its_tries_and_its_text_stays_out_of_the_log(rig, caplog):
    async with rig.working():
        job = await rig.outcome(await rig.add("poison"))
    assert (job.check, rig.tried) == (None, ["poison"] * TRIES)
    assert "given up" in caplog.text and "poison" not in caplog.text
    assert "The match stage failed unexpectedly (ValueError)" in caplog.text


async def test_a_job_keeps_its_tries_while_the_disk_is_full(rig, monkeypatch, caplog):
    monkeypatch.setattr("tipline.workers.job_runner.FULL_DISK_PAUSE", 0)
    refusals = [OSError(errno.ENOSPC, "") for _ in range(TRIES + 1)]

    async def answer_once_there_is_room(message, offline):
        if refusals:
            raise refusals.pop()
        return KNOWN

    rig.answer_known = answer_once_there_is_room
    async with rig.working():
        assert (await rig.outcome(await rig.add("known"))).check == KNOWN
    assert set(caplog.messages) == {DISK_FULL}


async def test_redis_holds_only_ids_and_may_lose_them(rig):
    job_id = await rig.add("known")
    await rig.queue.sweep()
    (key,) = await rig.queue.redis.keys("arq:job:*")
    payload = json.loads(await rig.queue.redis.get(key))
    assert (payload["a"], payload["k"]) == ([job_id], {})
    await rig.queue.redis.flushall()
    await rig.let_time_pass()
    async with rig.working():
        assert (await rig.outcome(job_id)).check == KNOWN


async def test_work_goes_on_after_the_private_redis_dies(rig):
    async with rig.working():
        await rig.outcome(await rig.add("known"))
        await rig.queue.redis.shutdown(nosave=True)
        await eventually(rig.queue.reachable)
        assert (await rig.outcome(await rig.add("known"))).check == KNOWN


async def test_a_dead_workers_job_is_taken_up_despite_arqs_lock(rig):
    job_id = await rig.add("known")
    await rig.queue.sweep()
    held = await rig.jobs.get(job_id)
    await rig.queue.redis.set(f"arq:in-progress:{held.ticket}", 1)
    assert await rig.jobs.start(held)
    await rig.let_time_pass()
    async with rig.working():
        assert (await rig.outcome(job_id)).check == KNOWN


async def test_a_shutdown_gives_an_unfinished_job_back_without_counting_the_try(rig):
    job_id = await rig.add("new")
    async with rig.working():
        await eventually(lambda: rig.researching)
    job = await rig.jobs.get(job_id)
    assert (job.stage, job.running, job.attempts) == (Stage.RESEARCH, False, 0)


async def test_the_schedule_refreshes_the_publishers(rig):
    async with rig.working():
        assert await eventually(lambda: rig.refreshes)


async def test_a_floods_later_messages_queue_behind_anothers_first(rig):
    for number in range(12):
        await rig.add(f"flood {number}", priority=number)
    await rig.add("known")
    async with rig.working():
        await eventually(lambda: len(rig.tried) == 13)
    assert rig.tried.index("known") < 5


async def test_background_jobs_take_turns_and_wait_for_every_match(rig):
    first, _ = [await rig.add(text, background=True, match_only=True) for text in ("overheard", "later")]
    person = await rig.add("known")
    assert [job.id for job in await rig.jobs.due()] == [person]
    async with rig.working():
        await eventually(lambda: rig.researching)
        assert (await rig.outcome(person)).check == KNOWN
        assert (await rig.jobs.get(first)).running and rig.researching == [("overheard", True, False)]
        rig.research_may_end.set()
        await eventually(lambda: len(rig.researching) == 2)


async def test_retries_that_wait_for_their_turn_keep_no_place_from_a_new_message(rig):
    for number in range(MATCHES_AT_ONCE + 1):
        await rig.add(f"stalls {number}", match_only=True)
    async with rig.database.writing() as connection:
        await connection.execute(update(jobs_table).values(attempts=1))
    async with rig.working():
        await eventually(lambda: rig.researching)
        assert (await rig.outcome(await rig.add("known"))).check == KNOWN
        assert len(rig.researching) == 1


async def test_the_terminal_hands_its_message_and_flags_to_a_running_worker(rig, settings, database):
    def hand_over(text, **flags):
        online = settings.model_copy(update={"offline": False})
        return check_through_worker(online, database, Message(text), **{"match_only": False, "offline": False} | flags)

    assert await hand_over("known") is None
    rig.research_may_end.set()
    async with rig.working(), Heartbeats(database).present() as ready:
        await ready()
        assert await hand_over("known") == KNOWN
        assert await hand_over("new", match_only=True, offline=True) == RESEARCHED
        with pytest.raises(TiplineError, match="could not check"):
            await hand_over("poison")
    assert (rig.researching, rig.rendered) == ([("new", True, True)], 0)
