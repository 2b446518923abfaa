"""The archive's pages in Chromium, at a phone's width."""

from playwright.async_api import expect

from tests.bot.desk import test_browser
from tests.bot.desk.test_browser import MARKUP, UNLABELLED
from tests.waiting import eventually
from tipline.assembly.desk_work import build_upload_work
from tipline.core.domain.entries import FactCheck
from tipline.core.loops import alongside, keep_doing
from tipline.core.text.catalogues import say
from tipline.core.text.language import LANGUAGES

page = test_browser.page
CLAIM = "Garlic water cures dengue fever"
SHEET = f"""What was said,Our call,Link,{MARKUP}
{CLAIM},Pure bunkum,https://checks.example/garlic
රජය සහල් ආනයනය තහනම් කර ඇත,අසත්‍යයි,https://checks.example/rice
{MARKUP},{MARKUP},https://checks.example/markup
No link,False,
"""


async def fits_a_phone_in_every_language(page, *paths):
    for language in (*(one for one in LANGUAGES if one != "en"), "en"):
        await page.get_by_role("button", name=say(language, f"desk.language.{language}")).click()
        await expect(page.locator("html")).to_have_attribute("lang", language)
        for path in paths:
            assert (await page.goto(path)).ok
            await page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
            assert await page.evaluate(f"[document.documentElement.scrollWidth, {UNLABELLED}.length]") == [360, 0]


async def test_a_spreadsheet_is_added_and_its_entries_are_rated_corrected_and_switched_off(page, database, archive):
    async def press(name, role="button"):
        await page.get_by_role(role, name=name, exact=True).click()

    async def apply_overrides():
        await archive.apply_overrides()

    async with alongside(build_upload_work(database, archive).run(), keep_doing(apply_overrides, 0.1)):
        await press("Archive", "link")
        await press("Upload a spreadsheet", "link")
        await page.get_by_label("An xlsx").set_input_files({"name": "a.csv", "mimeType": "", "buffer": SHEET.encode()})
        await press("Preview")
        await expect(page.get_by_role("alert")).to_have_text("Choose the column for: Claim, Rating, Publisher.")
        await page.get_by_role("combobox", name="Claim").first.select_option(label="What was said")
        await page.get_by_role("combobox", name="Rating").first.select_option(label="Our call")
        await page.get_by_label("Publisher of the rows").fill("Lanka Checks")
        await press("Preview")
        await expect(page.get_by_text("a.csv, line 5: skipped: no url")).to_be_visible()
        await fits_a_phone_in_every_language(page, page.url)
        await press("Add to the archive")
        await expect(page.get_by_role("status")).to_have_text("Added to the archive")

        await press("Rating words", "link")
        bunkum = page.get_by_role("listitem").filter(has_text="Pure bunkum")
        await bunkum.get_by_label("False").check()
        await bunkum.get_by_role("button").click()
        await expect(bunkum).to_have_count(0)

        await press("Entries", "link")
        await page.get_by_role("searchbox").fill("garlic, dengue")
        await press("Show")
        await press(CLAIM, "link")
        await expect(page.get_by_label("The publisher's: False")).to_be_checked()
        await page.get_by_label("Ours: Misleading").check()
        await page.get_by_label("Country").select_option(label="Sri Lanka")
        await page.get_by_label("Other wordings").fill("El agua de ajo cura el dengue")
        await press("Save")
        (stored,) = await eventually(lambda: archive.containing("Harbour Checks"))
        assert (stored.verdict, stored.country, len(stored.wordings)) == ("misleading", "LK", 1)
        await press("Switch off")
        await expect(page.get_by_role("button", name="Switch on")).to_be_visible()
        assert await archive.get(FactCheck, [stored.url]) == {}
    others = (f"/desk/archive{path}" for path in ("", "/3", "/ratings", "/uploads"))
    await fits_a_phone_in_every_language(page, page.url, *others)
