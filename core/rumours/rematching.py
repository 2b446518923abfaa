"""Matching a variant again after its answer was changed for it, since only the method knows what it matches now."""

from collections.abc import Awaitable, Callable

from sqlalchemy import exists, select, update

from tipline.core.archive.keys import text_key
from tipline.core.domain.check import Check, Outcome
from tipline.core.domain.message import Message
from tipline.core.matching.tables import desk_verdicts
from tipline.core.rumours.settling import settle
from tipline.core.rumours.sightings import take_answer
from tipline.core.rumours.status import Status
from tipline.core.rumours.tables import variants
from tipline.core.storage.database import Database


async def rematch_next(database: Database, match: Callable[[Message], Awaitable[Check]]) -> bool:
    """Matches one waiting variant with `match`, which does no research. Returns False when none waits, or while the
    archive lacks one of the desk's verdicts."""
    behind = exists().where(desk_verdicts.c.archived < desk_verdicts.c.revision)
    query = select(variants).where(variants.c.rematch, ~behind).order_by(variants.c.id).limit(1)
    async with database.reading() as connection:
        variant = (await connection.execute(query)).first()
    if variant is None:
        return False
    claim: Outcome | None = None
    try:
        # A picture's answer cannot be had from its words, and waits until it is sent again.
        if variant.text and not variant.picture:
            claims = (await match(Message(variant.text, variant.language))).claims
            claim = next((one for one in claims if text_key(one.wording) == variant.wording), None)
    finally:
        # One that cannot be matched does not hold up the rest. One that has changed meanwhile waits for another turn.
        this = variants.c.id == variant.id
        async with database.writing() as connection:
            unchanged = select(variants).where(this, variants.c.checked_at == variant.checked_at)
            if now := (await connection.execute(unchanged)).first():
                # Finding no verdict in the archive does not undo one that research found.
                if claim and (claim.reviewed or Status.model_validate_json(now.status).reviewed):
                    await take_answer(connection, now, claim)
                else:
                    await settle(connection, now.rumour_id)
                await connection.execute(update(variants).where(this).values(rematch=False))
    return True
