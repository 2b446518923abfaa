import datetime
import json

import pytest

from tests.core.web_search.samples import GASOLINA, INDHANA, LEAD, PETROL, SEARXNG, TITLE, result, urls
from tests.stand_ins import search_services as services
from tests.stand_ins.internet import as_json, html, status, story
from tipline.core.domain.verdict import Verdict
from tipline.core.web_search.query import Found, SearchQuery

SINHALA_TITLE = "පෙට්‍රල් මිල ඉහළට"
SINHALA_LEAD = "අද මධ්‍යම රාත්‍රියේ සිට පෙට්‍රල් ලීටරයක මිල රුපියල් 20කින් ඉහළ යන බව ඛනිජ තෙල් සංස්ථාව පවසයි."
SNOPES = "http://www.snopes.com/fact-check/petrol-price-rupees/"
FACTSEEKER = "http://factseeker.lk/wp-json/wp/v2/news"
SEARCH_PAGES = {
    "Newtral": ("http://www.newtral.es/", "/{}/20240305/", GASOLINA),
    "Snopes": ("http://www.snopes.com/search/", "/fact-check/{}/", PETROL),
    "PolitiFact": ("http://www.politifact.com/search/", "/factchecks/2024/mar/05/posts/{}/", PETROL),
    "FactCheck.org": ("http://www.factcheck.org/", "/2024/03/{}/", PETROL),
}
FEEDS = {
    "Lankadeepa": ("http://www.lankadeepa.lk/rss/latest_news/1", INDHANA),
    "Ada Derana Sinhala": ("http://sinhala.adaderana.lk/rsshotnews.php", INDHANA),
    "Ada Derana": ("http://www.adaderana.lk/rss.php", PETROL),
    "El País": ("http://feeds.elpais.com/mrss-s/pages/ep/site/elpais.com/portada", GASOLINA),
    "El Mundo": ("http://e00-elmundo.uecdn.es/elmundo/rss/portada.xml", GASOLINA),
    "ABC": ("http://www.abc.es/rss/2.0/portada/", GASOLINA),
    "La Vanguardia": ("http://www.lavanguardia.com/rss/home.xml", GASOLINA),
}
BY_SITE = {
    "Maldita.es": "maldita.es",
    "El País": "elpais.com",
    "El Mundo": "www.elmundo.es",
    "ABC": "www.abc.es",
    "La Vanguardia": "www.lavanguardia.com",
    "European Commission": "ec.europa.eu",
    "Ministerio de Sanidad": "www.sanidad.gob.es",
    "Ministerio de Asuntos Exteriores": "www.exteriores.gob.es",
    "Dialnet": "dialnet.unirioja.es",
}


def listing(links):
    anchors = "".join(f'<li><a href="{url}"><img></a><a href="{url}#more">{text}</a></li>' for url, text in links)
    return f"<html><head><title>Search results</title></head><body><ul>{anchors}</ul></body></html>"


def review(url, author="Snopes"):
    node = {
        "@type": "ClaimReview",
        "url": url,
        "claimReviewed": "Petrol rose by 100 rupees",
        "author": {"name": author},
    }
    markup = json.dumps({"@graph": [node | {"reviewRating": {"alternateName": "False"}}]})
    return f'<script type="application/ld+json">{{broken</script><script type="application/ld+json">{markup}</script>'


async def found_through_engine(internet, live, url, page):
    internet.serve(SEARXNG, services.searxng([result(url)]))
    internet.serve(url, page)
    return await (await live("SearXNG")).search(PETROL)


