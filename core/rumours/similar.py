"""The variants that read like another one: candidates for the grouper, and suggestions for an editor's merge."""

import asyncio
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import Any

import numpy as np
from rapidfuzz import fuzz, process
from sqlalchemy import Row, Select, exists, select
from sqlalchemy.ext.asyncio import AsyncConnection

from tipline.core.archive.packing import Vector, unpack
from tipline.core.rumours.tables import sightings, variants
from tipline.core.text.romanised import skeleton

REMEMBERED = timedelta(days=30)
MOST_REMEMBERED = 5000
NEAREST = 5
# Both only choose what is compared.
CLOSE_FROM = 0.45
SPELLED_ALIKE_FROM = 70
Variants = Sequence[Row[Any]]


def recent_variants(*, worded: bool) -> Select[Any]:
    """Returns a query for the texts, or else the lone pictures, that were sent lately and have been embedded."""
    since = datetime.now(UTC) - REMEMBERED
    lately = exists().where(sightings.c.variant_id == variants.c.id, sightings.c.seen_at > since)
    alike = variants.c.text != "" if worded else variants.c.text == ""
    query = select(*variants.c["id", "rumour_id", "text", "vector"]).where(
        variants.c.vector.is_not(None), alike, lately
    )
    return query.order_by(variants.c.id.desc()).limit(MOST_REMEMBERED)


async def similar_rumours(connection: AsyncConnection, rumour_id: int) -> list[int]:
    """Returns the rumours that come closest to this one's first variant, the closest first."""
    embedded = select(variants).where(variants.c.rumour_id == rumour_id, variants.c.vector.is_not(None))
    first = (await connection.execute(embedded.order_by(variants.c.text == "", variants.c.id).limit(1))).first()
    if first is None or (vector := unpack(first.vector)) is None:
        return []
    query = recent_variants(worded=bool(first.text)).where(variants.c.rumour_id != rumour_id)
    near = await asyncio.to_thread(close_variants, first.text, vector, (await connection.execute(query)).all())
    return [*dict.fromkeys(one.rumour_id for one in near)]


def close_variants(text: str, vector: Vector, others: Variants, most: int = NEAREST) -> list[Row[Any]]:
    """By meaning, then by spelling, since no embedder reads romanised Sinhala."""
    spellings = [_skeleton(one.text) for one in others] if text else []
    found = process.extract(
        _skeleton(text), spellings, scorer=fuzz.token_sort_ratio, limit=2, score_cutoff=SPELLED_ALIKE_FROM
    )
    return nearest(vector, others, CLOSE_FROM, most) + [others[at] for _, _, at in found]


def nearest(vector: Vector, others: Variants, least: float, most: int = NEAREST) -> list[Row[Any]]:
    # Vectors of another length are those of a model that has been replaced.
    held = [(own, one) for one in others if (own := unpack(one.vector)) is not None and own.shape == vector.shape]
    closeness = np.vecdot(np.stack([own for own, _ in held]), vector) if held else np.empty(0)
    return [held[at][1] for at in np.argsort(-closeness)[:most] if closeness[at] >= least]


_skeleton = lru_cache(2 * MOST_REMEMBERED)(skeleton)
