"""The chat page in Chromium, at a phone's width."""

import json
from functools import partial
from urllib.parse import urlsplit

import pytest
from playwright.async_api import Error, expect

from tests.bot.conftest import PDF
from tests.bot.keyboard import tab_to
from tests.bot.stored import empty, hold, rows
from tests.core.image_verification.drawn import photo, saved
from tests.core.reports import samples
from tipline.bot import tables
from tipline.bot.conversation.notices import phrase
from tipline.core.domain.message import MOST_ATTACHMENTS
from tipline.core.jobs.tables import jobs
from tipline.core.media_extraction.attachments import MAX_BYTES
from tipline.core.text.catalogues import say
from tipline.core.text.language import LANGUAGES

RUMOUR = "Japan has banned microwave ovens."
PICTURE = {"name": "rumour.png", "mimeType": "image/png", "buffer": saved(photo(1).resize((200, 150)), "PNG")}
HISTORY = "import('/chat/history.js').then(history => history.read()).then(JSON.stringify)"
OVERFLOWING = """[...document.querySelectorAll('html, main, ul, dialog, button')]
    .filter(one => one.scrollWidth > one.clientWidth).map(one => one.outerHTML.slice(0, 80))"""
COPY = """bytes => navigator.clipboard.write(
    [new ClipboardItem({'image/png': new Blob([new Uint8Array(bytes)], {type: 'image/png'})})])"""
DROP = """bytes => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], 'dropped.png', {type: 'image/png'}));
    document.body.dispatchEvent(new DragEvent('drop', {bubbles: true, cancelable: true, dataTransfer}));
}"""
en = partial(phrase, "en")


@pytest.fixture
async def phone(chromium):
    async with await chromium.new_context(viewport={"width": 360, "height": 720}, locale="en") as context:
        faults = []
        context.on("weberror", lambda fault: faults.append(fault.error))
        context.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        yield context
    assert not faults


@pytest.fixture
async def page(phone, bot):
    return await visit(phone, bot.address)


@pytest.fixture
async def disconnected(phone, start_bot):
    """A page whose server has stopped, and a function that starts the server again."""
    async with start_bot() as bot:
        page = await visit(phone, bot.address)
    await expect(page.get_by_text(en("page.offline"))).to_be_visible()
    return page, partial(start_bot, port=urlsplit(bot.address).port)


async def visit(phone, address):
    page = await phone.new_page()
    await page.goto(address)
    await bubbles(page).first.wait_for()
    return page


def bubbles(page):
    return page.get_by_role("log").get_by_role("article")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


async def write(page, text):
    await page.get_by_role("textbox").fill(text)
    await page.keyboard.press("Enter")


async def press(page, name):
    await tab_to(page, button(page, name))
    await page.keyboard.press("Enter")


async def checked(page, worker):
    await write(page, RUMOUR)
    await worker.finish(samples.check_of(samples.debunked()))
    await page.locator("a[download]").wait_for()


async def test_a_card_is_shown_as_a_picture_that_can_be_saved_and_outlasts_a_reload(page, worker, database):
    await hold(database, samples.nearby(url=samples.debunked().match))
    await checked(page, worker)
    await press(page, en("button.card"))
    card = page.get_by_role("img", name=en("page.card"))
    await expect(card).to_be_in_viewport(ratio=0.99)
    await page.reload()
    await expect(card).to_have_js_property("naturalWidth", 1080)
    await expect(bubbles(page).last).to_contain_text("found it false")
    async with page.expect_download() as saving:
        await card.click()
    assert (await saving.value).suggested_filename == "tipline-false-en.png" and not await page.evaluate(OVERFLOWING)


async def test_an_example_is_checked_and_voted_on_with_the_keyboard_alone(page, worker):
    await press(page, en("page.example.pin"))
    job = await worker.finish(samples.check_of(samples.debunked()))
    assert job.message.text == en("page.example.pin")
    await expect(button(page, en("page.example.pin"))).to_be_hidden()
    await expect(page.get_by_role("textbox")).to_be_focused()
    await press(page, en("button.helpful"))
    await expect(page.get_by_text(en("thanks.helpful"))).to_be_visible()
    await expect(button(page, en("button.helpful"))).to_be_focused()
    await page.reload()
    await expect(page.get_by_role("button", pressed=True)).to_have_text([en("button.helpful")])


