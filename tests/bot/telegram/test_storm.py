from datetime import timedelta

from sqlalchemy import func, select

from tests.core.reports import samples
from tests.waiting import eventually
from tipline.bot.delivery.inbox import Inbox
from tipline.bot.tables import follows, outbox, waiting
from tipline.core.domain.message import Message
from tipline.core.jobs.repeats import Repeats
from tipline.core.rumours.tables import sightings

RUMOUR = "The bridge at Kelaniya has fallen into the river"
CHECK = samples.check_of(samples.debunked())


async def count(database, table, *conditions):
    async with database.reading() as connection:
        return await connection.scalar(select(func.count()).select_from(table).where(*conditions))


async def until_there_are(number, *counted):
    async def reached():
        return await count(*counted) == number

    await eventually(reached)


async def test_one_check_answers_a_crowd_and_verdicts_overtake_checking_and_pdfs(
    start_bot, telegram, worker, database, monkeypatch
):
    monkeypatch.setattr("tipline.bot.dispatch.job_replies.PATIENCE", timedelta(0))
    # "Checking" and the PDFs are held back as a long queue would hold them.
    monkeypatch.setattr("tipline.bot.delivery.sender.UNHURRIED_AT_ONCE", 0)
    monkeypatch.setattr("tipline.bot.delivery.sender.SENDS_AT_ONCE", 1)
    telegram.rates.admit = lambda chat: None
    crowd = [telegram.person() for _ in range(12)]
    async with start_bot(telegram_rate=1000):
        for number, person in enumerate(crowd):
            person.forward(RUMOUR + "!" * number)
        await until_there_are(len(crowd), database, outbox, outbox.c.passing)
        assert len(await worker.waiting_jobs()) == 1
        monkeypatch.setattr("tipline.bot.delivery.sender.SENDS_AT_ONCE", 0)
        await worker.finish(CHECK)
        await worker.make_reports()
        await until_there_are(0, database, waiting)
        for name in ("SENDS_AT_ONCE", "UNHURRIED_AT_ONCE"):
            monkeypatch.setattr(f"tipline.bot.delivery.sender.{name}", 1)
        verdicts, pdfs = [[await person.next() for person in crowd] for _ in range(2)]
    assert all("FALSE" in verdict.text for verdict in verdicts) and all(pdf.document for pdf in pdfs)
    assert max(verdict.id for verdict in verdicts) < min(pdf.id for pdf in pdfs)
    assert await count(database, sightings) == len(crowd)


async def test_a_burst_that_cannot_be_stored_holds_up_no_other(start_bot, telegram, monkeypatch):
    cursed, others = telegram.person(), [telegram.person() for _ in range(3)]
    for person in (cursed, *others):
        person.send("/help")

    def failing_for_one(self, outgoing):
        if outgoing.address.chat == str(cursed.chat["id"]):
            raise ValueError
        return [outgoing]

    monkeypatch.setattr("tipline.bot.telegram.channel.TelegramChannel.prepare", failing_for_one)
    async with start_bot():
        assert len({(await person.next()).text for person in others}) == 1
    assert not cursed.received


async def test_a_surge_waits_with_telegram_until_the_first_are_answered(start_bot, telegram, monkeypatch):
    monkeypatch.setattr("tipline.bot.delivery.inbox.CROWDED_FROM", 1)
    monkeypatch.setattr("tipline.bot.telegram.intake.LONGEST_ROOM_WAIT", 3600)
    waiting_before, store = [], Inbox.store

    async def noting(self, messages, quiet_seconds):
        waiting_before.extend([len(await self.burst_ends(1000))] if messages else [])
        await store(self, messages, quiet_seconds)

    monkeypatch.setattr(Inbox, "store", noting)
    telegram.rates.admit = lambda chat: None
    crowd = [telegram.person() for _ in range(210)]
    for person in crowd:
        person.send("Hello")
    async with start_bot(telegram_rate=1000):
        assert len({(await person.next()).text for person in crowd}) == 1
    assert waiting_before == [0, 0, 0]


async def test_an_inbox_that_stays_crowded_does_not_stop_the_polling(start_bot, telegram, monkeypatch):
    monkeypatch.setattr("tipline.bot.delivery.inbox.CROWDED_FROM", 0)
    telegram.rates.admit = lambda chat: None
    crowd = [telegram.person() for _ in range(101)]
    for person in crowd:
        person.send("Hello")
    async with start_bot(telegram_rate=1000):
        assert (await crowd[-1].next()).text == (await crowd[0].next()).text


async def test_a_repeat_waits_only_if_its_pdf_is_yet_to_be_made(bot, telegram, worker, database):
    repeats, first, second = Repeats(database), telegram.person(), telegram.person()
    await repeats.keep(Message(RUMOUR), CHECK, await repeats.position())
    first.forward(RUMOUR)
    verdict = await first.next()
    assert "FALSE" in verdict.text and await count(database, waiting) == 1
    await worker.make_reports()
    pdf = await first.next()
    second.forward(RUMOUR.upper())
    again = await second.next()
    assert again.text == verdict.text and await count(database, waiting) == 0
    assert (await second.next()).document == pdf.document and await count(database, sightings) == 2
    second.press(next(sends for sends in again.buttons.values() if sends.startswith("/follow")))
    await until_there_are(1, database, follows)


async def test_a_repeat_is_not_queued_behind_an_unsent_checking(bot, telegram, worker, database, monkeypatch):
    repeats, first, person = Repeats(database), telegram.person(), telegram.person()
    await repeats.keep(Message(RUMOUR), CHECK, await repeats.position())
    first.forward(RUMOUR)
    verdict = await first.next()
    await worker.make_reports()
    await first.next()
    monkeypatch.setattr("tipline.bot.dispatch.job_replies.PATIENCE", timedelta(0))
    monkeypatch.setattr("tipline.bot.delivery.sender.UNHURRIED_AT_ONCE", 0)
    person.forward("The harbour at Galle has been sold")
    await until_there_are(1, database, outbox, outbox.c.passing)
    person.forward(RUMOUR)
    assert (await person.next()).text == verdict.text


async def test_two_repeats_in_one_burst_keep_their_order(start_bot, telegram, worker, database):
    repeats, first, person = Repeats(database), telegram.person(), telegram.person()
    other = samples.check_of(samples.debunked(claim="The harbour at Galle has been sold"))
    await repeats.keep(Message(RUMOUR), CHECK, await repeats.position())
    await repeats.keep(Message(other.claim), other, await repeats.position())
    async with start_bot():
        first.forward(RUMOUR)
        await first.next()
        await worker.make_reports()
        await first.next()
    for text in (other.claim, RUMOUR):
        person.forward(text)
    async with start_bot():
        assert other.claim in (await person.next()).text and CHECK.claim in (await person.next()).text
