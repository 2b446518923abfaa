import pytest
from aiohttp import ClientSession, WSCloseCode, WSServerHandshakeError

from tests.core.reports import samples
from tipline.bot.conversation.notices import phrase
from tipline.core.archive.library import library_rows
from tipline.core.reports.rich_text import Reply
from tipline.core.text.catalogues import catalogue
from tipline.core.text.language import LANGUAGES

SOCKET = f"/chat/socket/{'a' * 32}"


@pytest.fixture
async def browser(start_bot):
    async with start_bot(telegram_token=None) as bot, ClientSession(bot.address) as session:
        yield session


async def next_text(socket):
    while (frame := await socket.receive_json())["kind"] != "text" or "🔎" in str(frame):
        pass
    return Reply(paragraphs=frame["paragraphs"]).plain()


async def test_the_page_is_in_the_first_of_the_browsers_languages_that_we_have(browser):
    async with browser.get("/", headers={"Accept-Language": "ta-LK, si-LK;q=0.8, en;q=0.5"}) as response:
        assert '<html lang="si"' in await response.text()


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_example_is_a_rumour_of_the_starter_library(language):
    examples = {text for key, text in catalogue(language).items() if key.startswith("chat.page.example.")}
    known = {text for row in library_rows() for text in (row["claim"], *row["wordings"].get(language, ()))}
    assert examples and examples <= known


@pytest.mark.parametrize(("text", "sentence"), [(" \n", "blank"), ("no way " * 15_000, "too_long")], ids=["0", "many"])
async def test_an_empty_or_huge_message_gets_one_sentence(browser, text, sentence):
    async with browser.ws_connect(SOCKET) as socket:
        await socket.send_json({"id": "1", "text": text})
        assert await next_text(socket) in [phrase(language, sentence) for language in ("en", "es")]


async def test_a_reply_waits_for_its_own_closed_page_and_goes_to_no_other(browser, worker):
    async with browser.ws_connect(SOCKET) as socket:
        await socket.send_json({"id": "1", "text": "Japan has banned microwave ovens."})
        await worker.next_job()
    async with browser.ws_connect(f"/chat/socket/{'b' * 32}") as other:
        await worker.finish(samples.check_of(samples.debunked()))
        await other.send_json({"id": "1", "text": "hello"})
        assert await next_text(other) == phrase("en", "welcome")
    async with browser.ws_connect(SOCKET) as socket:
        assert (await next_text(socket)).startswith("❌")


async def test_a_frame_that_is_no_message_closes_the_socket(browser):
    async with browser.ws_connect(SOCKET) as socket:
        await socket.send_str("[" * 5000)
        assert (await socket.receive()).data == WSCloseCode.UNSUPPORTED_DATA


@pytest.mark.parametrize("headers", [{"Origin": "https://other.example"}, {"Host": "other.example"}])
async def test_other_sites_cannot_use_the_chat(browser, headers):
    with pytest.raises(WSServerHandshakeError, match="403"):
        await browser.ws_connect(SOCKET, headers=headers)
