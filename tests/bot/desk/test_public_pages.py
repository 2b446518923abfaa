"""The index of verdicts, its feed, its sitemap and its link previews, as a stranger gets them."""

import re
from importlib import import_module

import feedparser
import pytest
from alembic.migration import MigrationContext
from alembic.operations import Operations
from lxml import etree, html
from sqlalchemy import create_engine

from tests.bot.desk.client import signed_in, visiting
from tests.core.digest.week import CASH, SCAM, WATER, a_week
from tests.core.rumours.seen import unverified
from tipline.core.matching.desk_verdicts import DeskVerdict
from tipline.core.text.catalogues import say

PUBLIC = "http://tipline.example"  # Under https, the session's cookie would not travel on loopback.
AID = "El Gobierno dará una ayuda económica de 400 euros a todos"
MARKUP = 'No such "plan" <b>exists</b> & \x0b none ]]> is due.'


@pytest.fixture
async def reader(start_bot, database):
    await a_week(database)
    async with start_bot() as bot, signed_in(bot.address) as desk:
        await desk.publish(1, WATER, "true")
    async with start_bot(public_url=f"{PUBLIC}/") as bot, signed_in(bot.address) as desk:
        await desk.publish(3, AID, "misleading")
        await desk.publish(2, CASH, reason=MARKUP)
        async with visiting(bot.address) as stranger:
            stranger.desk = desk
            yield stranger


async def listed(reader, query=""):
    await reader.get(f"/verdicts?{query}")
    return html.fromstring(reader.page).xpath("//a[@class='claim']/q/text()")


async def test_the_index_is_searched_as_people_type_and_narrowed_by_language(reader, monkeypatch):
    for query, claims in {
        "": [CASH, AID, WATER],
        "language=si": [WATER],
        "language=xx&page=-1": [CASH, AID, WATER],
        "q=“ECONOMICA”, ¿gobierno?": [AID],
        "q=ජල ගාස්තු": [WATER],
        "q=50,000 exists%00": [CASH],
        "q=banks&language=es": [],
        "q=b_nks b%25s nowhere": [],
        f"q={'+'.join(map(str, range(1000)))}": [],
    }.items():
        assert await listed(reader, query) == claims, query
    assert say("en", "desk.public.none") in reader.page
    monkeypatch.setattr("tipline.bot.desk.public_pages.PAGE_SIZE", 2)
    assert await listed(reader, "page=2") == [WATER]


async def test_the_feed_the_sitemap_and_the_previews_link_under_the_public_url(reader):
    feed = feedparser.parse(await reader.bytes_at("/verdicts/feed.xml"))
    assert not feed.bozo and feed.version == "atom10"
    assert [one.title for one in feed.entries] == [
        f"False: “{CASH}”",
        f"{say('es', 'report.verdict.misleading')}: “{AID}”",
        f"{say('si', 'report.verdict.true')}: “{WATER}”",
    ]
    links = [one.link for one in feed.entries]
    assert all(re.fullmatch(rf"{PUBLIC}/verdicts/\w{{12}}", one) for one in links)
    assert f"Sitemap: {PUBLIC}/sitemap.xml" in await reader.get("/robots.txt")
    sitemap = etree.fromstring(await reader.bytes_at("/sitemap.xml"))
    assert [one.text for one in sitemap.iter("{*}loc")] == [f"{PUBLIC}/verdicts", *links]
    await reader.get(f"{links[0].removeprefix(PUBLIC)}?lang=es")
    tags = {one.get("property"): one.get("content") for one in html.fromstring(reader.page).iter("meta")}
    assert (tags["og:title"], tags["og:url"]) == (f"False: “{CASH}”", links[0])
    assert tags["og:description"] == feed.entries[0].summary == " ".join(MARKUP.split())
    (spanish,) = feedparser.parse(await reader.bytes_at("/verdicts/feed.xml?language=es")).entries
    assert spanish.link == links[1]


async def test_a_retraction_leaves_the_index_and_the_sitemap_and_replaces_its_feed_entry(reader):
    before = feedparser.parse(await reader.bytes_at("/verdicts/feed.xml")).entries[1]
    await reader.desk.get("/desk/rumours/3")
    await reader.desk.post("/desk/rumours/3/retract", why="Our source was forged.")
    after = feedparser.parse(await reader.bytes_at("/verdicts/feed.xml")).entries[0]
    assert after.id == before.id and after.updated > before.updated
    assert after.title.startswith(say("es", "desk.retracted"))
    assert await listed(reader) == [CASH, WATER] and after.link not in await reader.get("/sitemap.xml")
    page = await reader.get(after.link.removeprefix(PUBLIC))
    assert f'og:title" content="{after.title}' in page and "noindex" in page


async def test_a_wrong_address_gets_a_page_and_a_badly_copied_one_its_verdict(reader):
    for path in ("/", "/verdict", "/verdicts/0123456789ab", "/verdicts/abc", "/verdicts/a/b", "/desk/nowhere"):
        page = await reader.get(f"{path}?lang=es")
        assert reader.status == 404 and "Página no encontrada" in page and 'href="/verdicts?lang=es"' in page
    await reader.get("/verdicts/")
    path = re.search(r"/verdicts/([0-9a-f]{12})", reader.page)
    for copied in (f"{path[0]}).", f"{path[0]}/", f"/verdicts/{path[1].upper()}"):
        assert CASH in await reader.get(copied) and reader.path == path[0]
    assert "<html" not in await reader.get("/api/v1/nowhere") and reader.status == 404


def test_verdicts_and_scams_from_before_the_upgrade_are_found():
    migration = import_module("tipline.core.storage.migrations.versions.0020_digest_and_index")
    given = {"url": PUBLIC, "desk": "Desk", "reason": "No.", "sources": (), "language": "es", "date": "2026-01-05"}
    verdict = DeskVerdict(claim=AID, verdict="false", **given)
    checks = (unverified(CASH, cautions=SCAM), unverified('"kind":"scam"'))
    with create_engine("sqlite://").begin() as connection:
        run = connection.exec_driver_sql
        run("CREATE TABLE desk_verdicts AS SELECT 'a' slug, ? body", (verdict.model_dump_json(),))
        run("CREATE TABLE variants (id, result)")
        run("INSERT INTO variants VALUES (?, ?)", [*enumerate(one.model_dump_json() for one in checks)])
        run("CREATE TABLE rumour_sightings AS SELECT id variant_id FROM variants")
        with Operations.context(MigrationContext.configure(connection)):
            migration.upgrade()
        assert run("SELECT scam FROM rumour_sightings").scalars().all() == [1, 0]
        listed = run("SELECT language, folded, stands, date(changed_at) FROM desk_verdicts").one()
    assert listed == ("es", verdict.listing()["folded"], 1, "2026-01-05")


async def test_a_feed_with_no_verdict_is_still_a_feed(desk):
    feed = feedparser.parse(await desk.bytes_at("/verdicts/feed.xml"))
    assert (feed.bozo, feed.entries, feed.feed.title) == (False, [], "Verdicts · Harbour Checks")
