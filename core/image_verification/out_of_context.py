"""Out of context: gathering the evidence about a captioned picture, and analysing it. The judge rules on the result."""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy.exc import SQLAlchemyError

from tipline.core.archive.search import ArchiveSearch
from tipline.core.claims.claim import Claim
from tipline.core.domain.entries import Article, Entry
from tipline.core.domain.evidence import Evidence
from tipline.core.domain.media_results import PictureCheck
from tipline.core.failures import cause_of
from tipline.core.image_verification.analyses import AnalysisState, Analyst
from tipline.core.image_verification.attachment_contents import AttachmentContents
from tipline.core.image_verification.fetching import Thumbnails
from tipline.core.image_verification.fraudnet import FraudNet
from tipline.core.image_verification.fraudnet.pairs import MAX_EVIDENCE
from tipline.core.image_verification.gallery import Gallery, KnownPicture
from tipline.core.image_verification.recognition import Recogniser
from tipline.core.judging.cues import cues
from tipline.core.media_extraction.attachments import as_jpeg
from tipline.core.research.quotes import EvidencePage
from tipline.core.text.detection import detect
from tipline.core.text.language import Language

log = logging.getLogger(__name__)

MODEL_SIDE = 896
"""Gemma 3 sees no more."""
TEXT_LIMIT = 600
BY_CLIP = 3


class Examiner:
    def __init__(
        self,
        gallery: Gallery,
        search: ArchiveSearch,
        recogniser: Recogniser,
        thumbnails: Thumbnails,
        analyst: Analyst | None,
        fraudnet: FraudNet | None,
    ) -> None:
        self._gallery, self._search, self._recogniser = gallery, search, recogniser
        self._thumbnails, self._analyst, self._fraudnet = thumbnails, analyst, fraudnet
        self._clip = gallery.clip

    async def retrieve(
        self, sent: AttachmentContents, caption: Claim, pages: Sequence[EvidencePage], *, offline: bool
    ) -> AttachmentContents:
        """Adds the pictures of the pages that research found, and CLIP's nearest, to those that look alike."""
        try:
            found = await self._thumbnails.of(pages, offline=offline)
        except SQLAlchemyError as error:
            log.warning("Could not keep the thumbnails (%s); the check goes on.", cause_of(error))
            found = []
        held = {known.entry.url for known in sent.near}
        new = [known for known in found if known.entry.url not in held][:MAX_EVIDENCE]
        sightings = [one for picture in sent.pictures for one in await self._recogniser.sightings(picture, new)]
        near = {known.entry.url: known for known in (*found, *await self._by_clip(sent, caption), *sent.near)}
        return replace(sent, sightings=(*sent.sightings, *sightings), near=tuple(near.values()))

    async def examine(
        self, sent: AttachmentContents, caption: Claim, sources: Sequence[Evidence], language: Language
    ) -> PictureCheck:
        evidence = sent.evidence[:MAX_EVIDENCE]
        texts = {known.entry.url: _text_of(known.entry) for known in evidence[:1]}
        texts |= {one.url: one.quote for one in sources if one.tier < 3 and one.url not in texts}
        texts |= {known.entry.url: _text_of(known.entry) for known in evidence if known.entry.url not in texts}
        by_model, by_clip = await asyncio.gather(
            self._analyse(sent, caption, [*texts.items()], language),
            asyncio.to_thread(self._score, sent, caption, evidence, [*texts.values()]),
        )
        signals = {"clip": by_clip.clip, "fraudnet": by_clip.fraudnet, "without": by_model.without + by_clip.without}
        return by_model.model_copy(update=signals)

    async def _analyse(
        self, sent: AttachmentContents, caption: Claim, texts: list[tuple[str, str]], language: Language
    ) -> PictureCheck:
        if not self._analyst or cues("instruction", f"{caption.text} {sent.words}"):
            return PictureCheck(without=("vision",))
        picture = await asyncio.to_thread(as_jpeg, sent.leading.image, MODEL_SIDE, quality=85)
        jpeg, url = next(((best.jpeg, best.entry.url) for best in sent.evidence), (None, None))
        case = await self._analyst.analyse(AnalysisState(caption.statement, language, picture, jpeg, url, texts))
        found = PictureCheck(analyses=case.analyses, support=case.support, summary=case.summary)
        return found if case.against_caption else found.model_copy(update={"without": ("vision",)})

    async def _by_clip(self, sent: AttachmentContents, caption: Claim) -> list[KnownPicture]:
        if await self._gallery.is_empty() or not await asyncio.to_thread(self._clip.available):
            return []
        vectors = [await asyncio.to_thread(sent.leading.vector, self._clip)]
        if caption.language == "en":
            vectors = [*await asyncio.to_thread(self._clip.embed_english, [caption.statement]), *vectors]
        ids = [
            one for vector in vectors for one in await self._search.pictured(self._gallery.clip_space, vector, BY_CLIP)
        ]
        return sorted(await self._gallery.by_id(ids), key=lambda known: ids.index(known.id or 0))

    def _score(
        self, sent: AttachmentContents, caption: Claim, evidence: Sequence[KnownPicture], texts: Sequence[str]
    ) -> PictureCheck:
        clip = self._clip
        if not clip.available():
            return PictureCheck(without=("clip",))
        if caption.language != "en":
            return PictureCheck(without=("clip_language",))
        english = [text for text in texts if detect(text).language == "en"][:MAX_EVIDENCE] if self._fraudnet else []
        image, (words, *others) = sent.leading.vector(clip), clip.embed_english([caption.statement, *english])
        opinion = None
        if self._fraudnet:
            pictures = [clip.embed_pictures([one.picture])[0] if one.clip is None else one.clip for one in evidence]
            opinion = round(self._fraudnet.probability(image, words, pictures, others), 3)
        return PictureCheck(clip=round(float(image @ words), 3), fraudnet=opinion)


def _text_of(entry: Entry) -> str:
    """A fact-check's claim is the rumour, so it goes only with its rating."""
    if isinstance(entry, Article):
        return ". ".join(filter(None, (entry.title, entry.text[:TEXT_LIMIT])))
    rated = "" if entry.in_doubt else f"{entry.rating}: {entry.claim}"
    return (". ".join(filter(None, (entry.title, entry.summary))) or rated)[:TEXT_LIMIT]
