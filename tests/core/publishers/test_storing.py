import json

import pytest

from tests.stand_ins.publisher import STORY, Story, page, review
from tipline.core.archive.unrated import close, listed, queue_rating, rated
from tipline.core.archive.unrated_entries import UnratedEntries
from tipline.core.domain.entries import Article, FactCheck, Published
from tipline.core.domain.verdict import Verdict

CLAIM = "Garlic water cures dengue fever"
DEBUNK = "No, garlic water does not cure dengue fever"


@pytest.fixture
def story(site):
    site.stories = [Story("garlic", DEBUNK)]
    return site.stories[0]


@pytest.fixture
def ratings(held):
    async def of_all():
        return [getattr(entry, "rating", "article") for entry in await held()]

    return of_all


def operators(url, **keys):
    return FactCheck(
        **{"url": url, "claim": CLAIM, "rating": "Half true", "verdict": "misleading", "publisher": "Us"} | keys
    )


async def test_a_correction_that_no_listing_announces_is_found_later(site, story, refresh, ratings, days_later):
    story.reviews = {CLAIM: "False"}
    await refresh()
    days_later(2)
    assert (await refresh()).known == 1
    assert site.asked("/checks/")[-1][1] == 304
    story.reviews = {CLAIM: "Misleading"}
    days_later(5)
    assert (await refresh()).updated == 1
    assert await ratings() == ["Misleading"]


async def test_an_old_post_is_read_again_only_when_its_listing_changes(site, story, refresh, ratings, days_later):
    story.days_old, story.category = 400, "false-health"
    categories = {"false*": "False", "misleading*": "Misleading"}
    await refresh("wordpress", categories=categories)
    days_later(500)
    await refresh("wordpress", categories=categories)
    assert len(site.asked("/checks/")) == 1
    story.category = "misleading-health"
    await refresh("wordpress", categories=categories)
    assert await ratings() == ["Misleading"]


async def test_a_post_is_an_article_or_a_fact_check_but_never_both(story, refresh, ratings):
    for title, expected in (("What we know about garlic", "article"), (DEBUNK, "False"), ("On garlic", "article")):
        story.title = title
        await refresh()
        assert await ratings() == [expected]


async def test_a_headline_withdrawn_after_it_left_the_feed_loses_its_rating(site, story, refresh, ratings, days_later):
    await refresh()
    site.stories = [Story("other", "What we know about the floods")]
    site.answers["/checks/garlic/"] = page(f"Retracted: {DEBUNK}")
    days_later(2)
    await refresh()
    assert await ratings() == ["article", "article"]


@pytest.mark.parametrize("answer", [404, page("Page not found")])
async def test_a_page_that_vanishes_keeps_its_entry(site, story, refresh, ratings, days_later, answer):
    await refresh()
    site.answers["/checks/garlic/"] = answer
    days_later(2)
    assert (await refresh()).failed == 1
    assert await ratings() == ["False"]


async def test_claims_come_and_go_on_a_page_with_several(story, refresh, held):
    for version, claims in enumerate(([CLAIM], [CLAIM, "Papaya leaves cure dengue"], ["Papaya leaves cure dengue"])):
        story.reviews, story.modified = dict.fromkeys(claims, "False"), str(version)
        await refresh("wordpress")
        assert sorted(check.claim for check in await held()) == claims


async def test_markup_that_is_dropped_is_not_replaced_by_the_headline(story, refresh, ratings):
    story.reviews = {CLAIM: "Misleading"}
    await refresh()
    story.reviews = {}
    for story.title in (DEBUNK + " in children", "On garlic"):
        await refresh()
        assert await ratings() == ["Misleading"]


@pytest.mark.parametrize("keys", [{}, {"rating_inferred": True, "claim_model_written": True}])
@pytest.mark.parametrize("title", [DEBUNK, "On garlic"])
async def test_a_headline_never_overrules_an_operator(site, story, refresh, archive, held, title, keys):
    story.title, story.category = title, "false"
    own = operators(site.link("garlic").rstrip("/"), **keys)
    await archive.add([own])
    assert (await refresh(categories={"false": "False"})).known == 1
    assert await held() == [own]


