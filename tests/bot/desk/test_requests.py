"""/person and /disagree, from each chat to the desk and back."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from aiohttp import ClientSession

from tests.bot.desk.client import signed_in
from tests.bot.stored import empty, rows, settled
from tests.bot.web.test_page import SOCKET, next_text
from tests.bot.whatsapp.test_delivery import put_off
from tests.core.reports import samples
from tests.core.reports.suggested import just_asked
from tests.stand_ins.telegram_people import addressed
from tests.stand_ins.twilio import TEMPLATE
from tests.waiting import eventually
from tipline.bot.conversation.notices import phrase
from tipline.bot.desk.accounts import Accounts
from tipline.bot.dispatch.desk_requests import LONGEST_NOTE
from tipline.bot.tables import desk_requests, votes
from tipline.bot.users.retention import purge
from tipline.core.domain.media_results import Received
from tipline.core.rumours.tables import actions

PAGE = "/desk/requests"
FALSE = samples.check_of(samples.debunked())
PROMISE = phrase("en", "person.will_answer", days=30)


async def say(person, text, **fields):
    person.send(text, **fields)
    return await person.answer()


async def checked(person, worker, check=FALSE, text="Japan has banned microwave ovens."):
    person.forward(text)
    job = await worker.finish(check)
    verdict, _ = await person.answer(), await person.answer()
    return job, verdict


async def answer(desk, text, request=1):
    await desk.get(PAGE)
    return await desk.post(f"{PAGE}/answer", request=request, answer=text)


@pytest.fixture
def person(bot, telegram):
    return telegram.person()


async def test_a_disagreement_reaches_the_desk_unnamed_and_its_answer_comes_back(person, worker, desk, database):
    _, verdict = await checked(person, worker)
    person.press(verdict.button("I disagree"))
    question = await person.answer()
    await say(person, "/disagree the <b>ministry</b> said so, ring me on 077 123 4567")
    (request,), (vote,) = await rows(database, desk_requests), await rows(database, votes)
    assert request.sealed is None and not vote.helpful and "4567" not in request.note
    assert "waiting for a person: 1" in await desk.get("/desk")
    page = await desk.get(PAGE)
    assert all(part in page for part in ("Disagrees", "ring me on •••", FALSE.claim, "Rumour #1", "hold no address"))
    assert "<b>ministry" not in desk.page

    person.press(question.button("Yes"))
    assert (await person.answer()).text == PROMISE
    page = await desk.get(PAGE)
    assert not any(who in page for who in (request.sender, str(person.chat["id"]), "Nimali"))
    await answer(desk, "You are <b>right</b> {0}.\r\n\r\n\r\nThank you.")
    assert "Harbour Checks has answered you:\n\nYou are <b>right</b> {0}.\n\nThank you." in (await person.answer()).text
    assert await empty(database, desk_requests) and "answered a request" in await desk.get("/desk/history")
    assert "right" not in (await rows(database, actions))[0].detail
    person.press(question.button("Yes"))
    assert (await person.answer()).text == phrase("en", "person.gone")


async def test_a_quoted_verdict_is_sent_instead_of_the_last(person, worker, database):
    first, verdict = await checked(person, worker)
    last, _ = await checked(person, worker, text="Onions in your socks prevent the flu.")
    await say(person, "/person")
    await say(person, "/person", reply_to_message=person.ours(verdict))
    assert [one.job_id for one in await rows(database, desk_requests)] == [last.id, first.id]


async def test_only_the_senders_own_yes_keeps_an_address_and_a_no_erases_it(person, telegram, desk, database):
    question = await say(person, "/person")
    await say(stranger := telegram.person(), "/start")
    stranger.press(question.button("Yes"))
    assert (await stranger.answer()).text == phrase("en", "person.gone")
    assert (await say(person, "Yes!")).text == PROMISE
    assert (await say(person, "no")).text == phrase("en", "person.no_answer")
    await answer(desk, "Hello")
    assert desk.status == 409 and (await rows(database, desk_requests))[0].sealed is None
    await desk.post(f"{PAGE}/close", request=1)
    assert await empty(database, desk_requests) and await settled(database) and len(person.received) == 3


async def test_a_yes_to_a_later_or_quoted_verdict_is_no_consent(person, worker, database):
    await say(person, "/person")
    _, verdict = await checked(person, worker, just_asked())
    await say(person, "yes")
    await say(person, "/person")
    await say(person, "yes", reply_to_message=person.ours(verdict))
    assert [one.sealed for one in await rows(database, desk_requests)] == [None, None]


async def test_a_new_note_or_a_bad_answer_sends_nothing_and_keeps_the_draft(person, desk):
    await say(person, "/person quiero hablar con una persona")
    await say(person, "sí")
    await desk.get(PAGE)
    assert not (await say(person, "/person: es sobre el bono de luz")).buttons
    page = await desk.post(f"{PAGE}/answer", request=1, answer="Un borrador")
    assert desk.status == 409 and "el bono de luz" in page and "Un borrador" in page
    for bad in (" \u202e ", "x" * 3001):
        assert "1 to 3,000 characters" in await desk.post(f"{PAGE}/answer", request=1, answer=bad)
    await desk.post(f"{PAGE}/close", request=1)
    assert (await person.answer()).text == phrase("es", "person.close", desk="Harbour Checks")


async def test_notes_are_bounded_and_the_sender_is_told(person, database):
    for words in ("this is far too long " * 90, "and so is this one " * 90, "and one more word"):
        reply = await say(person, f"/person {words}")
    (request,) = await rows(database, desk_requests)
    assert 1900 < len(request.note) <= LONGEST_NOTE and "left out the end" in reply.text


async def test_forgetting_and_retention_erase_a_request_and_its_form_reaches_nobody_else(person, desk, database):
    for words in ("/person", "yes"):
        await say(person, words)
    await desk.get(PAGE)
    await say(person, "/forget")
    assert await empty(database, desk_requests)
    for words in ("/person", "yes"):
        await say(person, words)
    await desk.post(f"{PAGE}/answer", request=1, answer="Too late")
    assert desk.status == 409
    for days, left in ((29, 1), (31, 0)):
        await purge(database, datetime.now(UTC) + timedelta(days=days), timedelta(days=30))
        assert len(await rows(database, desk_requests)) == left


@pytest.mark.parametrize(("contact", "sentence"), [("desk@example.org", "contact"), ("", "nobody")])
async def test_with_no_editor_the_contact_is_given(start_bot, telegram, database, contact, sentence):
    await Accounts(database).remove("ana")
    await Accounts(database).new_token("tool")
    async with start_bot(support_contact=contact):
        reply = await say(telegram.person(), "/person please")
    assert reply.text == phrase("en", f"person.{sentence}", contact=contact) and await empty(database, desk_requests)


async def test_a_group_is_pointed_to_the_private_chat(person, telegram, database):
    (group := telegram.group(person)).say(person, "/disagree")
    assert (await group.answer()).text == addressed(phrase("en", "group.person"))
    assert await empty(database, desk_requests)


async def test_on_whatsapp_a_late_answer_waits_for_the_window_despite_a_template(
    start_whatsapp, twilio, worker, database
):
    twilio.public_url = "http://tipline.example"  # Under https, the session's cookie would not travel on loopback.
    async with start_whatsapp(twilio_template=TEMPLATE) as bot, signed_in(bot.address) as desk:
        await (person := twilio.person()).forward("Stands in for a voice note that was not transcribed.")
        unheard = samples.chatter(media=(Received(kind="audio", problem="sinhala_speech"),))
        job = await worker.finish(unheard)
        assert "*HUMAN*" in (await person.answer()).text
        await person.send("Human")
        question = (await person.answer()).text
        assert "HUMAN: your note" in question and "*YES*, send me" in question
        await person.send("yes")
        assert phrase("en", "person.window") in (await person.answer()).text
        assert job.id in (page := await desk.get(PAGE)) and re.sub(r"\D", "", person.address) not in page
        person.wrote_at = 0
        await answer(desk, "Please type the claim.")
        await eventually(lambda: put_off(database))
        await person.send("hello")
        assert "Please type the claim." in (await person.answer()).text


async def test_in_the_web_chat_the_answer_waits_for_the_page(start_bot):
    async with start_bot(telegram_token=None) as bot, ClientSession(bot.address) as browser:
        async with browser.ws_connect(SOCKET) as socket:
            for words in ("/person", "yes"):
                await socket.send_json({"id": words[1:], "text": words})
                reply = await next_text(socket)
        async with signed_in(bot.address) as desk:
            await answer(desk, "How can we help?")
        async with browser.ws_connect(SOCKET) as socket:
            assert reply == PROMISE and "How can we help?" in await next_text(socket)
