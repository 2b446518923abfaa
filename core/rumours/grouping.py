"""Finding the rumour that a new wording or picture belongs to, when no fact-check has told us."""

import asyncio
import re
from base64 import b64decode
from collections.abc import Sequence
from typing import Any

from PIL import Image
from sqlalchemy import Row, exists, select, update

from tipline.core.archive.packing import pack
from tipline.core.claims.understanding import understand
from tipline.core.domain.check import Check
from tipline.core.domain.entries import FactCheck
from tipline.core.image_verification.fingerprints import Fingerprinter
from tipline.core.matching.matcher import Matcher
from tipline.core.matching.relation import Relation
from tipline.core.matching.tables import rulings
from tipline.core.media_extraction.pictures import open_picture
from tipline.core.models.network import Matrix
from tipline.core.models.text_models import TextModels
from tipline.core.rumours.settling import settle
from tipline.core.rumours.sightings import move
from tipline.core.rumours.similar import close_variants, nearest, recent_variants
from tipline.core.rumours.tables import rumours, variants
from tipline.core.storage.database import Database
from tipline.core.text.folding import words
from tipline.core.text.romanised import sound

# It only chooses what is compared.
LOOKS_ALIKE_FROM = 0.6
MOST_REMATCHED = 50
SINHALA = re.compile(r"[\u0d80-\u0dff]")


class Grouper:
    def __init__(self, database: Database, matcher: Matcher, models: TextModels, fingerprinter: Fingerprinter) -> None:
        self._database, self._matcher, self._models, self._fingerprinter = database, matcher, models, fingerprinter

    async def group_next(self) -> bool:
        """Groups the next new variant with its rumour. Returns False when every variant has been compared."""
        query = select(variants).where(~variants.c.compared).order_by(variants.c.id).limit(1)
        async with self._database.reading() as connection:
            variant = (await connection.execute(query)).first()
        if variant is None:
            return False
        vector, twin = None, None
        try:
            if variant.text or variant.result:
                vector, twin = await (self._by_words(variant) if variant.text else self._by_looks(variant))
        finally:
            # One that cannot be compared stays a rumour of its own, and does not hold up the rest.
            await self._join(variant, vector, twin)
        return True

    async def mark_for_rematch(self, claim: str) -> None:
        """Marks the variants, in any rumour, that a verdict on this claim may answer or have answered."""
        vector = (await asyncio.to_thread(self._models.multilingual.embed, [claim]))[0]
        async with self._database.reading() as connection:
            recent = (await connection.execute(recent_variants(worded=True))).all()
        near = await asyncio.to_thread(close_variants, claim, vector, recent, MOST_REMATCHED)
        async with self._database.writing() as connection:
            affected = variants.c.id.in_([one.id for one in near]) | ~variants.c.compared
            await connection.execute(update(variants).where(affected).values(rematch=True))

    async def _by_words(self, variant: Row[Any]) -> tuple[Matrix, int | None]:
        vector = (await asyncio.to_thread(self._models.multilingual.embed, [variant.text]))[0]
        others = await self._others(variant)
        near = await asyncio.to_thread(close_variants, variant.text, vector, others)
        if not near:
            return vector, None
        if twin := next((one for one in near if _transliterates(variant.text, one.text)), None):
            return vector, twin.id
        stand_ins = {f"variant:{one.id}": one for one in near}
        live = [
            FactCheck(url=url, claim=one.text, rating="", verdict=None, publisher="") for url, one in stand_ins.items()
        ]
        matching = await self._matcher.match(understand(variant.text), live=live)
        same = (stand_ins.get(one.fact_check.url) for one in matching.of(Relation.SAME))
        return vector, next((one.id for one in same if one), None)

    async def _by_looks(self, variant: Row[Any]) -> tuple[Matrix, int | None]:
        picture = _picture(variant.result)
        vector = (await asyncio.to_thread(self._fingerprinter.embed, [picture]))[0]
        for other in nearest(vector, await self._others(variant), LOOKS_ALIKE_FROM):
            async with self._database.reading() as connection:
                result = await connection.scalar(select(variants.c.result).where(variants.c.id == other.id))
            if result and await asyncio.to_thread(_same_photo, picture, _picture(result)):
                return vector, other.id
        return vector, None

    async def _others(self, variant: Row[Any]) -> Sequence[Row[Any]]:
        """Returns the variants to compare this one with: texts for a text, pictures for a picture, and none if it
        already has its rumour."""
        company = exists().where(variants.c.rumour_id == variant.rumour_id, variants.c.id < variant.id)
        async with self._database.reading() as connection:
            if variant.placed or await connection.scalar(select(company)):
                return []
            return (await connection.execute(recent_variants(worded=bool(variant.text)))).all()

    async def _join(self, variant: Row[Any], vector: Matrix | None, twin: int | None) -> None:
        this = variants.c.id == variant.id
        async with self._database.writing() as connection:
            await connection.execute(update(variants).where(this).values(compared=True, vector=pack(vector)))
            both = (
                select(variants, *rumours.c["verdict", "reviewed", "match"])
                .join(rumours)
                .where(this | (variants.c.id == twin))
            )
            rows = {row.id: row for row in await connection.execute(both)}
            ours, theirs = rows.get(variant.id), rows.get(twin)
            if not (ours and theirs) or ours.placed or ours.rumour_id == theirs.rumour_id:
                return
            # A rumour shows people's verdict only if all its wordings get it. An editor's merge can see to that.
            if len({one.verdict if one.reviewed else None for one in (ours, theirs)}) > 1:
                return
            # The desk may have ruled that their fact-check is not of one of these two.
            barred = (rulings.c.key.in_([ours.wording, theirs.wording]), rulings.c.url.in_([ours.match, theirs.match]))
            if await connection.scalar(select(exists().where(*barred, ~rulings.c.holds))):
                return
            members = select(variants.c.id).where(variants.c.rumour_id == ours.rumour_id, ~variants.c.placed)
            for member in (await connection.scalars(members)).all():
                await move(connection, member, ours.rumour_id, theirs.rumour_id)
            for rumour_id in (ours.rumour_id, theirs.rumour_id):
                await settle(connection, rumour_id)


def _transliterates(ours: str, theirs: str) -> bool:
    """Whether two texts are the same Sinhala words, one in Sinhala script and one in Latin letters."""
    one_script_each = bool(SINHALA.search(ours)) != bool(SINHALA.search(theirs))
    return one_script_each and [*map(sound, words(ours))] == [*map(sound, words(theirs))]


def _picture(result: str) -> Image.Image:
    return open_picture(b64decode(Check.model_validate_json(result).previews.sent or ""))


def _same_photo(ours: Image.Image, theirs: Image.Image) -> bool:
    # OpenCV is slow to import, and most rumours are words.
    from tipline.core.image_verification.alignment import Features, align

    return align(Features(ours), Features(theirs)) is not None
