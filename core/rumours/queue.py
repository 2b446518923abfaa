"""Reading the rumours: the desk's queue, and all that is known of one."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, Row, Select, Subquery, exists, func, literal, select, true, union_all
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.core.archive.tables import entries
from tipline.core.domain.check import Check
from tipline.core.domain.entries import FactCheck
from tipline.core.domain.verdict import Verdict
from tipline.core.matching.desk_verdicts import DeskVerdict
from tipline.core.matching.tables import desk_verdicts
from tipline.core.rumours.counts import between, reach, urgency, volume_by
from tipline.core.rumours.search import found_by
from tipline.core.rumours.status import Status
from tipline.core.rumours.tables import rumours, sightings, variants

VARIANTS_SHOWN = 100


@dataclass(frozen=True)
class Filters:
    words: str = ""
    status: str = ""
    """A verdict, or "desk" for the rumours that the desk has ruled on."""
    language: str = ""
    channel: str = ""
    days: int = 7
    newest_first: bool = False


@dataclass(frozen=True)
class Variant:
    id: int
    text: str
    language: str
    sightings: int
    senders: int
    check: Check | None
    """None once the check is erased, or the desk has marked its match as wrong."""
    job_id: str | None
    attached: bool
    """It is answered by a fact-check that an editor attached."""


@dataclass(frozen=True)
class Rumour:
    id: int
    verdict: Verdict
    reviewed: bool
    first_seen: datetime
    last_seen: datetime
    sightings: int
    senders: int
    channels: dict[str, int]
    fact_check: FactCheck | None
    desk_verdict: DeskVerdict | None
    revision: int
    """The revision number of the desk's verdict; 0 before the first."""
    variants: list[Variant]
    """The most widely sent first. A rumour that the desk has ruled on may have none left."""

    @property
    def wording(self) -> str:
        ruled_on = self.desk_verdict.claim if self.desk_verdict else ""
        return next((one.text for one in self.variants if one.text), ruled_on)


def queue(filters: Filters, now: datetime, among: ColumnElement[bool] | None = None) -> Select[Any]:
    """Returns a query for the rumours seen in the period, most urgent first, each with its first wording.

    `among` is a condition that few rumours meet, so that only their sightings need counting."""
    period = timedelta(days=filters.days)
    seen = [sightings.c[name] == value for name in ("language", "channel") if (value := getattr(filters, name))]
    few = [] if among is None else [variants.c.rumour_id.in_(select(rumours.c.id).where(among))]
    this = reach(sightings.c.seen_at >= now - period, *seen, *few)
    if not seen:
        this = _with_unsent_verdicts(this, None if filters.status == "desk" else now - period)
    last = reach(between(now - 2 * period, now - period), *seen, *few)
    senders_before = func.coalesce(last.c.senders, 0)
    own = variants.c.rumour_id == rumours.c.id
    sighted = exists().where(sightings.c.variant_id == variants.c.id)
    wordings = (
        select(variants.c[name]).where(own, variants.c.text != "").order_by(variants.c.id).limit(1)
        for name in ("text", "masked")
    )
    ruled_on = select(desk_verdicts.c.claim).where(desk_verdicts.c.rumour_id == rumours.c.id).scalar_subquery()
    urgent = (rumours.c.reviewed, urgency(this.c.senders, senders_before).desc(), this.c.sightings.desc())
    return (
        select(
            rumours,
            this.c.sightings,
            this.c.senders,
            this.c.last_seen,
            senders_before.label("senders_before"),
            *(
                func.coalesce(query.scalar_subquery(), ruled_on).label(query.selected_columns[0].name)
                for query in wordings
            ),
            select(func.count()).where(own, sighted).scalar_subquery().label("variants"),
        )
        .join(this, this.c.id == rumours.c.id)
        .outerjoin(last, last.c.id == rumours.c.id)
        .where(*_narrowed(filters), true() if among is None else among)
        .order_by(*([this.c.last_seen.desc()] if filters.newest_first else urgent), rumours.c.id.desc())
    )


def _with_unsent_verdicts(seen: Subquery, since: datetime | None) -> Subquery:
    """Adds the desk's verdicts that have no variant left, and so no sighting. They are still public."""
    unsent = select(rumours.c.id, literal(0), literal(0), rumours.c.first_seen).where(
        rumours.c.id.in_(select(desk_verdicts.c.rumour_id)),
        rumours.c.reviewed,
        ~exists().where(variants.c.rumour_id == rumours.c.id),
        *([rumours.c.first_seen >= since] if since else []),
    )
    return union_all(select(seen), unsent).subquery()


