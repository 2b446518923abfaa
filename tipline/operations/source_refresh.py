"""Filling the archive from the publishers' sites."""

import asyncio
import logging
from collections.abc import Sequence

from tqdm import tqdm

from tipline.assembly.archive import open_archive
from tipline.assembly.post_reader import build_post_reader
from tipline.assembly.records import open_records
from tipline.assembly.sources import load_sources
from tipline.assembly.web import open_web
from tipline.core.archive.store import Archive
from tipline.core.errors import TiplineError
from tipline.core.jobs.yielding import yielding_to_matches
from tipline.core.publishers.refresh import Refresher
from tipline.core.publishers.refresh_summary import tally_lines
from tipline.core.publishers.sources import named
from tipline.core.storage.database import Database
from tipline.operations.lead_images import fetch_due_pictures, fetch_pictures
from tipline.settings import Settings

log = logging.getLogger(__name__)

BACKGROUND_SECONDS = 60.0
POSTS_ON_REQUEST = 30


async def ingest_sources(settings: Settings, names: Sequence[str], limit: int | None) -> int:
    """All of `tipline ingest --sources`. The exit status is 1 if any source has an error."""
    sources = named(load_sources(), names)
    if settings.offline:
        raise TiplineError("No source is read while TIPLINE_OFFLINE is set.")
    if not sources:
        raise TiplineError("Every source is switched off; check TIPLINE_SOURCES_FILE.")
    reader = build_post_reader()
    async with open_records(settings) as database, open_web(settings) as web:
        archive = await open_archive(settings, database)
        with tqdm(unit=" posts", disable=None, leave=False) as bar:
            async with yielding_to_matches(database, archive.vectoriser.models.priority):
                tallies = await Refresher(database, archive, web, reader, progress=bar.update).refresh(sources, limit)
        print("\n".join(tally_lines(tallies)))
        await fetch_pictures(settings, database)
    return int(any(tally.error for tally in tallies))


async def refresh_due(settings: Settings, database: Database, archive: Archive) -> None:
    """A short slice of the work. The data file is read each time, so an edit needs no restart."""
    if settings.offline:
        return
    sources = named(await asyncio.to_thread(load_sources), [])
    reader = await asyncio.to_thread(build_post_reader)
    async with open_web(settings) as web:
        refresher = Refresher(database, archive, web, reader, background_seconds=BACKGROUND_SECONDS)
        tallies = await refresher.refresh(sources)
    for tally in tallies:
        if tally.new or tally.updated:
            log.info("Source %s: %d new, %d updated", tally.source.name, tally.new, tally.updated)
    await fetch_due_pictures(settings, database)


async def refresh_now(settings: Settings, database: Database, archive: Archive, names: Sequence[str]) -> None:
    """Whatever their schedule. The rest of a long backlog is left to the background."""
    sources, reader = named(await asyncio.to_thread(load_sources), names), await asyncio.to_thread(build_post_reader)
    async with open_web(settings) as web:
        await Refresher(database, archive, web, reader).refresh(sources, POSTS_ON_REQUEST)
