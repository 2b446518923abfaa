"""Finding a sent picture in the archive: candidates from the index, then keypoints, pixels and words."""

import asyncio
from collections.abc import Sequence
from functools import cached_property, lru_cache

from PIL import Image, ImageOps

from tipline.core.archive.search import ArchiveSearch
from tipline.core.archive.store import FINGERPRINT
from tipline.core.image_verification.alignment import Features, ImageAlignment, Rows, align
from tipline.core.image_verification.attachment_contents import PictureMatch
from tipline.core.image_verification.clip import Clip, Vectors
from tipline.core.image_verification.crops import views
from tipline.core.image_verification.gallery import Gallery, KnownPicture
from tipline.core.image_verification.overlay_text import FEWEST_WORDS, added, content_words, figures_in, replaced
from tipline.core.media_extraction.ocr import read_text
from tipline.core.media_extraction.pictures import open_picture

CANDIDATES = 6
NEAR_FROM = 0.45
"""The cosine of two fingerprints below which no keypoints are compared."""
BEHIND_THE_BEST = 0.3


class Picture:
    """A sent image or frame. What is costly is worked out once, and only if it is asked for."""

    def __init__(self, image: Image.Image) -> None:
        self.image = image
        self._vector: Vectors | None = None

    def vector(self, clip: Clip) -> Vectors:
        if self._vector is None:
            self._vector = clip.embed_pictures(self.views[-1:])[0]
        return self._vector

    @cached_property
    def views(self) -> list[Image.Image]:
        return views(self.image)

    @cached_property
    def features(self) -> Features:
        return Features(self.image)


class Recogniser:
    def __init__(self, gallery: Gallery, search: ArchiveSearch) -> None:
        self._gallery, self._search = gallery, search

    async def nearest(self, picture: Picture) -> list[KnownPicture]:
        """The nearest first."""
        if await self._gallery.is_empty():
            return []
        vectors = await asyncio.to_thread(lambda: self._gallery.fingerprinter.embed(picture.views))
        ids = {one for vector in vectors for one in await self._search.pictured(FINGERPRINT, vector, CANDIDATES)}
        held = await self._gallery.by_id(ids)
        scored = [(float((vectors @ one.fingerprint).max()), one) for one in held if one.fingerprint is not None]
        scored.sort(key=lambda one: -one[0])
        least = max(NEAR_FROM, scored[0][0] - BEHIND_THE_BEST) if scored else NEAR_FROM
        return [known for closeness, known in scored if closeness >= least][:CANDIDATES]

    async def sightings(self, picture: Picture, candidates: Sequence[KnownPicture]) -> list[PictureMatch]:
        """The surest first."""
        aligned = await asyncio.to_thread(
            lambda: [(found, one) for one in candidates if (found := align(picture.features, Features(one.picture)))]
        )
        aligned.sort(key=lambda pair: (bool(pair[0].changed), -pair[0].alike, -pair[0].agreeing))
        return await asyncio.to_thread(
            lambda: [found for alignment, known in aligned if (found := _by_words(picture, known, alignment))]
        )


def _by_words(picture: Picture, known: KnownPicture, alignment: ImageAlignment) -> PictureMatch | None:
    """None when only the template is the same."""
    sent, covered = ImageOps.mirror(picture.image) if alignment.mirrored else picture.image, ""
    if not alignment.changed and _shows_other_figure(sent, known):
        return None
    if alignment.exact:
        return PictureMatch(picture, known)
    if alignment.changed and content_words(covered := read_text(_band(known.picture, alignment.changed[1]))):
        whole = _text_of(known.jpeg)
        if len(content_words(whole)) >= FEWEST_WORDS and replaced(
            read_text(_band(sent, alignment.changed[0])), covered, whole
        ):
            return None
    around = _without_known(sent, alignment)
    words = added(read_text(ImageOps.mirror(around) if alignment.mirrored else around), covered)
    return PictureMatch(picture, known, altered=bool(alignment.changed), added=words)


def _shows_other_figure(sent: Image.Image, known: KnownPicture) -> bool:
    """In small print, a changed digit alters the pixels no more than recompression does."""
    theirs = figures_in(_text_of(known.jpeg))
    ours = figures_in(read_text(sent)) if theirs else {}
    return any(ours[place] != theirs[place] for place in ours.keys() & theirs.keys())


@lru_cache(maxsize=32)
def _text_of(published: bytes) -> str:
    return read_text(open_picture(published))


def _without_known(sent: Image.Image, alignment: ImageAlignment) -> Image.Image:
    """Only what was put on or around the known picture, so that a misreading of its own words adds nothing."""
    (left, right), (top, bottom) = alignment.columns, alignment.rows
    rest, (width, height) = sent.copy(), sent.size
    rest.paste("grey", (int(left * width), int(top * height), int(right * width), int(bottom * height)))
    if alignment.changed:
        band = _band(sent, alignment.changed[0])
        rest.paste(band, (0, int(alignment.changed[0][0] * height)))
    return rest


def _band(picture: Image.Image, rows: Rows) -> Image.Image:
    top = min(int(rows[0] * picture.height), picture.height - 1)
    return picture.crop((0, top, picture.width, max(top + 1, int(rows[1] * picture.height))))
