"""In Chromium, at a phone's width."""

import pytest
from playwright.async_api import expect

from tests.bot.desk.client import PASSWORD
from tests.bot.keyboard import tab_to
from tests.bot.stored import rows
from tests.core.digest.week import CASH, OLD_HOAX, PRIZE, a_week
from tests.core.image_verification.drawn import photo, saved
from tests.core.media_extraction.test_uploads import zipped
from tests.core.reports import samples
from tests.core.rumours.seen import fresh, sight, unverified
from tipline.bot.desk.tables import submissions
from tipline.core.text.catalogues import say
from tipline.core.text.language import LANGUAGES

MARKUP = "<img src=x onerror=alert(1)></script> " + "w" * 150
UNLABELLED = (
    "[...document.querySelectorAll('input:not([type=hidden]), select, textarea')].filter(one => !one.labels.length)"
)


@pytest.fixture
async def page(chromium, bot, database):
    await a_week(database)
    async with await chromium.new_context(base_url=bot.address, viewport={"width": 360, "height": 720}) as context:
        opened, faults = await context.new_page(), []
        opened.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        opened.on("dialog", lambda dialog: faults.append(dialog.message))
        await opened.goto("/desk")
        await expect(opened.get_by_label("Name")).to_be_focused()
        await opened.keyboard.type("ana")
        await opened.keyboard.press("Tab")
        await opened.keyboard.type(f"{PASSWORD}\n")
        # The sign-in page's own address ends in "?next=/desk", so "**/desk" would match it too.
        await opened.wait_for_url("/desk")
        yield opened
    assert not faults


async def test_a_verdict_is_found_and_published_with_the_keyboard_alone(page):
    await expect(page.locator(".cards a").first).to_have_text(CASH)
    await tab_to(page, page.get_by_role("searchbox"))
    await page.keyboard.type("AYUDA gobierno\n")
    await expect(page.locator(".cards a")).to_have_text([PRIZE])
    await tab_to(page, page.locator(".cards a"))
    await page.keyboard.press("Enter")
    await tab_to(page, page.get_by_role("radio", name="False"))
    await page.keyboard.press("Space")
    for label, words in (("Reason", "No existe </script> esa ayuda."), ("Sources", "https://ministry.example/aviso")):
        await tab_to(page, page.get_by_label(label))
        await page.keyboard.insert_text(words)
    await tab_to(page, page.get_by_role("button", name="Publish"))
    await page.keyboard.press("Enter")
    await page.get_by_role("link", name="Checked by Harbour Checks").click()
    await page.wait_for_url("**/verdicts/*")
    review = await page.evaluate("JSON.parse(document.querySelector('script').text)")
    assert (review["claimReviewed"], review["reviewBody"]) == (PRIZE, "No existe </script> esa ayuda.")


async def test_a_verdict_is_previewed_with_ticked_evidence_and_a_fact_check_is_attached(page, database):
    found = {"sources": (samples.source(2),), "candidates": (OLD_HOAX.url,)}
    await sight(database, fresh(samples.open_alert("en", claim=CASH, related=(), recent=False, **found)))
    await page.get_by_role("link", name=CASH).click()
    await page.get_by_role("radio", name="False").check()
    await page.get_by_label("Reason").fill("No such limit is planned.")
    await page.get_by_text("The reason in other languages").click()
    await page.get_by_label("සිංහල").fill(reason := "එවැනි සීමාවක් සැලසුම් කර නැත.")
    await page.get_by_role("checkbox", name="A quotation").check()
    await page.get_by_role("button", name="Preview: සිංහල").click()
    await expect(page.locator("#preview")).to_contain_text(reason)
    await expect(page.get_by_alt_text("The card to forward")).to_have_js_property("naturalWidth", 1080)
    assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    await page.get_by_role("button", name="Attach").click()
    await expect(page.get_by_role("link", name="Checked by Example Checks")).to_be_visible()


async def test_a_rumour_is_found_merged_after_a_preview_and_parted_again(page):
    await page.get_by_role("link", name=CASH).click()
    await page.get_by_role("link", name="Merge with another").click()
    await page.get_by_role("searchbox").fill("ayuda")
    await page.get_by_role("button", name="Search").click()
    await page.get_by_role("link", name=PRIZE).click()
    await expect(page.get_by_text("Followers who will be told: 0")).to_be_visible()
    await page.get_by_role("button", name="Merge").click()
    await expect(page.locator("label.claim")).to_have_text([CASH, PRIZE])
    await page.get_by_role("button", name="Undo the merge").click()
    await expect(page.locator("span.claim")).to_have_text([CASH])


