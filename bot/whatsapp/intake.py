"""Twilio's webhook: messages, which are stored before it is answered, and word of how our own ended."""

import logging
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass

from aiohttp import web
from sqlalchemy.ext.asyncio import AsyncConnection
from twilio.request_validator import RequestValidator

from tipline.bot.channels.messages import Address, AttachmentReference, Content, Incoming, Media, Report, Text
from tipline.bot.conversation.notices import phrase
from tipline.bot.delivery.inbox import Inbox
from tipline.bot.delivery.metrics import Metrics
from tipline.bot.delivery.outbox import Outbox
from tipline.bot.delivery.report_links import ReportLinks
from tipline.bot.users.identity import Identity
from tipline.bot.users.preferences import SenderPreferences
from tipline.bot.whatsapp.account import NO_RECIPIENT, OUTSIDE_WINDOW
from tipline.bot.whatsapp.channel import LINK_LIFE, NAME
from tipline.bot.whatsapp.receipts import Receipts
from tipline.bot.whatsapp.words import command_in, language_of
from tipline.core.reports.rich_text import Reply, Span
from tipline.core.storage.database import Database

log = logging.getLogger(__name__)

ROUTE = "/webhooks/whatsapp"
QUIET_SECONDS = 1.0
MOST_ATTACHMENTS = 10
MOST_RESENDS = 3
RESEND_PAUSE = 2
MEDIA: dict[str, Media] = {"image/webp": "sticker", "image": "photo", "video": "video", "audio": "audio"}
FILE_NAME = re.compile(
    r"[^/\n]{1,250}\.(pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|txt|csv|vcf|zip|rar|apk"
    r"|jpe?g|png|gif|heic|webp|mp[34]|m4a|aac|ogg|opus|wav|mov)",
    re.IGNORECASE,
)
"""Of a document with no caption, Twilio is said to give the name as `Body`."""


@dataclass(frozen=True)
class WhatsAppIntake:
    database: Database
    identity: Identity
    inbox: Inbox
    outbox: Outbox
    senders: SenderPreferences
    receipts: Receipts
    links: ReportLinks
    metrics: Metrics
    validator: RequestValidator
    public_url: str

    async def webhook(self, request: web.Request) -> web.Response:
        form = await self._signed_form(request)
        if form.get("MessageStatus", "received") != "received":
            await self._ended(request.query.get("receipt", ""), form)
        elif not (form.get("From") and form.get("MessageSid")):
            raise web.HTTPBadRequest(text="From or MessageSid is missing.")
        else:
            await self.inbox.store([incoming(form)], QUIET_SECONDS)
        return web.Response(text="<Response/>", content_type="text/xml")

    async def _signed_form(self, request: web.Request) -> dict[str, str]:
        """Twilio signs the address that it called, which behind a proxy is not the one that we see."""
        url = self.public_url + (f"?{request.rel_url.raw_query_string}" if request.query_string else "")
        try:
            form = await request.post() if request.content_type == "application/x-www-form-urlencoded" else {}
            signed = self.validator.validate(url, form, request.headers.get("X-Twilio-Signature", ""))
        except (ValueError, LookupError):
            signed = False
        if not signed:
            raise web.HTTPForbidden(text="The signature is missing or wrong; check TIPLINE_PUBLIC_URL.")
        return {name: str(value) for name, value in form.items()}

    async def _ended(self, token: str, form: Mapping[str, str]) -> None:
        """Callbacks can be lost, repeated or out of order, so only the first that ends a message counts."""
        failed = form["MessageStatus"] in ("failed", "undelivered")
        if not failed and form["MessageStatus"] not in ("delivered", "read"):
            return
        code = int(form["ErrorCode"]) if form.get("ErrorCode", "").isdecimal() else 0
        async with self.database.writing() as connection:
            sent = await self.receipts.close(connection, token, form.get("To", ""))
            if not (failed and isinstance(sent, Text | Report)):
                return
            log.warning("WhatsApp did not deliver a reply (error %d).", code)
            self.metrics.sends.labels(NAME, "undelivered").inc()
            if code not in NO_RECIPIENT and sent.resent < MOST_RESENDS:
                await self._send_again(connection, sent, code)
        if code in NO_RECIPIENT:
            await self.outbox.abandon(self.identity.sender(sent.address))
        self.outbox.changed.set()

    async def _send_again(self, connection: AsyncConnection, sent: Text | Report, code: int) -> None:
        address = sent.address
        if code == OUTSIDE_WINDOW:
            address = address.model_copy(update={"heard_at": 0.0})
            await self.senders.unhear(connection, self.identity.sender(address))
        elif isinstance(sent, Report):
            label = phrase(sent.language, "card.link" if sent.card else "report_link")
            link = Span(text=label, url=self.links.link_to(sent, LINK_LIFE))
            sent = Text(address=address, language=sent.language, reply=Reply(paragraphs=(((link,),),)))
        again = sent.model_copy(update={"address": address, "resent": sent.resent + 1})
        await self.outbox.add(connection, again, after=RESEND_PAUSE * sent.resent**3)


def incoming(form: Mapping[str, str]) -> Incoming:
    """`From` is no phone number when its owner hides theirs, so it is never read, only answered."""
    forwarded = "true" in (form.get("Forwarded", "").lower(), form.get("FrequentlyForwarded", "").lower())
    files = tuple(
        AttachmentReference(reference=url, media_type=form.get(f"MediaContentType{number}", "application/octet-stream"))
        for number in range(MOST_ATTACHMENTS)
        if (url := form.get(f"MediaUrl{number}"))
    )
    media = _kind(files[0].media_type) if files else "other" if "Latitude" in form else None
    text = form.get("Body") or form.get("ButtonText", "")
    if files and FILE_NAME.fullmatch(text.strip()):
        text = ""
    command = None if forwarded or media else command_in(text)
    return Incoming(
        address=Address(channel=NAME, chat=form["From"], message=form["MessageSid"], heard_at=time.time()),
        key=form["MessageSid"],
        content=Content(text=command or text, media=media, attachments=files),
        quoted_id=form.get("OriginalRepliedMessageSid") or None,
        forwarded=forwarded,
        language_hint=language_of(text) if command else None,
    )


def _kind(media_type: str) -> Media:
    return MEDIA.get(media_type) or MEDIA.get(media_type.partition("/")[0], "file")
