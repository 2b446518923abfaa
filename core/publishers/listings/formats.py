"""One page of a listing, in each format that comes in pages."""

import io
import json
import re
from collections.abc import Callable
from typing import Any

import feedparser
from lxml import etree, html

from tipline.core.archive.files.fields import printable
from tipline.core.publishers.posts import Post, SourceError, address, day, digest, plain
from tipline.core.publishers.sources import PublisherSource
from tipline.core.web.client import Response


def feed_posts(source: PublisherSource, response: Response) -> list[Post]:
    """RSS and Atom."""
    # Given bytes, feedparser would first try them as a file's name.
    feed = feedparser.parse(
        io.BytesIO(response.body),
        response_headers={"content-type": response.headers.get("Content-Type", "application/xml")},
        sanitize_html=False,
        resolve_relative_uris=False,
    )
    if not feed.get("version") and not feed.entries:
        raise SourceError(f"{response.url} is not an RSS or Atom feed.")
    return [_feed_post(entry, response.url) for entry in feed.entries]


def _feed_post(entry: Any, base: str) -> Post:
    content = next((part.value for part in entry.get("content", [])), "")
    # feedparser fills a missing summary with the content, and a missing update with the publication.
    summary, updated = entry.get("summary", ""), dict.get(entry, "updated", "")
    pictures = [
        *(one.get("url") for one in entry.get("media_content", []) if "video" not in str(one.values())),
        *(one.get("href") for one in entry.get("enclosures", []) if one.get("type", "").startswith("image")),
        *(one.get("url") for one in entry.get("media_thumbnail", [])),
        *re.findall(r"""<img\s[^<>]*?\bsrc=["']([^"']+)""", summary)[:1],
    ]
    return Post(
        url=address(entry.get("feedburner_origlink") or entry.get("link"), base),
        title=plain(entry.get("title")),
        summary=plain(summary) if summary != content else "",
        text=plain(content),
        date=day(entry.get("published") or updated),
        modified=printable(updated),
        image=address(next(filter(None, pictures), None), base) or None,
        categories=tuple(plain(tag.get("term")) for tag in entry.get("tags", [])),
    )


def wordpress_posts(source: PublisherSource, response: Response) -> list[Post]:
    return [_wordpress_post(source, row, response.url) for row in _rows(response)]


def _wordpress_post(source: PublisherSource, row: dict[str, Any], base: str) -> Post:
    groups = _inside(row, "_embedded.wp:term")
    terms = [term for group in _listed(groups) for term in _listed(group)]
    return Post(
        url=address(row.get("link"), base),
        title=plain(_inside(row, "title.rendered")),
        summary=plain(_inside(row, "excerpt.rendered")),
        text=plain(_inside(row, "content.rendered")),
        date=day(row.get("date")),
        modified=plain(row.get("modified")),
        image=address(_inside(row, "_embedded.wp:featuredmedia.0.source_url"), base) or None,
        categories=tuple(plain(_inside(term, "slug")) for term in terms),
        claim=plain(_filled(source.fields.get("claim", ""), row)),
        rating=plain(_filled(source.fields.get("rating", ""), row)),
    )


def json_posts(source: PublisherSource, response: Response) -> list[Post]:
    """Any JSON list, through the templates in the source's `fields`."""
    found = []
    for row in _rows(response):
        fields = {name: _filled(template, row) for name, template in source.fields.items()}
        found.append(
            Post(
                url=address(fields["url"], response.url),
                title=plain(fields.get("title")),
                text=plain(fields.get("text")),
                date=day(fields.get("date")),
                modified=digest(fields.get("text", "")),
                image=address(fields.get("image"), response.url) or None,
                claim=plain(fields.get("claim")),
                rating=plain(fields.get("rating")),
            )
        )
    return found


def linked_posts(source: PublisherSource, response: Response) -> list[Post]:
    """A page of links. A link's text is often more or less than the headline, so it is not kept."""
    try:
        tree = html.fromstring(response.text.encode(), parser=html.HTMLParser(encoding="utf-8"))
    except etree.ParserError:
        return []
    return [Post(url=address(str(link), response.url)) for link in tree.xpath("//a/@href")]


FORMATS: dict[str, Callable[[PublisherSource, Response], list[Post]]] = {
    "feed": feed_posts,
    "wordpress": wordpress_posts,
    "json": json_posts,
    "listing": linked_posts,
}


def _rows(response: Response) -> list[dict[str, Any]]:
    """The answer's list, or the first list of objects inside it."""
    try:
        answer = json.loads(response.text, strict=False)
    except (ValueError, RecursionError):
        raise SourceError(f"{response.url} is not JSON.") from None
    for value in answer.values() if isinstance(answer, dict) else [answer]:
        if rows := [row for row in _listed(value) if isinstance(row, dict)]:
            return rows
    return []


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else []


def _inside(value: object, path: str) -> object:
    for step in path.split("."):
        if isinstance(value, list):
            value = {str(place): item for place, item in enumerate(value)}
        value = value.get(step) if isinstance(value, dict) else None
    return value


def _filled(template: str, row: dict[str, Any]) -> str:
    """Empty if a field that it names is."""
    values = {path: _inside(row, path) for path in re.findall(r"\{([^{}]+)\}", template)}
    if not all(isinstance(value, str | int) and str(value).strip() for value in values.values()):
        return ""
    return re.sub(r"\{([^{}]+)\}", lambda found: str(values[found[1]]), template)
