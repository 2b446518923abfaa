"""The searches of the archive that one check made, with their vectors, so that they can be made again with no model."""

from base64 import b64decode, b64encode
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import PlainSerializer, PlainValidator

from tipline.core.archive.index import Space, Vector
from tipline.core.archive.ngrams import sparse_vector
from tipline.core.claims.claim import Claim
from tipline.core.models.network import Matrix
from tipline.core.value import Value


def _packed(vector: Matrix) -> str:
    """A byte a dimension, which moves a cosine by about 0.001."""
    return b64encode(np.round(vector / np.abs(vector).max() * 127).astype(np.int8).tobytes()).decode()


def _unpacked(value: str | Matrix) -> Matrix:
    if not isinstance(value, str):
        return value
    vector = np.frombuffer(b64decode(value), np.int8).astype(np.float32)
    return vector / np.float32(np.linalg.norm(vector))


UnitVector = Annotated[Matrix, PlainValidator(_unpacked), PlainSerializer(_packed)]


@dataclass(frozen=True)
class Probe:
    """A text to search with, in each space where it has a vector."""

    text: str
    romanised: bool = False
    multilingual: UnitVector | None = None
    english: UnitVector | None = None

    def views(self) -> list[tuple[Space, Vector]]:
        vectors: dict[Space, Vector | None] = {
            "grams": sparse_vector(self.text, romanised=self.romanised),
            "multilingual": self.multilingual,
            "english": self.english,
        }
        return [(space, vector) for space, vector in vectors.items() if vector is not None]


class ClaimSearch(Value):
    claim: Claim
    probes: tuple[Probe, ...]
    links: tuple[str, ...]


class PassageSearch(Value):
    probe: Probe
    limit: int


class PictureSearch(Value):
    space: str
    vector: UnitVector
    limit: int


Search = ClaimSearch | PassageSearch | PictureSearch
_LOG: ContextVar[list[Search]] = ContextVar("search_log")


@asynccontextmanager
async def logging_searches() -> AsyncIterator[None]:
    """Gives a block, and the tasks that it starts, a log of their own. It also serves as a decorator."""
    before = _LOG.set([])
    try:
        yield
    finally:
        _LOG.reset(before)


def search_log() -> list[Search]:
    """The searches so far, to read or add to. Outside `logging_searches`, what is added is not kept."""
    return _LOG.get([])
