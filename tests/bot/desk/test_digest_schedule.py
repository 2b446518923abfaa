"""Sending the digest: to a real mail server, and to the stand-ins of both chat services."""

import asyncio
import email
import email.policy
import math
import re
from datetime import UTC, datetime, timedelta

import pytest
from aiosmtpd.smtp import SMTP

from tests.bot.desk.client import signed_in
from tests.bot.stored import empty, rows, settled
from tests.core.digest.week import CASH, OLD_HOAX, PRIVATE, a_week
from tests.core.reports.pages import text_of
from tests.stand_ins.twilio import TEMPLATE
from tests.waiting import eventually
from tipline.bot.conversation.notices import phrase
from tipline.bot.desk.tables import digests, mail
from tipline.bot.tables import subscribers
from tipline.core.errors import TiplineError
from tipline.core.text.catalogues import say

RECIPIENTS = "/desk/digest/recipients"


def recipient_keys(desk):
    return re.findall(r'name="recipient" value="(\w+)"', desk.page)


class Mailbox:
    def __init__(self):
        self.letters, self.refusals = [], 0

    async def handle_DATA(self, server, session, envelope):
        if self.refusals:
            self.refusals -= 1
            return "451 Try again later"
        self.letters.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"


@pytest.fixture
async def mailbox(monkeypatch):
    box = Mailbox()
    async with await asyncio.get_running_loop().create_server(
        lambda: SMTP(box, hostname="mail"), "127.0.0.1"
    ) as server:
        monkeypatch.setenv("TIPLINE_SMTP_HOST", "127.0.0.1")
        monkeypatch.setenv("TIPLINE_SMTP_PORT", str(server.sockets[0].getsockname()[1]))
        monkeypatch.setenv("TIPLINE_SMTP_FROM", "Redacción <tipline@desk.example>")
        yield box


@pytest.fixture(autouse=True)
def a_week_has_just_ended(monkeypatch):
    now = datetime.now(UTC)
    monkeypatch.setenv("TIPLINE_DIGEST_DAY", f"{now:%A}")
    monkeypatch.setenv("TIPLINE_DIGEST_HOUR", str(now.hour))
    monkeypatch.setattr("tipline.bot.desk.digest_schedule.POLL_SECONDS", 0.05)
    monkeypatch.setattr("tipline.bot.desk.mail.POLL_SECONDS", 0.05)
    monkeypatch.setattr("tipline.bot.desk.mail.FIRST_PAUSE", timedelta(0))


async def last_sent(database, table, count, days_ago):
    async def known():
        return len(await rows(database, table)) == count

    async def caught_up():
        return all(row.sent_until > now - timedelta(hours=2) for row in await rows(database, table))

    await eventually(known)
    now = datetime.now(UTC)
    async with database.writing() as connection:
        await connection.execute(table.update().values(sent_until=now - timedelta(days=days_ago)))
    await eventually(caught_up)


async def test_two_bots_mail_each_missed_week_once_in_each_desks_language(start_bot, database, mailbox, monkeypatch):
    monkeypatch.setenv("TIPLINE_DIGEST_TO", "es=mesa@desk.example, SI = desk@desk.example")
    await a_week(database)
    mailbox.refusals = 2
    async with start_bot(telegram_token=None), start_bot(telegram_token=None):
        await last_sent(database, digests, 2, days_ago=9)
        await eventually(lambda: empty(database, mail))
    assert len({(one["To"], one["Subject"]) for one in mailbox.letters}) == len(mailbox.letters) == 4
    for letter in mailbox.letters:
        assert letter["Subject"].startswith(say("es" if "mesa" in letter["To"] else "si", "digest.title"))
    letter = next(one for one in mailbox.letters if "mesa" in one["To"] and CASH in one.get_body("plain").get_content())
    pdf, sheet = (one.get_content() for one in letter.iter_attachments())
    for text in (letter.get_body("html").get_content(), " ".join(text_of(pdf).split()), sheet):
        assert CASH in text and PRIVATE not in text


async def test_a_desk_gets_it_on_telegram_and_as_a_whatsapp_template(
    start_whatsapp, telegram, twilio, database, monkeypatch
):
    group, editor = telegram.group(telegram.person()), twilio.person()
    monkeypatch.setenv("TIPLINE_DIGEST_TO", f"telegram:{group.chat['id']}, es={editor.address}")
    await a_week(database)
    async with start_whatsapp(telegram_token=telegram.settings["TIPLINE_TELEGRAM_TOKEN"], twilio_template=TEMPLATE):
        await last_sent(database, digests, 2, days_ago=1)
        assert CASH in (await group.next()).text and (await group.next()).document.startswith(b"%PDF")
        variables = (await editor.answer()).variables
        assert variables["1"].startswith("Resumen semanal") and "Sin verificar" in text_of(
            await twilio.download(variables["2"])
        )
        await eventually(lambda: settled(database))
    assert (len(group.received), len(editor.received)) == (2, 1)


