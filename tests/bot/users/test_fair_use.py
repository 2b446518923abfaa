"""Limits, and how long things are kept."""

from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import update

from tests.bot.stored import empty, rows, settled
from tests.core.reports import samples
from tests.waiting import eventually
from tipline.bot import tables
from tipline.bot.conversation.notices import phrase
from tipline.bot.users.fair_use import cost
from tipline.bot.users.retention import purge
from tipline.core.domain.message import Attachment, Message
from tipline.core.jobs.tables import allowances, jobs, reports

RUMOURS = [f"Petrol will cost {price} rupees." for price in range(500, 510)]
RETENTION = timedelta(days=30)


async def test_a_flood_is_cut_with_one_polite_reply_and_others_go_first(start_bot, telegram, worker, database):
    flooder, other = telegram.person(), telegram.person()
    for text in RUMOURS:
        flooder.forward(text)
    async with start_bot(sender_limit=3):
        assert (await flooder.answer()).text == phrase("en", "too_many")
        flooder.forward("Japan has banned microwave ovens.")
        other.forward("Onions cure the flu.")
        await eventually(lambda: other.actions)
        queued = {job.message.text: job.priority for job in await worker.waiting_jobs()}
        assert queued == {RUMOURS[0]: 0, RUMOURS[1]: 1, RUMOURS[2]: 2, "Onions cure the flu.": 0}
        flooder.send("/forget")
        assert (await flooder.answer()).text == phrase("en", "forgotten")

        async with database.writing() as connection:
            await connection.execute(update(allowances).values(renews_at=datetime.now(UTC)))
        flooder.forward(RUMOURS[-1])
        await eventually(lambda: is_queued(worker, RUMOURS[-1]))


async def test_a_senders_open_jobs_share_a_random_key_that_no_check_keeps(bot, telegram, worker, database):
    async def keys(count):
        async def stored():
            found = {row.text: row.turn_key for row in await rows(database, jobs) if row.text}
            return found if len(found) == count else None

        return await eventually(stored)

    person, other = telegram.person(), telegram.person()
    person.forward(RUMOURS[0])
    await keys(1)
    person.forward(RUMOURS[1])
    other.forward(RUMOURS[2])
    first = await keys(3)
    assert first[RUMOURS[0]] == first[RUMOURS[1]] != first[RUMOURS[2]]
    for _ in range(3):
        await worker.finish(samples.check_of(samples.debunked()))
    assert {row.turn_key for row in await rows(database, jobs)} == {None}
    person.forward(RUMOURS[3])
    assert (await keys(1))[RUMOURS[3]] not in {*first.values(), None}


@pytest.mark.parametrize(
    ("files", "checks"),
    [
        ([], 1),
        ([Attachment("image", b"x")] * 3, 3),
        ([Attachment("video", problem="too_large")] * 3, 1),
        ([Attachment("audio", bytes(30_000))], 1),
        ([Attachment("audio", bytes(600_000))], 6),
        ([Attachment("video", bytes(20_000_000)), Attachment("image", b"x")], 11),
    ],
)
def test_a_message_costs_what_its_files_do(files, checks):
    assert cost(Message("Is this true?", None, tuple(files))) == checks


async def test_long_voice_notes_use_up_the_hour_sooner(start_bot, telegram, worker):
    person = telegram.person()
    for name in "abc":
        telegram.files[name] = name.encode() * 600_000
        person.forward(voice={"file_id": name, "file_unique_id": name, "duration": 300, "mime_type": "audio/ogg"})
    async with start_bot(sender_limit=7):
        assert (await person.answer()).text == phrase("en", "too_many")
        assert [job.message.attachments[0].data[:1] for job in await worker.waiting_jobs()] == [b"a", b"b"]


async def is_queued(worker, text):
    return any(job.message.text == text for job in await worker.waiting_jobs())


async def test_a_groups_members_share_its_limit_and_its_send_rate(paced, start_bot, telegram, worker):
    group = telegram.group()
    for text in RUMOURS[:3]:
        group.say(telegram.person(), f"/check {text}")
    async with start_bot(group_limit=2):
        assert (await group.next()).text == phrase("en", "too_many")
        assert len(await worker.waiting_jobs()) == 2
        await worker.finish(samples.chatter())
        await group.next()
    assert not telegram.refused


async def test_a_flood_of_greetings_is_not_answered_for_ever(start_whatsapp, twilio, database):
    person = twilio.person()
    async with start_whatsapp(sender_limit=2):
        for _ in range(6):
            await person.send("help")
        await eventually(lambda: settled(database))
        await eventually(lambda: not twilio.deliveries)
    assert len(person.received) == 3 and person.received[-1].text == phrase("en", "too_many")


async def test_the_purge_leaves_only_choices_and_unfinished_work(bot, telegram, worker, database):
    person, group = telegram.person(), telegram.group()
    person.send("/language si")
    person.forward(RUMOURS[0])
    await worker.finish(samples.check_of(samples.debunked()))
    group.say(person, f"/check {RUMOURS[1]}")
    await worker.finish(samples.check_of(samples.debunked()))
    verdict = await group.next()
    person.press(verdict.button("Wrong"), group)
    person.press(verdict.button("Tell me"))
    await worker.finish(samples.check_of(samples.debunked()))
    await eventually(lambda: settled(database))
    telegram.person().forward(RUMOURS[2])
    unfinished = await worker.next_job()

    assert await rows(database, reports)
    lasting = (tables.votes, tables.follows, tables.sightings, tables.posts)
    await purge(database, datetime.now(UTC) + timedelta(hours=25), RETENTION)
    assert [(row.language, row.sealed, row.last_job) for row in await rows(database, tables.senders)] == [
        ("si", None, None)
    ]
    assert all([await rows(database, table) for table in lasting])
    assert await empty(database, reports)
    await purge(database, datetime.now(UTC) + RETENTION + timedelta(minutes=1), RETENTION)
    assert await empty(database, *lasting, tables.inbox, allowances)
    assert [job.id for job in await rows(database, jobs)] == [unfinished.id]
