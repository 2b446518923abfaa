import datetime

import pytest

from tests.core.web_search.samples import INDHANA, ISLAND, LEAD, MIRROR, PETROL, TITLE, urls
from tests.stand_ins import search_services as services
from tests.stand_ins.internet import status, story
from tipline.core.web_search.query import Found, SearchQuery

GDELT = "http://api.gdeltproject.org/api/v2/doc/doc"
MEDLINEPLUS = "http://wsearch.nlm.nih.gov/ws/query"
COLDS = [SearchQuery("antibiotics cure colds", "en"), SearchQuery("antibióticos curan resfriados", "es")]


async def test_gdelt_names_stories_in_our_languages_and_their_pages_are_read(internet, live):
    listed = [(f"{MIRROR}?itm_source=home", "Petrol up", "English"), (ISLAND, "Essence", "French")]
    internet.serve(GDELT, services.gdelt(*listed))
    internet.serve(MIRROR, story(TITLE, LEAD))
    found = await (await live("GDELT")).search([*INDHANA, *PETROL])
    (article,) = found.articles
    assert (article.url, article.title, article.date) == (MIRROR, TITLE, datetime.date(2024, 3, 5))
    assert not found.background and len(internet.asked(GDELT)) == 1


async def test_a_gdelt_headline_alone_decides_and_rates_nothing(internet, live):
    url = "http://maldita.es/ajo"
    internet.serve(GDELT, services.gdelt((url, "Es falso que el ajo cure a 1 . 000 personas", "Spanish")))
    internet.serve(url, status(403))
    found = await (await live("GDELT")).search(PETROL)
    assert (found.background, found.fact_checks, found.articles[0].date) == ({url}, (), datetime.date(2024, 3, 6))


@pytest.mark.parametrize(
    ("text", "sent"),
    [("UK COVID-19 jab 2.5%", ["COVID jab"]), ("O'Brien sourcelang:zho", ["Brien sourcelang zho"]), ("5G 20", [])],
)
async def test_gdelt_is_sent_no_word_that_it_would_refuse_or_obey(internet, live, text, sent):
    internet.serve(GDELT, services.gdelt())
    assert await (await live("GDELT")).search([SearchQuery(text, "en")]) == Found(searched=("GDELT",) * len(sent))
    assert [request.query["query"] for request in internet.asked(GDELT)] == sent


async def test_gdelt_is_left_alone_after_a_refusal(internet, live, monkeypatch):
    monkeypatch.setattr("tipline.core.web_search.keyless_services.GDELT_SECONDS_A_REQUEST", 600)
    internet.serve(GDELT, status(429, "Slow down."))
    sources = await live("GDELT", rate=[9, 1])
    assert [await sources.search(PETROL), await sources.search(COLDS)] == [Found(unanswered=("GDELT",))] * 2
    assert len(internet.requests) == 1


async def test_medlineplus_gives_whole_summaries_in_each_language(internet, live):
    english, spanish = "http://medlineplus.gov/cold.html", "http://medlineplus.gov/spanish/cold.html"
    summary = '<p>An <span class="qt0">antibiotic</span>s course does not help.</p><ul><li>Rest &amp; drink</li></ul>'
    databases = {
        "healthTopics": [(english, '<span class="qt1">Cold</span>s', summary)],
        "healthTopicsSpanish": [(spanish, "Resfriado", "<p>Los antibióticos no sirven.</p>")],
    }
    internet.serve(MEDLINEPLUS, services.medlineplus(**databases))
    found = await (await live("MedlinePlus")).search([*COLDS, *INDHANA])
    assert {(one.url, one.title, one.text, one.tier, one.publisher) for one in found.articles} == {
        (english, "Colds", "An antibiotics course does not help.\nRest & drink", 1, "MedlinePlus"),
        (spanish, "Resfriado", "Los antibióticos no sirven.", 1, "MedlinePlus"),
    }
    assert not found.background and len(internet.requests) == 2


@pytest.mark.parametrize(
    ("name", "url", "reply", "answered"),
    [
        ("MedlinePlus", MEDLINEPLUS, services.medlineplus(), True),
        ("MedlinePlus", MEDLINEPLUS, status(200, "<html><p>Down for maintenance</p></html>"), False),
        ("MedlinePlus", MEDLINEPLUS, status(200, "<nlmSearchResult><list>"), False),
        ("GDELT", GDELT, status(200, "A keyword is too common."), False),
    ],
)
async def test_no_results_are_an_answer_and_an_error_with_status_200_is_not(internet, live, name, url, reply, answered):
    internet.serve(url, reply)
    assert await (await live(name)).search(PETROL) == (
        Found(searched=(name,)) if answered else Found(unanswered=(name,))
    )


@pytest.mark.parametrize(
    ("name", "host", "queries"),
    [
        ("NewsWire", "www.newswire.lk", PETROL),
        ("Ceylon Today", "ceylontoday.lk", PETROL),
        ("Ada Derana Biz", "bizenglish.adaderana.lk", PETROL),
        ("Divaina", "www.divaina.lk", INDHANA),
    ],
)
async def test_sri_lankan_news_sites_give_whole_stories_in_one_request(internet, live, name, host, queries):
    internet.serve(f"http://{host}/wp-json/wp/v2/posts", services.wordpress([(f"http://{host}/a", TITLE, LEAD)]))
    found = await (await live(name)).search(queries)
    assert (urls(found.articles), found.articles[0].tier, found.background) == ([f"http://{host}/a"], 2, set())
    assert len(internet.requests) == 1
