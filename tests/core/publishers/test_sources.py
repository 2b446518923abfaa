import re

import pytest

from tipline.assembly.credibility import load_credibility
from tipline.assembly.sources import load_sources
from tipline.core.errors import TiplineError
from tipline.core.publishers.sources import named, read_sources


@pytest.fixture
def with_file(tmp_path):
    trusted = load_credibility().fact_checkers()

    def read(text, encoding="utf-8"):
        (tmp_path / "sources.toml").write_text(text, encoding=encoding)
        return {source.name: source for source in read_sources(tmp_path / "sources.toml", trusted)}

    return read


def test_every_shipped_site_is_one_whose_articles_count_as_evidence():
    credibility = load_credibility()
    assert [one.name for one in read_sources() if not one.hosts and credibility.tier(one.url) == 3] == []


def test_an_operators_file_changes_only_the_keys_that_it_names(with_file):
    sources = with_file(
        '[Snopes]\r\nurl = "https://www.snopes.com/rss"\r\n[maldita]\r\nenabled = false\r\n'
        '[datacommons.hosts]\r\n"fullfact.org" = "Full Fact"\r\n"factly.in" = ""',
        "utf-8-sig",
    )
    assert (sources["snopes"].url, sources["snopes"].publisher) == ("https://www.snopes.com/rss", "Snopes")
    assert sources["maldita"] not in named([*sources.values()], [])
    assert named([*sources.values()], ["Maldita"]) == [sources["maldita"]]
    hosts = ("fullfact.org", "www.snopes.com", "factly.in", "storage.googleapis.com")
    found = [sources["datacommons"].publisher_of(f"https://{host}/a") for host in hosts]
    assert found == ["Full Fact", "Snopes", None, None]


@pytest.mark.parametrize(
    ("name", "post", "other"),
    [
        ("hashtag-generation", "/fact_check/a-post/", "/fact-check/page/2/"),
        ("factcheck-lk", "/factcheck/a-post/", "/factchecks/page/2/"),
        ("afp-factual", "/doc.afp.com.12AB34C", "/quienes-somos"),
        ("afp-fact-check", "/this-old-photo-shows-a-flood", "/list/regions/Asia"),
        ("maldita-catalogue", "/desinfo/20260102/un-bulo/", "/malditobulo/"),
        ("newtral-catalogue", "/un-bulo/20221017/", "/zona-verificacion/fakes/"),
        ("efe-verifica-catalogue", "/un-video-antiguo/", "/"),
        ("snopes-catalogue", "/fact-check/a-post/", "/news/2026/01/02/a-post/"),
        ("fullfact-catalogue", "/health/a-post/", "/about/funding/"),
    ],
)
def test_a_shipped_source_tells_its_posts_from_other_pages(name, post, other):
    (source,) = named(read_sources(), [name])
    site = re.match("https://[^/]+", source.url)[0]
    assert re.search(source.links, site + post) and not re.search(source.links, site + other)


def test_factseekers_blog_folder_is_trusted_and_no_other_fact_checkers_is():
    places = ("factseeker.lk/blog/news/a", "factseeker.lk/sinhala/blog/news/a", "fullfact.org/blog/a")
    assert [load_credibility().tier(f"https://{place}") for place in places] == [1, 1, 3]


def test_data_commons_is_read_for_every_fact_checker_that_is_trusted(tmp_path, monkeypatch):
    (tmp_path / "tiers.toml").write_text(
        '[fact_checkers]\n"desk.example" = ""\n[tier3]\n"dubawa.org" = ""\n[blocked]\n"old.snopes.com" = ""'
    )
    monkeypatch.setenv("TIPLINE_CREDIBILITY_FILE", str(tmp_path / "tiers.toml"))
    (feed,) = named(load_sources(), ["datacommons"])
    expected = {
        "pesacheck.org/a": "PesaCheck",
        "srilanka.factcrescendo.com/english/a": "Fact Crescendo Sri Lanka",
        "www.reuters.com/fact-check/a": "Reuters Fact Check",
        "desk.example/a": "desk.example",
        "www.reuters.com/fact-checkers/a": None,
        "www.reuters.com/world/a": None,
        "dubawa.org/a": None,
        "old.snopes.com/a": None,
    }
    assert {place: feed.publisher_of(f"https://{place}") for place in expected} == expected


def test_a_back_catalogue_is_read_like_its_source_and_switched_off_with_it(with_file):
    catalogue = with_file("[newtral]\nenabled = false\nclaim_xpath = '//q'")["newtral-catalogue"]
    assert (catalogue.publisher, catalogue.enabled, catalogue.claim_xpath) == ("Newtral", False, "//q")


def test_the_shipped_sources_can_all_be_left_out(with_file):
    assert [*with_file('shipped = false\n[a]\npublisher = "A"\nreader = "feed"\nurl = "https://a.example/"')] == ["a"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[snopes]\nadress = 'x'", r"\[snopes\] adress: there is no such key"),
        ("[snopes]\nurl = 'snopes.com/feed'", "must start with http"),
        ("[snopes]\nlinks = '('", "not a regular expression"),
        ("[snopes]\nrating_xpath = '//['", "not an XPath"),
        ("[snopes]\nmore = 'https://snopes.com/2'", "needs {page}"),
        ("[snopes]\nreader = 'listing'", "needs `links`"),
        ("[snoopes]\nenabled = false", r"\[snoopes\] publisher: Field required"),
        ("url = 'https://snopes.com'", "under a source's heading"),
        ("[snopes]\ncatalogue_of = 'snoopes'", "no other source named 'snoopes'"),
        ("[snopes", "Cannot read"),
    ],
)
def test_a_mistake_in_the_file_is_named(with_file, text, cause):
    with pytest.raises(TiplineError, match=cause):
        with_file(text)
