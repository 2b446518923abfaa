"""Whether a verdict that someone was given still stands."""

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.core.archive.keys import picture_key, text_key
from tipline.core.domain.check import Check, ClaimCheck
from tipline.core.domain.verdict import OPPOSITE
from tipline.core.matching.desk_verdicts import PAGE
from tipline.core.matching.tables import rulings
from tipline.core.rumours.queue import fact_check_at, was_held


async def is_overturned(connection: AsyncConnection, check: Check, claim: ClaimCheck) -> bool:
    """Whether the claim's fact-check was since re-rated, removed or put in doubt, or the desk has ruled otherwise."""
    url = claim.match if claim.reviewed else None
    cited_urls = filter(None, (url, *(one.url for one in claim.sources if claim.verdict.decided)))
    held = {cited: await fact_check_at(connection, cited) for cited in cited_urls}
    fact_check = held.get(url or "")
    for cited, now in held.items():
        if now is None and (PAGE.search(cited) or (cited == url and await was_held(connection, cited))):
            return True
    # The sender denied the checked claim, so their verdict is the opposite of the fact-check's.
    denied = held.get(claim.sources[0].url) if claim.reviewed and claim.sources and not url else None
    if denied and (denied.verdict is None or OPPOSITE.get(denied.verdict) != claim.verdict):
        return True
    keys = [text_key(claim.wording), *([picture_key(check.previews.sent)] if check.previews.sent else [])]
    ruled = (await connection.execute(select(rulings).where(rulings.c.key.in_(keys)))).all()
    deciding = [fact_check, *[await fact_check_at(connection, one.url) for one in ruled if one.holds]]
    unmatched = any(one.url == url and not one.holds for one in ruled)
    return unmatched or any(one and one.verdict != claim.verdict for one in deciding)
