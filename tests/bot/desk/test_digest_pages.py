"""The digest and its recipients, as the desk's pages show them."""

import random
import re
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage

import pytest

from tests.bot.desk.client import signed_in
from tests.bot.stored import empty, on_disk
from tests.core.digest.week import CASH, PRIVATE, SCAM, WATER, a_week
from tests.core.reports import samples
from tests.core.reports.pages import text_of
from tests.core.rumours.seen import fresh, unverified
from tipline.bot.desk.addresses import parse_form
from tipline.bot.desk.tables import digest_recipients
from tipline.core.text.catalogues import say

RECIPIENTS = "/desk/digest/recipients"


@pytest.fixture(autouse=True)
def the_week_ends_tomorrow(monkeypatch):
    monkeypatch.setenv("TIPLINE_DIGEST_DAY", f"{datetime.now(UTC) + timedelta(days=1):%A}")
    monkeypatch.setenv("TIPLINE_DIGEST_HOUR", "23")


async def test_the_digest_shows_each_rumour_once_with_the_status_that_the_desk_gave_it(desk, database):
    await a_week(database)
    for step, status in (
        (lambda: desk.get("/desk"), "Unverified"),
        (lambda: desk.publish(2, CASH), "False"),
        (lambda: desk.publish(2, CASH, "true"), "True"),
        (lambda: desk.post("/desk/rumours/2/retract", why="Our source was forged."), "Unverified"),
    ):
        await desk.get("/desk/rumours/2")
        await step()
        page = await desk.get("/desk/digest")
        assert page.count(CASH) == 1 and f"#2 · {status} · " in page and PRIVATE not in page
        assert bool(re.search("Listed above: [^.]*#2", page)) == (status == "Unverified")
        assert f'{CASH}",{status.lower()},' in (await desk.bytes_at("/desk/digest.csv")).decode()


async def test_an_earlier_week_is_read_and_downloaded_and_no_other_is(desk, database):
    await a_week(database)
    this, last = re.findall(r'<option value="([\d-]+)"', await desk.get("/desk/digest"))
    page = await desk.get(f"/desk/digest?week={last}")
    assert WATER in page and "Llama" not in page
    for week, holds in ((this, True), (last, False)):
        pdf, *others = [await desk.bytes_at(f"/desk/digest.{kind}?week={week}") for kind in ("pdf", "html", "csv")]
        assert ["Llama" in text for text in (text_of(pdf), *(one.decode() for one in others))] == [holds] * 3
    for week in ("0001-01-01", "9999-12-31", "soon"):
        assert "Page not found" in await desk.get(f"/desk/digest.pdf?week={week}") and desk.status == 404


async def test_people_are_counted_once_by_what_they_were_told(desk, telegram, worker):
    twice, unlucky, warned, polite = (telegram.person() for _ in range(4))
    told = (
        (twice, unverified(CASH)),
        (twice, fresh(samples.debunked())),
        (unlucky, unverified(CASH)),
        (warned, samples.chatter(cautions=SCAM)),
        (polite, samples.chatter()),
    )
    for number, (person, check) in enumerate(told):
        person.forward(f"Stands in for message number {number} of the week")
        await worker.finish(check)
        while (await person.answer()).document:
            pass
    page = await desk.get("/desk/digest")
    assert "2 of the 3 who asked (66%)" in page and "People warned of a scam: 1." in page
    assert say("en", "digest.claimless") in page


async def test_a_recipient_that_cannot_be_added_is_refused_with_the_cause(start_bot, database, monkeypatch, tmp_path):
    monkeypatch.setenv("TIPLINE_DIGEST_TO", "telegram:-100123")
    monkeypatch.setattr("tipline.bot.desk.recipient_pages.MOST_RECIPIENTS", 2)
    async with start_bot() as bot, signed_in(bot.address) as desk:
        (key,) = re.findall(r'name="recipient" value="(\w+)"', await desk.get(RECIPIENTS))
        for channel, address, cause in (
            ("email", "desk@desk.example", "problem.channel"),
            ("telegram", "@newsroom", "address.telegram"),
            ("telegram", "-100123", "problem.known"),
        ):
            page = await desk.post(RECIPIENTS, channel=channel, address=address, language="en")
            assert f'role="alert">{say("en", f"digest.{cause}")}' in page and f'value="{address}"' in page
        assert await empty(database, digest_recipients)
        for address, status in (("-1007654321", 200), ("-100456", 422)):
            await desk.post(RECIPIENTS, channel="telegram", address=address, language="en")
            assert desk.status == status
        await desk.post(f"{RECIPIENTS}/remove", recipient=key)
        assert desk.status == 409 and b"1007654321" not in on_disk(tmp_path)


@pytest.mark.parametrize(
    ("channel", "typed", "address"),
    [
        ("email", " Ana Pérez <Ana@Desk.example> ", "ana@desk.example"),
        ("email", "mailto:ana@desk.example", "ana@desk.example"),
        ("email", "ana@desk.example, Ben <ben@desk.example>", None),
        ("email", "ana@desk..example", None),
        ("email", "telegram:1", None),
        ("email", "a" * 300 + "@desk.example", None),
        ("telegram", "telegram: -100123", "-100123"),
        ("whatsapp", "\u202a+94 (77) 123‑4567\u202c", "whatsapp:+94771234567"),
        ("whatsapp", "0094 77 123 4567", "whatsapp:+94771234567"),
        ("whatsapp", "077 123 4567", None),
    ],
)
def test_an_address_is_read_as_people_paste_it(channel, typed, address):
    assert parse_form("si", channel, typed) == (address and ("si", channel, address))


def test_any_email_address_that_is_accepted_can_head_a_letter():
    chance, accepted = random.Random(0), 0
    for _ in range(3000):
        typed = "@".join("".join(chance.choices("aab.+'-_<>\n,", k=chance.randrange(5))) for _ in range(2))
        if found := parse_form("en", "email", typed):
            (letter := EmailMessage())["To"] = found[2]
            accepted += 1
            assert [one.addr_spec for one in letter["To"].addresses] == [found[2]]
    assert accepted > 50
