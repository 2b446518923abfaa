import asyncio
import gzip
import json
import threading

import pytest

from tests.stand_ins.publisher import STORY, Publisher, Story, page, review
from tipline.core.publishers.post_reader import PostReader

PAGED = ["feed", "wordpress", "listing"]


def stories(numbers, days_old=0):
    return [Story(f"town-{n}", f"No, the mayor did not close school {n} in Galle", days_old) for n in numbers]


@pytest.mark.parametrize("kind", [*PAGED, "sitemap"])
async def test_every_reader_backfills_and_then_asks_only_whether_anything_changed(site, refresh, held, kind):
    site.stories = stories(range(7), days_old=3)
    first = await refresh(kind)
    assert (first.found, first.new, first.failed, first.error) == (7, 7, 0, None)
    check = next(entry for entry in await held() if entry.url == site.link("town-6"))
    assert (check.claim, check.verdict) == ("The mayor did close school 6 in Galle", "false")
    assert (check.publisher, check.language, check.rating_inferred) == ("The Desk", "en", True)
    assert (check.date, check.image) == (site.stories[6].published.date(), f"{site.url}/town-6.jpg")
    site.requests.clear()
    assert (await refresh(kind)).error is None
    assert [request.status for request in site.requests] == [304]


@pytest.mark.parametrize("kind", PAGED)
async def test_a_limited_run_is_resumed_without_reading_anything_twice(site, refresh, kind):
    site.stories = stories(range(7))
    assert [(await refresh(kind, limit=2)).new for _ in range(5)] == [2, 2, 2, 1, 0]
    assert len(site.asked("/checks/")) == 7


async def test_a_cancelled_run_is_resumed(site, refresh, held):
    site.stories = stories(range(7))
    read = []
    run = asyncio.create_task(refresh(progress=lambda: read.append(1) or (len(read) == 4 and run.cancel())))
    with pytest.raises(asyncio.CancelledError):
        await run
    assert (await refresh()).new == 3
    assert len(await held()) == 7


async def test_posts_that_passed_the_first_page_between_visits_are_caught_up(site, refresh):
    site.stories = stories(range(12))
    await refresh()
    site.stories[:0] = stories(range(20, 25))
    site.requests.clear()
    tally = await refresh()
    assert (tally.found, tally.new, tally.known) == (9, 5, 4)
    assert [path for path, _ in site.asked("/feed")] == ["/feed", "/feed?page=2", "/feed?page=3"]


async def test_backfill_stops_at_its_horizon(site, refresh):
    site.stories = stories(range(4)) + stories(range(4, 12), days_old=40)
    assert (await refresh(backfill_days=30)).new == 4
    assert not site.asked("/feed?page=4")


async def test_backfill_ends_on_a_site_that_ignores_page_numbers(site, refresh):
    site.stories = stories(range(3))
    assert (await refresh(more=site.url + "/feed?ignored={page}")).new == 3
    assert len(site.asked("/feed")) == 3


async def test_a_sitemap_index_is_followed_past_a_broken_member(site, refresh):
    site.stories = stories(range(2))
    members = {"/broken.xml": site.stories[0].published, "/a.xml.gz": "", "/old.xml": "2001-01-01", "/sitemap.xml": ""}
    site.answers["/a.xml.gz"] = gzip.compress(site.sitemap(site.stories).encode())
    site.answers["/sitemap.xml"] = "<sitemapindex>{}</sitemapindex>".format(
        "".join(f"<sitemap><loc>{path}</loc><lastmod>{at}</lastmod></sitemap>" for path, at in members.items())
    )
    tally = await refresh("sitemap")
    assert (tally.new, tally.error) == (2, f"{site.url}/broken.xml answered HTTP 404.")
    assert not site.asked("/old.xml")


def index_of(*paths):
    return "<sitemapindex>{}</sitemapindex>".format("".join(f"<sitemap><loc>{at}</loc></sitemap>" for at in paths))


