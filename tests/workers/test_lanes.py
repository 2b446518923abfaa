"""Who goes when. Each piece of scripted work ends only when the test says so."""

import asyncio
from collections import defaultdict
from dataclasses import replace

import pytest
from sqlalchemy import select, update

from tests.waiting import eventually
from tests.workers.test_queues import KNOWN, RESEARCHED, Rig
from tests.workers.test_queues import rig as plain_rig  # noqa: F401
from tipline.core.domain.message import Attachment, Message
from tipline.core.jobs.job import Lane
from tipline.core.jobs.tables import attachments, jobs


class MediaRig(Rig):
    """A file's data is its name."""

    def __init__(self, database, queue):
        super().__init__(database, queue)
        self.begun, self.may_end, self.matched = [], defaultdict(asyncio.Event), []

    async def answer_unread(self, message, *, match_only, offline):
        return KNOWN if message.text == "repeat" else None

    async def transcribe(self, recording):
        await self._work_on(recording.data.decode())
        return replace(recording, words=f"heard {recording.data.decode()}")

    async def answer_known(self, message, offline):
        self.matched.append([file.words for file in message.attachments])
        for file in message.attachments:
            if file.kind == "image":
                await self._work_on(file.data.decode())
        return await super().answer_known(message, offline)

    async def _work_on(self, name):
        self.begun.append(name)
        await self.may_end[name].wait()

    async def send(self, kind, *names, text="known", **options):
        return await self.add(Message(text, None, tuple(Attachment(kind, name.encode()) for name in names)), **options)

    async def under_way(self, lane):
        async with self.database.reading() as connection:
            ticketed = select(jobs.c.id).where(jobs.c.lane == lane, jobs.c.ticket.is_not(None))
            return set(await connection.scalars(ticketed))

    async def is_queued(self, job_id, lane):
        return await self.queue.redis.zscore(f"tipline:{lane}", (await self.jobs.get(job_id)).ticket or "")

    def let_end(self, *names):
        for name in names:
            self.may_end[name].set()


@pytest.fixture
def rig(plain_rig):  # noqa: F811
    return MediaRig(plain_rig.database, plain_rig.queue)


async def test_one_senders_pictures_hold_up_neither_text_nor_anothers_photo(rig):
    names = [f"dense {number}" for number in range(8)]
    flood = [await rig.send("image", name, turn_key="flooder") for name in names]
    rig.let_end("photo")
    async with rig.working():
        await eventually(lambda: rig.begun)
        assert (await rig.outcome(await rig.add("known"))).check == KNOWN
        assert (await rig.outcome(await rig.send("image", "photo", turn_key="other"))).check == KNOWN
        assert rig.begun[1:] == ["photo"]
        rig.let_end(*names)
        assert [(await rig.outcome(one)).check for one in flood] == [KNOWN] * 8


async def test_long_recordings_hold_up_neither_research_nor_a_photo_and_each_is_transcribed_once(rig):
    names = [f"note {number}" for number in range(4)]
    notes = [await rig.send("audio", name, text="new", turn_key="flooder") for name in names]
    rig.let_end("photo")
    rig.research_may_end.set()
    async with rig.working():
        await eventually(lambda: rig.begun)
        assert (await rig.outcome(await rig.add("a new claim"))).check == RESEARCHED
        assert (await rig.outcome(await rig.send("image", "photo"))).check == KNOWN
        assert rig.begun[1:] == ["photo"]
        rig.let_end(*names)
        assert [(await rig.outcome(one)).check for one in notes] == [RESEARCHED] * 4
    assert sorted(rig.begun) == [*names, "photo"]
    assert all([f"heard {name}"] in rig.matched for name in names)


async def test_anothers_recording_goes_between_those_of_one_message(rig):
    flood = await rig.send("audio", "first", "second", turn_key="flooder")
    async with rig.working():
        await eventually(lambda: rig.begun)
        other = await rig.send("audio", "short", turn_key="other")
        await eventually(lambda: rig.is_queued(other, Lane.SPEECH))
        rig.let_end("first", "second", "short")
        await rig.outcome(flood)
    assert rig.begun == ["first", "short", "second"]


async def test_a_transcript_outlasts_failed_tries_and_a_rerun_and_is_erased_with_the_check(rig):
    rig.let_end("clip")
    job_id = await rig.send("video", "clip", text="poison")
    async with rig.working():
        failed = await rig.outcome(job_id)
        assert (failed.check, failed.lane) == (None, Lane.PICTURES)
        async with rig.database.writing() as connection:
            await connection.execute(update(jobs).values(text="known"))
            assert await rig.jobs.resume(connection, job_id)
        assert (await rig.outcome(job_id)).check == KNOWN
    assert (rig.begun, rig.matched) == (["clip"], [["heard clip"]] * 4)
    async with rig.database.reading() as connection:
        assert not (await connection.execute(select(attachments))).all()


async def test_a_repeated_recording_is_not_transcribed(rig):
    async with rig.working():
        assert (await rig.outcome(await rig.send("audio", "viral", text="repeat"))).check == KNOWN
    assert rig.begun == []


async def test_one_sender_leaves_places_in_research_unless_another_waits_for_the_same_check(rig):
    for number in range(6):
        await rig.add(f"flood {number}", turn_key="flooder")
    async with rig.working():
        await eventually(lambda: len(rig.tried) == 6 and len(rig.researching) == 2)
        await rig.add("another's", turn_key="other")
        await eventually(lambda: len(rig.researching) == 3)
        started = [text for text, *_ in rig.researching]
        assert started[2] == "another's" and len(await rig.under_way(Lane.RESEARCH)) == 3
        held_back = max({f"flood {number}" for number in range(6)} - {*started})
        await rig.add(held_back, turn_key="third")
        await eventually(lambda: len(rig.researching) == 4)
        assert rig.researching[3][0] == held_back


async def test_a_backlog_of_held_jobs_does_not_hide_a_newcomer_from_the_sweeper(rig):
    for number in range(210):
        await rig.add(f"flood {number}", turn_key="flooder")
    newcomer = await rig.add("known", turn_key="other")
    for _ in range(2):
        await rig.queue.sweep()
    assert newcomer in (queued := await rig.under_way(Lane.MATCH)) and len(queued) == 3


async def test_group_talk_is_matched_while_a_recording_is_transcribed(rig):
    await rig.send("audio", "long")
    rig.research_may_end.set()
    async with rig.working():
        await eventually(lambda: rig.begun)
        assert (await rig.outcome(await rig.add("overheard", background=True, match_only=True))).check == RESEARCHED
