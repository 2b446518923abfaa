"""Makes a job's card at the moment that it is sent or fetched. None is stored, so none outlives a correction."""

import asyncio
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.core.archive.keys import picture_key, text_key
from tipline.core.domain.check import Check, ClaimCheck
from tipline.core.domain.entries import FactCheck
from tipline.core.domain.verdict import Verdict
from tipline.core.jobs.records import Jobs
from tipline.core.jobs.repeats import RECENT_LIFE
from tipline.core.matching.desk_verdicts import PAGE
from tipline.core.matching.tables import rulings
from tipline.core.reports.card.eligibility import NoCard, card_claim
from tipline.core.rumours.queue import fact_check_at, was_held
from tipline.core.storage.database import Database
from tipline.core.text.language import Language


@dataclass(frozen=True)
class CardFile:
    png: bytes
    filename: str
    caption: str


@dataclass(frozen=True)
class Cards:
    database: Database
    jobs: Jobs

    async def make(self, job_id: str, language: Language) -> CardFile | NoCard:
        job = await self.jobs.get(job_id)
        if job is None or job.check is None:
            return NoCard.NOT_HELD
        if isinstance(claim := card_claim(job.check), NoCard):
            return claim
        async with self.database.reading() as connection:
            fact_check = await _standing_fact_check(connection, job.check, claim)
        if isinstance(fact_check, NoCard):
            return fact_check
        expires = claim.recent and (claim.warning or not fact_check.timeless)
        if expires and datetime.now(UTC) - job.check.checked_at > RECENT_LIFE:
            return NoCard.OLD
        return await asyncio.to_thread(_card_file, fact_check, claim.verdict, language, claim.recent)


def card_name(verdict: Verdict, language: Language) -> str:
    return f"tipline-{verdict}-{language}.png"


async def _standing_fact_check(connection: AsyncConnection, check: Check, claim: ClaimCheck) -> FactCheck | NoCard:
    """The claim's fact-check as it is now, unless it was re-rated, removed, put in doubt or overruled by the desk."""
    url = claim.match or ""
    if (fact_check := await fact_check_at(connection, url)) is None:
        return NoCard.CHANGED if PAGE.search(url) or await was_held(connection, url) else NoCard.NOT_HELD
    keys = [text_key(claim.wording), *([picture_key(check.previews.sent)] if check.previews.sent else [])]
    ruled = (await connection.execute(select(rulings).where(rulings.c.key.in_(keys)))).all()
    unmatched = any(one.url == url and not one.holds for one in ruled)
    deciding = [fact_check, *[await fact_check_at(connection, one.url) for one in ruled if one.holds]]
    overturned = any(one and one.verdict != claim.verdict for one in deciding)
    return NoCard.CHANGED if unmatched or overturned else fact_check


@lru_cache(maxsize=32)
def _card_file(fact_check: FactCheck, verdict: Verdict, language: Language, recent: bool) -> CardFile | NoCard:
    """Cached, so that a viral rumour's card is drawn once."""
    # The bot needs reportlab only now.
    from tipline.bot.conversation.card_words import caption, compose_card
    from tipline.core.reports.card.picture import render_card

    card = compose_card(fact_check, verdict, language, recent=recent)
    png = render_card(card)
    return CardFile(png, card_name(verdict, language), caption(card, fact_check)) if png else NoCard.SCRIPT
