"""Derives a rumour's status from its variants, and makes the chat answer each of them with it.

The facts are the desk's verdict, what each variant's own check found, the fact-check that an editor attached to it, and
which variants an editor has put together. Call `settle` in the writing transaction that changes one of them. Nothing
else writes a rumour's status.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from sqlalchemy import delete, exists, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.core.jobs.repeats import drop_repeats
from tipline.core.matching.desk_verdicts import PAGE, DeskVerdict
from tipline.core.matching.tables import desk_verdicts, rulings
from tipline.core.rumours.queue import fact_check_at
from tipline.core.rumours.status import Status
from tipline.core.rumours.tables import rumours, variants


@dataclass(frozen=True)
class _Member:
    """A variant, as far as its rumour's status depends on it."""

    id: int
    wording: str | None
    placed: bool
    status: Status
    own_status: Status
    attached: str | None
    ruled_to: str | None
    """The URL of the fact-check that a ruling gives its wording."""


async def settle(connection: AsyncConnection, rumour_id: int) -> None:
    """Stores the rumour's status. Its fact-check is lent to the wordings that an editor put there, and any other
    variant that gets a different answer leaves for a new rumour, where the desk will see it."""
    members, verdict = await _members(connection, rumour_id), await standing_verdict(connection, rumour_id)
    lender = Status(verdict=verdict.verdict, reviewed=True, match=verdict.url) if verdict else None
    lender = lender or await _publishers_verdict(connection, members)
    borrowing = {one.wording for one in members if lender and _borrows(one, lender, from_desk=verdict is not None)}
    staying: list[_Member] = []
    leaving: dict[Status, list[_Member]] = defaultdict(list)
    for member in members:
        member = await _lend(connection, rumour_id, member, lender if member.wording in borrowing else None)
        (leaving[member.status] if lender and _strays(member, lender) else staying).append(member)
    await connection.execute(update(rumours).where(rumours.c.id == rumour_id).values(dict(_shared(staying, lender))))
    for alike in leaving.values():
        first_seen = await connection.scalar(select(rumours.c.first_seen).where(rumours.c.id == rumour_id))
        home = await new_rumour(connection, first_seen)
        moved = update(variants).where(variants.c.id.in_([one.id for one in alike]))
        await connection.execute(moved.values(rumour_id=home, rematch=True))
        await settle(connection, home)


async def new_rumour(connection: AsyncConnection, first_seen: datetime | None) -> int:
    row = dict(Status(), first_seen=first_seen or datetime.now(UTC))
    return int((await connection.execute(insert(rumours).values(row).returning(rumours.c.id))).scalar_one())


async def standing_verdict(connection: AsyncConnection, rumour_id: int) -> DeskVerdict | None:
    body = await connection.scalar(select(desk_verdicts.c.body).where(desk_verdicts.c.rumour_id == rumour_id))
    return verdict if body and (verdict := DeskVerdict.model_validate_json(body)).stands else None


def _borrows(member: _Member, lender: Status, *, from_desk: bool) -> bool:
    """The desk's verdict overrules what a wording matches by itself. A publisher's only fills a gap."""
    own = member.own_status
    return member.placed and (from_desk or not (own.reviewed or own.match == lender.match))


def _strays(member: _Member, lender: Status) -> bool:
    status = member.status
    if lender.match in (member.ruled_to, status.match, member.own_status.match):
        return False
    return status.verdict != lender.verdict if status.reviewed else not (member.placed or status.match)


def _shared(members: Sequence[_Member], lender: Status | None) -> Status:
    """With a fact-check, the latest answer that rested on it, since it may have grown too old to give its verdict.
    Without one, an automatic verdict counts only if every variant got it."""
    if lender:
        return next((one.status for one in members if lender.match in (one.status.match, one.ruled_to)), lender)
    statuses = [one.status for one in members]
    if len({one.verdict for one in statuses}) == 1:
        return next((one for one in statuses if one.match), statuses[0])
    return Status(match=next((one.match for one in statuses if one.match), None))


async def _publishers_verdict(connection: AsyncConnection, members: Sequence[_Member]) -> Status | None:
    """The verdict of a fact-check that the archive still holds: one that an editor attached, else the one that the
    oldest matched variant gets by itself."""
    by_age = sorted(members, key=lambda one: one.id)
    # A verdict of the desk's answers its own rumour, and no other.
    for url in dict.fromkeys(one.attached for one in by_age if one.attached and not PAGE.search(one.attached)):
        if (attached := await fact_check_at(connection, url)) and attached.verdict and attached.lends:
            return Status(verdict=attached.verdict, reviewed=True, match=url)
    for own in dict.fromkeys(one.own_status for one in by_age if one.own_status.reviewed):
        if await fact_check_at(connection, own.match):
            return own
    return None


async def _lend(connection: AsyncConnection, rumour_id: int, member: _Member, lender: Status | None) -> _Member:
    """Makes the wording's ruling give it `lender`'s fact-check, or none."""
    url, own = lender.match if lender else None, rulings.c.key == member.wording
    if member.wording is None or member.ruled_to == url:
        return member
    if url and await connection.scalar(select(exists().where(own, rulings.c.url == url, ~rulings.c.holds))):
        return await _lend(connection, rumour_id, member, None)
    # Rulings go by words alone, and the same words may have come with another picture.
    twins = (variants.c.wording == member.wording, variants.c.placed, variants.c.rumour_id != rumour_id)
    needed = select(variants.c.id).join(rumours).where(*twins, rumours.c.match == member.ruled_to)
    if (
        member.ruled_to
        and await connection.scalar(needed.limit(1))
        and not await standing_verdict(connection, rumour_id)
    ):
        return member
    await connection.execute(delete(rulings).where(own, rulings.c.holds))
    if url:
        await connection.execute(insert(rulings).values(key=member.wording, url=url, holds=True))
    status = lender or member.own_status
    # The time moves on, so that an older check which is still on its way does not undo this.
    changed = {"status": status.model_dump_json(), "checked_at": datetime.now(UTC), "rematch": True}
    await connection.execute(update(variants).where(variants.c.id == member.id).values(changed))
    await drop_repeats(connection)
    return replace(member, status=status, ruled_to=url)


async def _members(connection: AsyncConnection, rumour_id: int) -> list[_Member]:
    """The most recently checked first."""
    query = (
        select(*variants.c["id", "wording", "placed", "status", "own_status", "attached"], rulings.c.url)
        .outerjoin(rulings, (rulings.c.key == variants.c.wording) & rulings.c.holds)
        .where(variants.c.rumour_id == rumour_id)
        .order_by(variants.c.checked_at.desc(), variants.c.id.desc())
    )
    read = Status.model_validate_json
    return [
        _Member(row.id, row.wording, row.placed, read(row.status), read(row.own_status), row.attached, row.url)
        for row in await connection.execute(query)
    ]