async def test_a_back_catalogue_is_read_newest_first_and_resumed(site, refresh):
    site.stories = [story for days in range(4) for story in stories([days], days_old=days)]
    site.answers = {
        "/sitemap.xml": index_of("/posts-9.xml", "/posts-10.xml", "/tags-11.xml"),
        "/posts-9.xml": "<urlset>{}</urlset>".format("".join(f"<url><loc>/checks/town-{n}/</loc></url>" for n in "32")),
        "/posts-10.xml": site.sitemap(site.stories[1::-1]),
    }
    assert [(await refresh("sitemap", sitemaps="/posts-", limit=1)).new for _ in range(5)] == [1, 1, 1, 1, 0]
    assert site.asked("/checks/") == [(f"/checks/town-{n}/", 200) for n in range(4)]
    assert not site.asked("/tags")
    assert "None of the 3 sitemaps" in (await refresh("sitemap", sitemaps="/moved-")).error


async def test_a_back_catalogue_leaves_what_its_source_has_listed(site, refresh):
    site.stories = stories(range(5), days_old=200)
    await refresh(more="")
    tally = await refresh("sitemap", name="old", catalogue_of="desk")
    assert (tally.new, tally.known, tally.warning) == (2, 3, None)
    assert len(site.asked("/checks/")) == 5


async def test_news_with_its_text_in_the_listing_is_never_rated_and_needs_no_page(site, refresh, held):
    text = "අද දිවයිනේ ප්‍රදේශ කිහිපයකට තද වැසි ඇති විය හැකි බව කාලගුණවිද්‍යා දෙපාර්තමේන්තුව පවසයි."
    site.answers["/api"] = json.dumps([{"id": 7, "head": "හෙට දිවයිනේ සියලු පාසල් වසන්නේ නැත", "story": f"<p>{text}</p>"}])
    fields = {"url": "/checks/{id}", "title": "{head}", "text": "{story}", "image": "/img/{picture}"}
    await refresh("json", fields=fields, news=True, more="")
    (article,) = await held()
    assert (article.kind, article.text, article.language, article.image) == ("article", text, "si", None)
    assert not site.asked("/checks/")


def element(url, rating, written="2026-01-01", claim="Garlic water cures dengue fever"):
    return {"dateCreated": written, "item": [review(claim, rating, url)]}


async def test_data_commons_gives_only_allowed_publishers_and_their_latest_record(site, refresh, held):
    elements = [
        element("https://www.desk.example/garlic", "Misleading", "2026-02-01"),
        element("https://www.desk.example/garlic", "False", claim="Garlic cures dengue"),
        element("https://notdesk.example/spam", "True"),
        element("https://desk.example.spam.example/", "True"),
        element("https://desk.example/telugu", "False", claim="వెల్లుల్లి నీరు డెంగ్యూను నయం చేస్తుంది"),
        element(
            "https://desk.example/pt", "Falso", claim="Não é verdade que a água com alho cura a dengue em três dias"
        ),
        {"item": None},
        {"item": [{"@type": "MediaReview"}]},
    ]
    site.answers["/data.json"] = json.dumps({"dataFeedElement": elements})
    tally = await refresh("datacommons", hosts={"desk.example": "Listed Name"})
    assert (tally.found, tally.new, tally.skipped) == (3, 1, 2)
    assert [(check.rating, check.publisher) for check in await held()] == [("Misleading", "Listed Name")]


async def test_a_data_commons_file_that_is_cut_short_is_an_error_and_is_fetched_again(site, refresh):
    whole = json.dumps({"dataFeedElement": [element("https://desk.example/garlic", "False")]})
    site.answers["/data.json"] = whole[:-2]
    for _ in range(2):
        assert "cut short" in (await refresh("datacommons", hosts={"desk.example": "Desk"})).error


async def test_robots_txt_is_obeyed_for_pages_and_listings(site, refresh):
    site.stories = stories(range(2))
    site.answers["/robots.txt"] = "User-agent: tipline\nDisallow: /checks/town-1\nDisallow: /list"
    tally = await refresh()
    assert (tally.new, tally.failed) == (1, 1)
    assert (await refresh("listing")).error == f"robots.txt does not allow {site.url}/list."
    assert site.asked("/checks/town-1") == site.asked("/list") == []
    assert len(site.asked("/robots.txt")) == 1


async def test_nothing_is_fetched_while_robots_txt_fails(site, refresh):
    site.answers["/robots.txt"] = 500
    assert "HTTP 500" in (await refresh()).error
    assert len(site.requests) == 1


