import pytest
from aiohttp import ClientSession
from sqlalchemy.exc import OperationalError
from telegram import Message

from tests.core.reports import samples
from tests.stand_ins.telegram import ME, TOKEN
from tests.stand_ins.telegram_rules import Refusal
from tests.waiting import eventually
from tipline.bot.channels.downloads import DownloadFailed, TooLarge
from tipline.bot.conversation.commands import COMMANDS
from tipline.bot.conversation.notices import phrase
from tipline.bot.delivery.inbox import Inbox
from tipline.bot.telegram.contents import content
from tipline.core.errors import TiplineError

RUMOUR = "Japan has banned microwave ovens."
FILE = {"file_id": "f", "file_unique_id": "u"}
PHOTO = [FILE | {"width": 90, "height": 90}]


async def test_the_menu_is_published_in_three_languages(bot, telegram):
    await eventually(lambda: len(telegram.menus) == 12)
    other, english, spanish, sinhala = (telegram.menus["default", code] for code in (None, "en", "es", "si"))
    assert other == english != spanish != sinhala and tuple(sinhala) == COMMANDS
    assert set(telegram.menus["all_chat_administrators", "es"]) > set(telegram.menus["all_group_chats", "es"])


async def test_a_language_button_sets_the_language_of_later_checks(bot, telegram, worker):
    person = telegram.person("es-419")
    person.send("/start")
    welcome = await person.next()
    assert welcome.text == phrase("es", "start")
    person.press(welcome.buttons["සිංහල"])
    assert (await person.next()).text == phrase("si", "language.chosen")
    person.forward(RUMOUR)
    assert (await worker.next_job()).message.language == "si"
    assert not telegram.spinning


async def test_a_caption_is_checked_with_the_link_behind_its_words(bot, telegram, worker):
    link = {"type": "text_link", "offset": 0, "length": 5, "url": "https://news.example/ovens"}
    telegram.person().forward(photo=PHOTO, caption=RUMOUR, caption_entities=[link])
    assert (await worker.next_job()).message.text == f"{RUMOUR}\n{link['url']}"


async def test_media_and_empty_messages_each_get_their_sentence(bot, telegram):
    cases = {
        "cannot_read.file": {"document": FILE | {"mime_type": "application/pdf"}},
        "cannot_read.other": {"location": {"latitude": 6.9, "longitude": 79.8}},
        "blank": {"text": ""},
    }
    people = {name: telegram.person() for name in cases}
    for name, fields in cases.items():
        people[name].send(**fields)
    for name, person in people.items():
        assert (await person.next()).text == phrase("en", name)


async def test_a_huge_message_in_telegrams_parts_gets_one_sentence(start_bot, telegram, worker):
    person, text = telegram.person(), f"{RUMOUR} " * 3000
    for start in range(0, len(text), 4096):
        person.forward(text[start : start + 4096], written=1_700_000_000)
    async with start_bot():
        assert (await person.next()).text == phrase("en", "too_long")
        assert not await worker.waiting_jobs()


async def test_a_redelivery_or_an_idle_edit_gets_no_second_answer_but_a_real_edit_does(bot, telegram, worker):
    person = telegram.person()
    message = person.send(RUMOUR)
    await worker.finish(samples.chatter())
    telegram.deliver(message=message)
    person.edit(message, RUMOUR)
    person.edit(message, "China has banned microwave ovens.")
    assert (await worker.next_job()).message.text.startswith("China")
    assert len(await worker.waiting_jobs()) == 1


async def test_a_question_that_quotes_our_own_reply_is_about_the_senders_message(bot, telegram, worker):
    person = telegram.person()
    message = person.send(RUMOUR)
    await worker.finish(samples.chatter())
    await person.answer()
    person.send("Is it true?", reply_to_message=message | {"from": ME, "text": "FALSE. Onions prevent flu."})
    assert (await worker.next_job()).message.text == RUMOUR


