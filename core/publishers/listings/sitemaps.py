"""Sitemaps and indexes of sitemaps, gzipped or not."""

import re
import zlib

from lxml import etree

from tipline.core.publishers.fetching import SiteUnavailable, Validators, require_ok
from tipline.core.publishers.listings.crawl import Crawl
from tipline.core.publishers.posts import Post, SourceError, address, day
from tipline.core.web.client import FetchError, Response

# The limit of the sitemap protocol.
MAX_BYTES = 52_428_800


async def newest(visit: Crawl) -> None:
    children, items = await _list(visit, visit.source.url)
    if items is not None and not children and not visit.listed:
        raise visit.nothing_listed(len(items))
    if children and not any(re.search(visit.source.sitemaps, child.url) for child in children):
        raise SourceError(f"None of the {len(children)} sitemaps at {visit.source.url} fits the source's `sitemaps`.")
    _note(visit, children)


async def older(visit: Crawl) -> bool:
    """Lists the newest sitemap that is still unread, if one is."""
    bookmark = visit.bookmark
    if not bookmark.unread_sitemaps:
        return False
    url = max(bookmark.unread_sitemaps, key=lambda unread: _recency(unread, bookmark.unread_sitemaps[unread]))
    try:
        children, _ = await _list(visit, url)
    except SiteUnavailable:
        raise
    except (SourceError, FetchError) as error:
        # It is noted again at the next listing, and must not hold up the rest.
        del bookmark.unread_sitemaps[url]
        await visit.ledger.failed(str(error))
        return True
    bookmark.sitemaps[url] = bookmark.unread_sitemaps.pop(url)
    # Two indexes may name each other.
    visit.followed.add(url)
    _note(visit, [child for child in children if child.url not in {*visit.followed, visit.source.url}])
    return True


def _note(visit: Crawl, children: list[Post]) -> None:
    bookmark = visit.bookmark
    for child in children:
        changed = not child.modified or bookmark.sitemaps.get(child.url) != child.modified
        wanted = re.search(visit.source.sitemaps, child.url) and visit.source.publisher_of(child.url)
        if changed and wanted and _recent(visit, child):
            bookmark.unread_sitemaps[child.url] = child.modified


async def _list(visit: Crawl, url: str) -> tuple[list[Post], list[Post] | None]:
    """The sitemaps and the pages that it names; None for the pages if it has not changed."""
    validators = visit.bookmark.validators
    response = await visit.fetcher.get(visit.source, url, validators.get(url))
    if response.status == 304 and url in validators:
        return [], None
    require_ok(url, response.status)
    children, items = await visit.processor.run(sitemap_items, response)
    await visit.enqueue(await visit.processor.run(_newest_first, visit, items))
    # An index can stay the same while its sitemaps change.
    if visit.listed and not children:
        validators[url] = Validators.of(response.headers)
    return children, items


def _newest_first(visit: Crawl, items: list[Post]) -> list[Post]:
    """Undated posts are taken to be in the order of their writing, as WordPress lists them."""
    posts = [post for post in visit.own(reversed(items)) if _recent(visit, post)]
    return sorted(posts, key=lambda post: post.modified, reverse=True)


def _recency(url: str, modified: str) -> tuple[str, list[int]]:
    """Between sitemaps of one day or of none, the higher page number, or year and month, is the newer."""
    return modified[:10], [int(number) for number in re.findall(r"\d{1,9}", url)]


def _recent(visit: Crawl, item: Post) -> bool:
    return (day(item.modified) or visit.horizon) >= visit.horizon


def sitemap_items(response: Response) -> tuple[list[Post], list[Post]]:
    """`lastmod` is not taken for the date: touching an old post must not make it fresh."""
    try:
        body = response.body
        if body.startswith(b"\x1f\x8b"):
            body = zlib.decompressobj(wbits=31).decompress(body, MAX_BYTES)
        root = etree.fromstring(body.lstrip(), etree.XMLParser(resolve_entities=False, recover=True))
    except (zlib.error, etree.XMLSyntaxError):
        root = None
    if root is None or not root.tag.endswith(("urlset", "sitemapindex")):
        raise SourceError(f"{response.url} is not a sitemap.")
    children, pages = (
        [
            Post(url=address(item.findtext("{*}loc"), response.url), modified=item.findtext("{*}lastmod", "").strip())
            for item in root.iterfind(f"{{*}}{tag}")
        ]
        for tag in ("sitemap", "url")
    )
    return children, pages
