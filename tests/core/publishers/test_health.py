import pytest
from sqlalchemy import select

from tests.core.publishers.history import read_posts
from tests.stand_ins.publisher import Story
from tipline.core.publishers.health import Collapse, health_of
from tipline.core.publishers.tables import posts


@pytest.mark.parametrize(
    ("newest_first", "collapse"),
    [
        pytest.param("r---------" * 3 + "rrr-" * 10, Collapse(3, 30, 75), id="a fall"),
        pytest.param("r-" * 15 + "rrr-" * 10, None, id="a dip"),
        pytest.param("r" * 40 + "-" * 40, None, id="an older layout"),
        pytest.param("r" + "-" * 29 + "r----" * 10, None, id="seldom rated"),
        pytest.param("r" + "-" * 29 + "r" * 10, None, id="too little history"),
    ],
)
async def test_only_a_steep_fall_among_the_newest_posts_is_a_collapse(database, newest_first, collapse):
    health = await health_of(database, await read_posts(database, "snopes", newest_first))
    assert health.collapse == collapse
    assert ("tipline sources --try snopes" in (health.warning or "")) == bool(collapse)


async def test_a_new_layout_that_hides_the_date_too_is_a_collapse(database):
    await read_posts(database, "snopes", "r" * 30)
    source = await read_posts(database, "snopes", "-" * 30, dated=False)
    assert (await health_of(database, source)).collapse == Collapse(0, 30, 100)


@pytest.mark.parametrize(
    ("claim", "rating", "outcome"),
    [("Peru has closed its ports", "Share this", "unrated"), ("Peru has not closed its ports", "False", "rated")],
)
async def test_only_known_rating_words_count_as_rated(database, site, refresh, claim, rating, outcome):
    site.stories = [Story("ports", "On the ports", reviews={claim: rating})]
    await refresh()
    async with database.reading() as connection:
        assert await connection.scalar(select(posts.c.outcome)) == outcome
