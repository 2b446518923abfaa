"""The pipeline's one door to attachments, which loads the picture libraries only when a message has any."""

import asyncio
import datetime
from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING

from tipline.core.domain.check import Check, ClaimCheck
from tipline.core.domain.message import Attachment, Message
from tipline.core.image_verification.attachment_contents import AttachmentContents, SavedAttachments
from tipline.core.image_verification.claims import MessageClaims
from tipline.core.image_verification.verdict_rules import CaptionFindings
from tipline.core.matching.matcher import Matcher
from tipline.core.research.quotes import EvidencePage

if TYPE_CHECKING:
    from tipline.core.image_verification.verifier import ImageVerifier


class LazyImageVerifier:
    """Each method is that of `ImageVerifier`, and does nothing for a message of text alone."""

    def __init__(self, build: Callable[[], "ImageVerifier"]) -> None:
        self._build = cache(build)

    async def warm_up(self, message: Message) -> None:
        if message.attachments:
            await (await self._loaded()).warm_up(message)

    async def read(self, message: Message, matcher: Matcher) -> AttachmentContents:
        return await (await self._loaded()).read(message, matcher) if message.attachments else AttachmentContents()

    async def transcribe(self, recording: Attachment) -> Attachment:
        return await (await self._loaded()).transcribe(recording)

    async def restore(self, message: Message, saved: SavedAttachments) -> AttachmentContents:
        return await (await self._loaded()).restore(message, saved) if saved.files else AttachmentContents()

    async def examine(
        self,
        sent: AttachmentContents,
        claims: MessageClaims,
        checks: Sequence[ClaimCheck],
        pages: Sequence[EvidencePage],
        today: datetime.date,
        *,
        analyse: bool,
        offline: bool,
    ) -> tuple[AttachmentContents, list[CaptionFindings]]:
        if not claims.captions:
            return sent, [CaptionFindings()] * len(checks)
        return await self._build().examine(sent, claims, checks, pages, today, analyse=analyse, offline=offline)

    async def attach(self, check: Check, sent: AttachmentContents) -> Check:
        return await self._build().attach(check, sent) if sent.files else check

    async def _loaded(self) -> "ImageVerifier":
        return await asyncio.to_thread(self._build)