@pytest.mark.parametrize("name", SEARCH_PAGES)
async def test_a_search_page_gives_the_stories_that_fit_and_not_its_sidebar(internet, live, name):
    url, shape, queries = SEARCH_PAGES[name]
    site, words = url.removesuffix("search/").rstrip("/"), queries[0].text
    links = [(shape.format("a"), words), (shape.format("b"), "Moon landing"), ("/tag/a/", words), ("http://[", words)]
    internet.serve(url, listing([*links, ("http://ads.example" + shape.format("a"), words)]))
    internet.serve(site + shape.format("a"), story(TITLE, LEAD))
    found = await (await live(name)).search(queries)
    assert [(one.url, one.tier, one.publisher) for one in found.articles] == [(site + shape.format("a"), 1, name)]
    assert found.storable == {site + shape.format("a")}


@pytest.mark.parametrize(
    ("reply", "answered"),
    [
        (listing([]), True),
        (html("Nothing found | Snopes", "Try other words."), True),
        (html("Just a moment...", "Enable JavaScript and cookies to continue"), False),
        (status(403), False),
    ],
    ids=["empty", "nothing found", "bot check", "refused"],
)
async def test_an_empty_search_page_is_an_answer_and_a_bot_check_is_not(internet, live, reply, answered):
    internet.serve(SEARCH_PAGES["Snopes"][0], reply)
    expected = Found(searched=("Snopes",)) if answered else Found(unanswered=("Snopes",))
    assert await (await live("Snopes")).search(PETROL) == expected


async def test_a_search_that_robots_txt_forbids_is_not_made(internet, live):
    internet.serve("http://www.snopes.com/robots.txt", "User-agent: *\nDisallow: /search/")
    assert await (await live("Snopes")).search(PETROL) == Found(unanswered=("Snopes",))
    assert len(internet.requests) == 1


@pytest.mark.parametrize("name", FEEDS)
async def test_the_latest_stories_are_searched_here_and_the_site_never_sees_the_query(internet, live, name):
    url, queries = FEEDS[name]
    items = [("http://paper.example/2", "Cricket 20", "Rain"), ("http://paper.example/1", queries[0].text, "")]
    internet.serve(url, services.feed(*items, before="\ufeff", after="<script>junk"))
    internet.serve("http://paper.example/1", story(TITLE, LEAD))
    sources = await live(name)
    assert urls((await sources.search(queries)).articles) == ["http://paper.example/1"]
    assert await sources.search([SearchQuery("tsunami Galle", queries[0].language)]) == Found(searched=(name,))
    assert [request.query_string for request in internet.asked(url)] == [""]


async def test_hirus_list_holds_whole_stories(internet, live):
    item = {"sinhala_title": SINHALA_TITLE, "sinhala_story": f"<p>{SINHALA_LEAD}</p>", "seourltitle": "4021/fuel"}
    items = [item | {"sinhala_added_date": "2024-03-05 10:00:00"}, item | {"seourltitle": None}, None, 7]
    internet.serve("http://hirunews.lk/api/fetch_news.php", as_json(items))
    internet.serve("http://hirunews.lk/4021/fuel", status(403))
    found = await (await live("Hiru News")).search(INDHANA)
    (article,) = found.articles
    assert (article.url, article.text, article.language) == ("http://hirunews.lk/4021/fuel", SINHALA_LEAD, "si")
    assert article.date == datetime.date(2024, 3, 5) and not found.background


@pytest.mark.parametrize(
    ("name", "url"),
    [("FactSeeker", FACTSEEKER), ("Fact Crescendo Sri Lanka", "http://srilanka.factcrescendo.com/wp-json/wp/v2/posts")],
)
@pytest.mark.parametrize("pages", [0, 1, 2])
async def test_wordpress_is_paged_to_its_last_page_and_no_further(internet, live, name, url, pages):
    posts = [[(f"http://factseeker.lk/{number}", "Fuel & prices", f"<p>{LEAD}</p>")] for number in range(pages)]
    internet.serve(url, services.wordpress(*posts))
    found = await (await live(name, read_pages=False)).search(PETROL)
    assert [(one.title, one.text) for one in found.articles] == [("Fuel & prices", LEAD)] * pages
    assert len(internet.requests) == max(1, pages) and found.searched == (name,)
    assert len(internet.requests[0].query["search"].split()) == 3


