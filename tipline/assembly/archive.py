"""The archive and its index."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from tipline.assembly.models import load_models
from tipline.assembly.ratings import load_ratings
from tipline.assembly.sources import load_sources
from tipline.core.archive.embedded_index import own_index
from tipline.core.archive.library import add_library
from tipline.core.archive.search import ArchiveSearch
from tipline.core.archive.store import Archive
from tipline.core.archive.vectors import Vectoriser
from tipline.core.models.text_models import TextModels
from tipline.core.models.vector_cache import VectorCache
from tipline.core.publishers.repair import repair, unrepaired
from tipline.core.storage.database import Database
from tipline.settings import Settings


async def open_archive(settings: Settings, database: Database, models: TextModels | None = None) -> Archive:
    archive = Archive(database, Vectoriser(models or load_models(settings), VectorCache(settings.cache)))
    if await unrepaired(database) and await archive.has_own_vectors():
        await repair(database, archive, load_ratings(), load_sources())
    if settings.starter:
        await add_library(archive)
    return archive


@asynccontextmanager
async def open_search(settings: Settings, archive: Archive) -> AsyncIterator[ArchiveSearch]:
    if settings.qdrant_url:
        from tipline.assembly.qdrant import shared_index

        async with shared_index(archive, settings.qdrant_url) as shared:
            yield ArchiveSearch(archive, shared)
    else:
        with own_index(archive, settings.home / "index") as own:
            yield ArchiveSearch(archive, own)