async def test_a_picture_and_a_zip_are_submitted_and_the_list_is_exported(page, worker, database):
    files = {"1/query_cap.txt": "First", "1/a.jpg": saved(photo(1)), "2.txt": "Second", "broken.png": "no"}
    for text, name, data in (("A caption", "a.jpg", saved(photo(2))), ("", "many.zip", zipped(files).getvalue())):
        await page.get_by_role("link", name="Submit").click()
        await page.get_by_label("Message, or").fill(text)
        await page.locator("[type=file]").set_input_files({"name": name, "mimeType": "", "buffer": data})
        await page.get_by_role("button", name="Check", exact=True).click()
        await expect(page.locator("#state, [role=status]")).to_be_visible()
    await expect(page.get_by_role("alert")).to_contain_text("broken: The file is not a picture")
    await page.reload()
    assert len(await rows(database, submissions)) == 3
    sent = {job.message.text: len(job.message.attachments) for job in await worker.waiting_jobs()}
    assert sent == {"A caption": 1, "First": 1, "Second": 0}
    await page.goto("/desk?language=es&status=unverified")
    async with page.expect_download() as downloading:
        await page.get_by_role("link", name="CSV").click()
    _, row = (await (await downloading.value).path()).read_text("utf-8-sig").splitlines()
    assert "Llama al ••• para" in row


async def test_an_earlier_digest_is_read_and_downloaded_and_a_trial_is_sent(page, telegram, database):
    await sight(database, unverified("The old bridge will close for good"), "ab", days_ago=30)
    await page.get_by_role("link", name="Digest").click()
    await page.get_by_label("Week").select_option(index=await page.locator("option").count() - 1)
    await page.get_by_role("button", name="Show").click()
    await expect(page.locator(".cards a")).to_have_text(["The old bridge will close for good"])
    await expect(page.locator(".cards").get_by_role("table", name="Sightings by day")).to_be_visible()
    async with page.expect_download() as downloading:
        await page.get_by_role("link", name="Download CSV").click()
    assert "old bridge" in (await (await downloading.value).path()).read_text("utf-8-sig")
    group = telegram.group(telegram.person())
    await page.get_by_role("link", name="Recipients").click()
    await page.get_by_label("Address").fill(f" {group.chat['id']} ")
    await page.get_by_role("button", name="Add").click()
    await page.get_by_role("button", name="Send a trial").click()
    assert CASH in (await group.next()).text
    await page.get_by_role("button", name="Remove").click()
    await expect(page.get_by_text("Nobody gets the digest yet.")).to_be_visible()


async def test_a_reader_goes_from_a_wrong_address_to_a_verdict_in_their_language(page, desk):
    await desk.publish(2, CASH)
    await desk.publish(3, MARKUP, reason=MARKUP)
    for language in LANGUAGES:
        assert (await page.goto(f"/verdicts/typo?lang={language}")).status == 404
        for words, found in (("onerror", MARKUP), ("“cash” BANKS,", CASH)):
            assert await page.evaluate("document.documentElement.scrollWidth") == 360
            await page.get_by_role("searchbox").fill(words)
            await page.get_by_role("button", name=say(language, "desk.search")).click()
            await expect(page.locator(".cards a")).to_have_text([found])
        await page.locator(".cards a").click()
        await expect(page).to_have_title(f"False: “{CASH}” · Harbour Checks")
        await page.get_by_role("link", name=say(language, "desk.public.all")).click()
        await expect(page.locator(".cards a")).to_have_count(2)


async def test_every_page_fits_a_phone_in_every_language_and_shows_markup_as_text(page, database, telegram):
    sender = telegram.person()
    for words in (f"/person {MARKUP}", "yes"):
        sender.send(words)
        await sender.answer()
    await sight(database, unverified(MARKUP), "ab")
    merging = ("/rumours/5/merge?q=onerror", "/rumours/5/merge?other=6")
    for language in LANGUAGES:
        await page.get_by_role("button", name=say(language, f"desk.language.{language}")).click()
        await expect(page.locator("html")).to_have_attribute("lang", language)
        for path in ("/digest", "/digest/recipients", "/nowhere"):
            assert (await page.goto(f"/desk{path}")).ok == (path != "/nowhere")
            assert await page.evaluate(f"[document.documentElement.scrollWidth, {UNLABELLED}.length]") == [360, 0]
        for path in ("/jobs", "/requests", "/submit", "/sources", "/history", "/rumours/5", "/rumours/6", *merging, ""):
            assert (await page.goto(f"/desk{path}")).ok
            assert await page.evaluate(f"[document.documentElement.scrollWidth, {UNLABELLED}.length]") == [360, 0]
        await expect(page.get_by_role("heading")).to_have_text(say(language, "desk.menu.queue"))
        await expect(page.get_by_role("link", name=MARKUP)).to_be_visible()
    await page.get_by_role("button", name="Sign out").click()
    await page.wait_for_url("**/desk/login")
    await page.goto("/desk/jobs")
    await expect(page.get_by_role("heading")).to_have_text("Sign in")
