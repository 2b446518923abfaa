"""WhatsApp as its users see it, through the real Twilio library."""

import re
from datetime import timedelta

import pytest
from aiohttp import ClientSession

from tests.bot.stored import empty, rows, settled
from tests.core.reports import samples
from tests.waiting import eventually
from tipline.bot import tables
from tipline.bot.channels.downloads import DownloadFailed, TooLarge
from tipline.bot.conversation.notices import phrase
from tipline.bot.whatsapp.intake import incoming

RUMOUR = "Japan has banned microwave ovens."
FALSE = samples.check_of(samples.debunked())


@pytest.mark.parametrize("hidden_number", [False, True])
async def test_a_forward_gets_its_verdict_and_then_its_pdf_once(whatsapp, twilio, worker, database, hidden_number):
    person = twilio.person(hidden_number=hidden_number)
    form = await person.forward(RUMOUR)
    await worker.finish(FALSE)
    verdict, report = await person.answer(), await person.answer()
    assert verdict.text.startswith("*❌ FALSE*\n") and FALSE.match in verdict.text and "*WRONG*" in verdict.text
    assert report.document.startswith(b"%PDF")
    assert await person.post(form) == 200
    await eventually(lambda: empty(database, tables.receipts))
    assert await settled(database) and not await worker.waiting_jobs()
    assert not twilio.refused and not twilio.failed


async def test_only_what_twilio_signed_for_the_public_address_is_taken(whatsapp, twilio, database):
    form, url = twilio.person().form(RUMOUR), f"{twilio.public_url}/webhooks/whatsapp"
    assert await twilio.post(url, form, signed_with="another token") == 403
    twilio.public_url = whatsapp.address.rstrip("/")
    assert await twilio.post(f"{twilio.public_url}/webhooks/whatsapp", form) == 403
    async with ClientSession(whatsapp.address) as session:
        for body in ({"data": form}, {"json": form}, {"data": form, "headers": {"X-Twilio-Signature": "é"}}):
            async with session.post("/webhooks/whatsapp", **body) as response:
                assert response.status == 403
    assert await empty(database, tables.inbox)


async def test_as_a_link_the_pdf_costs_no_second_message(start_whatsapp, twilio, worker, database, monkeypatch):
    monkeypatch.setattr("tipline.bot.dispatch.job_replies.PATIENCE", timedelta(0))
    person = twilio.person()
    async with start_whatsapp(twilio_pdf="link") as bot:
        await person.forward(RUMOUR)
        job = await worker.finish(FALSE)
        (link,) = re.findall(r"https://tipline\S+", (await person.answer()).text)
        await eventually(lambda: settled(database))
        assert len(person.received) == 1 and await twilio.download(link)
        expired = bot.parts.channels["whatsapp"].links.link(job.id, timedelta(seconds=-1))
        prolonged = expired.replace(expired.split(job.id)[1][:8], "ffffffff")
        assert [await twilio.download(url) for url in (expired, prolonged)] == [None, None]


async def test_plain_words_are_commands_in_their_own_language(whatsapp, twilio, worker):
    person = twilio.person()
    await person.send("¡Ayuda!")
    assert "IDIOMA – elegir" in (text := (await person.answer()).text) and "/" not in text
    await person.send("භාෂාව")
    assert "*ESPAÑOL*" in (await person.answer()).text
    await person.send("español")
    assert (await person.answer()).text == phrase("es", "language.chosen")
    await person.forward("STOP")
    assert (await worker.next_job()).message.language == "es"


async def test_a_word_is_about_the_quoted_verdict_else_the_last_and_stop_ends_it_all(
    whatsapp, twilio, worker, database
):
    person, jobs, verdicts = twilio.person(), [], []
    for text in (RUMOUR, "Onions cure the flu."):
        await person.forward(text)
        jobs.append(await worker.finish(FALSE.model_copy(update={"id": text})))
        verdicts.append(await person.answer())
        await person.answer()
    for word, fields in (("wrong", {"OriginalRepliedMessageSid": verdicts[0].sid}), ("helpful", {}), ("follow", {})):
        await person.send(word, **fields)
        reply = await person.answer()
    assert {vote.job_id: vote.helpful for vote in await rows(database, tables.votes)} == {
        jobs[0].id: False,
        jobs[1].id: True,
    }
    assert "FORGET cancels it" in reply.text and await rows(database, tables.follows)
    await person.send("Stop.")
    assert (await person.answer()).text == phrase("en", "stopped")
    assert await empty(database, tables.follows, tables.senders)


@pytest.mark.parametrize("name", ["", "report.pdf", "Japan bans ovens (2).PDF"])
async def test_a_document_gets_its_sentence_whatever_its_name(whatsapp, twilio, name):
    await (person := twilio.person()).send(name, file=("application/pdf", b"%PDF"))
    assert (await person.answer()).text == phrase("en", "cannot_read.file")


@pytest.mark.parametrize("caption", [RUMOUR, "Ovens are banned, says news.com", "Read https://news.example/ovens.pdf"])
async def test_a_documents_caption_is_checked(whatsapp, twilio, worker, caption):
    await twilio.person().send(caption, file=("application/pdf", b"%PDF"))
    assert (await worker.next_job()).message.text == caption


async def test_a_kind_of_message_that_we_do_not_know_is_answered(whatsapp, twilio):
    await (person := twilio.person()).send(MessageType="hologram")
    assert (await person.answer()).text == phrase("en", "blank")


async def test_typing_is_shown_during_a_check_and_its_refusal_is_harmless(whatsapp, twilio):
    form = await (person := twilio.person()).forward(RUMOUR)
    await eventually(lambda: person.saw_typing_for)
    await whatsapp.parts.channels["whatsapp"].show_typing(incoming(form).address.at("SM0"))
    assert set(person.saw_typing_for) == {form["MessageSid"]}


async def test_a_file_is_fetched_up_to_a_size_and_the_credentials_stay_with_twilio(whatsapp, twilio):
    (photo,) = incoming(twilio.person().form(file=("image/jpeg", b"x" * 1000))).content.attachments
    fetch, twilio.not_there_yet = whatsapp.parts.channels["whatsapp"].fetch, 1
    assert await fetch(photo, 1000) == b"x" * 1000
    with pytest.raises(TooLarge):
        await fetch(photo, 999)
    assert len(twilio.cdn_saw) == 2 and not any("Authorization" in headers for headers in twilio.cdn_saw)

    with pytest.raises(DownloadFailed):
        await fetch(photo.model_copy(update={"reference": f"{twilio.cdn_url}/file"}), 1000)
    # The same stand-in, under a name that is not Twilio's.
    twilio.cdn_url = twilio.cdn_url.replace("127.0.0.1", "localhost")
    with pytest.raises(DownloadFailed):
        await fetch(photo, 1000)
    assert len(twilio.cdn_saw) == 2
