"""Rating words that no ratings file knows, and what an editor says that they mean for one publisher."""

from collections.abc import Sequence

from sqlalchemy import RowMapping, delete, func, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.core.archive.keys import rating_key
from tipline.core.archive.tables import entries, listing, rating_words
from tipline.core.domain.entries import Entry, FactCheck
from tipline.core.domain.verdict import Verdict


def unknown_rating_key(entry: Entry) -> str | None:
    """None unless the entry lacks a verdict only because its rating is unknown. A score alone is never a verdict."""
    if isinstance(entry, FactCheck) and not (entry.verdict or entry.in_doubt) and any(map(str.isalpha, entry.rating)):
        return rating_key(entry.publisher, entry.rating)
    return None


def with_meaning(check: FactCheck, meaning: Verdict | None) -> FactCheck:
    # A claim that was read out of a headline was read as if the unknown rating meant false.
    if meaning is None or (check.as_published and meaning == Verdict.TRUE):
        return check
    return check.model_copy(update={"verdict": meaning})


async def listed(connection: AsyncConnection, *, mapped: bool, offset: int, limit: int) -> Sequence[RowMapping]:
    """The commonest first: `key`, `fact_checks` (how many), `example` (an entry's id) and `verdict`."""
    key, count = listing.c.rating_key.label("key"), func.count().label("fact_checks")
    query = (
        select(key, count, func.max(listing.c.entry_id).label("example"), rating_words.c.verdict)
        .outerjoin_from(listing, rating_words, rating_words.c.key == listing.c.rating_key)
        .where(listing.c.rating_key > "", rating_words.c.key.is_not(None) if mapped else rating_words.c.key.is_(None))
        .group_by(listing.c.rating_key, rating_words.c.verdict)
    )
    return (await connection.execute(query.order_by(count.desc(), key).offset(offset).limit(limit))).mappings().all()


async def meaning_of(connection: AsyncConnection, key: str) -> str | None:
    meaning: str | None = await connection.scalar(select(rating_words.c.verdict).filter_by(key=key))
    return meaning


async def set_meaning(connection: AsyncConnection, key: str, meaning: Verdict | None) -> None:
    """None takes a meaning back. A worker then writes the fact-checks again."""
    await connection.execute(delete(rating_words).filter_by(key=key))
    if meaning:
        await connection.execute(insert(rating_words).values(key=key, verdict=meaning))
    theirs = entries.c.id.in_(select(listing.c.entry_id).filter_by(rating_key=key))
    unlisted = entries.c.change > select(func.coalesce(func.max(listing.c.change), 0)).scalar_subquery()
    perhaps_theirs = unlisted & func.coalesce(entries.c.original, entries.c.body).contains('"verdict":null')
    for condition in (theirs, perhaps_theirs):
        await connection.execute(update(entries).where(condition, entries.c.body.is_not(None)).values(outdated=True))
