import json
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.stand_ins.publisher import STORY, page, review
from tipline.core.publishers.listings.formats import FORMATS
from tipline.core.publishers.listings.sitemaps import sitemap_items
from tipline.core.publishers.posts import Post, SourceError, address
from tipline.core.publishers.sources import PublisherSource, named, read_sources
from tipline.core.web.client import Response

URL = "https://desk.example/checks/garlic"
CLAIM = "Garlic water cures dengue fever"
QUESTION = "Does garlic water cure dengue fever?"


def source(**keys):
    return PublisherSource(name="desk", publisher="The Desk", reader="feed", url="https://desk.example/feed", **keys)


def answer(body, kind="text/html"):
    return Response(URL, 200, {"Content-Type": kind}, body if isinstance(body, bytes) else body.encode())


def script(markup):
    return f'<script type="application/ld+json">{markup if isinstance(markup, str) else json.dumps(markup)}</script>'


@pytest.fixture
def read(reader):
    def pairs(body, categories=(), **keys):
        keys["categories"] = {"false": "False", "true": "True"}
        entries = reader.fetched(source(**keys), Post(url=URL, categories=categories), answer(body)).entries
        return [(entry.claim, entry.rating) if entry.kind == "fact_check" else "article" for entry in entries]

    return pairs


def test_markup_outranks_the_headline_whatever_else_is_broken(read):
    head = script("{ not json") + script(review(CLAIM, "Misleading", "https://desk.example/"))
    assert read(page("No, garlic water does not cure dengue fever", head=head)) == [(CLAIM, "Misleading")]


def test_the_markup_of_another_page_is_not_this_ones(read):
    assert read(page(QUESTION, head=script(review("Salt cures it", "False", URL + "-and-salt")))) == ["article"]


def test_microdata_is_read(read):
    box = (
        f'<div itemscope itemtype="https://schema.org/ClaimReview"><span itemprop="claimReviewed">{CLAIM}</span>'
        '<div itemprop="reviewRating" itemscope><meta itemprop="alternateName" content="False"></div></div></body>'
    )
    assert read(page(QUESTION).replace("</body>", box)) == [(CLAIM, "False")]


@pytest.mark.parametrize(
    "claim", ['The minister called garlic "a cure" for dengue', '"Garlic cures it", said the minister', 'He said: "No"']
)
def test_markup_with_unescaped_quotes_gives_the_whole_claim_or_none(read, claim):
    broken = json.dumps(review("@", "False", URL)).replace('"@"', f'"{claim}"')
    found = read(page(QUESTION, head=script(broken)))
    assert found == [(claim, "False")] or (found == ["article"] and "called" not in claim)


@pytest.mark.parametrize(
    ("box", "categories", "expected"),
    [
        (f"Claim: {CLAIM}\nVerdict: MISLEADING", ("false",), (CLAIM, "MISLEADING")),
        (f"Claim: {CLAIM} Verdict: False", (), (CLAIM, "False")),
        (f"Claim: {CLAIM}\nFact: It does not. Hence, the claim made in the post is FALSE.", (), (CLAIM, "FALSE")),
        (f"Claim: {CLAIM} Fact: It does not.", ("false",), (CLAIM, "False")),
        ("Result: False", (), ("Garlic water cures dengue fever", "False")),
        (f"Claim: {CLAIM}\nVerdict: True", ("false",), "article"),
        (f"Claim: {CLAIM}\nVerdict: False\nClaim: Salt water cures it too\nVerdict: False", (), "article"),
        (f"Claim: {CLAIM}\nResult: see below", (), "article"),
        ("", ("true", "false"), "article"),
        ("", (), "article"),
    ],
)
def test_a_rating_in_a_box_or_category_counts_only_if_nothing_disagrees(read, box, categories, expected):
    assert read(page(QUESTION, f"{box}\n{STORY}"), categories) == [expected]


