"""Whether a verdict that someone was given still stands."""

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.core.archive.keys import picture_key, text_key
from tipline.core.domain.check import Check, ClaimCheck
from tipline.core.matching.desk_verdicts import PAGE
from tipline.core.matching.tables import rulings
from tipline.core.rumours.queue import fact_check_at, was_held


async def is_overturned(connection: AsyncConnection, check: Check, claim: ClaimCheck) -> bool:
    """Whether the claim's fact-check was since re-rated, removed or put in doubt, or the desk has ruled otherwise."""
    url = claim.match if claim.reviewed else None
    fact_check = await fact_check_at(connection, url) if url else None
    if url and fact_check is None and (PAGE.search(url) or await was_held(connection, url)):
        return True
    keys = [text_key(claim.wording), *([picture_key(check.previews.sent)] if check.previews.sent else [])]
    ruled = (await connection.execute(select(rulings).where(rulings.c.key.in_(keys)))).all()
    deciding = [fact_check, *[await fact_check_at(connection, one.url) for one in ruled if one.holds]]
    unmatched = any(one.url == url and not one.holds for one in ruled)
    return unmatched or any(one and one.verdict != claim.verdict for one in deciding)
