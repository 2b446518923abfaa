"""Tells each desk when an unchecked rumour takes off."""

import asyncio
import logging
from dataclasses import dataclass
from datetime import UTC, datetime

from tipline.bot.desk.addresses import EMAIL
from tipline.bot.desk.mail import Email
from tipline.bot.desk.recipients import Bulletin, Desks
from tipline.core.digest.outline import Outline
from tipline.core.loops import keep_doing
from tipline.core.reports.phrases import dated, verdict_word
from tipline.core.reports.reply import CLAIM_LIMIT
from tipline.core.reports.rich_text import Line, Reply, Span
from tipline.core.rumours.spikes import WINDOW, Spike, mark_told, spiking
from tipline.core.storage.database import Database
from tipline.core.text.catalogues import say
from tipline.core.text.display import shortened
from tipline.core.text.language import Language

log = logging.getLogger(__name__)

POLL_SECONDS = 15.0


@dataclass(frozen=True)
class SpikeAlerts:
    database: Database
    desks: Desks
    desk_name: str
    desk_url: str
    fewest_senders: int

    async def run(self) -> None:
        await keep_doing(lambda: self.raise_due(datetime.now(UTC)), POLL_SECONDS)

    async def raise_due(self, now: datetime) -> None:
        async with self.database.reading() as connection:
            found = await spiking(connection, now, self.fewest_senders, untold=True)
            recipients = await self.desks.reachable(connection)
        languages = {recipient.language for recipient in recipients}
        for spike in found:
            bulletins = {one: await asyncio.to_thread(self._bulletin, spike, one, now) for one in languages}
            async with self.database.writing() as connection:
                if not await mark_told(connection, spike, now):
                    continue
                for recipient in recipients:
                    tell = self.desks.send if recipient.address.channel == EMAIL else self.desks.post
                    await tell(connection, recipient, bulletins[recipient.language])
            log.warning(
                "Rumour %d is taking off: %d senders, and nobody has checked it.", spike.rumour_id, spike.senders
            )
            self.desks.outbox.changed.set()

    def _bulletin(self, spike: Spike, language: Language, now: datetime) -> Bulletin:
        """Builds the alert for a spike. It has a PDF because WhatsApp's template needs one to link to."""
        from tipline.core.digest.document import render_document

        title = say(language, "safety.spike.title", number=spike.rumour_id)
        figures = {"senders": spike.senders, "minutes": WINDOW.seconds // 60}
        sentences = [
            say(language, "safety.spike.figures", verdict=verdict_word(language, spike.verdict), **figures),
            f"“{shortened(spike.quote, CLAIM_LIMIT)}”" if spike.quote else say(language, "safety.spike.unquoted"),
        ]
        pages = {"safety.spike.open": f"rumours/{spike.rumour_id}", "safety.brake": "brake"}
        links: list[Line] = [(Span(text=say(language, key), url=f"{self.desk_url}/{to}"),) for key, to in pages.items()]
        words: list[Line] = [(Span(text=title, bold=True),), *((Span(text=one),) for one in sentences)]
        reply = Reply(paragraphs=(tuple(words), tuple(links)))
        addresses = Reply(paragraphs=(tuple(links),)).plain()
        outline = Outline(
            language, self.desk_name, title, dated(language, now.date()), " ".join(sentences), [], [], addresses
        )
        return Bulletin(Email(title, reply.plain()), reply, render_document(outline), f"rumour-{spike.rumour_id}.pdf")