def test_an_operator_can_point_at_the_claim_and_the_rating(read):
    body = page("On garlic").replace("<nav>", f'<nav><q>{CLAIM}</q><img class="meter" alt="Pants on Fire">')
    found = read(body, claim_xpath="//q", rating_xpath="//img[@class='meter']/@alt")
    assert found == [(CLAIM, "Pants on Fire")]


NEWTRAL = (
    '<section class="section-post-single-card"><div class="card-body"><mark>“Lima no tiene taxis”</mark>'
    '<p class="card-factcheck-result-text"> Verdad a medias </p></div></section><mark>Otra cosa distinta</mark>'
)
STATEMENT = '<div class="pf-statement-quote mb-4"><p>{}</p></div><div class="pf-statement-meter"><img alt="{}"></div>'
RELATED = STATEMENT.format("Salt water cures it too", "True")


@pytest.mark.parametrize(
    ("name", "title", "above", "closing", "expected"),
    [
        ("newtral", "Los taxis de Lima", NEWTRAL, "", ("“Lima no tiene taxis”", "Verdad a medias")),
        ("chequeado", "Rey: “Lima no tiene taxis”", "<p><b>FALSO</b></p>", "", ("“Lima no tiene taxis”", "FALSO")),
        (
            "chequeado",
            "Rey: “Lima tiene taxis”",
            "<p>Verdadero, pero…</p>",
            "",
            ("“Lima tiene taxis”", "Verdadero, pero…"),
        ),
        ("chequeado", "Rey no dijo: “Lima tiene taxis”", "<p>Falso</p>", "", "article"),
        ("chequeado", "Rey: “Lima tiene taxis”", "<p>Economía</p>", "", "article"),
        ("politifact", "On garlic", STATEMENT.format(CLAIM, "pants-fire") + RELATED, "", (CLAIM, "pants-fire")),
        ("politifact", "On garlic", STATEMENT.format(CLAIM, ""), "We rate it Mostly True.", (CLAIM, "Mostly True")),
        ("politifact", "On garlic", STATEMENT.format(CLAIM, "False"), "We rate this claim True.", "article"),
    ],
)
def test_the_shipped_sources_read_pages_that_have_no_markup(read, name, title, above, closing, expected):
    (shipped,) = named(read_sources(), [name])
    keys = shipped.model_dump(include={"claim_xpath", "rating_xpath", "rating_sentence", "rates_quotations"})
    assert read(page(title, f"{STORY}\n{closing}").replace("<h1>", f"{above}<h1>"), **keys) == [expected]


@pytest.mark.parametrize("kind", ["wordpress", "json"])
def test_a_source_can_name_the_json_fields_of_the_claim_and_the_rating(reader, kind):
    fields = {"claim": "{meta.claim}", "rating": "{meta.rating}"} | ({"url": "{link}"} if kind == "json" else {})
    own = PublisherSource(name="desk", publisher="The Desk", reader=kind, url=URL, fields=fields)
    rows = [{"link": URL, "meta": {"claim": f"<p>{QUESTION}</p>", "rating": rating}} for rating in ("Hoax", "True")]
    post, corrected = FORMATS[kind](own, answer(json.dumps(rows)))
    (check,) = reader.fetched(own, post, answer(page("On garlic"))).entries
    assert (check.claim, check.rating) == (CLAIM, "Hoax") and post.stamp != corrected.stamp


def test_a_negative_headline_under_a_rating_may_be_the_rumour(read):
    assert read(page("Vaccines do not prevent measles"), ("false",)) == ["article"]
    assert read(page("No, vaccines do not cause measles"), ("false",)) == [("Vaccines cause measles", "False")]


def test_an_unrated_post_waits_and_knows_what_it_quotes(reader):
    body = page("On masks").replace("</h1>", "</h1><blockquote><p>Masks do not work at all.</p></blockquote>")
    (article,) = reader.fetched(source(), Post(url=URL), answer(body)).entries
    assert (article.awaits_rating, article.quoted_claims) == (True, ("Masks do not work at all.",))


