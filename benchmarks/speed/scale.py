"""The fast path and start-up, on 10,000 entries and on 100,000, or with `--size 11` on a million."""

import random
import time
from collections.abc import Awaitable, Sequence
from pathlib import Path
from statistics import median

import numpy as np

from benchmarks.speed.bench import Bench, Figure, ingest, settings_of, takes_fast_path
from benchmarks.speed.processes import timed
from tipline.assembly.archive import open_archive, open_search
from tipline.assembly.records import open_records
from tipline.core.archive.store import PAGE, Archive
from tipline.core.archive.stored import Stored
from tipline.core.archive.vectors import Part, Vectoriser
from tipline.core.domain.entries import Entry, FactCheck
from tipline.core.domain.verdict import Verdict
from tipline.core.models.network import Matrix

SMALL = 10_000
MIXED = 4


class Filler(Vectoriser):
    """Entries whose words and vectors are mixed from real ones, so that grams and neighbourhoods are as crowded."""

    def __init__(self, embedder: str, real: Sequence[Stored]) -> None:
        self.embedder, self._chance = embedder, random.Random(4)
        self._real = [one.parts for one in real if len(one.parts) == 2 and one.parts[0].english is not None]

    def entry(self, number: int) -> FactCheck:
        claim, summary = (self._words(part) for part in (0, 1))
        url = f"https://filler.invalid/{number}"
        return FactCheck(
            url=url, claim=claim, summary=summary, rating="False", verdict=Verdict.FALSE, publisher="Filler"
        )

    def parts(self, entries: Sequence[Entry], *, keep: bool = True) -> list[list[Part]]:
        return [self._parts(entry) for entry in entries if isinstance(entry, FactCheck)]

    def _words(self, part: int) -> str:
        texts = [one[part].text.split() for one in self._chance.sample(self._real, MIXED)]
        return " ".join(word for words in texts for word in self._chance.sample(words, -(-len(words) // MIXED)))

    def _parts(self, entry: FactCheck) -> list[Part]:
        claims, summaries = zip(*self._chance.sample(self._real, MIXED), strict=True)
        return [
            Part(entry.claim, _mixed([one.multilingual for one in claims]), _mixed([one.english for one in claims])),
            Part(entry.summary, None, _mixed([one.english for one in summaries])),
        ]


async def measure(bench: Bench) -> list[Figure]:
    entries = SMALL + bench.count(90_000)

    def with_real() -> Awaitable[Path]:
        return bench.installation("small", lambda folder: ingest(folder, bench.snopes(SMALL)))

    async def fill(folder: Path) -> None:
        ((await with_real()) / "home").rename(folder / "home")
        await add_filler(bench, folder, entries - SMALL)

    folders = [await with_real(), await bench.installation(f"large-{entries}", fill)]
    times: list[list[float]] = []
    async with bench.checker(folders[0]) as on_small, bench.checker(folders[1]) as on_large:
        for turn, row in enumerate(bench.rows("snopes-en", "messages")[: min(80, bench.count(80))]):
            pair = {}
            # Whichever goes second finds the message's words cached, so they take turns.
            for checker in (on_small, on_large)[:: 1 if turn % 2 else -1]:
                began = time.perf_counter()
                if await takes_fast_path(checker, row["text"]):
                    pair[checker] = time.perf_counter() - began
            if len(pair) == 2:
                times.append([pair[on_small], pair[on_large]])
    small, large = (median(column) for column in zip(*times, strict=True))
    bound = 1.3 if entries <= 100_000 else 1.5
    text = bench.snopes(1)[0]["claim"]
    starts = [[await timed("check", "--match-only", text, folder=one) for one in folders] for _ in range(2)]
    before, after = (min(runs, key=lambda run: run.seconds) for runs in zip(*starts, strict=True))
    return [
        Figure(
            f"Fast path on {entries:,} entries, median of {len(times)}",
            f"{large * 1000:.0f} ms ({large / small:.2f} times)",
            f"On {SMALL:,}: {small * 1000:.0f} ms",
            f"At most {bound} times",
            large <= small * bound,
        ),
        Figure(
            f"Start-up and one match on {entries:,} entries",
            f"{after.seconds:.1f} s, {after.peak_mb:.0f} MB",
            f"On {SMALL:,}: {before.seconds:.1f} s, {before.peak_mb:.0f} MB",
            "The archive is not read (within 15%)",
            after.seconds <= before.seconds * 1.15 and after.peak_mb <= before.peak_mb * 1.15,
        ),
    ]


async def add_filler(bench: Bench, folder: Path, count: int) -> None:
    async with open_records(settings := settings_of(folder)) as database:
        archive = await open_archive(settings, database, bench.models)
        filler = Filler(archive.vectoriser.embedder, await archive.by_id(range(SMALL)))
        for start in range(0, count, PAGE):
            await Archive(database, filler).add([*map(filler.entry, range(start, min(start + PAGE, count)))])
        async with open_search(settings, archive) as search:
            await search.catch_up()


def _mixed(vectors: Sequence[Matrix]) -> Matrix:
    total = np.sum(vectors, axis=0)
    return np.asarray(total / np.linalg.norm(total), np.float32)
