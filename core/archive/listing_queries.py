"""Counting and searching the archive for the desk, by way of its listing."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from sqlalchemy import func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.core.archive.listing import ARTICLE, UNKNOWN
from tipline.core.archive.ratings import RATED
from tipline.core.archive.tables import listing
from tipline.core.text.folding import words

RATINGS = (*RATED, UNKNOWN, ARTICLE)
STATES = ("unedited", "edited", "off")
FILTERS = ("publisher", "language", "rating", "state")
MOST_SEARCH_WORDS = 12


@dataclass(frozen=True)
class ArchiveSize:
    """Only `states` counts the entries that are switched off."""

    publishers: Counter[str] = field(default_factory=Counter)
    languages: Counter[str] = field(default_factory=Counter)
    ratings: Counter[str] = field(default_factory=Counter)
    states: Counter[str] = field(default_factory=Counter)

    @property
    def articles(self) -> int:
        return self.ratings[ARTICLE]

    @property
    def fact_checks(self) -> int:
        return self.ratings.total() - self.articles


async def archive_size(connection: AsyncConnection) -> ArchiveSize:
    size, columns = ArchiveSize(), (listing.c.publisher, listing.c.language, listing.c.rating, listing.c.state)
    groups = await connection.execute(select(*columns, func.count()).group_by(*columns))
    for publisher, language, rating, state, count in groups:
        if state:
            size.states[state] += count
        if state and state != "off":
            size.publishers[publisher] += count
            size.languages[language] += count
            size.ratings[rating] += count
    return size


async def search(
    connection: AsyncConnection, typed: str, filters: Mapping[str, str], offset: int, limit: int
) -> list[int]:
    """The ids of the entries that hold every word typed, or the longest few of many; the last added first."""
    wanted = sorted(dict.fromkeys(words(typed)), key=len, reverse=True)[:MOST_SEARCH_WORDS]
    query = select(listing.c.entry_id).where(
        listing.c.state.is_not(None),
        *(listing.c[name] == value for name, value in filters.items()),
        *(listing.c.words.like(f"%{word}%") for word in wanted),
    )
    return [*await connection.scalars(query.order_by(listing.c.entry_id.desc()).offset(offset).limit(limit))]