@pytest.mark.parametrize("keys", [{"news": True}, {"rated_links": "/fact-check/"}])
def test_a_news_headline_is_no_verdict(read, keys):
    assert read(page("Minister did not announce a curfew in Kandy district"), **keys) == ["article"]


def test_the_sites_name_is_no_part_of_a_claim(read):
    assert read(page("No, garlic water does not cure dengue fever | The Desk")) == [(CLAIM, "False")]


def test_a_post_in_another_script_is_skipped(read):
    assert read(page("பூண்டு டெங்குவை குணப்படுத்தாது", "பூண்டு நீர் டெங்கு காய்ச்சலை குணப்படுத்தாது. " * 12)) == []


ITEM = "<item><title>Ni&#241;os &amp; vacunas: ¿sí?</title><link> /a?id=1&amp;utm_medium=x </link></item>"
RSS = f'<?xml version="1.0" encoding="UTF-8"?><rss version="2.0"><channel>{ITEM}</channel></rss>'
ATOM = (
    '<feed xmlns="http://www.w3.org/2005/Atom"><entry><title type="html">&lt;b&gt;Niños&lt;/b&gt; &amp;amp; vacunas: '
    '¿sí?</title><link rel="edit" href="/edit"/><link href="/a?id=1"/></entry></feed>'
)


@pytest.mark.parametrize(
    "body",
    [
        RSS.encode("utf-8-sig"),
        f"\n\n{RSS}<!-- cached --><script>junk".encode(),
        RSS.replace("UTF-8", "ISO-8859-1").encode("latin-1"),
        RSS.replace("&amp; v", "& v").encode(),
        ATOM.encode(),
    ],
)
@pytest.mark.parametrize("kind", ["application/rss+xml", "text/xml", "text/html"])
def test_feeds_as_sites_really_send_them(body, kind):
    (post,) = FORMATS["feed"](source(), answer(body, kind))
    assert (post.title, post.url) == ("Niños & vacunas: ¿sí?", "https://desk.example/a?id=1")


def test_a_feed_that_is_a_files_name_does_not_open_the_file(tmp_path):
    (tmp_path / "feed.xml").write_text(RSS)
    with pytest.raises(SourceError):
        FORMATS["feed"](source(), answer(str(tmp_path / "feed.xml")))


def test_a_sitemap_reads_no_file_through_an_entity(tmp_path):
    (tmp_path / "own.txt").write_text("private")
    entity = f'<!DOCTYPE urlset [<!ENTITY e SYSTEM "{(tmp_path / "own.txt").as_uri()}">]>'
    _, (post,) = sitemap_items(answer(f"{entity}<urlset><url><loc>/a&e;</loc></url></urlset>"))
    assert post.url == "https://desk.example/a"


KEYS = st.sampled_from(["link", "title", "rendered", "date", "_embedded", "wp:term", "wp:featuredmedia", "slug"])
JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=12), lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner)
)


@settings(suppress_health_check=list(HealthCheck))
@given(
    st.binary()
    | JSON.map(json.dumps)
    | st.tuples(st.integers(0, len(RSS)), st.text()).map(lambda cut: RSS[: cut[0]] + cut[1])
)
def test_any_listing_gives_posts_that_can_be_stored_or_a_sentence(body):
    for parse in (*FORMATS.values(), lambda _, response: sitemap_items(response)[1]):
        with suppress(SourceError):
            for post in parse(source(fields={"url": "{link}", "text": "{title.rendered}"}), answer(body)):
                assert Post.model_validate_json(post.model_dump_json()) == post


@given(st.text() | st.sampled_from(["javascript:alert(1)", "file:///a", "http://[", "//"]))
def test_a_link_is_a_web_address_or_nothing(link):
    found = address(link, URL)
    assert not found or found.startswith(("http://", "https://"))
