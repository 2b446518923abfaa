"""`tipline dataset`."""

import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tqdm import tqdm

from tipline.assembly.archive import open_archive, open_search
from tipline.assembly.credibility import load_credibility
from tipline.assembly.ratings import load_ratings
from tipline.assembly.records import open_records
from tipline.assembly.web import open_web
from tipline.core.archive.files.fields import shown
from tipline.core.errors import IndexBusy, TiplineError
from tipline.core.jobs.yielding import yielding_to_matches
from tipline.core.loops import alongside
from tipline.core.publishers.dataset_import import DatasetImport
from tipline.core.publishers.datasets import DATASETS, release_zip
from tipline.core.publishers.fetching import require_ok
from tipline.core.safety.languages import unread_language
from tipline.core.web.addresses import host_of
from tipline.processes.memory import keep_memory_small
from tipline.settings import Settings

LARGEST_DOWNLOAD = 2_000_000_000
DOWNLOAD_SECONDS = 3_600.0
UNMAPPED_SHOWN = 20


async def import_dataset(settings: Settings, name: str, origin: str | None, *, non_commercial: bool) -> None:
    dataset = DATASETS[name]
    if dataset.non_commercial and not non_commercial:
        raise TiplineError(f"{dataset.terms}\nIf your use fits these terms, add --non-commercial.")
    print(dataset.terms, flush=True)
    intake, origin = DatasetImport(load_ratings(), load_credibility(), unread_language), origin or dataset.url
    with TemporaryDirectory(prefix="tipline-") as folder:
        path = Path(folder, name) if host_of(origin) else Path(origin)
        try:
            if host_of(origin):
                await _download(settings, origin, path)
            for row in _bar("Reading", iterable=dataset.rows(path)):
                intake.take(row)
        except OSError as error:
            raise TiplineError(f"Cannot use {path} ({error.strerror}).") from error
    if intake.rows:
        await _store(settings, intake)
    print(
        "; ".join(f"{count:,} {outcome}" for outcome, count in intake.counts.items() if count or outcome == "new") + "."
    )
    if intake.unmapped:
        print(
            "The commonest unknown ratings follow. To add their rows, map them in TIPLINE_RATINGS_FILE and run again."
        )
        for words, count in intake.unmapped.most_common(UNMAPPED_SHOWN):
            print(f"{count:>7,}  {shown(words)}")
    if not intake.rows:
        raise TiplineError(f"{origin} holds no fact-check that can be used.")


async def _download(settings: Settings, url: str, path: Path) -> None:
    async with open_web(settings) as web:
        if url.endswith("/releases/latest"):
            page = await web.get(url, trusted=True)
            require_ok(url, page.status)
            url = page.url
        url = release_zip(url)
        async with web.stream(url, trusted=True, max_bytes=LARGEST_DOWNLOAD, seconds=DOWNLOAD_SECONDS) as stream:
            require_ok(url, stream.status)
            print(f"From {url}", flush=True)
            with path.open("wb") as file, _bar("Downloading", unit="B", unit_scale=True) as bar:
                async for chunk in stream:
                    bar.update(file.write(chunk))


async def _store(settings: Settings, intake: DatasetImport) -> None:
    async with open_records(settings) as database:
        archive = await open_archive(settings, database)
        with _bar("Storing", total=intake.rows) as bar:
            async with yielding_to_matches(database, archive.vectoriser.models.priority):
                async for rows in intake.store(archive):
                    bar.update(rows)
        with suppress(IndexBusy):  # Its owner has kept up.
            async with open_search(settings, archive) as search, alongside(keep_memory_small()):
                await search.catch_up()


def _bar(step: str, unit: str = " rows", **options: Any) -> "tqdm[Any]":
    # In a log, a bar that is drawn ten times a second is only noise.
    return tqdm(desc=step, unit=unit, mininterval=0.1 if sys.stderr.isatty() else 30, maxinterval=60, **options)
