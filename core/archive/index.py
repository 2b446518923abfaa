"""The interface of the archive's search index. An index holds only ids and vectors, and is kept in sync with SQL."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, Protocol

from tipline.core.archive.ngrams import sparse_vector
from tipline.core.archive.stored import Stored
from tipline.core.domain.entries import Entry, FactCheck
from tipline.core.models.network import Matrix
from tipline.core.text.detection import detect

Space = Literal["multilingual", "english", "grams"]
Vector = Matrix | dict[int, float]
PARTS_PER_ENTRY = 1 << 24
LAYOUT = 1
"""Raise this when what is indexed changes: every index is then rebuilt from SQL."""


class IndexHit(NamedTuple):
    entry_id: int
    part: int


class Index(Protocol):
    async def catch_up(self, *, afresh: bool = False) -> None:
        """Brings the index up to date with all that the archive held when this was called."""

    async def optimise(self) -> None:
        """Makes searches faster, if enough has changed. It may stop the whole process for seconds."""

    def nearest(self, kind: type[Entry], space: str, vector: Vector, limit: int) -> list[IndexHit]:
        """Returns the nearest parts, best first. Blocking."""


def vectors_of(stored: Stored) -> Iterator[dict[str, Vector]]:
    """Yields each part's vectors by space. The entry's picture vectors go with its first part."""
    first_wording = len(stored.parts) - (len(stored.entry.wordings) if isinstance(stored.entry, FactCheck) else 0)
    for number, part in enumerate([*stored.parts, *stored.unreviewed]):
        grams = sparse_vector(part.text, romanised=number >= first_wording and detect(part.text).romanised)
        own = {"grams": grams, "multilingual": part.multilingual, "english": part.english}
        yield {space: one for space, one in own.items() if one is not None} | ({} if number else stored.picture)
