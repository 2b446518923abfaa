"""A trial of one source: a few of its posts are read as a refresh would, and described instead of stored."""

from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass

from tipline.core.domain.entries import Article, FactCheck
from tipline.core.errors import TiplineError
from tipline.core.publishers.crawl_state import CrawlState
from tipline.core.publishers.fetching import NotYet, PoliteFetcher, SiteUnavailable, require_ok
from tipline.core.publishers.listings import paged
from tipline.core.publishers.listings.crawl import Crawl, Processor
from tipline.core.publishers.post_reader import PostContent, PostReader, is_whole_in_listing, page_tree
from tipline.core.publishers.posts import Post
from tipline.core.publishers.refresh import READERS
from tipline.core.publishers.sources import PublisherSource
from tipline.core.publishers.statements import boxed_claims, given_rating
from tipline.core.storage.database import Database
from tipline.core.web.cache import SourceCache
from tipline.core.web.client import Response, WebClient

POSTS = 5
MOST_SITEMAPS = 5

Field = tuple[str, str]


@dataclass(frozen=True)
class Tried:
    url: str
    fields: list[Field]
    failed: bool = False
    rated: bool = False
    """It would lend a verdict."""


async def try_source(
    source: PublisherSource, scratch: Database, web: WebClient, reader: PostReader
) -> AsyncIterator[Tried]:
    """Yields the listing's outcome, then each post's. The queue of posts goes in `scratch`."""
    ledger, fetcher = CrawlState(scratch, source), PoliteFetcher(web, SourceCache(scratch))
    visit = Crawl(source, fetcher, Processor(), reader.ratings, ledger, await ledger.open(retry=False))
    try:
        posts = await _newest_posts(visit)
    except (TiplineError, NotYet) as error:
        yield Tried(source.url, [("failed", f"at the listing: {error}")], failed=True)
        return
    yield Tried(source.url, [("listed", f"{len(visit.listed):,} posts")])
    for post in posts:
        step, page = "fetching the page", None
        try:
            if not is_whole_in_listing(source, post):
                page = await fetcher.get(source, post.url)
                require_ok(post.url, page.status)
            step = "reading the page"
            reading = reader.fetched(source, post, page) if page else reader.listed(source, post)
        except Exception as error:  # The parsers of other people's pages fail in many ways.
            cause = str(error) if isinstance(error, TiplineError | NotYet) else repr(error)
            yield Tried(post.url, [("failed", f"at {step}: {cause}")], failed=True)
            if isinstance(error, SiteUnavailable | NotYet):
                return
        else:
            rated = any(isinstance(entry, FactCheck) and entry.verdict for entry in reading.entries)
            yield Tried(post.url, [*_described(visit, post, page, reading)], rated=rated)


async def _newest_posts(visit: Crawl) -> list[Post]:
    listing = READERS.get(visit.source.reader, paged)
    await listing.newest(visit)
    for _ in range(MOST_SITEMAPS):
        if visit.listed or not await listing.older(visit):
            break
    if not visit.listed:
        raise TiplineError(await visit.ledger.error() or f"No recent post in {visit.source.url} fits `links`.")
    return [due.post for due in (await visit.ledger.due())[:POSTS]]


def _described(visit: Crawl, post: Post, page: Response | None, reading: PostContent) -> Iterator[Field]:
    if not reading.entries:
        yield "skipped", "it is not in Sinhala, Spanish or English"
    for entry in reading.entries:
        if isinstance(entry, FactCheck):
            yield "claim", entry.claim
            if entry.as_published and not entry.in_doubt:
                yield "written", entry.as_published.claim
            yield "rating", f"{entry.rating} ({_meaning(entry)})"
        else:
            yield "article", entry.title
            if entry.awaits_rating:
                yield "unrated", _lacking(visit, post, page, entry)
    yield "date", str(reading.date or "none found")


def _meaning(check: FactCheck) -> str:
    if check.in_doubt:
        return "no verdict: the claim may be a denial, and waits for an editor"
    if check.verdict is None:
        return "no verdict: map it in TIPLINE_RATINGS_FILE"
    return f"{check.verdict}, inferred from the headline" if check.rating_inferred else check.verdict


def _lacking(visit: Crawl, post: Post, page: Response | None, article: Article) -> str:
    """What each way of reading a post found, where none gave both a claim and a rating."""
    tree, post = page_tree(page) if page else None, post.model_copy(update={"text": article.text})
    claims = [post.claim] if post.claim else boxed_claims(post.text, tree, visit.source.claim_xpath)
    words = given_rating(visit.source, post, tree, visit.ratings)
    claim = (
        f"{len(claims)} stated claims" if len(claims) > 1 else f"claim “{claims[0]}”" if claims else "no stated claim"
    )
    rating = "ratings that disagree" if words is None else f"rating “{words}”" if words else "no stated rating"
    return f"no ClaimReview; {claim}; {rating}; the headline does not settle it"
