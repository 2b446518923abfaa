"""The yes and the no to "Is this what you mean?" mean the same on every channel."""

from contextlib import AsyncExitStack
from itertools import count

import pytest
from aiohttp import ClientSession

from tests.bot.stored import empty
from tests.core.reports.samples import check_of
from tests.core.reports.suggested import LEMON, NOTE, SENT, asking, just_asked
from tipline.bot.conversation.notices import phrase
from tipline.core.jobs.repeats import Repeats
from tipline.core.reports.rich_text import Reply
from tipline.core.rumours.tables import suggested_wordings
from tipline.core.text.catalogues import say

QUESTION = say("en", "report.suggestion")


class TelegramChat:
    def __init__(self, person):
        self.person = person

    async def send(self, text):
        self.person.send(text)

    async def reply(self):
        while (answer := await self.person.answer()).document:
            pass
        self.last = answer
        return answer.text

    async def choose(self, name):
        self.person.press(self.last.button(phrase("en", f"button.{name}")))


class WhatsAppChat(TelegramChat):
    async def send(self, text):
        await self.person.send(text)

    async def choose(self, name):
        assert f"*{name.upper()}*" in self.last.text
        await self.send(name.upper())


class WebChat:
    def __init__(self, socket):
        self.socket, self.ids = socket, count()

    async def send(self, text):
        await self.socket.send_json({"id": str(next(self.ids)), "text": text})

    async def reply(self):
        while (frame := await self.socket.receive_json(timeout=30))["kind"] != "text" or "🔎" in str(frame):
            pass
        self.buttons = {button["label"]: button["sends"] for button in frame["buttons"]}
        return Reply(paragraphs=frame["paragraphs"]).plain()

    async def choose(self, name):
        await self.send(self.buttons[phrase("en", f"button.{name}")])


@pytest.fixture(params=["telegram", "whatsapp", "web"])
async def new_chat(request, start_bot, start_whatsapp, telegram, twilio):
    async with AsyncExitStack() as stack:
        bot = await stack.enter_async_context(start_whatsapp() if request.param == "whatsapp" else start_bot())
        session, numbers = await stack.enter_async_context(ClientSession(bot.address)), count()

        async def opened():
            if request.param == "web":
                return WebChat(await stack.enter_async_context(session.ws_connect(f"/chat/socket/{next(numbers):032}")))
            return TelegramChat(telegram.person()) if request.param == "telegram" else WhatsAppChat(twilio.person())

        yield opened


@pytest.fixture
def asked(new_chat, worker):
    async def ask(check=None):
        await (chat := await new_chat()).send(SENT["en"])
        chat.job = await worker.finish(check or just_asked())
        assert QUESTION in (question := await chat.reply()) and LEMON.claim in question
        return chat

    return ask


async def test_a_yes_sets_no_match_and_the_next_sender_is_asked_again(asked, new_chat, worker, database):
    chat, repeats = await asked(check := just_asked()), Repeats(database)
    await repeats.keep(chat.job.message, check, await repeats.position())
    await chat.choose("yes")
    assert LEMON.title in (reply := await chat.reply()) and NOTE.en in reply and "FALSE" in reply
    assert (await worker.jobs.get(chat.job.id)).check.content() == check.content()
    assert (kept := await repeats.find(chat.job.message)).match is None and kept.verdict == "unverified"
    await (other := await new_chat()).send(SENT["en"])
    assert "UNVERIFIED" in (reply := await other.reply()) and QUESTION in reply and LEMON.title not in reply


async def test_a_no_leaves_the_claim_unverified(asked, database):
    await (chat := await asked()).choose("no")
    assert (await chat.reply()).startswith(phrase("en", "answer.no")) and await empty(database, suggested_wordings)


async def test_a_typed_yes_answers_the_last_question(asked):
    await (chat := await asked()).send("Yeah!")
    assert LEMON.title in await chat.reply()


async def test_an_expired_question_gives_no_verdict(asked):
    await (chat := await asked(check_of(asking()))).choose("yes")
    assert await chat.reply() == phrase("en", "answer.closed")


async def test_a_yes_to_a_stale_fact_check_gives_no_verdict(asked):
    await (chat := await asked(just_asked(asking(scope="stale")))).choose("yes")
    assert say("en", "report.confirmed.ran_before") in (reply := await chat.reply())
    assert not any(words in reply for words in ("❌", "FALSE", LEMON.title, NOTE.en))
