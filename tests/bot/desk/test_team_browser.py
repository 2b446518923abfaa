"""The team's work in Chromium, at a phone's width."""

from playwright.async_api import expect

from tests.bot.desk import test_browser
from tests.bot.desk.client import PASSWORD
from tests.bot.desk.test_browser import UNLABELLED
from tests.bot.stored import rows
from tests.core.digest.week import CASH
from tests.waiting import eventually
from tipline.bot.desk.accounts import Accounts
from tipline.bot.desk.roles import Role
from tipline.core.rumours.team.tables import drafts

page = test_browser.page


async def test_rumours_are_triaged_by_shortcuts(page):
    first = page.locator("[data-rumour]").first
    await shortcuts_ready(page)
    await page.keyboard.type("ja")
    await expect(first).to_contain_text("Assigned to ana")
    await expect(page.get_by_role("link", name=CASH)).to_be_focused()
    await page.keyboard.type("xjxtBanks, jokes\n")
    await expect(page.locator(".tag")).to_have_text(["banks", "jokes"] * 2)
    await shortcuts_ready(page)
    await page.keyboard.type("js")
    await expect(page.get_by_role("link", name=CASH)).to_have_count(0)
    await shortcuts_ready(page)
    await page.keyboard.type("?")
    await page.get_by_label("Use shortcuts").uncheck()
    await page.keyboard.type("j")
    await expect(page.get_by_label("Use shortcuts")).to_be_focused()


async def test_what_is_typed_outlives_the_page_and_the_session_and_a_colleague_approves_it(page, ben):
    await page.get_by_role("link", name=CASH).click()
    reason = page.get_by_label("Reason").first
    await reason.wait_for()
    await shortcuts_ready(page)
    await reason.fill("The banks deny it.")
    await expect(page.get_by_role("status")).to_have_text("Draft saved.")
    await page.reload()
    await expect(reason).to_have_value("The banks deny it.")
    await page.context.clear_cookies()
    await page.get_by_role("radio", name="False").check()
    await page.get_by_label("Sources").fill("https://bank.example/notice")
    await page.get_by_role("button", name="Publish").click()
    await sign_in(page, "ana")
    await expect(page.get_by_label("Sources")).to_have_value("https://bank.example/notice")
    await page.get_by_role("button", name="Send for review").click()
    await page.get_by_role("button", name="Sign out").click()
    await sign_in(page, "ben")
    await page.get_by_role("link", name="In review").click()
    await page.get_by_role("link", name=CASH).click()
    await expect(page.get_by_text("ana sent a verdict for review on")).to_be_visible()
    await shortcuts_ready(page)
    await page.keyboard.type("nChecked the notice.")
    await page.get_by_role("button", name="Add the note").click()
    await page.get_by_role("button", name="Publish").click()
    await expect(page.get_by_text("approved a colleague's verdict")).to_be_visible()


async def test_words_typed_just_before_a_preview_are_in_the_draft(page, database):
    await page.goto("/desk/rumours/2")
    await page.evaluate("window.setTimeout = () => 1")  # The pause after typing never ends.
    await page.get_by_role("radio", name="False").check()
    await page.get_by_label("Reason").fill("The banks deny it.")
    await page.get_by_label("Sources").fill("https://bank.example/notice")
    await page.get_by_text("The reason in other languages").click()
    await page.get_by_label("Español").fill("Los bancos lo niegan.")
    await page.get_by_role("button", name="Preview: Español").click()
    await expect(page.locator("#preview")).to_contain_text("Los bancos lo niegan.")
    await eventually(lambda: rows(database, drafts))
    await page.goto("/desk/rumours/2")
    await expect(page.get_by_label("Español")).to_have_value("Los bancos lo niegan.")


async def test_a_viewer_reads_the_verdict_form_and_cannot_type_in_it(page, desk, database):
    await desk.publish(2, CASH, reason="The banks deny it.")
    await Accounts(database).set_role("ana", Role.VIEWER)
    await page.goto("/desk/rumours/2")
    await expect(page.get_by_label("Reason")).to_have_value("The banks deny it.")
    await expect(page.locator("textarea:enabled")).to_have_count(0)


async def test_on_a_phone_the_menu_is_one_row_and_reaches_its_last_page(page):
    tops = await page.locator("nav a").evaluate_all("links => links.map(one => one.offsetTop)")
    assert len(tops) > 10 and len(set(tops)) == 1
    await page.get_by_role("link", name="Team").click()
    await expect(page.get_by_role("heading", level=1)).to_have_text("Team")


async def test_the_teams_forms_fit_a_phone_in_every_language(page, ben):
    for language in ("es", "si"):
        await page.locator(f"footer button[lang={language}]").click()
        await expect(page.locator("html")).to_have_attribute("lang", language)
        for path in ("/desk", "/desk/rumours/2", "/desk/team"):
            await page.goto(path)
            await page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
            assert await page.evaluate(f"[document.documentElement.scrollWidth, {UNLABELLED}.length]") == [360, 0]


async def shortcuts_ready(page):
    await expect(page.get_by_text("Keyboard shortcuts")).to_be_visible()


async def sign_in(page, name):
    await page.get_by_label("Name").fill(name)
    await page.get_by_label("Password").fill(PASSWORD)
    await page.get_by_role("button", name="Sign in").click()