async def test_the_menu_asks_for_help_and_for_a_person(page):
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(json.loads(frame)["text"])))
    await page.reload()
    for name in ("menu.help", "page.person"):
        await press(page, en("page.menu"))
        await press(page, en(name))
    await expect(bubbles(page)).to_have_count(5)
    assert sent == ["/help", "/person"]


async def test_the_chosen_language_is_the_pages_in_every_tab_and_keeps_the_draft(page, phone):
    other = await visit(phone, page.url)
    await other.get_by_role("textbox").fill("half a thought")
    await write(page, "/language sinhala")
    await expect(button(other, phrase("si", "page.send"))).to_be_visible()
    await expect(other.get_by_role("textbox")).to_have_value("half a thought")
    await page.reload()
    await button(page, phrase("si", "page.menu")).click()
    await expect(page.get_by_role("dialog").get_by_role("button", pressed=True)).to_have_text("සිංහල")
    await page.get_by_role("dialog").get_by_role("button", name="Español").click()
    await expect(bubbles(page).last).to_have_text(phrase("es", "language.chosen"))
    await expect(page.get_by_role("textbox")).to_have_attribute("placeholder", phrase("es", "page.placeholder"))
    await write(page, "/language auto")
    await expect(other.locator("html")).to_have_attribute("lang", "en")


@pytest.mark.parametrize("language", LANGUAGES)
async def test_everything_fits_a_phone_and_a_long_file_name_stays_text(page, language):
    name = f"<img src=x onerror=alert(1)>{'w' * 200}.png"
    await button(page, phrase(language, "language.name")).click()
    await expect(bubbles(page).last).to_have_text(phrase(language, "language.chosen"))
    await page.locator("#files").set_input_files(PICTURE | {"name": name})
    await expect(button(page, phrase(language, "page.remove"))).to_be_in_viewport(ratio=1)
    assert await page.evaluate(OVERFLOWING) == []
    for pressed in ("page.send", "page.menu", "menu.forget"):
        await button(page, phrase(language, pressed)).click()
        await expect(page.locator(".mine").last).to_contain_text(name)
        assert await page.evaluate(OVERFLOWING) == []


async def test_pictures_are_pasted_and_dropped_and_one_is_removed_before_sending(page, worker):
    await page.context.grant_permissions(["clipboard-write"])
    await page.evaluate(COPY, list(PICTURE["buffer"]))
    await page.keyboard.press("Control+V")
    for _ in range(2):
        await page.evaluate(DROP, list(PICTURE["buffer"]))
    await expect(page.get_by_role("listitem").locator("span")).to_have_text(["image.png", *["dropped.png"] * 2])
    await page.keyboard.press("Shift+Tab")
    await page.keyboard.press("Shift+Tab")
    await page.keyboard.press("Enter")
    await page.keyboard.type("Look\n")
    message = (await worker.next_job()).message
    assert (message.text, [file.problem for file in message.attachments]) == ("Look", [None, None])
    await expect(page.get_by_role("listitem")).to_have_count(0)


async def test_a_file_too_large_or_too_many_is_refused_and_the_rest_stay(page):
    await page.locator("#files").set_input_files([PICTURE] * (MOST_ATTACHMENTS + 1))
    await expect(page.get_by_text(say("en", "media.problem.too_many"))).to_be_visible()
    await page.evaluate(DROP, MAX_BYTES + 1)
    await expect(page.get_by_text(say("en", "media.problem.too_large"))).to_be_visible()
    await expect(page.get_by_role("listitem")).to_have_count(MOST_ATTACHMENTS)


async def test_a_picture_sent_while_disconnected_goes_on_the_next_visit(disconnected, phone, worker):
    page, restart = disconnected
    await page.locator("#files").set_input_files(PICTURE)
    await write(page, RUMOUR)
    await expect(page.get_by_text(en("page.unsent"))).to_be_visible()
    await page.close()
    async with restart() as bot:
        page = await visit(phone, bot.address)
        message = (await worker.next_job()).message
        assert (message.text, [file.problem for file in message.attachments]) == (RUMOUR, [None])
        await expect(page.get_by_text(en("page.unsent"))).to_be_hidden()
        assert "bytes" not in await page.evaluate(HISTORY)