async def rumours_with_words(connection: AsyncConnection, words: str, most: int) -> list[int]:
    """Searches as the queue does, but over all time, and returns the newest rumours' ids."""
    query = select(rumours.c.id).where(rumours.c.merged_into.is_(None), *_narrowed(Filters(words)))
    return [*await connection.scalars(query.order_by(rumours.c.id.desc()).limit(most))]


def _narrowed(filters: Filters) -> list[ColumnElement[bool]]:
    conditions = [found_by(filters.words)] if filters.words.strip() else []
    if filters.status == "desk":
        conditions.append(rumours.c.id.in_(select(desk_verdicts.c.rumour_id)))
    elif filters.status:
        conditions.append(rumours.c.verdict == filters.status)
    return conditions


async def current_id(connection: AsyncConnection, rumour_id: int) -> int | None:
    """Returns the id of the rumour that now holds this rumour's variants, following merges."""
    query = select(func.coalesce(rumours.c.merged_into, rumours.c.id)).where(rumours.c.id == rumour_id)
    found: int | None = await connection.scalar(query)
    return found


async def rumour(connection: AsyncConnection, rumour_id: int) -> Rumour | None:
    own = variants.c.rumour_id == rumour_id
    whole, each = reach(own), reach(own, of=variants.c.id)
    query = select(rumours, *whole.c[1:]).outerjoin(whole, whole.c.id == rumours.c.id).where(rumours.c.id == rumour_id)
    row = (await connection.execute(query)).first()
    if row is None:
        return None
    listed = select(variants, each.c.sightings, each.c.senders).join(each, each.c.id == variants.c.id)
    shown = listed.order_by(each.c.senders.desc(), each.c.sightings.desc(), variants.c.id).limit(VARIANTS_SHOWN)
    ruled = (await connection.execute(select(desk_verdicts).where(desk_verdicts.c.rumour_id == rumour_id))).first()
    of_its_variants = sightings.c.variant_id.in_(select(variants.c.id).where(own))
    return Rumour(
        id=row.id,
        verdict=Verdict(row.verdict),
        reviewed=row.reviewed,
        first_seen=row.first_seen,
        last_seen=row.last_seen or row.first_seen,
        sightings=row.sightings or 0,
        senders=row.senders or 0,
        channels=await volume_by(connection, sightings.c.channel, of_its_variants),
        fact_check=await fact_check_at(connection, row.match),
        desk_verdict=DeskVerdict.model_validate_json(ruled.body) if ruled else None,
        revision=ruled.revision if ruled else 0,
        variants=[_variant(one) for one in await connection.execute(shown)],
    )


async def fact_check_at(connection: AsyncConnection, url: str | None) -> FactCheck | None:
    return (await fact_checks_at(connection, [url])).get(url) if url else None


async def fact_checks_at(connection: AsyncConnection, urls: list[str] | Select[Any]) -> dict[str, FactCheck | None]:
    """By URL. A retracted verdict of the desk's is None, even while the archive still holds it."""
    theirs = select(entries.c.url, entries.c.body).where(entries.c.kind == FactCheck.kind, entries.c.url.in_(urls))
    found = {
        url: FactCheck.model_validate_json(body) if body else None for url, body in await connection.execute(theirs)
    }
    ours = await connection.scalars(select(desk_verdicts.c.body).where(desk_verdicts.c.url.in_(urls)))
    return found | {
        one.url: one.fact_check if one.stands else None for one in map(DeskVerdict.model_validate_json, ours)
    }


async def was_held(connection: AsyncConnection, url: str) -> bool:
    """A removed fact-check keeps its row. One that a live search found never had any."""
    return bool(await connection.scalar(select(exists().where(entries.c.kind == FactCheck.kind, entries.c.url == url))))


def attached_match(variant: Row[Any]) -> str | None:
    """The URL of the fact-check that an editor attached to the variant, unless another now answers it."""
    return url if (url := variant.attached) and url == Status.model_validate_json(variant.status).match else None


def _variant(row: Row[Any]) -> Variant:
    check = Check.model_validate_json(row.result) if row.result else None
    return Variant(
        row.id, row.text, row.language, row.sightings, row.senders, check, row.job_id, bool(attached_match(row))
    )
