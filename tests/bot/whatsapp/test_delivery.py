"""Twilio's refusals, WhatsApp's silent failures, the 24-hour window and the day's budget."""

from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import update

from tests.bot.stored import empty, rows, settled
from tests.core.reports import samples
from tests.stand_ins.faults import Silence
from tests.stand_ins.twilio import TEMPLATE, Refusal
from tests.waiting import eventually
from tipline.bot import tables
from tipline.bot.conversation.notices import phrase
from tipline.core.jobs.tables import allowances

RUMOUR = "Japan has banned microwave ovens."
FALSE = samples.check_of(samples.debunked())


@pytest.fixture(autouse=True)
def no_checking(monkeypatch):
    monkeypatch.setattr("tipline.bot.dispatch.job_replies.PATIENCE", timedelta(hours=1))
    monkeypatch.setattr("tipline.bot.delivery.sender.LONGEST_BACKOFF", 0.1)


async def put_off(database):
    return [row for row in await rows(database, tables.outbox) if row.attempts and not row.unsure]


async def test_only_a_send_with_an_unknown_outcome_is_repeated_and_it_is_counted(whatsapp, twilio, database):
    twilio.faults += [Refusal(429, 20429), Silence(delivered=True), Refusal(500, 20500)]
    await (person := twilio.person()).send("hello")
    await eventually(lambda: len(person.received) == 2)
    await eventually(lambda: settled(database))
    counted = whatsapp.parts.metrics.registry.get_sample_value
    assert counted("tipline_possible_duplicates_total", {"channel": "whatsapp"}) == 2


async def test_a_silent_failure_is_sent_again_and_an_unfetched_pdf_becomes_a_link(whatsapp, twilio, worker):
    twilio.silent_faults += [63018]
    await (person := twilio.person()).send("hello")
    assert (await person.answer()).text == phrase("en", "welcome")
    twilio.silent_faults += [None, 63019]
    await person.forward(RUMOUR)
    await worker.finish(FALSE)
    _, link = await person.answer(), await person.answer()
    assert await twilio.download(link.text.split()[-1]) and len(person.received) == 3


async def test_replies_to_someone_who_opted_out_are_dropped_unlogged(whatsapp, twilio, worker, database, caplog):
    await (person := twilio.person()).forward(RUMOUR)
    person.opted_out = True
    await worker.finish(FALSE)
    await eventually(lambda: settled(database))
    assert not person.received and person.address not in caplog.text


async def test_nothing_is_sent_again_to_someone_who_blocked_us(whatsapp, twilio, database):
    twilio.silent_faults += [63014]
    await (person := twilio.person()).send("hello")
    counted = whatsapp.parts.metrics.registry.get_sample_value
    await eventually(lambda: counted("tipline_sends_total", {"channel": "whatsapp", "outcome": "undelivered"}))
    await eventually(lambda: empty(database, tables.receipts))
    await eventually(lambda: settled(database))
    assert twilio.failed == [63014] and not person.received


async def test_a_trial_account_is_named_and_the_reply_waits_for_its_upgrade(whatsapp, twilio, caplog):
    twilio.account_type = "Trial"
    await (person := twilio.person()).send("hello")
    await eventually(lambda: "trial account" in caplog.text)
    twilio.account_type = "Full"
    assert (await person.answer()).text == phrase("en", "welcome")


@pytest.mark.parametrize("we_know", [True, False])
async def test_outside_the_window_the_verdict_goes_as_a_template(
    start_whatsapp, twilio, worker, database, monkeypatch, we_know
):
    if we_know:
        monkeypatch.setattr("tipline.bot.whatsapp.channel.WINDOW", timedelta(0))
    async with start_whatsapp(twilio_template=f"es=HX1, {TEMPLATE}"):
        await (person := twilio.person()).forward(RUMOUR)
        person.wrote_at = 0
        await worker.finish(FALSE)
        variables = (await person.answer()).variables
        assert variables["1"].startswith("❌ False: Drinking") and await twilio.download(variables["2"])
        await eventually(lambda: settled(database))
    assert len(person.received) == 1 and bool(twilio.failed) != we_know


async def test_with_no_template_a_late_verdict_waits_until_they_write(whatsapp, twilio, worker, database):
    await (person := twilio.person()).forward(RUMOUR)
    person.wrote_at = 0
    await worker.finish(FALSE)
    await eventually(lambda: put_off(database))
    await person.send("hello")
    await eventually(lambda: len(person.received) == 3)
    assert person.received[0].text.startswith("*❌") and person.received[2].document


async def test_past_the_daily_cap_replies_wait_for_the_next_day(start_whatsapp, twilio, database, monkeypatch, caplog):
    monkeypatch.setattr("tipline.bot.whatsapp.channel.CAP_RECHECK_SECONDS", 0.1)
    twilio.faults.append(Refusal(429, 20429))
    first, second = twilio.person(), twilio.person()
    async with start_whatsapp(daily_messages=1):
        await first.send("hello")
        await first.answer()
        await second.send("hello")
        await eventually(lambda: "TIPLINE_DAILY_MESSAGES" in caplog.text)
        assert not second.received
        async with database.writing() as connection:
            await connection.execute(update(allowances).values(renews_at=datetime.now(UTC)))
        assert (await second.answer()).text == phrase("en", "welcome")


async def test_sends_are_spaced_by_the_rate(start_whatsapp, twilio, monkeypatch):
    monkeypatch.setattr("tests.stand_ins.twilio.SENDS_A_SECOND", 4)
    crowd = [twilio.person() for _ in range(6)]
    async with start_whatsapp(twilio_rate=2):
        for person in crowd:
            await person.send("help")
        assert all([(await person.answer()).text for person in crowd]) and not twilio.refused


async def test_wrong_credentials_are_named_and_the_reply_is_kept(start_whatsapp, twilio, database, caplog):
    twilio.faults.append(Refusal(401, 20003))
    async with start_whatsapp():
        await (person := twilio.person()).send("hello")
        assert await person.answer()
    assert "TIPLINE_TWILIO_" in caplog.text