async def test_an_operators_edit_stands_until_the_publisher_corrects(site, story, refresh, archive, ratings):
    story.reviews = {CLAIM: "False"}
    await refresh()
    await archive.add([operators(site.link("garlic")), operators(site.link("garlic") + "#2", claim="Salt cures it")])
    story.title = "Garlic and dengue"
    await refresh()
    assert await ratings() == ["Half true", "Half true"]
    story.title, story.reviews = "Garlic and dengue, corrected", {CLAIM: "True"}
    await refresh()
    assert await ratings() == ["Half true", "True"]


async def test_an_operators_article_is_left_as_it_is(site, story, refresh, archive, held):
    story.title = "What we know about garlic"
    own = Article(url=site.link("garlic"), text=STORY, tier=1)
    await archive.add([own])
    await refresh()
    assert await held() == [own]


@pytest.mark.parametrize(("on_page", "at_first"), [({}, "Misleading"), ({CLAIM: "Hoax"}, "Hoax")])
async def test_data_commons_outranks_a_headline_and_brings_corrections(site, story, refresh, held, on_page, at_first):
    story.reviews = on_page
    await refresh()
    for rating, expected in (("Misleading", at_first), ("True", "True")):
        item = [review(CLAIM, rating, site.link("garlic").rstrip("/"))]
        site.answers["/data.json"] = json.dumps({"dataFeedElement": [{"item": item}]})
        await refresh("datacommons", name="commons", hosts={"127.0.0.1": "The Desk"})
        (check,) = await held()
        assert (check.rating, check.image) == (expected, f"{site.url}/garlic.jpg")


async def test_mending_a_source_reads_its_posts_again(site, story, refresh, ratings):
    story.title, story.category = "Does garlic water cure dengue fever?", "bogus"
    await refresh()
    assert await ratings() == ["article"]
    await refresh(categories={"bogus": "False"})
    assert await ratings() == ["False"]


async def test_an_editors_rating_stands_until_the_publisher_changes_its_own(story, refresh, database, archive, held):
    story.title = "Garlic water does not cure dengue fever"
    story.reviews = {story.title: "False"}
    await refresh("wordpress")
    assert [(entry.kind, getattr(entry, "verdict", None)) for entry in await held()] == [
        ("fact_check", None),
        ("article", None),
    ]
    async with database.writing() as connection:
        (waiting,) = await listed(connection, 0, 9)
        await queue_rating(connection, await close(connection, waiting.change), CLAIM, Verdict.FALSE)
    await UnratedEntries(database, archive).store_editor_ratings()
    story.text, story.modified = f"{STORY} We have mended a link.", "1"
    await refresh("wordpress")
    (check,) = await held()
    assert (check.claim, check.verdict, check.as_published.claim) == (CLAIM, "false", story.title)
    story.reviews, story.modified = {CLAIM: "Misleading"}, "2"
    await refresh("wordpress")
    assert [check.verdict for check in await held()] == ["misleading"]


async def test_a_models_reading_falls_when_the_post_changes(story, refresh, database, archive, ratings):
    story.title, unrated = "On garlic", UnratedEntries(database, archive)
    await refresh("wordpress")
    taken, published = await unrated.take_for_model(), Published(claim=story.title, verdict=None, read_by="model")
    await unrated.save_reading(taken, rated(taken.entry, CLAIM, Verdict.FALSE, published))
    story.modified = "1"
    await refresh("wordpress")
    assert await ratings() == ["false"]
    story.text, story.modified = f"We withdraw our rating. {STORY}", "2"
    await refresh("wordpress")
    assert await ratings() == ["article"] and await unrated.any_for_model()


async def test_a_feeds_claim_in_doubt_does_not_replace_what_the_page_gave(site, story, refresh, held):
    await refresh()
    item = [review("Garlic water does not cure dengue fever", "False", site.link("garlic"))]
    site.answers["/data.json"] = json.dumps({"dataFeedElement": [{"item": item}]})
    await refresh("datacommons", name="commons", hosts={"127.0.0.1": "The Desk"})
    assert [(check.claim, check.verdict) for check in await held()] == [(CLAIM, "false")]