async def test_an_attachment_is_fetched_up_to_a_size(bot, telegram):
    telegram.files |= {"large": b"x" * 1000, "film": b"x" * (21 << 20)}
    sizes = [FILE | {"file_id": name, "width": side, "height": side} for name, side in (("large", 900), ("small", 90))]
    (photo,) = content(Message.de_json(telegram.person().write(ME, None, {"photo": sizes}))).attachments
    fetch = bot.parts.channels["telegram"].fetch
    assert await fetch(photo, 1000) == telegram.files["large"]
    for name, most, error in (("large", 999, TooLarge), ("film", 30 << 20, TooLarge), ("gone", 1000, DownloadFailed)):
        with pytest.raises(error):
            await fetch(photo.model_copy(update={"reference": name}), most)


async def test_a_local_servers_file_is_read_from_its_folder_and_no_other(bot, telegram, tmp_path):
    telegram.local_folder, telegram.files["f"] = tmp_path, b"x" * 1000
    (photo,) = content(Message.de_json(telegram.person().write(ME, None, {"photo": PHOTO}))).attachments
    fetch = bot.parts.channels["telegram"].fetch
    assert await fetch(photo, 1000) == telegram.files["f"]
    with pytest.raises(TooLarge):
        await fetch(photo, 999)
    telegram.files["../../elsewhere"] = b"x"
    with pytest.raises(DownloadFailed):
        await fetch(photo.model_copy(update={"reference": "../../elsewhere"}), 1000)


async def test_an_update_is_not_confirmed_until_it_is_stored(start_bot, telegram, monkeypatch):
    store, unconfirmed_at_each_try = Inbox.store, []

    async def fail_once(*arguments):
        unconfirmed_at_each_try.append(len(telegram.unconfirmed))
        if len(unconfirmed_at_each_try) == 1:
            raise OperationalError("INSERT", None, OSError("disk full"))
        await store(*arguments)

    monkeypatch.setattr(Inbox, "store", fail_once)
    monkeypatch.setattr("tipline.core.loops.PAUSE_AFTER_FAILURE", 0)
    person = telegram.person()
    person.send("hello")
    async with start_bot():
        assert (await person.next()).text == phrase("en", "welcome")
        await eventually(lambda: not telegram.unconfirmed)
    assert unconfirmed_at_each_try[:2] == [1, 1]


async def test_neither_an_outage_nor_an_unreadable_update_stops_the_polling(start_bot, telegram, caplog):
    telegram.faults["getUpdates"].append(Refusal(409, "Conflict: terminated by other getUpdates request"))
    telegram.deliver(message={"text": "private words, and no chat"})
    person = telegram.person()
    person.send("hello")
    async with start_bot():
        assert (await person.next()).text == phrase("en", "welcome")
    assert "Another program is receiving" in caplog.text
    assert "private words" not in caplog.text


async def test_the_webhook_takes_only_updates_with_its_secret(start_bot, telegram):
    person = telegram.person()
    async with start_bot(telegram_mode="webhook") as bot, ClientSession() as session:
        assert telegram.webhook["url"] == f"{bot.address}webhooks/telegram"
        person.send("hola")
        assert (await person.next()).text == phrase("es", "welcome")
        for secret, body, status in [("", "{}", 403), ("é", "{}", 403), (telegram.webhook["secret_token"], "{", 400)]:
            headers = {"X-Telegram-Bot-Api-Secret-Token": secret}
            async with session.post(telegram.webhook["url"], data=body, headers=headers) as response:
                assert response.status == status


async def test_a_public_url_turns_the_web_chat_and_the_metrics_off(start_bot):
    async with start_bot(public_url="https://tipline.example") as bot, ClientSession(bot.address) as session:
        for route, status in [("/", 404), (f"/chat/socket/{'0' * 32}", 404), ("/metrics", 401), ("/healthz", 503)]:
            async with session.get(route) as response:
                assert response.status == status


async def test_an_unreachable_telegram_is_one_sentence_without_the_token(start_bot, telegram):
    telegram.faults["getMe"] += [Refusal(502, "Bad Gateway")] * 3
    with pytest.raises(TiplineError, match="Cannot reach Telegram") as caught:
        async with start_bot():
            pass
    assert TOKEN not in str(caught.value)
