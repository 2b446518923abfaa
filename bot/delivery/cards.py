"""Makes a job's card at the moment that it is sent or fetched. None is stored, so none outlives a correction."""

import asyncio
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache

from tipline.core.domain.entries import FactCheck
from tipline.core.domain.verdict import Verdict
from tipline.core.jobs.records import Jobs
from tipline.core.jobs.repeats import RECENT_LIFE
from tipline.core.reports.card.eligibility import NoCard, card_claim
from tipline.core.rumours.queue import fact_check_at
from tipline.core.rumours.standing import is_overturned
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
            if await is_overturned(connection, job.check, claim):
                return NoCard.CHANGED
            if (fact_check := await fact_check_at(connection, claim.match or "")) is None:
                return NoCard.NOT_HELD
        expires = claim.recent and (claim.warning or not fact_check.timeless)
        if expires and datetime.now(UTC) - job.check.checked_at > RECENT_LIFE:
            return NoCard.OLD
        return await asyncio.to_thread(_card_file, fact_check, claim.verdict, language, claim.recent)


def card_name(verdict: Verdict, language: Language) -> str:
    return f"tipline-{verdict}-{language}.png"


@lru_cache(maxsize=32)
def _card_file(fact_check: FactCheck, verdict: Verdict, language: Language, recent: bool) -> CardFile | NoCard:
    """Cached, so that a viral rumour's card is drawn once."""
    # The bot needs reportlab only now.
    from tipline.bot.conversation.card_words import caption, compose_card
    from tipline.core.reports.card.picture import render_card

    card = compose_card(fact_check, verdict, language, recent=recent)
    png = render_card(card)
    return CardFile(png, card_name(verdict, language), caption(card, fact_check)) if png else NoCard.SCRIPT
