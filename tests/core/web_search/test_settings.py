import pytest

from tests.core.web_search.samples import LEAD, PETROL, TITLE, urls
from tests.stand_ins import search_services as services
from tests.stand_ins.internet import story
from tipline.assembly.web_search import build_live_sources, load_rows
from tipline.core.errors import TiplineError
from tipline.core.text.language import LANGUAGES
from tipline.core.web.client import WebClient
from tipline.core.web_search.query import Found
from tipline.settings import Settings


@pytest.fixture
async def build(internet, database, monkeypatch, tmp_path):
    async def built(file="", **variables):
        (tmp_path / "own.toml").write_text(file, encoding="utf-8-sig")
        for name, value in ({"offline": "false", "live_sources_file": "own.toml"} | variables).items():
            monkeypatch.setenv(f"TIPLINE_{name.upper()}", value)
        return build_live_sources(Settings.load(), web, database)

    async with WebClient(allow_hosts=["paper.example"], resolver=internet) as web:
        yield built


async def test_with_no_key_each_language_has_sources_and_the_aggregators_are_off(build):
    names = (await build()).names
    assert not {"Brave", "SearXNG", "Google Fact Check Tools", "Bing News", "Google News", "Reuters"} & set(names)
    for language in LANGUAGES:
        assert sum(row.name in names and language in row.languages and not row.background for row in load_rows()) >= 5


async def test_a_key_brings_its_service_and_the_site_searches(build):
    assert {"Brave", "Reuters", "Maldita.es", "Newtral"} <= set((await build(brave_key="k")).names)


async def test_a_search_that_needs_javascript_is_off_and_its_name_still_valid(build):
    assert "Snopes" not in (await build("[Snopes]\nwords = 3")).names
    assert (await build(live_sources="Snopes")).names == ("Snopes",)


async def test_offline_there_are_no_sources(build, internet):
    sources = await build(offline="true")
    assert sources.names == () and await sources.search(PETROL) == Found() and not internet.requests


async def test_a_shipped_address_that_resolves_to_a_private_one_is_refused(build, internet):
    found = await (await build(live_sources="Wikipedia")).search(PETROL)
    assert found.unanswered == ("Wikipedia",) and not internet.requests


async def test_an_operator_adds_a_source_and_turns_others_on_and_off(build, internet):
    internet.serve("http://inner.example/find", services.feed(("http://paper.example/a", TITLE, "")))
    internet.serve("http://paper.example/a", story(TITLE, LEAD))
    own = '["Our paper"]\nkind = "feed"\nurl = "http://inner.example/find?q={query}"\n'
    sources = await build(own + '[newtral]\nenabled = false\n["google news"]\nenabled = true\n')
    assert {"Our paper", "Google News"} <= set(sources.names) and "Newtral" not in sources.names
    assert urls((await sources.search(PETROL, only=["Our paper"])).articles) == ["http://paper.example/a"]


@pytest.mark.parametrize("url", ["http://s.example/x", "http://s.example/x/", "http://s.example/x/search?q=test"])
async def test_the_searxng_address_may_be_any_of_its_pages(build, url):
    await build(searxng_url=url)
    assert load_rows()[0].url == "http://s.example/x/search"


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"file": "[Snopes]\nwrods = 3"}, "Snopes wrods"),
        ({"file": "[Snoeps]\nenabled = false"}, "Snoeps kind"),
        ({"file": "[Snopes]\nlinks = '('"}, "Snopes links"),
        ({"file": "[Snopes]\nrate = [0, 1]"}, "Snopes rate"),
        ({"file": "[Snopes]\nurl = 'snopes.com'"}, "must start with http"),
        ({"file": "[Snopes]\nurl = 'http://{query}.example/'"}, "after the"),
        ({"file": "[New]\nkind = 'site'"}, "needs sites"),
        ({"file": "enabled = false"}, "under a source's name"),
        ({"file": "[Snopes"}, "Cannot read"),
        ({"live_sources": "Snopes, Altavista"}, "altavista"),
        ({"live_sources": "Brave"}, "needs TIPLINE_BRAVE_KEY"),
        ({"live_sources": "Reuters"}, "needs a search engine"),
        ({"searxng_url": "localhost:8080"}, "TIPLINE_SEARXNG_URL"),
    ],
)
async def test_a_faulty_setting_names_its_cause(build, given, cause):
    with pytest.raises(TiplineError, match=cause):
        await build(**given)
