"""Filling the archive's gallery: from an ingested file's pictures, and from the web."""

import asyncio
import math
import sys
from collections import Counter
from pathlib import Path

from tqdm import tqdm

from tipline.assembly.gallery import open_gallery
from tipline.assembly.web import open_web
from tipline.core.archive.files.fields import shown
from tipline.core.archive.files.ingestion import Ingestion
from tipline.core.archive.store import Archive
from tipline.core.archive.stored import KINDS
from tipline.core.domain.entries import Entry
from tipline.core.image_verification.fetching import fetch_lead_images
from tipline.core.media_extraction.errors import UnreadableMedia
from tipline.core.media_extraction.pictures import MAX_PICTURE_BYTES
from tipline.core.storage.database import Database
from tipline.settings import Settings

FETCHED_AT_ONCE = 200
BACKGROUND_SECONDS = 30.0


async def store_pictures(settings: Settings, database: Database, archive: Archive, intake: Ingestion) -> None:
    """An export's own copies come first, since the files that it names may be gone or changed."""
    gallery, counts, restored = open_gallery(settings, database), Counter[str](), set()

    async def store(entry: Entry, data: bytes, *, exported: bool) -> None:
        try:
            counts["stored"] += await gallery.store(entry, data, restored=exported)
        except UnreadableMedia as error:
            print(f"{shown(entry.url)} is stored without its image. {error}", file=sys.stderr)

    for kind, url, data in intake.staging.pictures():
        for entry in (await archive.get(KINDS[kind], [url])).values():  # type: ignore[type-var]
            await store(entry, data, exported=True)
            restored.add((kind, url))
    on_disk = (one for one in intake.entries() if one.image and (one.kind, one.url) not in restored)
    for entry in tqdm(on_disk, desc="Images", unit=" images", disable=None, leave=False, delay=1):
        if content := await asyncio.to_thread(_read, Path(entry.image or "")):
            await store(entry, content, exported=False)
    if counts["stored"]:
        print(f"Images stored: {counts['stored']:,}.")
    await fetch_pictures(settings, database)


async def fetch_pictures(settings: Settings, database: Database) -> None:
    """For a command, which says what it did."""
    gallery = open_gallery(settings, database)
    if not settings.offline:
        async with open_web(settings) as web:
            with tqdm(desc="Images", unit=" images", disable=None, leave=False) as bar:
                stored, failed = await fetch_lead_images(gallery, web, FETCHED_AT_ONCE, math.inf, bar.update)
        if stored or failed:
            rest = " A running worker fetches the rest." if stored + failed == FETCHED_AT_ONCE else ""
            print(f"Images fetched: {stored:,}; failed: {failed:,}.{rest}", file=sys.stderr)
    while await gallery.add_clip_vectors():
        pass


async def fetch_due_pictures(settings: Settings, database: Database) -> None:
    """A short slice of the work, for the worker."""
    gallery = open_gallery(settings, database)
    async with open_web(settings) as web:
        await fetch_lead_images(gallery, web, FETCHED_AT_ONCE, BACKGROUND_SECONDS)
    await gallery.add_clip_vectors()


def _read(path: Path) -> bytes | None:
    """None for a URL, and for a missing file, which was reported with its row."""
    try:
        if not (path.is_absolute() and path.is_file()):
            return None
        with path.open("rb") as file:
            return file.read(MAX_PICTURE_BYTES + 1)
    except (OSError, ValueError) as error:
        print(f"Cannot read the image {shown(str(path))} ({type(error).__name__}).", file=sys.stderr)
        return None
