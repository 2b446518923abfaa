"""Reading a week out of the sightings."""

import asyncio
from collections import defaultdict
from collections.abc import Mapping
from datetime import date, datetime, time, timedelta

from sqlalchemy import ColumnElement, Integer, cast, func, select, true
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.core.digest.answers import count_people
from tipline.core.digest.digest import UNRANKED, Digest, Entry, Unranked
from tipline.core.digest.quoting import SentWording, quote
from tipline.core.domain.verdict import Verdict
from tipline.core.rumours.counts import between, reach, volume_by
from tipline.core.rumours.queue import fact_checks_at
from tipline.core.rumours.tables import rumours, sightings, variants
from tipline.core.rumours.weeks import WEEK, Sender
from tipline.core.text.masking import masked

# An old hoax has come back if it was not seen for this long, and we or a fact-checker knew it before that.
QUIET = timedelta(days=28)


async def compile_digest(
    connection: AsyncConnection,
    start: datetime,
    end: datetime,
    disputes: Mapping[int, int],
    *,
    mailed: bool,
    most: int | None = None,
) -> Digest:
    """Of a period in the desk's time zone, against the same days a week earlier. `disputes` counts votes by rumour.
    With `most`, only so many of the most sent rumours, and the disputed ones, get an entry."""
    whole, quiet_since = between(start, end), start - QUIET
    ranked, unranked = await _most_sent(connection, whole, [*disputes], most) if most else (true(), Unranked())
    week = whole & ranked
    this, last = reach(week), reach(between(start - WEEK, end - WEEK), ranked)
    lately = reach(between(quiet_since, start), ranked)
    sent = select(variants.c.rumour_id).select_from(sightings.join(variants)).where(week)
    included = rumours.c.id.in_(sent) | rumours.c.id.in_([*disputes])
    query = (
        select(rumours, this.c.sightings, this.c.senders, last.c.senders.label("before"), lately.c.last_seen)
        .outerjoin(this, this.c.id == rumours.c.id)
        .outerjoin(last, last.c.id == rumours.c.id)
        .outerjoin(lately, lately.c.id == rumours.c.id)
        .where(included)
    )
    quotes, entries = await _quotes(connection, week, mailed=mailed), []
    fact_checks = await fact_checks_at(connection, select(rumours.c.match).where(included))
    warnings = await _by_rumour(connection, week & sightings.c.scam)
    for row in (await connection.execute(query.order_by(this.c.senders.desc(), rumours.c.id))).all():
        fact_check = fact_checks.get(row.match)
        checked_long_ago = bool(fact_check and fact_check.date and fact_check.date < quiet_since.date())
        is_hoax = fact_check is not None and fact_check.verdict in (Verdict.FALSE, Verdict.MISLEADING)
        entry = Entry(
            id=row.id,
            quote=masked(fact_check.claim) if fact_check else quotes.get(row.id, ""),
            verdict=Verdict(row.verdict),
            fact_check=fact_check,
            reviewed=row.reviewed,
            sightings=row.sightings or 0,
            senders=row.senders or 0,
            senders_before=row.before or 0,
            new=row.first_seen >= start,
            came_back=is_hoax and row.last_seen is None and (checked_long_ago or row.first_seen < quiet_since),
            disputes=disputes.get(row.id, 0),
            scam=2 * warnings.get(row.id, 0) >= (row.sightings or 1),
        )
        entries.append(entry)
    return Digest(
        start,
        end,
        entries,
        await count_people(connection, start, end),
        await _by_day(connection, start, end, ranked),
        await volume_by(connection, sightings.c.language, whole),
        await volume_by(connection, sightings.c.channel, whole),
        unranked,
    )


async def _most_sent(
    connection: AsyncConnection, period: ColumnElement[bool], disputed: list[int], most: int
) -> tuple[ColumnElement[bool], Unranked]:
    """Returns a condition for the sightings of the rumours that get an entry, and the count of the other rumours."""
    each = select(sightings.c.variant_id, func.count().label("times")).where(period).group_by(sightings.c.variant_id)
    sent = each.subquery()
    unverified = cast(rumours.c.verdict == Verdict.UNVERIFIED, Integer)
    query = (
        select(rumours.c.id, unverified, func.count().over(), func.sum(unverified).over())
        .select_from(sent.join(variants, variants.c.id == sent.c.variant_id).join(rumours))
        .group_by(rumours.c.id)
        .order_by(rumours.c.id.in_(disputed).desc(), func.sum(sent.c.times).desc(), rumours.c.id.desc())
    )
    rows = (await connection.execute(query.limit(most + len(disputed)))).all()
    _, _, count, unverified_count = rows[0] if rows else (0, 0, 0, 0)
    # By variant, so that the database looks their sightings up, and does not read the whole period's.
    chosen = select(variants.c.id).where(variants.c.rumour_id.in_([*disputed, *(row.id for row in rows)]))
    rest = Unranked(count - len(rows), unverified_count - sum(row[1] for row in rows))
    return sightings.c.variant_id.in_(chosen.correlate(None)), rest


async def _quotes(connection: AsyncConnection, week: ColumnElement[bool], *, mailed: bool) -> dict[int, str]:
    """A wording's first and last sender are enough to tell whether it had more than one."""
    ends = (func.min(sightings.c.sender), func.max(sightings.c.sender))
    own = (variants.c.rumour_id, variants.c.masked, sightings.c.week)
    query = select(*own, *ends).select_from(sightings.join(variants)).where(week).group_by(*own)
    wordings: dict[int, list[SentWording]] = defaultdict(list)
    for rumour_id, text, key_week, *hashes in await connection.execute(query.order_by(*own)):
        wordings[rumour_id].append(SentWording(text, frozenset(Sender(key_week, one) for one in hashes)))
    return await asyncio.to_thread(lambda: {key: quote(found, mailed=mailed) for key, found in wordings.items()})


async def _by_day(
    connection: AsyncConnection, start: datetime, end: datetime, ranked: ColumnElement[bool]
) -> dict[date, dict[int, int]]:
    volumes, since = {}, start
    while since < end:
        until = min(end, datetime.combine(since.date() + timedelta(days=1), time(), since.tzinfo))
        seen = await _by_rumour(connection, between(since, until) & ranked)
        total = await connection.scalar(select(func.count()).where(between(since, until))) or 0
        volumes[since.date()] = seen | {UNRANKED: total - sum(seen.values())}
        since = until
    return volumes


async def _by_rumour(connection: AsyncConnection, condition: ColumnElement[bool]) -> dict[int, int]:
    query = select(variants.c.rumour_id, func.count()).select_from(sightings.join(variants)).where(condition)
    return dict((await connection.execute(query.group_by(variants.c.rumour_id))).all())
