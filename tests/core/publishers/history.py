"""A source's past, without a site."""

from datetime import UTC, datetime, timedelta

from tipline.core.publishers.crawl_state import CrawlState, Receipt
from tipline.core.publishers.posts import Post
from tipline.core.publishers.sources import named, read_sources


async def read_posts(database, name, outcomes, *, dated=True):
    """One post a day, read newest first as a backfill does: "r" gave a rating and "-" did not."""
    (source,) = named(read_sources(), [name])
    ledger, today = CrawlState(database, source), datetime.now(UTC).date()
    await ledger.open(retry=False)
    posts = [Post(url=f"https://desk.example/{dated}/{number}") for number in range(len(outcomes))]
    await ledger.enqueue(posts)
    for days, (post, outcome) in enumerate(zip(posts, outcomes, strict=True), 1):
        published = today - timedelta(days=days) if dated else None
        await ledger.read(post, Receipt(), "rated" if outcome == "r" else "unrated", published)
    return source
