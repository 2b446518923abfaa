"""The team's work in Chromium, at a phone's width."""

from playwright.async_api import expect

from tests.bot.desk import test_browser
from tests.bot.desk.client import PASSWORD
from tests.bot.desk.test_browser import UNLABELLED
from tests.core.digest.week import CASH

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
