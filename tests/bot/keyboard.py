"""Using a page without a mouse."""

import pytest


async def tab_to(page, target):
    await target.wait_for()
    for _ in range(40):
        await page.keyboard.press("Tab")
        if await target.evaluate("one => one === document.activeElement"):
            return
    pytest.fail(f"The keyboard never reached {target}")