async def test_an_upload_that_breaks_off_is_tried_again(page, worker):
    await page.route("**/chat/files", lambda route: route.abort(), times=1)
    await page.locator("#files").set_input_files(PICTURE)
    await button(page, en("page.send")).click()
    assert [file.problem for file in (await worker.next_job()).message.attachments] == [None]


async def test_a_second_tab_and_a_return_visit_show_the_same_conversation(page, phone, worker):
    other, address = await visit(phone, page.url), page.url
    await checked(page, worker)
    shown = await bubbles(page).all_text_contents()
    assert len(set(shown)) == len(shown)
    await expect(bubbles(other)).to_have_text(shown)
    await page.close()
    await other.close()
    again = await visit(phone, address)
    await expect(bubbles(again)).to_have_text(shown)
    async with again.expect_download() as downloading:
        await again.locator("a[download]").click()
    assert (await (await downloading.value).path()).read_bytes() == PDF


@pytest.mark.parametrize(("command", "reply"), [("/forget", "forgotten"), ("/STOP", "stopped")])
async def test_forgetting_clears_the_history_and_its_pdfs_in_every_tab(page, phone, worker, command, reply):
    other = await visit(phone, page.url)
    await checked(page, worker)
    pdf = await page.locator("a[download]").get_attribute("href")
    await write(other, command)
    for tab in (page, other):
        await expect(bubbles(tab)).to_have_text([en(reply)])
    assert len(json.loads(await page.evaluate(HISTORY))) == 1
    with pytest.raises(Error, match="ERR_FILE_NOT_FOUND"):
        await other.goto(pdf)


async def test_erasing_from_the_menu_asks_first_and_needs_no_connection(disconnected, database):
    page, restart = disconnected
    await write(page, RUMOUR)
    for answer, left in (("no", RUMOUR), ("yes", en("menu.forget"))):
        await press(page, en("page.menu"))
        await press(page, en("menu.forget"))
        await expect(button(page, en("page.erase.no"))).to_be_focused()
        await press(page, en(f"page.erase.{answer}"))
        await expect(bubbles(page).last).to_contain_text(left)
    assert RUMOUR not in await page.evaluate(HISTORY) and await rows(database, tables.senders)
    await write(page, "/help")
    async with restart():
        await expect(bubbles(page)).to_contain_text(["/help", en("forgotten"), "/privacy"])
        await expect(bubbles(page)).to_have_count(3)
        assert await empty(database, jobs)


async def test_every_message_past_the_rate_limit_is_told_so(phone, start_bot, worker):
    async with start_bot(sender_limit=1) as bot:
        page = await visit(phone, bot.address)
        await write(page, RUMOUR)
        await worker.next_job()
        for refused in (1, 2):
            await write(page, f"Petrol will cost {refused} rupees.")
            await expect(page.get_by_text(en("too_many"))).to_have_count(refused)


async def test_a_full_browser_says_so_keeps_the_draft_and_still_shows_the_verdict(page, worker):
    await write(page, RUMOUR)
    await worker.next_job()
    await page.evaluate("() => { IDBObjectStore.prototype.put = function () { this.transaction.abort() } }")
    await write(page, "And this?")
    await expect(page.get_by_text(en("page.no_room"))).to_be_visible()
    await expect(page.get_by_role("textbox")).to_have_value("And this?")
    await worker.finish(samples.check_of(samples.debunked()))
    await expect(page.get_by_role("log")).to_contain_text("❌")


async def test_a_tab_keeps_the_history_that_an_earlier_release_gave_it(page, worker):
    unsent = {"kind": "mine", "id": "1", "text": RUMOUR, "files": [], "names": "", "unseen": False, "stored": False}
    reply = {"kind": "text", "buttons": [], "paragraphs": [[[{"text": "An old reply"}]]], "answers": "0"}
    await page.evaluate("old => { sessionStorage.history = JSON.stringify(old) }", [reply, unsent])
    await page.reload()
    await expect(bubbles(page)).to_contain_text(["An old reply", RUMOUR])
    assert (await worker.next_job()).message.text == RUMOUR
    assert await page.evaluate("sessionStorage.length") == 0
