"""Sends to WhatsApp, within its 24-hour window and the day's budget."""

import json
import logging
import time
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta

from tipline.bot.channels.channel import HELD, Refused, TryLater, Unknown, Unreachable
from tipline.bot.channels.messages import Address, AttachmentReference, Outgoing, Report, Text
from tipline.bot.conversation.notices import paragraphs
from tipline.bot.delivery.report_links import ReportLinks
from tipline.bot.users.identity import Identity
from tipline.bot.users.preferences import SenderPreferences
from tipline.bot.whatsapp.account import OutsideWindow, TwilioAccount
from tipline.bot.whatsapp.markup import body, fitted
from tipline.bot.whatsapp.receipts import Receipts
from tipline.core.jobs.quotas import DailyCap
from tipline.core.reports.rich_text import Reply
from tipline.core.text.language import Language

log = logging.getLogger(__name__)

NAME = "whatsapp"
# Short of 24 hours, for the time that a message spends in Twilio's queue.
WINDOW = timedelta(hours=23, minutes=55)
CAP_RECHECK_SECONDS = 300
ATTACHMENT_LIFE = timedelta(hours=4)
LINK_LIFE = timedelta(days=7)
# Separate sends can overtake each other.
PAUSE_SECONDS = 1.0


@dataclass
class WhatsAppChannel:
    account: TwilioAccount
    identity: Identity
    senders: SenderPreferences
    receipts: Receipts
    links: ReportLinks
    cap: DailyCap
    callback_url: str
    templates: Mapping[Language, str]
    pdf_as_link: bool
    name: str = NAME
    _capped_on: date | None = None

    def pause_seconds(self, address: Address) -> float:
        return PAUSE_SECONDS

    def prepare(self, outgoing: Outgoing) -> list[Outgoing]:
        if not isinstance(outgoing, Text):
            already_linked = isinstance(outgoing, Report) and outgoing.follows_verdict
            return [] if self.pdf_as_link and already_linked else [outgoing]
        if self.pdf_as_link and outgoing.passing:
            return []
        if outgoing.resent:
            return [outgoing]
        report = outgoing.about if self.pdf_as_link and outgoing.has_report else None
        link = self.links.link(report, LINK_LIFE) if report else None
        return list(fitted(outgoing, link))

    async def send_text(self, text: Text, replacing: Address | None) -> Address | None:
        sid = await self._deliver(text, body=body(text.reply))
        return text.address.at(sid) if sid else None

    async def send_report(self, report: Report, file: bytes) -> None:
        """Twilio fetches the file itself, and would drop any words beside a PDF."""
        words = {"body": body(Reply(paragraphs=paragraphs(report.caption)))} if report.card else {}
        await self._deliver(report, media_url=[self.links.link_to(report, ATTACHMENT_LIFE)], **words)

    async def remove(self, message: Address) -> None:
        raise Refused("WhatsApp cannot take a message back")

    async def show_typing(self, address: Address) -> None:
        if address.message:
            await self.account.show_typing(address.message)

    async def fetch(self, attachment: AttachmentReference, most_bytes: int) -> bytes:
        return await self.account.fetch(attachment.reference, most_bytes)

    async def _deliver(self, outgoing: Text | Report, **content: object) -> str | None:
        if await self._in_window(outgoing.address):
            try:
                return await self._send(outgoing, content)
            except OutsideWindow:
                pass
        template = self.templates.get(outgoing.language)
        if template is None:
            raise TryLater(HELD)
        if isinstance(outgoing, Text) and not outgoing.has_report:
            # The template ends with a link to the PDF, so this waits until they write again.
            raise TryLater(HELD)
        if not (isinstance(outgoing, Text) and outgoing.about):
            # The template has carried the verdict and the PDF's link.
            return None
        variables = {"1": outgoing.summary, "2": self.links.link(outgoing.about, LINK_LIFE)}
        try:
            return await self._send(outgoing, {"content_sid": template, "content_variables": json.dumps(variables)})
        except OutsideWindow:
            raise Refused("WhatsApp has not approved TIPLINE_TWILIO_TEMPLATE") from None

    async def _in_window(self, address: Address) -> bool:
        heard = await self.senders.heard_at(self.identity.sender(address))
        return time.time() - max(address.heard_at, heard.timestamp() if heard else 0) < WINDOW.total_seconds()

    async def _send(self, outgoing: Outgoing, content: Mapping[str, object]) -> str:
        await self.account.take_turn()
        counted = await self._pay(urgent=isinstance(outgoing, Text) and outgoing.urgent)
        token = await self.receipts.open(outgoing)
        try:
            callback = f"{self.callback_url}?receipt={token}"
            return await self.account.send(outgoing.address.chat, status_callback=callback, **content)
        except (TryLater, Unreachable, Refused, OutsideWindow) as error:
            await self.receipts.cancel(token)
            if counted and not isinstance(error, Unknown):
                await self.cap.refund()
            raise

    async def _pay(self, *, urgent: bool) -> bool:
        if (counted := await self.cap.spend()) or urgent:
            return counted
        if self._capped_on != (today := datetime.now(UTC).date()):
            self._capped_on = today
            log.error("Today's TIPLINE_DAILY_MESSAGES are spent; WhatsApp replies wait until midnight UTC.")
        raise TryLater(CAP_RECHECK_SECONDS)
