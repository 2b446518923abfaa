"""The files of the embedded index, in Qdrant Edge."""

import os
import shutil
import threading
from collections.abc import Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import qdrant_edge as qdrant

from tipline.core.archive.index import PARTS_PER_ENTRY, IndexHit, Vector, vectors_of
from tipline.core.archive.stored import Stored
from tipline.core.domain.entries import Entry

Sizes = dict[str, dict[str, int]]
"""The dimension of each dense space, in each kind's shard."""
SEGMENT_KB = 32_000
"""Of one space's vectors. It bounds the memory and the time that optimising takes, whatever the archive's size."""
DATATYPE = qdrant.VectorStorageDatatype.Turbo8
"""A byte a dimension: a quarter of the disk, and of the memory that a search reads."""
SEARCHED_FILES = ("segments/*/vector_index-*/*", "segments/*/vector_storage-*/tq_vectors.dat")
SEARCH = qdrant.SearchParams(hnsw_ef=128)


class PointsLost(Exception):
    """A shard whose files were deleted loads without complaint, and without what they held."""


class Shards:
    """One shard per kind of entry, so that each kind has its own n-gram rarities. A shard is created with its first
    entry."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = threading.Lock()
        self._shards: dict[str, qdrant.EdgeShard] = {}
        self._spaces: Sizes = {}

    def open(self, spaces: Sizes, points: int) -> None:
        """Opens the shards on disk. `spaces` is what `save` last returned, and `points` how many they then held."""
        with self._lock:
            for kind, sizes in spaces.items():
                self._shards[kind] = qdrant.EdgeShard.load(str(self._folder / kind))
                self._spaces[kind] = dict(sizes)
                _read_ahead(self._folder / kind)
        if self.point_count() < points:
            raise PointsLost

    def apply(self, changes: Sequence[Stored]) -> None:
        with self._lock:
            ids = qdrant.MatchAny([stored.id for stored in changes])
            for shard in self._shards.values():
                of_these = qdrant.Filter(must=[qdrant.FieldCondition("entry", match=ids)])
                shard.update(qdrant.UpdateOperation.delete_points_by_filter(of_these))
            points: dict[str, list[qdrant.Point]] = {}
            for stored in changes:
                if stored.entry:
                    points.setdefault(stored.entry.kind, []).extend(self._points(stored.entry.kind, stored))
            for kind, own in points.items():
                if own:
                    self._shards[kind].update(qdrant.UpdateOperation.upsert_points(own))

    def nearest(self, kind: type[Entry], space: str, vector: Vector, limit: int) -> list[IndexHit]:
        with self._lock:
            if kind.kind not in self._spaces or space not in ("grams", *self._spaces[kind.kind]) or not len(vector):
                return []
            query = qdrant.Query.Nearest(_native(vector), using=space)
            request = qdrant.QueryRequest(limit, query=query, with_payload=False, params=SEARCH)
            found = self._shards[kind.kind].query(request)
        return [IndexHit(*divmod(int(str(point.id)), PARTS_PER_ENTRY)) for point in found]

    def save(self, *, optimise: bool) -> Sizes:
        with self._lock:
            for shard in self._shards.values():
                if optimise:
                    shard.optimize()
                shard.flush()
            return {kind: dict(sizes) for kind, sizes in self._spaces.items()}

    def point_count(self) -> int:
        with self._lock:
            return sum(shard.info().points_count for shard in self._shards.values())

    def clear(self) -> None:
        self.close()
        shutil.rmtree(self._folder, ignore_errors=True)
        self._folder.mkdir(parents=True)

    def close(self) -> None:
        with self._lock:
            for shard in self._shards.values():
                shard.close()
            self._shards, self._spaces = {}, {}

    def _points(self, kind: str, stored: Stored) -> list[qdrant.Point]:
        points = []
        for number, own in enumerate(vectors_of(stored)):
            vectors: dict[str, Any] = {}
            for space, vector in own.items():
                if not isinstance(vector, dict):
                    self._make_room(kind, space, len(vector))
                vectors[space] = _native(vector)
            points.append(qdrant.Point(stored.id * PARTS_PER_ENTRY + number, vectors, {"entry": stored.id}))
        return points

    def _make_room(self, kind: str, space: str, size: int) -> None:
        """Creates the shard and vector space on first use, since a model's dimension is known only from its vectors
        and a rebuild loads no model."""
        folder = self._folder / kind
        if kind not in self._shards:
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            shard = qdrant.EdgeShard.create(str(folder), _config({}))
            shard.update(qdrant.UpdateOperation.create_field_index("entry", qdrant.PayloadSchemaType.Integer))
            self._shards[kind], self._spaces[kind] = shard, {}
        if space not in self._spaces[kind]:
            shard, self._spaces[kind][space] = self._shards[kind], size
            shard.update(
                qdrant.UpdateOperation.create_dense_vector(space, size, qdrant.Distance.Dot, datatype=DATATYPE)
            )
            # Only loading can say where a new space is to be kept.
            points = shard.info().points_count
            shard.flush()
            self._shards.pop(kind).close()
            self._shards[kind] = qdrant.EdgeShard.load(str(folder), _config(self._spaces[kind]))
            if self._shards[kind].info().points_count < points:
                raise PointsLost


def _read_ahead(shard: Path) -> None:
    """Brings the files that searches use into the page cache, from which Qdrant drops them on closing. The first
    searches would read most of them a page at a time, and so would `Memory.Cached`: both are many times slower."""
    with Path(os.devnull).open("wb") as nowhere:
        for path in filter(Path.is_file, chain(*map(shard.glob, SEARCHED_FILES))):
            with path.open("rb") as file:
                shutil.copyfileobj(file, nowhere)


def _config(sizes: dict[str, int]) -> qdrant.EdgeConfig:
    """Returns a config that memory-maps everything. By default, opening a shard reads all of it."""
    mapped = qdrant.Memory.Cold
    dense = partial(qdrant.EdgeVectorParams, distance=qdrant.Distance.Dot, datatype=DATATYPE, memory=mapped)
    return qdrant.EdgeConfig(
        {space: dense(size) for space, size in sizes.items()},
        {"grams": qdrant.EdgeSparseVectorParams(modifier=qdrant.Modifier.Idf, memory=mapped)},
        hnsw_config=qdrant.HnswIndexConfig(m=16, ef_construct=100, full_scan_threshold=10_000, memory=mapped),
        optimizers=qdrant.EdgeOptimizersConfig(max_segment_size=SEGMENT_KB),
        id_tracker_memory=mapped,
        wal_enabled=False,
    )


def _native(vector: Vector) -> Any:
    return qdrant.SparseVector(list(vector), list(vector.values())) if isinstance(vector, dict) else vector.tolist()
