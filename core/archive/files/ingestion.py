"""One run of `tipline ingest`: read every file, then store what was read."""

import pickle
import tempfile
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from tipline.core.archive.dates import Order, order_shown
from tipline.core.archive.files.columns import NO_MAPPING, ColumnMapping
from tipline.core.archive.files.held_entries import editors_reading, reconciled
from tipline.core.archive.files.reading import read_file
from tipline.core.archive.files.row_entries import EntryMaker
from tipline.core.archive.files.rows import Note, Read, Restored, RestoredPicture, Row, Skipped, Unreadable
from tipline.core.archive.files.staging import Staging
from tipline.core.domain.entries import Entry, FactCheck

if TYPE_CHECKING:
    from tipline.core.archive.store import Archive, Change

BATCH = 64
ReadReview = Callable[[FactCheck], FactCheck]


class Ingestion:
    """Reads files and stores their entries. `tell` is called with a sentence for each problem as soon as it is
    found."""

    def __init__(self, maker: EntryMaker, tell: Callable[[str], None]) -> None:
        self._maker, self._tell = maker, tell
        self.staging = Staging()
        self.taken = self.skipped = self.repeated = self.in_doubt = self.failed_files = 0
        self.illustrated = False
        self.unmapped: Counter[str] = Counter()
        self._from_old_export: set[str] = set()

    def read(
        self, path: Path, kind: type[Entry], order: Order | None = None, mapping: ColumnMapping = NO_MAPPING
    ) -> None:
        name = str(path).encode(errors="replace").decode()
        taken, skipped = self.taken, self.skipped
        # The rows wait on disk, since a date such as 25/01/2024 in the last row settles 01/02/2024 in the first.
        with tempfile.TemporaryFile() as waiting:
            orders: set[Order | None] = set()
            count, failure = 0, None
            try:
                for read in read_file(path, kind, mapping):
                    pickle.dump(read, waiting)
                    count += 1
                    if isinstance(read, Row):
                        orders.add(order_shown(read.fields.get("date", "")))
            except Unreadable as error:
                failure = str(error)
            orders.discard(None)
            order = order or (orders.pop() if len(orders) == 1 else None)
            waiting.seek(0)
            for _ in range(count):
                self._take(pickle.load(waiting), name, path.parent, order)
        if failure:
            self._tell(f"Cannot read {'the rest of ' if self.taken > taken else ''}{name}: {failure}.")
        elif self.taken == taken:
            noun = "fact-check" if kind is FactCheck else "article"
            self._tell(f"{name} holds no {noun}{' that can be used' if self.skipped > skipped else ''}.")
        self.failed_files += bool(failure) or self.taken == taken

    def entries(self) -> Iterator[Entry]:
        return (staged.entry for batch in self.staging.batches(BATCH) for staged in batch)

    async def ready_batches(
        self, archive: "Archive", read_review: ReadReview
    ) -> AsyncIterator[tuple[list[Entry], list[str]]]:
        """Each batch as it would be stored, with the URLs that it supersedes. A publisher's ClaimReview, unlike an
        operator's row, goes through `read_review` first, as does what an earlier release may have fetched."""
        self.in_doubt = 0
        for batch in self.staging.batches(BATCH):
            entries, superseded = await reconciled(batch, archive)
            held = await archive.get(FactCheck, [entry.url for entry in entries], as_given=True)
            for position, entry in enumerate(entries):
                if isinstance(entry, FactCheck) and (batch[position].page_url or entry.url in self._from_old_export):
                    entries[position] = read = editors_reading(entry, held.get(entry.url)) or read_review(entry)
                    self.in_doubt += read.in_doubt
            yield entries, superseded

    async def store(
        self, archive: "Archive", read_review: ReadReview = lambda review: review
    ) -> AsyncIterator[list["Change"]]:
        """Stores the entries a batch at a time, so that an interrupted run keeps its work."""
        async for entries, superseded in self.ready_batches(archive, read_review):
            changes = await archive.add(entries)
            for url in superseded:
                await archive.remove(FactCheck, url)
            yield changes

    def close(self) -> None:
        self.staging.close()

    def _take(self, read: Read, name: str, folder: Path, order: Order | None) -> None:
        place = ", ".join(filter(None, (name, read.place)))
        match read:
            case Note(text=text):
                self._tell(f"{place}: {text}.")
            case Skipped(cause=cause):
                self.skipped += 1
                self._tell(f"{place}: skipped: {cause}.")
            case Restored(entry=entry):
                if isinstance(entry, FactCheck) and entry.verdict is None and not entry.in_doubt:
                    entry = entry.model_copy(update={"verdict": self._maker.ratings.verdict(entry.rating)})
                self._stage(entry, place, from_markup=False)
                if isinstance(entry, FactCheck) and self._may_be_unrepaired(entry):
                    self._from_old_export.add(entry.url)
            case RestoredPicture():
                self.staging.put_picture(read.kind, read.url, read.data)
            case Row():
                try:
                    entry, notes = self._maker.entry(read, folder, order)
                except ValueError as error:
                    self._take(Skipped(read.place, str(error)), name, folder, order)
                    return
                for note in notes:
                    self._tell(f"{place}: {note}.")
                self._stage(entry, place, from_markup=read.from_markup, is_summary=read.is_summary)

    def _may_be_unrepaired(self, check: FactCheck) -> bool:
        """An export with no `as_published` is from a release that stored a publisher's claim text unread. It does not
        say what was fetched, so the address must."""
        stated = not (check.rating_inferred or check.claim_model_written)
        return stated and "as_published" not in check.model_fields_set and self._maker.domains.checks_facts(check.url)

    def _stage(self, entry: Entry, place: str, *, from_markup: bool, is_summary: bool = False) -> None:
        if isinstance(entry, FactCheck):
            self._from_old_export.discard(entry.url)
        self.taken += 1
        self.illustrated |= bool(entry.image)
        if isinstance(entry, FactCheck) and entry.verdict is None and not entry.in_doubt:
            self.unmapped[entry.rating[:100]] += 1
        if replaced := self.staging.put(entry, place, from_markup=from_markup, is_summary=is_summary):
            self.repeated += 1
            earlier, differed = replaced
            if differed:
                self._tell(f"{place}: replaces {earlier}, which has the same URL{' and claim' * from_markup}.")
