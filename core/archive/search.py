"""Searching the archive, through an index that first catches up with SQL."""

import asyncio
import math
import time
from collections import Counter
from collections.abc import Sequence

from tipline.core.archive.index import Index, IndexHit, Space, Vector
from tipline.core.archive.search_log import PassageSearch, PictureSearch, Probe, search_log
from tipline.core.archive.store import Archive
from tipline.core.archive.stored import Stored
from tipline.core.domain.entries import Article, FactCheck, Passage
from tipline.core.models.network import Matrix
from tipline.core.text.detection import detect
from tipline.core.text.transliteration import for_encoders

QUIET_SECONDS = 60


class ArchiveSearch:
    def __init__(self, archive: Archive, index: Index) -> None:
        self.archive = archive
        self._models = archive.vectoriser.models
        self._index = index
        self._searched_at = -math.inf

    async def fact_checks(self, probes: Sequence[Probe], depth: int) -> list[Stored]:
        """Returns the `depth` nearest fact-checks to each probe in each vector space, each judged by its best part."""
        await self._before_search()

        def search() -> set[int]:
            return {one for probe in probes for view in probe.views() for one in self._distinct(*view, depth)}

        return await self.archive.by_id(await asyncio.to_thread(search))

    async def passages(self, query: str | Probe, limit: int) -> list[Passage]:
        """Returns the article passages that best match the query, best first."""
        await self._before_search()
        probe = query if isinstance(query, Probe) else await asyncio.to_thread(self._probe, query)
        search_log().append(PassageSearch(probe=probe, limit=limit))
        hits = (await asyncio.to_thread(self._fused, probe, limit * 2))[:limit]
        held = {stored.id: stored for stored in await self.archive.by_id({hit.entry_id for hit in hits})}
        return [
            Passage(text=stored.parts[hit.part].text, article=stored.entry)
            for hit in hits
            if (stored := held.get(hit.entry_id)) and isinstance(stored.entry, Article) and hit.part < len(stored.parts)
        ]

    async def pictured(self, space: str, vector: Matrix, limit: int) -> list[int]:
        """Returns the ids of the `limit` fact-checks and the `limit` articles whose images are nearest."""
        await self._before_search()
        found = [
            await asyncio.to_thread(self._index.nearest, kind, space, vector, limit) for kind in (FactCheck, Article)
        ]
        search_log().append(PictureSearch(space=space, vector=vector, limit=limit))
        return [hit.entry_id for hits in found for hit in hits]

    async def catch_up(self, *, afresh: bool = False) -> None:
        """Also optimises the index, unless it is in use. A search's own catching up never waits for that."""
        await self._index.catch_up(afresh=afresh)
        if time.monotonic() - self._searched_at >= QUIET_SECONDS:
            await self._index.optimise()

    async def _before_search(self) -> None:
        self._searched_at = time.monotonic()
        await self._index.catch_up()

    def _probe(self, query: str) -> Probe:
        written = detect(query)
        english = self._models.english.embed([query])[0] if written.language == "en" else None
        multilingual = self._models.multilingual.embed([for_encoders(query, romanised=written.romanised)])[0]
        return Probe(query, written.romanised, multilingual, english)

    def _distinct(self, space: Space, vector: Vector, depth: int) -> list[int]:
        """One fact-check's wordings may fill the nearest places, so this asks for more until it has enough."""
        limit = depth
        while True:
            hits = self._index.nearest(FactCheck, space, vector, limit := limit * 4)
            ids = [*dict.fromkeys(hit.entry_id for hit in hits)]
            if len(ids) >= depth or len(hits) < limit:
                return ids[:depth]

    def _fused(self, probe: Probe, limit: int) -> list[IndexHit]:
        """Reciprocal rank fusion of the passages nearest in every space."""
        scores: Counter[IndexHit] = Counter()
        for space, vector in probe.views():
            for rank, hit in enumerate(self._index.nearest(Article, space, vector, limit)):
                scores[hit] += 1_000_000 // (rank + 10)
        return [hit for hit, _ in scores.most_common()]