async def test_sites_are_searched_through_an_engine_several_a_request(internet, live):
    def engine(request):
        asked = [word.removeprefix("site:") for word in request.query["q"].split() if word.startswith("site:")]
        hosts = [host for host in BY_SITE.values() if host.removeprefix("www.") in asked]
        return services.searxng([result(f"http://{host}/a") for host in [*hosts, "notabc.es"]])(request)

    internet.serve(SEARXNG, engine)
    for host in BY_SITE.values():
        internet.serve(f"http://{host}/a", story(TITLE, LEAD))
    found = await (await live("SearXNG", *BY_SITE)).search(GASOLINA, only=BY_SITE)
    assert set(urls(found.articles)) == {f"http://{host}/a" for host in BY_SITE.values()}
    assert found.searched == tuple(BY_SITE) and len(internet.asked(SEARXNG)) == 2
    assert "http://maldita.es/a" in found.storable and "http://elpais.com/a" not in found.storable


@pytest.mark.parametrize(
    ("name", "host"),
    [("Reuters", "www.reuters.com"), ("AFP", "factcheck.afp.com"), ("Google Scholar", "scholar.google.com")],
)
async def test_a_site_that_refuses_bots_gives_only_the_engines_result(internet, live, name, host):
    internet.serve(SEARXNG, services.searxng([result(f"http://{host}/a")]))
    internet.serve(f"http://{host}/a", story(TITLE, LEAD))
    found = await (await live("SearXNG", name)).search(PETROL)
    assert [one.text for one in found.articles] == ["The price of petrol goes up & up"]
    assert found.background == {f"http://{host}/a"}
    assert {request.url.host for request in internet.requests} == {"searx.example"}


async def test_claim_review_markup_gives_a_fact_check(internet, live):
    found = await found_through_engine(internet, live, SNOPES, story(TITLE, LEAD, head=review(SNOPES)))
    (check,) = found.fact_checks
    assert (check.url, check.claim, check.verdict) == (SNOPES, "Petrol rose by 100 rupees", Verdict.FALSE)
    assert (check.tier, check.date, check.rating_inferred) == (1, datetime.date(2024, 3, 5), False)
    assert [article.quoted_claims for article in found.articles] == [(check.claim,)]


@pytest.mark.parametrize(("claimed", "expected"), [(SNOPES, []), ("http://spam.example/a", [("spam.example", 3)])])
async def test_markup_cannot_borrow_a_fact_checkers_name(internet, live, claimed, expected):
    found = await found_through_engine(internet, live, "http://spam.example/a", story(TITLE, head=review(claimed)))
    assert [(check.publisher, check.tier) for check in found.fact_checks] == expected


@pytest.mark.parametrize(("host", "checks"), [("maldita.es", 1), ("elpais.com", 0), ("who.int", 0)])
async def test_only_a_fact_checkers_headline_is_read_as_a_rating(internet, live, host, checks):
    page = story("Es falso que el ajo crudo cure la gripe aviar", "Circula por las redes un mensaje que lo asegura.")
    page = page.partition("<p>Officials")[0]
    found = await found_through_engine(internet, live, f"http://{host}/ajo", page)
    read = [(check.claim, check.verdict, check.rating_inferred) for check in found.fact_checks]
    assert read == [("El ajo crudo cura la gripe aviar", Verdict.FALSE, True)] * checks


@pytest.mark.parametrize(("ending", "checks"), [("", 1), (" ...", 0)])
async def test_a_title_that_an_engine_cut_short_rates_nothing(internet, live, ending, checks):
    title = f"Es falso que el ajo crudo cure la gripe aviar{ending}"
    internet.serve(SEARXNG, services.searxng([("http://factual.afp.com/a", title, "Circula por las redes")]))
    assert len((await (await live("SearXNG", "AFP")).search(GASOLINA)).fact_checks) == checks
