"""Accusations, spikes and the brake, from the chat to the desk and back."""

import pytest

from tests.bot.stored import settled
from tests.core.research.researching import BRIDGE, bridge_reports
from tests.core.rumours.seen import queued, sight, unverified
from tests.waiting import eventually
from tipline.core.text.catalogues import say

ACCUSATION = "Ruwan Jayasinghe takes bribes from contractors"
RUMOUR = "Japan has banned microwave ovens in all homes"


@pytest.fixture
def newsroom(telegram, monkeypatch):
    group = telegram.group(telegram.person())
    monkeypatch.setenv("TIPLINE_DIGEST_TO", f"telegram:{group.chat['id']}")
    monkeypatch.setenv("TIPLINE_SPIKE_SENDERS", "2")
    monkeypatch.setattr("tipline.bot.desk.spike_alerts.POLL_SECONDS", 0.05)
    return group


async def test_an_accusation_reaches_the_desks_queue_and_no_chat_or_pdf(newsroom, working, desk, telegram, database):
    people = [telegram.person(), telegram.person()]
    for person in people:
        person.forward(ACCUSATION)
        assert say("en", "safety.accusation") in (await person.answer()).text
    assert say("en", "safety.spike.unquoted") in (await newsroom.next()).text
    people[0].press(people[0].received[-1].button("Wrong").replace("/wrong", "/pdf"))
    await people[0].answer()
    await eventually(lambda: settled(database))
    sent = [message for chat in (*people, newsroom) for message in chat.received]
    assert not any(message.document or "Jayasinghe" in message.text for message in sent)
    assert ACCUSATION in await desk.get("/desk")
    await desk.get("/desk/variants/1/report.pdf")
    assert desk.status == 404


async def test_the_desk_hears_of_a_spike_once_and_one_person_makes_none(newsroom, desk, database):
    await sight(database, unverified("Onions in your socks cure the flu"), "aaaaa")
    await sight(database, unverified(RUMOUR), "abc")
    alert = await newsroom.next()
    assert RUMOUR in alert.text and "3 people" in alert.text and alert.links[0].endswith("/desk/rumours/2")
    await sight(database, unverified(RUMOUR), "d")
    await sight(database, unverified(RUMOUR), "efghijkl")
    assert "12 people" in (await newsroom.next()).text
    page = await desk.get("/desk/brake")
    assert RUMOUR in page and "Onions" not in page


async def test_the_desk_pulls_the_brake_and_releases_it(working, desk, checker, telegram, database):
    async def shows(verdict):
        return [row.verdict for row in await queued(database)] == [verdict]

    async def answer():
        (person := telegram.person()).forward(BRIDGE)
        return (await person.answer()).text

    await checker.archive.add(bridge_reports())
    assert "TRUE" in await answer()
    await eventually(lambda: shows("true"))
    await desk.get("/desk/brake")
    await desk.post("/desk/brake", topic="puente")
    assert desk.status == 422
    await desk.post("/desk/brake", topic="puente", pauses="on", notice_en="We are <b>asking</b>.")
    paused = await answer()
    assert "UNVERIFIED" in paused and "We are <b>asking</b>." in paused
    await eventually(lambda: shows("unverified"))
    await desk.post("/desk/brake/release", brake=1)
    assert "TRUE" in await answer()
