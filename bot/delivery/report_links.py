"""Addresses of PDFs and cards, for a channel that takes no upload. Each is signed, and expires."""

import asyncio
import hmac
import time
from datetime import timedelta

from aiohttp import web

from tipline.bot.channels.messages import Report
from tipline.bot.delivery.cards import Cards, card_name
from tipline.bot.delivery.report_files import report_of
from tipline.bot.users.identity import Identity
from tipline.core.domain.verdict import Verdict
from tipline.core.jobs.job import Stage
from tipline.core.jobs.records import Jobs
from tipline.core.reports.card.eligibility import NoCard
from tipline.core.text.language import LANGUAGES

ROUTE = "/reports/{job:[0-9a-f]{32}}{until:[0-9a-f]{8}}{signature:[0-9a-f]{24}}/{name}"
# A link can be opened before its PDF is made.
WAIT_SECONDS = 20
POLL_SECONDS = 0.2
HEADERS = {"Cache-Control": "private, no-store", "X-Robots-Tag": "noindex", "X-Content-Type-Options": "nosniff"}
CARD_NAMES = {card_name(verdict, language): language for verdict in Verdict for language in LANGUAGES}


class ReportLinks:
    def __init__(self, identity: Identity, jobs: Jobs, cards: Cards, public_url: str) -> None:
        self._identity = identity
        self._jobs = jobs
        self._cards = cards
        self._public_url = public_url

    def link(self, job_id: str, life: timedelta, name: str = "tipline.pdf") -> str:
        """WhatsApp names the file after the end of the path."""
        until = f"{int(time.time() + life.total_seconds()):08x}"
        return f"{self._public_url}/reports/{job_id}{until}{self._signature(job_id, until, name)}/{name}"

    def link_to(self, report: Report, life: timedelta) -> str:
        return self.link(report.job_id, life, report.filename) if report.card else self.link(report.job_id, life)

    async def serve(self, request: web.Request) -> web.Response:
        job_id, until, signature, name = (request.match_info[part] for part in ("job", "until", "signature", "name"))
        valid = hmac.compare_digest(signature, self._signature(job_id, until, name)) and int(until, 16) >= time.time()
        is_card = name in CARD_NAMES
        if not valid or (file := await (self._card(job_id, name) if is_card else self._pdf(job_id))) is None:
            raise web.HTTPNotFound(text="This link has expired. Send the message again for a new report.")
        return web.Response(body=file, content_type="image/png" if is_card else "application/pdf", headers=HEADERS)

    async def _card(self, job_id: str, name: str) -> bytes | None:
        """The name holds the card's verdict, so a link ends when that is corrected."""
        card = await self._cards.make(job_id, CARD_NAMES[name])
        return None if isinstance(card, NoCard) or card.filename != name else card.png

    async def _pdf(self, job_id: str) -> bytes | None:
        for _ in range(round(WAIT_SECONDS / POLL_SECONDS)):
            job = await self._jobs.get(job_id)
            if job is None or job.stage == Stage.OVER:
                return await report_of(self._jobs, job)
            await asyncio.sleep(POLL_SECONDS)
        raise web.HTTPServiceUnavailable(text="The report is not ready yet. Try again in a minute.")

    def _signature(self, job_id: str, until: str, name: str) -> str:
        """A card's name is signed, so that its link cannot open the PDF, which holds the sender's words."""
        return self._identity.digest(name if name in CARD_NAMES else "report link", job_id, until)[:24]
