"""One click gives a rumour a fact-check that its check came near. No model is loaded."""

import re

import pytest

from tests.bot.stored import hold, rows
from tests.core.digest.week import CASH, OLD_HOAX
from tests.core.reports import samples
from tests.core.rumours.seen import fresh, queued, sight
from tipline.core.archive.keys import text_key
from tipline.core.matching.desk_rulings import DeskRulings
from tipline.core.matching.tables import desk_verdicts

LEMON = "Warm water with lemon gets rid of dengue overnight"
UNRATED = OLD_HOAX.model_copy(update={"url": "https://checks.example/unrated", "verdict": None})
OFFERED = re.compile(r'name="url" value="(.*?)"')


async def near(database, text, *urls):
    await sight(database, fresh(samples.open_alert("en", claim=text, related=(), recent=False, candidates=urls)))


async def answers(database, text=LEMON):
    """The queue's verdicts by rumour, and the fact-check that matching must give the wording."""
    ruled = (await DeskRulings(database).on(text_key(text))).fact_check
    return {row.id: row.verdict for row in await queued(database)}, ruled and ruled.url


@pytest.fixture(autouse=True)
async def rumour(database):
    await hold(database, OLD_HOAX)
    await hold(database, UNRATED)
    await near(database, LEMON, UNRATED.url, "https://checks.example/gone", OLD_HOAX.url)


async def attach(desk, rumour_id=1, url=OLD_HOAX.url, shown=1):
    await desk.get(f"/desk/rumours/{rumour_id}")
    return await desk.post(f"/desk/rumours/{rumour_id}/attach", url=url, shown=shown)


async def test_an_attached_fact_check_answers_until_it_is_marked_as_wrong(desk, database):
    assert OFFERED.findall(await desk.get("/desk/rumours/1")) == [OLD_HOAX.url]
    page = await attach(desk)
    assert "attached a fact-check" in page and "This match is wrong" in page and not OFFERED.search(page)
    assert await answers(database) == ({1: "false"}, OLD_HOAX.url)
    await desk.post("/desk/rumours/1/unmatch", wrong=1)
    assert await answers(database) == ({2: "unverified"}, None)


async def test_it_joins_the_rumour_that_has_the_fact_check(desk, database):
    await sight(database, fresh(samples.debunked()))
    await attach(desk)
    assert desk.path == "/desk/rumours/2" and await answers(database) == ({2: "false"}, OLD_HOAX.url)
    await desk.post("/desk/rumours/2/unmatch", wrong=1)
    assert await answers(database) == ({2: "false", 3: "unverified"}, None)


async def test_the_desks_verdict_overrules_it_until_that_is_retracted(desk, database):
    await attach(desk)
    await desk.publish(1, LEMON, "misleading")
    assert (await answers(database))[0] == {1: "misleading"}
    await desk.post("/desk/rumours/1/retract", why="The publisher was right.")
    assert await answers(database) == ({1: "false"}, OLD_HOAX.url)


async def test_a_verdict_of_the_desks_can_be_attached_and_ends_with_its_retraction(desk, database):
    await near(database, CASH)
    await desk.publish(2, CASH)
    (url,) = [row.url for row in await rows(database, desk_verdicts)]
    await attach(desk, url=url)
    assert await answers(database) == ({2: "false"}, url)
    await desk.post("/desk/rumours/2/retract", why="It was too early to say.")
    assert await answers(database) == ({2: "unverified"}, None)


async def test_a_wording_that_the_editor_did_not_see_is_not_covered(desk, database):
    await near(database, CASH)
    await desk.post("/desk/rumours/1/merge", other=2)
    await attach(desk)
    verdicts, ruled = await answers(database, CASH)
    assert desk.status == 422 and (verdicts, ruled) == ({1: "unverified"}, None)


@pytest.mark.parametrize("url", [UNRATED.url, "https://checks.example/gone", ""])
async def test_only_a_rated_fact_check_of_the_archive_is_attached(desk, database, url):
    await attach(desk, url=url)
    assert desk.status == 422 and await answers(database) == ({1: "unverified"}, None)


async def test_a_page_that_someone_has_overtaken_attaches_nothing(desk, database):
    await desk.publish(1, LEMON, "misleading")
    await attach(desk)
    assert desk.status == 422 and (await answers(database))[0] == {1: "misleading"}
