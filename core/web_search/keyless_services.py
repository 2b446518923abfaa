"""Public search services that need no key: GDELT for news, and MedlinePlus for health topics."""

import regex
from lxml import etree

from tipline.core.archive.files.fields import language_code
from tipline.core.text.language import LANGUAGES
from tipline.core.web.client import Response
from tipline.core.web_search.hits import (
    Dialect,
    Results,
    Search,
    SearchHit,
    SearchRequest,
    SourceFailure,
    date_at,
    expect_success,
    json_in,
    list_at,
    prose_at,
    text_at,
)

# It knows nothing of our tiers, so many are asked for, and the trusted ones picked here.
GDELT_RECORDS = 75
GDELT_SECONDS_A_REQUEST = 5.0
_GDELT_WORD = regex.compile(r"\p{Latin}{3,}")


def _gdelt_terms(terms: str) -> str:
    """GDELT refuses a whole query for one word that is under three letters or holds a hyphen."""
    return " ".join(_GDELT_WORD.findall(terms))


def _ask_gdelt(search: Search) -> SearchRequest:
    params = {"query": search.terms, "mode": "artlist", "format": "json", "sort": "hybridrel"}
    return SearchRequest(params | {"maxrecords": str(GDELT_RECORDS), "timespan": "3months"})


def _read_gdelt(search: Search, response: Response) -> Results:
    if response.status == 429:
        raise SourceFailure("status 429: it takes one request in five seconds", wait=GDELT_SECONDS_A_REQUEST)
    expect_success(response)
    # Its titles are tokenised ("1 , 000"), so they count as snippets and are never read as a fact-check's headline.
    hits = tuple(
        SearchHit(url=text_at(item, "url"), snippet=prose_at(item, "title"), date=date_at(item, "seendate"))
        for item in list_at(json_in(response), "articles")
        if language_code(text_at(item, "language")) in (*LANGUAGES, None)
    )
    return Results(hits=hits)


def _ask_medlineplus(search: Search) -> SearchRequest:
    database = "healthTopicsSpanish" if search.language == "es" else "healthTopics"
    return SearchRequest({"db": database, "term": search.terms})


def _read_medlineplus(search: Search, response: Response) -> Results:
    expect_success(response)
    try:
        reply = etree.fromstring(response.body, etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError:
        raise SourceFailure("its reply is not XML") from None
    if reply.tag != "nlmSearchResult":
        raise SourceFailure("its reply holds no list of topics")
    hits = []
    for document in reply.iter("document"):
        topic = {content.get("name"): content.text for content in document.iter("content")}
        title, summary = prose_at(topic, "title"), prose_at(topic, "FullSummary")
        hits.append(SearchHit(url=document.get("url", ""), title=title, text=summary))
    return Results(hits=tuple(hits))


GDELT = Dialect(_ask_gdelt, _read_gdelt, _gdelt_terms)
MEDLINEPLUS = Dialect(_ask_medlineplus, _read_medlineplus)
