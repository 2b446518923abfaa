"""How much the SQLite file grows for each text check, and how much of that the purge gives back."""

import random
from datetime import UTC, datetime, timedelta
from itertools import pairwise

from benchmarks.matching.pairs import written_set
from benchmarks.speed.bench import Bench, Figure, settings_of
from benchmarks.speed.crowd import serving
from tipline.assembly.records import open_records
from tipline.bot.users.retention import purge
from tipline.core.archive.listing import catch_up

RETENTION = timedelta(days=30)
AGES = {"an hour": timedelta(minutes=70), "three days": timedelta(days=3.1), "retention": timedelta(days=31)}
TARGET_KB = 20


async def measure(bench: Bench) -> list[Figure]:
    """Half of the messages are about the starter library's rumours."""
    chance, half = random.Random(3), bench.count(100) // 2
    texts = [one.text for name in ("library", "notices") for one in chance.sample(written_set("", name).messages, half)]
    folder = bench.folder()
    settings = settings_of(folder)
    file = settings.home / "tipline.db"
    async with open_records(settings) as database:

        async def size() -> int:
            await database.scrub()
            return file.stat().st_size

        async with serving(folder, limits=False, TIPLINE_STARTER="true") as (crowd, _):
            # The bot lists the starter library in the background, which is no check's doing.
            while not await catch_up(database):
                pass
            empty = await size()
            forwards = await crowd.all_forward(texts)
        sizes = {"sending": await size()}
        for name, age in AGES.items():
            await purge(database, datetime.now(UTC) + age, RETENTION)
            sizes[name] = await size()
    each = {name: (grown - empty) / len(texts) / 1000 for name, grown in sizes.items()}
    # Each size lasts until the next age, if not less.
    spans = [later - earlier for earlier, later in pairwise([timedelta(0), *AGES.values()])]
    mean = sum(kb * (span / AGES["retention"]) for kb, span in zip(each.values(), spans, strict=False))
    return [
        Figure(
            f"Stored for each of {len(texts)} text checks, {sum(bool(one.pdf_at) for one in forwards)} with a PDF",
            "; ".join(f"{kb:.1f} kB after {name}" for name, kb in each.items()) + f"; mean {mean:.1f}",
            "",
            f"{TARGET_KB} kB, as a mean over the retention period",
            mean <= TARGET_KB,
        )
    ]
