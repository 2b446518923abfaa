"""`tipline ingest FILE` and `tipline export`."""

import gzip
import sqlite3
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from tqdm import tqdm

from tipline.assembly.credibility import load_credibility
from tipline.assembly.ratings import load_ratings
from tipline.assembly.records import open_records
from tipline.core.archive.dates import Order
from tipline.core.archive.files.columns import parse_mapping
from tipline.core.archive.files.exported import exported_line, exported_picture
from tipline.core.archive.files.fields import shown
from tipline.core.archive.files.ingestion import Ingestion
from tipline.core.archive.files.row_entries import EntryMaker
from tipline.core.domain.entries import Article, FactCheck
from tipline.core.errors import IndexBusy, TiplineError
from tipline.core.publishers.stated_claims import with_rated_claim
from tipline.settings import Settings

UNMAPPED_SHOWN = 50
EXAMPLE_WIDTH = 200
_NOT_JSON_LINES = (".csv", ".tsv", ".xlsx", ".xls")


async def ingest_files(
    settings: Settings,
    paths: Sequence[Path],
    *,
    articles: bool,
    order: Order | None,
    strict: bool,
    columns: Sequence[str] = (),
    publisher: str | None = None,
    dry_run: bool = False,
) -> int:
    kind = Article if articles else FactCheck
    mapping = parse_mapping(columns, kind, publisher)
    maker = EntryMaker(load_ratings(), load_credibility())
    with closing(Ingestion(maker, lambda problem: print(problem, file=sys.stderr))) as intake:
        try:
            for path in paths:
                intake.read(path, kind, order, mapping)
        except (OSError, sqlite3.OperationalError) as error:
            raise TiplineError(f"Cannot hold the rows in {tempfile.gettempdir()} ({error}); check TMPDIR.") from error
        if intake.taken:
            counts = await (_preview if dry_run else _store)(settings, intake)
            counts |= {"repeated": intake.repeated, "skipped": intake.skipped}
            shown_counts = [f"{count:,} {name}" for name, count in counts.items() if count or name != "repeated"]
            print(f"{'Dry run, so nothing was stored: ' * dry_run}{', '.join(shown_counts)}.")
        if intake.in_doubt:
            print(f"{intake.in_doubt:,} may be a denial or no claim, and lend no verdict until rated at /desk/unrated.")
        _list_unmapped(intake.unmapped, len(intake.unmapped) if dry_run else UNMAPPED_SHOWN)
        return 1 if intake.failed_files or (strict and intake.skipped) else 0


async def export_archive(settings: Settings, path: Path | None) -> None:
    from tipline.assembly.archive import open_archive
    from tipline.assembly.gallery import open_gallery

    if path and Path(path.name.lower().removesuffix(".gz")).suffix in _NOT_JSON_LINES:
        raise TiplineError("An export is JSON Lines; give it a name that ends in .jsonl or .jsonl.gz.")
    counts: Counter[str] = Counter()
    async with open_records(settings) as database:
        archive = await open_archive(settings.model_copy(update={"starter": False}), database)
        with _output(path) as output:
            async for entry in archive.entries():
                output.write(exported_line(entry))
                counts[entry.kind] += 1
            async for known in open_gallery(settings, database).everything():
                output.write(exported_picture(known.entry, known.jpeg))
    print(f"Exported fact-checks: {counts[FactCheck.kind]:,}; articles: {counts[Article.kind]:,}.", file=sys.stderr)


async def _store(settings: Settings, intake: Ingestion) -> dict[str, int]:
    # Late, so that a file that cannot be read is refused before the model libraries load.
    from tipline.assembly.archive import open_archive, open_search
    from tipline.core.archive.store import Change
    from tipline.core.jobs.yielding import yielding_to_matches
    from tipline.core.loops import alongside
    from tipline.processes.memory import keep_memory_small

    counts = Counter({change.value: 0 for change in Change})
    async with open_records(settings) as database:
        archive = await open_archive(settings, database)
        # In a log, a bar that is drawn ten times a second is only noise.
        pace = 0.1 if sys.stderr.isatty() else 30
        with tqdm(total=len(intake.staging), desc="Storing", unit=" rows", mininterval=pace, maxinterval=60) as bar:
            async with yielding_to_matches(database, archive.vectoriser.models.priority):
                async for changes in intake.store(archive, with_rated_claim):
                    counts.update(changes)
                    bar.update(len(changes))
        if intake.illustrated:
            from tipline.operations.lead_images import store_pictures

            await store_pictures(settings, database, archive, intake)
        with suppress(IndexBusy):  # Its owner catches up before each search.
            async with open_search(settings, archive) as search, alongside(keep_memory_small()):
                await search.catch_up()
    return dict(counts)


async def _preview(settings: Settings, intake: Ingestion) -> dict[str, int]:
    from tipline.assembly.archive import open_archive
    from tipline.core.archive.files.dry_run import dry_run
    from tipline.core.archive.store import Change

    async with open_records(settings) as database:
        archive = await open_archive(settings.model_copy(update={"starter": False}), database)
        result = await dry_run(intake, archive, with_rated_claim)
    for change, entry in result.examples:
        print(f"{change.capitalize()} {'article' if isinstance(entry, Article) else 'fact-check'}:")
        for name, value in entry.model_dump(mode="json", exclude_defaults=True).items():
            print(f"  {name:13} {shown(str(value or 'none'), EXAMPLE_WIDTH)}")
    for (rating, verdict), count in result.ratings.most_common():
        if verdict:
            print(f"{count:>7,}  rated {shown(rating)}, read as {verdict}")
    for tier, count in sorted(result.article_tiers.items()):
        print(f"{count:>7,}  unrated articles of tier {tier}{', which decide nothing' * (tier == 3)}")
    return {change.value: result.changes[change] for change in Change}


def _list_unmapped(unmapped: Counter[str], most: int) -> None:
    if not unmapped:
        return
    print("These ratings are unknown, so they lend no verdict. Map them at the desk, or in TIPLINE_RATINGS_FILE:")
    for words, count in unmapped.most_common(most):
        print(f"{count:>7,}  {shown(words)}")
    if len(unmapped) > most:
        print(f"and {len(unmapped) - most:,} rarer ones, which `tipline export` shows with a null verdict.")


@contextmanager
def _output(path: Path | None) -> Iterator[Any]:
    """A file appears whole or not at all, so a failed export never spoils the last one."""
    try:
        if path is None:
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
            return
        if path.exists() and not path.is_file():
            raise TiplineError(f"{path} is not a file; name one, such as archive.jsonl.")
        target = path.resolve()
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".tipline-") as folder:
            draft = Path(folder) / path.name
            with gzip.open(draft, "wb") if path.suffix.lower() == ".gz" else draft.open("wb") as output:
                yield output
            draft.replace(target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise TiplineError(f"Cannot write {path or 'the export'} ({error.strerror}).") from error