async def test_a_crawl_delay_spaces_requests(site, refresh):
    site.stories = stories(range(2))
    site.answers["/robots.txt"] = "User-agent: *\nCrawl-delay: 0.3"
    await refresh()
    times = [request.at for request in site.requests]
    # Requests leave on time but may arrive late, so only their distance from the first is certain.
    assert len(times) == 5
    assert all(at - times[0] >= 0.29 * place for place, at in enumerate(times))


@pytest.mark.parametrize(
    "answers", [{"/robots.txt": "User-agent: *\nCrawl-delay: 3600"}, {"/feed": (429, {"Retry-After": "3600"})}]
)
async def test_a_long_pause_holds_for_later_runs(site, refresh, answers):
    site.answers = answers
    await refresh()
    site.requests.clear()
    assert "no request in the next 60 minutes" in (await refresh()).warning
    assert not site.requests


async def test_a_listing_cannot_send_us_to_another_private_origin(site, refresh):
    async with Publisher() as other:
        site.answers["/list"] = f'<html><a href="{other.link("a")}">Read</a></html>'
        assert "TIPLINE_ALLOW_HOSTS" in (await refresh("listing", more="")).error
        assert not other.requests


@pytest.mark.parametrize(
    ("kind", "path", "answer", "cause"),
    [
        ("feed", "/feed", 403, "answered HTTP 403"),
        ("feed", "/feed", page("Our new site"), "is not an RSS or Atom feed"),
        ("feed", "/feed", "<rss version='2.0'><channel></channel></rss>", "lists no posts"),
        ("listing", "/list", page("Our new site"), "fits the source's `links`"),
        ("sitemap", "/sitemap.xml", page("Our new site"), "is not a sitemap"),
        ("sitemap", "/sitemap.xml", "<urlset></urlset>", "lists no posts"),
    ],
)
async def test_a_changed_listing_is_an_error_until_it_is_mended(site, refresh, kind, path, answer, cause):
    site.stories, site.answers[path] = stories([1]), answer
    for _ in range(2):
        assert cause in (await refresh(kind)).error
    site.answers.clear()
    assert (await refresh(kind)).error is None


@pytest.mark.parametrize(
    "answer", [403, page("Just a moment...", STORY), "<html><body></body></html>", (302, {"Location": "/"})]
)
async def test_posts_with_nothing_readable_are_an_error_and_are_tried_again(site, refresh, held, answer):
    site.stories = stories(range(8))
    site.answers = {f"/checks/{story.slug}/": answer for story in site.stories} | {"/": page("All of the news today")}
    tally = await refresh()
    assert (tally.failed, tally.known, await held()) == (5, 0, [])
    assert "Posts are listed, but the last 5 could not be read" in tally.error
    site.answers.clear()
    tally = await refresh()
    assert (tally.new, tally.error) == (8, None)


async def test_the_listings_own_text_serves_while_pages_are_refused(site, refresh):
    site.stories = stories(range(6))
    site.answers = {f"/checks/{story.slug}/": 403 for story in site.stories}
    tally = await refresh("wordpress")
    assert (tally.new, tally.error) == (6, None)
    assert "only its listing" in tally.warning


async def test_a_listing_that_has_stopped_is_pointed_out(site, refresh):
    site.stories = stories([1], days_old=200)
    assert "newest post is from" in (await refresh()).warning


async def test_a_publisher_whose_ratings_have_vanished_is_pointed_out(site, refresh):
    site.stories = [Story(f"post-{n}", "What we know about the floods") for n in range(30)]
    assert (await refresh("sitemap")).warning == "None of its last 30 posts gave a rating."


async def test_the_background_keeps_to_the_schedule_but_goes_on_with_the_backfill(site, refresh):
    site.stories = stories(range(5))
    await refresh(limit=1)
    assert (await refresh(background=0)).new == 0
    assert (await refresh(background=600)).new == 4
    assert site.asked("/feed").count(("/feed", 304)) == 0


async def test_pages_are_parsed_off_the_event_loop_and_one_that_crashes_stops_nothing(site, refresh, monkeypatch):
    site.stories, threads, fetched = stories(range(2)), [], PostReader.fetched

    def crashing_once(*arguments):
        threads.append(threading.current_thread())
        return fetched(*arguments) if len(threads) > 1 else [][0]

    monkeypatch.setattr(PostReader, "fetched", crashing_once)
    tally = await refresh()
    assert (tally.new, tally.failed) == (1, 1)
    assert threading.current_thread() not in threads