async def test_citizens_who_opt_in_get_the_published_debunks_alone(bot, telegram, database):
    await a_week(database)
    reader, *leavers = (telegram.person("es") for _ in range(3))
    for person in (reader, *leavers):
        person.send("/subscribe")
        assert (await person.answer()).text == phrase("es", "subscribed")
    for person, command in zip(leavers, ("/unsubscribe", "/forget"), strict=True):
        person.send(command)
        await person.answer()
    await last_sent(database, subscribers, 1, days_ago=1)
    text = (await reader.answer()).text
    assert OLD_HOAX.claim in text and CASH not in text and text.endswith(phrase("es", "how_to_unsubscribe"))
    await eventually(lambda: settled(database))
    assert [len(person.received) for person in (reader, *leavers)] == [2, 2, 2]


async def test_recipients_added_in_the_desk_get_a_trial_and_the_week_with_public_links(
    start_whatsapp, telegram, twilio, mailbox, database
):
    twilio.public_url = "http://tipline.example"  # Under https, the session's cookie would not travel on loopback.
    group, editor, link = telegram.group(telegram.person()), twilio.person(), f"{twilio.public_url}/desk/rumours/2"
    await a_week(database)
    token = telegram.settings["TIPLINE_TELEGRAM_TOKEN"]
    async with start_whatsapp(telegram_token=token, twilio_template=TEMPLATE) as bot, signed_in(bot.address) as desk:

        async def delivered(title):
            letter = (await eventually(lambda: mailbox.letters)).pop()
            assert letter["To"] == "mesa@desk.example" and letter["Subject"].startswith(f"{title} · ")
            assert all(link in letter.get_body(kind).get_content() for kind in ("plain", "html"))
            assert (await group.next()).text.startswith(f"{title}\n") and link.encode() in (await group.next()).document
            variables = (await editor.answer()).variables
            assert variables["1"].startswith(f"{title} · ") and link.encode() in await twilio.download(variables["2"])

        typed = {"email": "Mesa <Mesa@desk.example>", "telegram": group.chat["id"], "whatsapp": editor.address}
        for channel, address in typed.items():
            await desk.post(RECIPIENTS, channel=channel, address=address, language="es")
        for key in (keys := recipient_keys(desk)):
            await desk.post(f"{RECIPIENTS}/trial", recipient=key)
        await delivered("Resumen semanal (prueba)")
        await last_sent(database, digests, 3, days_ago=1)
        await delivered("Resumen semanal")
        for key in keys:
            await desk.post(f"{RECIPIENTS}/remove", recipient=key)
        assert say("en", "digest.recipients.none") in desk.page
        history = await desk.get("/desk/history")
    assert history.count("sent a trial digest") == 3 and "desk.example" not in history


async def test_removing_a_recipient_drops_the_mail_that_waits_for_it(mailbox, desk, database):
    mailbox.refusals = math.inf
    await desk.post(RECIPIENTS, channel="email", address="typo@desk.example", language="en")
    (key,) = recipient_keys(desk)
    assert say("en", "digest.recipients.waiting") in await desk.post(f"{RECIPIENTS}/trial", recipient=key)
    await desk.post(f"{RECIPIENTS}/remove", recipient=key)
    assert await empty(database, mail)


async def test_a_recipient_whose_channel_was_switched_off_is_marked_and_skipped(start_bot, database):
    async with start_bot() as bot, signed_in(bot.address) as desk:
        await desk.post(RECIPIENTS, channel="telegram", address="-100123", language="en")
    async with start_bot(telegram_token=None) as bot, signed_in(bot.address) as desk:
        assert say("en", "digest.problem.channel") in await desk.get(RECIPIENTS)
        await desk.post(f"{RECIPIENTS}/trial", recipient=recipient_keys(desk)[0])
        assert desk.status == 422 and await settled(database)


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("DIGEST_TO", "desk@desk.example", "TIPLINE_SMTP_HOST"),
        ("DIGEST_TO", "telegram:1, fr=desk", "Entry 2"),
        ("DIGEST_TO", "whatsapp:+94 77 123 4567", "not set up"),
        ("TIME_ZONE", "Colombo", "TIPLINE_TIME_ZONE"),
        ("DIGEST_DAY", "someday", "TIPLINE_DIGEST_DAY"),
    ],
)
async def test_a_wrong_setting_stops_the_start_with_its_cause(start_bot, monkeypatch, name, value, cause):
    monkeypatch.setenv(f"TIPLINE_{name}", value)
    with pytest.raises(TiplineError, match=cause):
        async with start_bot(telegram_token=None):
            pass
