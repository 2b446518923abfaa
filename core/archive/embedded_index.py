"""An index in a folder, which one process owns and keeps current from SQL."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from tipline.core.archive.index import LAYOUT, IndexHit, Vector
from tipline.core.archive.shards import Shards, Sizes
from tipline.core.archive.store import Archive
from tipline.core.domain.entries import Entry
from tipline.core.errors import IndexBusy, TiplineError
from tipline.core.failures import cause_of, is_disk_full
from tipline.core.value import Value

log = logging.getLogger(__name__)

DAMAGED = "The index is damaged (%s); rebuilding it from the records."
STORAGE_FORMAT = 2
"""Raise this when the shards' files change, to have them rebuilt. Unlike `LAYOUT`, it leaves a Qdrant server alone."""
OPTIMISE_AFTER = 1000
LONGEST_STEP = 10_000
"""Changes stay in memory until the index is optimised, so a long catch-up is done in steps of this size."""


class _Unwritable(Exception):
    """The index could not be written to its folder."""


class _Progress(Value):
    built_from: tuple[int, str, str]
    storage_format: int = 1
    change: int = 0
    optimised: int = 0
    points: int = 0
    spaces: Sizes = {}  # noqa: RUF012 (pydantic copies it)


class EmbeddedIndex:
    def __init__(self, archive: Archive, folder: Path) -> None:
        self._archive = archive
        self._shards = Shards(folder)
        self._progress_file = folder / "progress.json"
        self._progress: _Progress | None = None
        self._rebuilding = False
        self._catching_up = asyncio.Lock()

    def nearest(self, kind: type[Entry], space: str, vector: Vector, limit: int) -> list[IndexHit]:
        hits = self._shards.nearest(kind, space, vector, limit)
        # Another check may have begun a rebuild since this one caught up, and a part of the index is no answer.
        if self._rebuilding:
            raise TiplineError("A search met the index while it was being rebuilt; its check must be tried again.")
        return hits

    async def catch_up(self, *, afresh: bool = False) -> None:
        async with self._catching_up:
            try:
                await self._catch_up(afresh=afresh)
            except _Unwritable as error:
                if is_disk_full(error):
                    raise
                log.warning(DAMAGED, cause_of(error.__cause__ or error))
                await self._catch_up(afresh=True)

    async def optimise(self) -> None:
        # Qdrant Edge holds Python's lock meanwhile, so a thread of its own lets nothing else run.
        async with self._catching_up:
            if (progress := self._progress) and progress.change - progress.optimised >= OPTIMISE_AFTER:
                self._progress = await self._step(progress, progress.change, OPTIMISE_AFTER)

    def close(self) -> None:
        self._shards.close()

    async def _catch_up(self, *, afresh: bool) -> None:
        archive_id, last = await self._archive.position()
        if afresh or not self._progress:
            self._rebuilding = True
            empty = _Progress(
                built_from=(LAYOUT, archive_id, self._archive.vectoriser.embedder), storage_format=STORAGE_FORMAT
            )
            self._progress = await asyncio.to_thread(self._resume, empty, -1 if afresh else last)
        if self._progress.change < last:
            await self._archive.require_own_vectors()
        while self._progress.change < last:
            self._progress = await self._step(self._progress, last)
        self._rebuilding = False

    async def _step(self, progress: _Progress, last: int, optimise_after: int = LONGEST_STEP) -> _Progress:
        # Until the index is saved it is not whole on disk, so a crash here must lead to a rebuild.
        with self._writing():
            self._progress_file.unlink(missing_ok=True)
        change = progress.change
        while change < progress.change + LONGEST_STEP:
            if not (changes := await self._archive.changes_after(change)):
                change = max(change, last)
                break
            with self._writing():
                await asyncio.to_thread(self._shards.apply, changes)
            change = changes[-1].change
        optimise = change - progress.optimised >= optimise_after
        with self._writing():
            spaces = await asyncio.to_thread(self._shards.save, optimise=optimise)
            saved = {"change": change, "spaces": spaces, "points": await asyncio.to_thread(self._shards.point_count)}
            progress = progress.model_copy(update=saved | ({"optimised": change} if optimise else {}))
            self._progress_file.write_text(progress.model_dump_json())
        return progress

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """After a failed write the shards cannot be trusted, so the next catch-up starts from nothing."""
        try:
            yield
        except Exception as error:  # Qdrant raises nothing narrower.
            self._progress = None
            raise _Unwritable from error

    def _resume(self, empty: _Progress, last_change: int) -> _Progress:
        try:
            saved = _Progress.model_validate_json(self._progress_file.read_bytes())
            is_current = (saved.built_from, saved.storage_format) == (empty.built_from, empty.storage_format)
            if is_current and saved.change <= last_change:
                self._shards.open(saved.spaces, saved.points)
                return saved
        except FileNotFoundError:
            pass
        except Exception as error:  # Qdrant raises nothing narrower for a damaged folder.
            log.warning(DAMAGED, cause_of(error))
        self._shards.clear()
        return empty


@contextmanager
def own_index(archive: Archive, folder: Path) -> Iterator[EmbeddedIndex]:
    """Opens the embedded index. Only one process at a time may have it open."""
    lock = FileLock(folder.with_suffix(".lock"), thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise IndexBusy("Another Tipline process is using the index in TIPLINE_HOME; stop it or wait for it.") from None
    index = EmbeddedIndex(archive, folder)
    try:
        yield index
    finally:
        index.close()
        lock.release()
