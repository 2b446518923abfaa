"""Filing a check under its rumour. A repeat costs one look-up and one insert, and nothing here needs a model."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Row, exists, func, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.core.archive.keys import picture_key, text_key
from tipline.core.domain.check import Check, ClaimCheck, Outcome
from tipline.core.domain.verdict import Verdict
from tipline.core.matching.tables import desk_verdicts, rulings
from tipline.core.rumours.settling import new_rumour, settle, standing_verdict
from tipline.core.rumours.status import Status
from tipline.core.rumours.tables import rumours, sightings, variants
from tipline.core.rumours.weeks import Sender
from tipline.core.text.folding import fold
from tipline.core.text.masking import handles_in, masked


async def record(
    connection: AsyncConnection,
    check: Check,
    job_id: str | None,
    channel: str,
    sender: Sender,
    seen_at: datetime | None = None,
) -> None:
    """Records one sighting for each claim of the message. Needs a writing transaction."""
    await record_all(connection, [(check, job_id, channel, sender)], seen_at or datetime.now(UTC))


async def record_all(
    connection: AsyncConnection, seen: Sequence[tuple[Check, str | None, str, Sender]], seen_at: datetime
) -> None:
    """Like `record` for many sightings. A check that several people received is filed once."""
    filed: dict[tuple[str, ...], set[int]] = {}
    rows = []
    for check, job_id, channel, sender in seen:
        if (key := (check.id, *(claim.wording for claim in check.claims))) not in filed:
            filed[key] = await file(connection, check, job_id, seen_at)
        row = {"seen_at": seen_at, "channel": channel, "language": check.language, "job_id": job_id}
        row["scam"] = check.warns_of_scam
        rows += [row | {"variant_id": one, "week": sender.week, "sender": sender.hash} for one in filed[key]]
    if rows:
        await connection.execute(insert(sightings), rows)


async def file(connection: AsyncConnection, check: Check, job_id: str | None, seen_at: datetime) -> set[int]:
    """Stores the check as the latest for each of its claims' variants, and returns the variants' ids. A message
    without claims has none."""
    picture = picture_key(check.previews.sent) if check.previews.sent else None
    unplaced_picture = [check] if picture and check.verdict != Verdict.NO_CLAIM else []
    claims: list[Outcome] = [*check.claims] or [*unplaced_picture]
    return {await _variant(connection, check, claim, picture, job_id, seen_at) for claim in claims}


async def refile(connection: AsyncConnection, check: Check, job_id: str) -> None:
    """Like `file` for a check that nobody sent, such as a re-run's. It adds no variant."""
    picture = picture_key(check.previews.sent) if check.previews.sent else None
    for claim in check.claims or (check,):
        key = f"{text_key(claim.wording) if claim.wording else ''}{picture or ''}"
        if await connection.scalar(select(exists().where(variants.c.key == key))):
            await _variant(connection, check, claim, picture, job_id, datetime.now(UTC))


async def move(connection: AsyncConnection, variant_id: int, source: int, target: int) -> None:
    """Moves a variant. A rumour that this empties leads to the target from now on, unless the desk's verdict on it
    stands. The caller settles both."""
    await connection.execute(update(variants).where(variants.c.id == variant_id).values(rumour_id=target))
    if not await connection.scalar(select(exists().where(variants.c.rumour_id == source))):
        first = await connection.scalar(select(rumours.c.first_seen).where(rumours.c.id == source))
        older = update(rumours).where(rumours.c.id == target, rumours.c.first_seen > first)
        await connection.execute(older.values(first_seen=first))
        if not await standing_verdict(connection, source):
            emptied = (rumours.c.id == source) | (rumours.c.merged_into == source)
            await connection.execute(update(rumours).where(emptied).values(merged_into=target))


async def take_answer(connection: AsyncConnection, variant: Row[Any], claim: Outcome) -> None:
    """Stores what the chat now answers a variant, and moves it to its fact-check's rumour unless the desk placed it."""
    ruled = exists().where(rulings.c.key == variant.wording, rulings.c.holds)
    names = ("status",) if await connection.scalar(select(ruled)) else ("status", "own_status")
    answered = dict.fromkeys(names, Status.of(claim).model_dump_json())
    await connection.execute(update(variants).where(variants.c.id == variant.id).values(answered))
    home = None if variant.placed else await _rumour_of_match(connection, claim)
    if home and home != variant.rumour_id:
        await move(connection, variant.id, variant.rumour_id, home)
        await settle(connection, home)
    await settle(connection, variant.rumour_id)


async def _variant(
    connection: AsyncConnection, check: Check, claim: Outcome, picture: str | None, job_id: str | None, now: datetime
) -> int:
    wording = text_key(claim.wording) if claim.wording else None
    key = f"{wording or ''}{picture or ''}"
    columns = variants.c["id", "rumour_id", "wording", "check_id", "checked_at", "placed"]
    known = (await connection.execute(select(*columns).where(variants.c.key == key))).first()
    if known and (known.check_id == check.id or known.checked_at > check.checked_at):
        return int(known.id)
    row = _described(check, claim) | {"job_id": job_id, "rematch": False}
    if known is None:
        twins = select(variants.c.rumour_id).where(variants.c.wording == wording, ~variants.c.placed).limit(1)
        home = await _rumour_of_match(connection, claim) or (await connection.scalar(twins) if wording else None)
        row |= {"key": key, "wording": wording, "picture": picture, "compared": False, "placed": False}
        row["rumour_id"] = home or await new_rumour(connection, now)
        known = (await connection.execute(insert(variants).values(row).returning(*columns))).one()
    else:
        await connection.execute(update(variants).where(variants.c.id == known.id).values(row))
    await take_answer(connection, known, claim)
    return int(known.id)


def _described(check: Check, claim: Outcome) -> dict[str, Any]:
    own = {name: getattr(claim, name) for name in Outcome.model_fields}
    alone = check.model_copy(update=own | {"claims": (claim,) if isinstance(claim, ClaimCheck) else ()})
    handles = (*check.handles, *handles_in(" ".join(file.text for file in check.media)))
    return {
        "text": claim.wording,
        # Empty for an accusation, which only the desk's pages show.
        "masked": masked(claim.claim, handles),
        "folded": fold(claim.wording),
        "language": claim.language,
        "result": alone.model_dump_json(),
        "check_id": check.id,
        "checked_at": check.checked_at,
    }


async def _rumour_of_match(connection: AsyncConnection, claim: Outcome) -> int | None:
    """Returns the rumour that already has one of the claim's deciding fact-checks. All that agree count, since
    two wordings may each match a different publisher first."""
    if Status.of(claim).match is None:
        return None
    cited = rumours.c.match.in_([source.url for source in claim.sources if claim.reviewed])
    alike = (rumours.c.match == claim.match) | (cited & (rumours.c.verdict == claim.verdict))
    ours = select(func.coalesce(rumours.c.merged_into, rumours.c.id)).join(desk_verdicts)
    ours = ours.where(desk_verdicts.c.url == claim.match)
    theirs = select(rumours.c.id).where(alike).order_by(rumours.c.id).limit(1)
    found: int | None = await connection.scalar(ours) or await connection.scalar(theirs)
    return found
