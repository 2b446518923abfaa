"""An index on a Qdrant server, which all workers share and any of them brings up to date.

They need no lock. A point is named after the change that made it, and a write removes only older ones. So a slow
worker cannot undo a newer change, and it removes what it wrote too late when it comes to that change itself.
"""

import asyncio
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from hashlib import sha256
from typing import Any

from qdrant_client import QdrantClient, models
from qdrant_client.common.client_exceptions import QdrantException
from qdrant_client.http.exceptions import ResponseHandlingException, UnexpectedResponse

from tipline.core.archive.index import LAYOUT, PARTS_PER_ENTRY, IndexHit, Vector, vectors_of
from tipline.core.archive.store import Archive
from tipline.core.archive.stored import Stored
from tipline.core.domain.entries import Entry
from tipline.core.errors import TiplineError

PROGRESS = "progress"
POINTS_AT_ONCE = 256
"""Well under the 32 MB that the server takes in a request."""


class ServerIndex:
    """One collection for each kind of entry in each space, and one whose only point says how far they have got."""

    def __init__(self, archive: Archive, archive_id: str, client: QdrantClient, shards: int, replicas: int) -> None:
        self._archive, self._client = archive, client
        self._spread = {"shard_number": shards, "replication_factor": replicas}
        self._family = f"tipline-{archive_id}-"
        self._prefix = f"{self._family}{LAYOUT}-{sha256(archive.vectoriser.embedder.encode()).hexdigest()[:8]}-"
        self._collections: frozenset[str] = frozenset()
        self._catching_up = asyncio.Lock()

    def nearest(self, kind: type[Entry], space: str, vector: Vector, limit: int) -> list[IndexHit]:
        if (name := f"{self._prefix}{kind.kind}-{space}") not in self._collections or not len(vector):
            return []
        with explained():
            found = self._client.query_points(name, _native(vector), using=space, limit=limit).points
        return [IndexHit(point.payload["entry"], point.id % PARTS_PER_ENTRY) for point in found]

    async def catch_up(self, *, afresh: bool = False) -> None:
        async with self._catching_up:
            with explained():
                # In this order, or another worker's progress could seem to be ahead of the records.
                change = await asyncio.to_thread(self._progress)
                _, last = await self._archive.position()
                if change == last and not afresh:
                    return
                await self._archive.require_own_vectors()
                if afresh or change > last:
                    await asyncio.to_thread(self._clear)
                    change = 0
                while changes := await self._archive.changes_after(change):
                    await asyncio.to_thread(self._apply, changes)
                    change = changes[-1].change

    async def optimise(self) -> None:
        """The server does that by itself."""

    def _progress(self) -> int:
        """Returns the number of the last indexed change, or 0 if the server has lost a collection. It is read before
        each search, so that such a server is refilled."""
        self._collections = self._named(self._prefix)
        if self._prefix + PROGRESS not in self._collections:
            return 0
        marks = [point.payload for point in self._client.retrieve(self._prefix + PROGRESS, [0])]
        if marks and not self._collections.issuperset(marks[0]["collections"]):
            # Another worker may have made one just now.
            self._collections = self._named(self._prefix)
            if not self._collections.issuperset(marks[0]["collections"]):
                self._client.delete(self._prefix + PROGRESS, models.PointIdsList(points=[0]))
                return 0
        return marks[0]["change"] if marks else 0

    def _apply(self, changes: Sequence[Stored]) -> None:
        points: defaultdict[str, list[models.PointStruct]] = defaultdict(list)
        for stored in changes:
            for number, vectors in enumerate(vectors_of(stored)):
                assert stored.entry is not None
                point = {
                    "id": stored.change * PARTS_PER_ENTRY + number,
                    "payload": {"entry": stored.id, "change": stored.change},
                }
                for space, vector in vectors.items():
                    name = self._collection(f"{stored.entry.kind}-{space}", _settings(space, vector))
                    points[name].append(models.PointStruct(vector={space: _native(vector)}, **point))
        for name, own in points.items():
            for start in range(0, len(own), POINTS_AT_ONCE):
                self._client.upsert(name, own[start : start + POINTS_AT_ONCE])
        progress = self._collection(PROGRESS, {"vectors_config": {}})
        for name in self._collections - {progress}:
            self._client.delete(name, _older_than(changes))
        mark = {"change": changes[-1].change, "collections": sorted(self._collections)}
        self._client.upsert(progress, [models.PointStruct(id=0, vector={}, payload=mark)])

    def _collection(self, ending: str, settings: dict[str, Any]) -> str:
        """Returns a collection's name, creating it on first use, since a model's dimension is known only from its
        vectors."""
        if (name := self._prefix + ending) not in self._collections:
            try:
                self._client.create_collection(name, **settings, **self._spread)
            except UnexpectedResponse:
                # Another worker may have been first.
                if name not in self._named(name):
                    raise
            for field in ("entry", "change"):
                self._client.create_payload_index(name, field, models.PayloadSchemaType.INTEGER)
            self._collections |= {name}
        return name

    def _clear(self) -> None:
        """Deletes the collections, including those of an earlier embedder or layout. The progress marker goes first,
        so that no worker trusts a half-deleted index."""
        for name in sorted(self._named(self._family), key=lambda name: not name.endswith(PROGRESS)):
            self._client.delete_collection(name)
        self._collections = frozenset()

    def _named(self, prefix: str) -> frozenset[str]:
        return frozenset(one.name for one in self._client.get_collections().collections if one.name.startswith(prefix))


@contextmanager
def explained() -> Iterator[None]:
    """Turns the Qdrant client's errors into a one-sentence error."""
    try:
        yield
    except UnexpectedResponse as error:
        if error.status_code in (401, 403):
            raise TiplineError("Qdrant refuses the key; check TIPLINE_QDRANT_KEY.") from None
        raise TiplineError(f"Qdrant answered HTTP {error.status_code}; check TIPLINE_QDRANT_URL and its log.") from None
    except (ResponseHandlingException, QdrantException, ValueError):
        raise TiplineError("Qdrant does not answer; check that it is running, and TIPLINE_QDRANT_URL.") from None


def _older_than(changes: Sequence[Stored]) -> models.Filter:
    """Returns a filter for the outdated points of these entries. Later changes are safe, since their numbers are
    higher than any in this page."""
    return models.Filter(
        must=[
            models.FieldCondition(key="entry", match=models.MatchAny(any=[stored.id for stored in changes])),
            models.FieldCondition(key="change", range=models.Range(lt=changes[-1].change)),
        ],
        must_not=[models.FieldCondition(key="change", match=models.MatchAny(any=[one.change for one in changes]))],
    )


def _settings(space: str, vector: Vector) -> dict[str, Any]:
    if isinstance(vector, dict):
        rarity = models.SparseVectorParams(modifier=models.Modifier.IDF)
        return {"vectors_config": {}, "sparse_vectors_config": {space: rarity}}
    return {"vectors_config": {space: models.VectorParams(size=len(vector), distance=models.Distance.DOT)}}


def _native(vector: Vector) -> Any:
    if isinstance(vector, dict):
        return models.SparseVector(indices=list(vector), values=list(vector.values()))
    return vector.tolist()
