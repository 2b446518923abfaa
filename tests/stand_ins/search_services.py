"""Search services for `Internet.serve`, each with the refusals, empty replies and paging of the real one.

`pages` is a list of result pages, each a list of (url, title, snippet).
"""

from html import escape
from urllib.parse import quote

from tests.stand_ins.internet import as_json, status

KEY = "k3y-of-the-operator"


def brave(*pages):
    def answer(request):
        query = request.query
        if request.headers.get("X-Subscription-Token") != KEY:
            return as_json({"type": "ErrorResponse", "error": {"code": "SUBSCRIPTION_TOKEN_INVALID"}}, 422)(request)
        too_long = len(query["q"]) > 400 or len(query["q"].split()) > 50 or int(query["count"]) > 20
        if too_long or query.get("search_lang") == "si" or query.get("country") == "LK":
            return as_json({"type": "ErrorResponse", "error": {"code": "VALIDATION", "meta": dict(query)}}, 422)(
                request
            )
        number = int(query.get("offset", 0))
        reply = {"type": "search", "query": {"original": query["q"]}}
        if number < len(pages):
            results = [{"url": url, "title": title, "description": text} for url, title, text in pages[number]]
            reply["web"] = {"results": [result | {"page_age": "2024-03-06T09:26:19"} for result in results]}
        if number + 1 < len(pages):
            reply["query"]["more_results_available"] = True
        return as_json(reply)(request)

    return answer


def searxng(*pages, unresponsive=()):
    def answer(request):
        if request.query.get("format") != "json":
            return status(200, "<html><title>SearXNG</title></html>")(request)
        page = next(iter(pages[int(request.query.get("pageno", 1)) - 1 :]), [])
        results = [{"url": url, "title": title, "content": text, "publishedDate": None} for url, title, text in page]
        reply = {"query": request.query["q"], "results": results, "answers": [], "unresponsive_engines": unresponsive}
        return as_json(reply)(request)

    return answer


def google_error(code, name):
    return as_json({"error": {"code": code, "message": f"Refused for key {KEY}", "status": name}}, code)


def google_fact_check(*pages):
    """Here a page is a list of claims as the API has them."""

    def answer(request):
        if request.query.get("key") != KEY:
            return google_error(400, "INVALID_ARGUMENT")(request)
        number = int(request.query.get("pageToken", "page0").removeprefix("page"))
        reply = {"claims": pages[number]} if pages else {}
        return as_json(reply | ({"nextPageToken": f"page{number + 1}"} if number + 1 < len(pages) else {}))(request)

    return answer


def wikipedia(*pages):
    """Here a result is (title, snippet, opening or None)."""

    def answer(request):
        if len(request.query["srsearch"]) > 300:
            return as_json({"error": {"code": "request_too_long"}})(request)
        number = int(request.query.get("sroffset", 0)) // 5
        page = list(enumerate(pages[number] if pages else [], start=100))
        found = {
            "search": [{"title": title, "pageid": id, "snippet": snippet} for id, (title, snippet, _) in page],
            "pages": {str(id): {"extract": opening} for id, (_, _, opening) in page if opening},
        }
        more = {"continue": {"sroffset": 5 * number + 5}} if number + 1 < len(pages) else {}
        return as_json({"query": found} | more)(request)

    return answer


def gdelt(*articles):
    """Here a result is (url, title, language). Its refusals are plain text with status 200."""

    def answer(request):
        if not all(len(word) >= 3 and word.isalnum() for word in request.query["query"].split(" ")):
            return status(200, "A keyword is too short, or holds an illegal character.")(request)
        if (request.query.get("mode"), request.query.get("format")) != ("artlist", "json"):
            return status(200, "<html><title>GDELT</title></html>")(request)
        found = [
            {"url": url, "title": title, "language": language, "seendate": "20240306T174500Z"}
            for url, title, language in articles
        ]
        return as_json({"articles": found} if found else {})(request)

    return answer


def medlineplus(**databases):
    """Each database is a list of (url, title, summary in HTML)."""

    def answer(request):
        documents = "".join(
            f'<document url="{escape(url)}"><content name="title">{escape(title)}</content>'
            f'<content name="FullSummary">{escape(summary)}</content><content name="snippet"/></document>'
            for url, title, summary in databases.get(request.query["db"], [])
        )
        result = f"<nlmSearchResult>{documents and f'<list>{documents}</list>'}</nlmSearchResult>"
        return status(200, f'<?xml version="1.0" encoding="UTF-8"?>{result}', "text/xml")(request)

    return answer


def wordpress(*pages):
    def answer(request):
        number = int(request.query.get("page", 1))
        if number > max(1, len(pages)):
            return as_json({"code": "rest_post_invalid_page_number"}, 400)(request)
        posts = [
            {
                "link": url,
                "date": "2024-03-05T10:00:00",
                "title": {"rendered": escape(title)},
                "content": {"rendered": text},
            }
            for url, title, text in (pages[number - 1] if pages else [])
        ]
        return as_json(posts, headers={"X-WP-TotalPages": str(len(pages))})(request)

    return answer


def feed(*results, extra="", before="", after=""):
    items = "".join(
        f"<item><title>{escape(title)}</title><link>{escape(url)}</link><description>{escape(text)}</description>"
        f"<pubDate>Tue, 05 Mar 2024 10:00:00 GMT</pubDate>{extra}</item>"
        for url, title, text in results
    )
    channel = f'<rss version="2.0" xmlns:News="urn:varies"><channel><title>Feed</title>{items}</channel></rss>'
    return status(200, f'{before}<?xml version="1.0" encoding="utf-8"?>{channel}{after}', "application/xml")


def bing_news(*results):
    click = "http://www.bing.com/news/apiclick.aspx?ref=FexRss&tid=7&url={}&c=9"
    wrapped = [(click.format(quote(url, safe="")), title, text) for url, title, text in results]
    return feed(*wrapped, extra="<News:Source>A paper</News:Source>")


def google_news(site, publisher, *headlines):
    results = [
        (f"http://news.google.com/rss/articles/CBMi{number}", f"{headline} - {publisher}", "<a>Other headlines</a>")
        for number, headline in enumerate(headlines)
    ]
    return feed(*results, extra=f'<source url="{site}">{publisher}</source>')
