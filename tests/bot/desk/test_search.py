import pytest

from tests.core.rumours.seen import queued, sight, unverified

CLAIMS = ("Papaya leaf juice cures dengue", "Bread costs 3 rupees 🍞", "Don’t drink the tap water", "An old rumour")


@pytest.fixture(autouse=True)
async def seen(database):
    for claim, days_ago in zip(CLAIMS, (0, 0, 0, 20), strict=True):
        await sight(database, unverified(claim), days_ago=days_ago)


async def test_punctuation_and_quotes_do_not_spoil_a_search(database):
    wanted = dict.fromkeys(("papaya,", '"papaya leaf"', "“Papaya”", "¿dengue?", "'juice', cures."), 1)
    wanted |= {"3": 2, "🍞": 2, "don't": 3, "#3": 3, " # 3,": 3, "https://desk.example/desk/rumours/3": 3}
    for typed, number in wanted.items():
        assert [row.id for row in await queued(database, words=typed)] == [number], typed
    assert not await queued(database, words="%") and not await queued(database, words="#99")


async def test_a_number_finds_its_rumour_outside_the_period(desk):
    assert CLAIMS[3] in await desk.get("/desk?q=%234") and desk.path == "/desk/rumours/4"
    await desk.get("/desk?q=%2399")
    assert (desk.status, desk.path) == (200, "/desk")
