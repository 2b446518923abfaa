import re

from tests.waiting import eventually
from tipline.core.domain.entries import Article, FactCheck
from tipline.core.domain.message import Message
from tipline.core.publishers.stated_claims import with_rated_claim

PATH = "/desk/unrated"
HOAX, DENIAL = "රජය සහල් ආනයනය තහනම් කර ඇත", "රජය සහල් ආනයනය තහනම් කර නැහැ!"
REVIEW = FactCheck(url="https://desk.example/rice", claim=DENIAL, rating="අසත්‍යයි", verdict="false", publisher="Desk")
POST = Article(url="https://desk.example/a", title="On <b>garlic</b>", text="We looked.", tier=1, awaits_rating=True)


async def waiting(desk):
    await desk.get(PATH)
    return re.findall(r'name="change" value="(\d+)"', desk.page)


async def test_a_claim_in_doubt_lends_nothing_until_an_editor_states_it(desk, checker, working):
    await checker.archive.add([with_rated_claim(REVIEW)])
    for text in (HOAX, DENIAL):
        assert (await checker.check(Message(text))).verdict == "unverified"
    (change,) = await waiting(desk)
    await desk.post(PATH, change=change, claim=HOAX, verdict="false")
    await eventually(lambda: checker.archive.exact(texts=[HOAX]))
    check = await checker.check(Message(HOAX))
    assert (check.verdict, check.decided_by.rating) == ("false", REVIEW.rating)
    assert await waiting(desk) == []
    assert "rated a publisher's post" in await desk.get("/desk/history")


async def test_a_form_that_is_incomplete_or_overtaken_does_nothing(desk, checker):
    await checker.archive.add([POST])
    (change,) = await waiting(desk)
    assert "<b>garlic" not in desk.page
    for claim, verdict in (("", "false"), ("Garlic cures it", "no_claim"), ("garlic " * 100, "false")):
        assert "Give a claim" in await desk.post(PATH, change=change, claim=claim, verdict=verdict)
        assert await waiting(desk) == [change]
    await desk.post(PATH, change=change, dismiss=1)
    assert "This has changed" in await desk.post(PATH, change=change, claim="Garlic cures it", verdict="true")
    assert await waiting(desk) == [] and [entry async for entry in checker.archive.entries()] == [POST]
