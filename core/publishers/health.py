"""How each source is doing. A changed site seldom says so: it lists old posts, or pages with nothing on them."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from sqlalchemy import func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.core.publishers.sources import PublisherSource
from tipline.core.publishers.tables import posts, sources
from tipline.core.storage.database import Database

UNREADABLE_RUN = 5
UNRATED_RUN = 30
SILENCE = timedelta(days=60)
LEAST_USUAL_SHARE = 1 / 4
"""Where fewer posts are rated, a bad run is too often chance."""
COLLAPSE = 1 / 3
"""Of the usual share."""


@dataclass(frozen=True)
class Collapse:
    """A fall in the share of a source's posts that give a rating."""

    rated: int
    newest: int
    percent_before: int


@dataclass(frozen=True)
class Health:
    succeeded_at: datetime | None
    rated: int
    unrated: int
    waiting: int
    failed: int
    error: str | None
    warning: str | None
    collapse: Collapse | None


async def collapse_of(connection: AsyncConnection, name: str) -> Collapse | None:
    """Compares the posts that were published last with all before them, so that reading an older layout is no alarm."""
    read = (posts.c.source == name) & posts.c.outcome.in_(("rated", "unrated"))
    published = func.coalesce(posts.c.date, func.date(posts.c.first_tried_at))
    newest = select(posts.c.outcome).where(read).order_by(published.desc(), posts.c.first_tried_at.desc())
    rated = [*await connection.scalars(newest.limit(UNRATED_RUN))].count("rated")
    totals = select(func.count(), func.count().filter(posts.c.outcome == "rated")).where(read)
    all_read, all_rated = (await connection.execute(totals)).one()
    if all_read < 2 * UNRATED_RUN:
        return None
    usual = (all_rated - rated) / (all_read - UNRATED_RUN)
    collapsed = usual >= LEAST_USUAL_SHARE and rated / UNRATED_RUN < usual * COLLAPSE
    return Collapse(rated, UNRATED_RUN, round(usual * 100)) if collapsed else None


async def health_of(database: Database, source: PublisherSource) -> Health:
    own, now = posts.c.source == source.name, datetime.now(UTC)
    totals = select(
        func.count().filter(posts.c.outcome == "rated").label("rated"),
        func.count().filter(posts.c.outcome == "unrated").label("unrated"),
        func.count().filter(posts.c.due_at <= now).label("waiting"),
        func.count().filter(posts.c.failures > 0).label("failed"),
        func.max(posts.c.date).label("newest"),
    ).where(own)
    tried = select(posts.c.outcome, posts.c.error).where(own, posts.c.first_tried_at.is_not(None))
    async with database.reading() as connection:
        row = (await connection.execute(select(sources).where(sources.c.name == source.name))).first()
        total = (await connection.execute(totals)).one()
        latest = (await connection.execute(tried.order_by(posts.c.first_tried_at.desc()).limit(UNRATED_RUN))).all()
        collapse = await collapse_of(connection, source.name)
    error, warning, run = row.error if row else None, None, latest[:UNREADABLE_RUN]
    if not error and run and not any(post.outcome for post in run):
        error = f"Posts are listed, but the last {len(run)} could not be read: {run[0].error}"
    if collapse:
        warning = (
            f"Ratings have collapsed: {collapse.rated} of its newest {collapse.newest} posts gave one, against"
            f" {collapse.percent_before}% before. Run `tipline sources --try {source.name}`."
        )
    elif run and all(post.outcome == "skipped" for post in latest):
        warning = "Its latest posts are not in Sinhala, Spanish or English."
    elif len(run) == UNREADABLE_RUN and all(post.error for post in run) and not error:
        warning = f"Its latest pages could not be read, only its listing: {run[0].error}"
    elif total.newest and not source.catalogue_of and now.date() - total.newest > SILENCE:
        warning = f"Its newest post is from {total.newest}; the listing may have moved."
    elif len(latest) == UNRATED_RUN and not source.news and all(post.outcome != "rated" for post in latest):
        warning = f"None of its last {UNRATED_RUN} posts gave a rating."
    succeeded_at = row.succeeded_at if row else None
    return Health(succeeded_at, total.rated, total.unrated, total.waiting, total.failed, error, warning, collapse)
