"""Previews and stores the spreadsheets that editors upload, as `tipline ingest` does with and without --dry-run."""

import asyncio
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from tipline.core.archive import uploads
from tipline.core.archive.files.columns import ColumnMapping
from tipline.core.archive.files.dry_run import dry_run
from tipline.core.archive.files.exported import KINDS
from tipline.core.archive.files.ingestion import Ingestion
from tipline.core.archive.files.reading import read_file
from tipline.core.archive.files.row_entries import EntryMaker
from tipline.core.archive.files.rows import Unreadable
from tipline.core.archive.files.table import Header, NoHeader
from tipline.core.archive.store import Archive, Change
from tipline.core.archive.uploads import LEASE, Preview, Step, Upload
from tipline.core.domain.entries import Article, Entry
from tipline.core.loops import alongside, keep_doing
from tipline.core.publishers.stated_claims import with_rated_claim
from tipline.core.storage.database import Database

IDLE_SECONDS = 0.5
AT_ONCE = 2
"""So that a long import does not hold up the next preview."""
PROBLEMS_KEPT = 50
RATINGS_KEPT = 50
EXAMPLE_CHARACTERS = 400
NO_FIELD = "no such field"


@dataclass
class _Problems:
    first: list[str] = field(default_factory=list)
    more: int = 0

    def add(self, problem: str) -> None:
        if len(self.first) < PROBLEMS_KEPT:
            self.first.append(problem)
        else:
            self.more += 1


@dataclass(frozen=True)
class UploadWork:
    database: Database
    archive: Archive
    load_maker: Callable[[], EntryMaker]
    """Called for each file, so that a change to the ratings file needs no restart."""

    async def run(self) -> None:
        await asyncio.gather(*(keep_doing(self.work_on_next, IDLE_SECONDS) for _ in range(AT_ONCE)))

    async def work_on_next(self) -> None:
        async with self.database.reading() as connection:
            if not await uploads.any_due(connection):
                return
        async with self.database.writing() as connection:
            upload = await uploads.take(connection)
        if upload:
            async with alongside(keep_doing(lambda: self._renew(upload), LEASE.total_seconds() / 4)):
                await self._work(upload)

    async def _work(self, upload: Upload) -> None:
        async with self.database.reading() as connection:
            content = await uploads.content_of(connection, upload)
        kind, mapping, problems = KINDS[upload.kind], ColumnMapping(upload.columns, upload.publisher), _Problems()
        with TemporaryDirectory() as folder:
            # Under this name it is read as a table, whatever the browser called it. A workbook is known by its content.
            path, maker = Path(folder) / "upload.csv", await asyncio.to_thread(self.load_maker)
            await asyncio.to_thread(path.write_bytes, content)
            with closing(Ingestion(maker, lambda said: problems.add(said.replace(str(path), upload.name)))) as intake:
                await asyncio.to_thread(intake.read, path, kind, upload.date_order, mapping)
                if upload.step == Step.STORING:
                    await self._store(upload, intake)
                else:
                    preview = await self._preview(
                        intake, await asyncio.to_thread(_header, path, kind, mapping), problems
                    )
                    await self._replace(upload, upload.at(Step.PREVIEWED, preview=preview))

    async def _preview(self, intake: Ingestion, header: Header | None, problems: _Problems) -> Preview:
        result = await dry_run(intake, self.archive, with_rated_claim)
        names = [name.strip() for name in header.names] if header else []
        missing = header.missing if header and not (intake.taken or intake.skipped) else []
        return Preview(
            names=tuple(dict.fromkeys(filter(None, names))),
            columns={name: names[position] for name, position in header.columns.items()} if header else {},
            missing=tuple(missing),
            rows=len(intake.staging),
            counts={change: result.changes[change] for change in Change} | {"skipped": intake.skipped},
            examples=tuple((change, _opening(entry)) for change, entry in result.examples),
            ratings=tuple((*rating, count) for rating, count in result.ratings.most_common(RATINGS_KEPT)),
            # The page asks for the missing columns itself, where the command would name its flags.
            problems=() if missing else tuple(problems.first),
            more_problems=problems.more,
        )

    async def _store(self, upload: Upload, intake: Ingestion) -> None:
        stored = 0
        async for changes in intake.store(self.archive, with_rated_claim):
            stored += len(changes)
            if not await self._replace(upload, upload.model_copy(update={"stored": stored})):
                return
        await self._replace(upload, upload.at(Step.STORED, stored=stored))

    async def _replace(self, old: Upload, new: Upload) -> bool:
        async with self.database.writing() as connection:
            return await uploads.replace(connection, old, new)

    async def _renew(self, upload: Upload) -> None:
        async with self.database.writing() as connection:
            await uploads.renew(connection, upload)


def _header(path: Path, kind: type[Entry], mapping: ColumnMapping) -> Header | None:
    """The row most like a header. No row can supply one more field, so the reader refuses the file and names it."""
    with suppress(Unreadable):
        try:
            next(read_file(path, kind, replace(mapping, columns={**mapping.columns, NO_FIELD: "\0"})), None)
        except NoHeader as refusal:
            header = refusal.nearest
            columns = {name: column for name, column in header.mapping.columns.items() if name != NO_FIELD}
            return header._replace(mapping=replace(mapping, columns=columns)) if refusal.nearness[0] else None
    return None


def _opening(entry: Entry) -> Entry:
    return entry.model_copy(update={"text": entry.text[:EXAMPLE_CHARACTERS]}) if isinstance(entry, Article) else entry
