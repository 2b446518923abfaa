"""Fifty known rumours and fifty new claims that arrive together, while `tipline ingest` takes 1,000 fact-checks."""

import asyncio
from pathlib import Path

from benchmarks.speed.bench import Bench, Figure, settings_of, succeeded, without_vectors, write_rows
from benchmarks.speed.bystanders import forget_repeats, known_rumours, new_claims, serving_library, slowdown
from tests.tipline.running import tipline
from tipline.assembly.records import open_records
from tipline.core.archive.entry_writes import last_change

ROWS = 1000
SUMMARY = "We asked the council and read its accounts. No such sale was made, and the hotel chain does not exist."


async def measure(bench: Bench) -> list[Figure]:
    folder, known = bench.folder(), known_rumours(bench.count(50))
    mixed = [text for pair in zip(known, new_claims(len(known)), strict=True) for text in pair]
    rating = {"rating": "False", "publisher": "Filler"}
    rows = [
        rating | {"url": f"https://filler.invalid/{number}", "claim": claim, "summary": f"{claim} {SUMMARY}"}
        for number, claim in enumerate(one.replace("sold", "lent") for one in new_claims(ROWS, first=1000))
    ]
    async with serving_library(folder) as (crowd, _):
        alone = await crowd.all_forward(known)
        await forget_repeats(folder)
        without = (await crowd.all_forward(mixed))[::2]
        await forget_repeats(folder)
        cache, before = without_vectors(bench.folder()), await _last_change(folder)
        async with tipline("ingest", write_rows(folder, rows), folder=folder, TIPLINE_CACHE=cache) as ingest:
            while await _last_change(folder) == before and ingest.process.returncode is None:  # noqa: ASYNC110
                await asyncio.sleep(0.3)
            during = (await crowd.all_forward(mixed, pdfs=False))[::2]
            await succeeded(ingest)
    what = "Known rumours among as many new claims"
    return [
        slowdown(f"{what}, during an ingest of {ROWS:,}", during, alone, 2),
        slowdown(f"{what}, with no ingest", without, alone, None),
    ]


async def _last_change(folder: Path) -> int:
    async with open_records(settings_of(folder)) as database, database.reading() as connection:
        return await last_change(connection)
