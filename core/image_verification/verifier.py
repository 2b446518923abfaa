"""The steps that attachments add to the way of a message."""

import asyncio
import base64
import datetime
from collections.abc import Sequence
from dataclasses import replace

from PIL import Image

from tipline.core.archive.keys import picture_key
from tipline.core.domain.check import Check, ClaimCheck
from tipline.core.domain.media_results import PictureCheck, PictureSource, Previews
from tipline.core.domain.message import Attachment, Message
from tipline.core.image_verification.attachment_contents import AttachmentContents, PictureMatch, SavedAttachments
from tipline.core.image_verification.attachment_reader import AttachmentReader
from tipline.core.image_verification.claims import MessageClaims
from tipline.core.image_verification.gallery import Gallery
from tipline.core.image_verification.out_of_context import Examiner
from tipline.core.image_verification.recognition import Picture
from tipline.core.image_verification.verdict_reuse import without_claims
from tipline.core.image_verification.verdict_rules import (
    CaptionFindings,
    origin_analysis,
    provenance,
)
from tipline.core.matching.matcher import Matcher
from tipline.core.media_extraction.attachments import as_jpeg
from tipline.core.media_extraction.ocr.lines import engine
from tipline.core.media_extraction.pictures import open_picture
from tipline.core.research.quotes import EvidencePage

PREVIEW_SIDE = 560


class ImageVerifier:
    def __init__(self, gallery: Gallery, reader: AttachmentReader, examiner: Examiner) -> None:
        self._gallery, self._reader, self._examiner = gallery, reader, examiner

    async def warm_up(self, message: Message) -> None:
        if any(one.kind != "audio" and one.data for one in message.attachments) and not await self._gallery.is_empty():
            await asyncio.to_thread(self._gallery.fingerprinter.load)
        if any(one.kind == "image" and one.data for one in message.attachments):
            await asyncio.to_thread(lambda: (engine("det"), engine("rec")))

    async def read(self, message: Message, matcher: Matcher) -> AttachmentContents:
        """What the attachments hold, without the fact-checks that the desk says are of another picture."""
        sent = await self._reader.read(message)
        if not sent.checked:
            return sent
        barred = await matcher.barred(picture_key(await asyncio.to_thread(_preview, sent.leading.image)))
        return replace(sent, sightings=tuple(one for one in sent.sightings if one.known.entry.url not in barred))

    async def transcribe(self, recording: Attachment) -> Attachment:
        return await self._reader.transcribe(recording)

    async def restore(self, message: Message, saved: SavedAttachments) -> AttachmentContents:
        """What `read` found in a message without video, with no reading or searching done again."""
        files = zip(message.attachments, saved.files, strict=True)
        images = [one.data for one, file in files if file.kind == "image" and not file.problem]
        pictures = await asyncio.to_thread(lambda: tuple(Picture(open_picture(data)) for data in images))
        known = {one.id: one for one in await self._gallery.by_id(saved.near)}
        sightings = (
            PictureMatch(pictures[one.picture], known[one.known], one.altered, one.added) for one in saved.sightings
        )
        near = (known[one] for one in saved.near)
        return AttachmentContents(saved.files, pictures, tuple(sightings), tuple(near), saved.texts)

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
        """Compares the picture with each claim. With `analyse`, also looks for signs that it is out of context."""
        held = {known.entry.url for known in await self._gallery.at([one.match for one in checks if one.match])}
        findings = [CaptionFindings(checked_picture_held=check.match in held) for check in checks]
        captions = {at: one.claim for at, one in enumerate(claims.matched.claims) if one in claims.captions}
        if not (analyse and captions):
            return sent, findings
        first = min(captions)
        sent = await self._examiner.retrieve(sent, captions[first], pages, offline=offline)
        picture = await self._examiner.examine(sent, captions[first], checks[first].sources, checks[first].language)
        published = [one.known.entry for one in sent.sightings if one.known.entry.tier < 3]
        found = await asyncio.to_thread(lambda: {at: provenance(one, published, today) for at, one in captions.items()})
        # A long caption may go on to other places and days, so any part of it that is borne out clears the rest.
        borne_out = [at for at, one in found.items() if one and one.comparison.agrees]
        speaking = next(iter(borne_out or [at for at, one in found.items() if one]), None)
        if speaking is not None and (origin := found[speaking]):
            findings[speaking] = replace(findings[speaking], provenance=origin)
            analyses = (origin_analysis(origin, checks[first].language), *picture.analyses)
            picture = picture.model_copy(update={"analyses": analyses})
            sightings = sorted(sent.sightings, key=lambda one: one.known.entry != origin.entry)
            sent = replace(sent, sightings=tuple(sightings))
        findings[first] = replace(
            findings[first],
            leading=True,
            analyses=None if borne_out else picture,
            published=next(iter(published), None),
        )
        return replace(sent, examined=picture), findings

    async def attach(self, check: Check, sent: AttachmentContents) -> Check:
        picture = sent.examined
        # A picture that merely looks alike is shown only if the model compared it.
        compared = picture and any(one.kind == "evidence_image" for one in picture.analyses)
        best = sent.evidence[0] if sent.sightings or compared else None
        if best:
            about = best.entry.model_dump(include={"url", "publisher", "title", "date"})
            source = PictureSource(**about, same=bool(sent.sightings))
            picture = (picture or PictureCheck()).model_copy(update={"source": source})
        previews = await asyncio.to_thread(
            lambda: Previews(
                sent=_preview(sent.leading.image) if sent.pictures else None,
                evidence=_preview(best.picture) if best else None,
            )
        )
        check = check.model_copy(update={"media": sent.files, "picture": picture, "previews": previews})
        return check if check.claims or check.unread_links else await asyncio.to_thread(without_claims, check, sent)


def _preview(picture: Image.Image) -> str:
    return base64.b64encode(as_jpeg(picture, PREVIEW_SIDE, quality=72)).decode()
