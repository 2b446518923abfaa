"""How long the desk's archive pages take over a large archive of invented entries. It needs no model.

python -m benchmarks.archive_pages [--entries 150000]
"""

import argparse
import asyncio
import random
import time
from statistics import median
from tempfile import TemporaryDirectory
from zoneinfo import ZoneInfo

from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer
from sqlalchemy import insert
from wordfreq import top_n_list

from tipline.bot.desk.archive_pages import ArchivePages
from tipline.bot.desk.entry_pages import EntryPages
from tipline.bot.desk.rating_word_pages import RatingWordPages
from tipline.bot.desk.site import COOKIE, DeskSite
from tipline.bot.users.identity import Identity
from tipline.core.archive.listing import catch_up
from tipline.core.archive.ratings import RATED
from tipline.core.archive.tables import entries
from tipline.core.domain.entries import FactCheck
from tipline.core.storage.database import Database, open_database

PATHS = ("", "?q=government+water", "?q=absentword", "?state=off", "?rating=true&page=500", "/ratings", "/77")
PASSWORD = "only for this benchmark"
BATCH = 5_000
RUNS = 5


async def fill(database: Database, count: int) -> None:
    chance, vocabularies = random.Random(7), [top_n_list(language, 20_000) for language in ("en", "es")]

    def row(number: int) -> dict[str, object]:
        vocabulary, verdict = chance.choice(vocabularies), chance.choices([*RATED, None], [2, 14, 2, 1, 1])[0]
        texts = {"claim": 18, "title": 12, "summary": 40}
        check = FactCheck.model_validate(
            {name: " ".join(chance.choices(vocabulary, k=length)) for name, length in texts.items()}
            | {"url": f"https://checks.invalid/{number}", "publisher": f"Publisher {chance.randrange(300)}"}
            | {"rating": verdict or chance.choice(vocabulary[:30]), "verdict": verdict}
        )
        return {"kind": check.kind, "url": check.url, "body": check.model_dump_json(), "change": number + 1}

    for start in range(0, count, BATCH):
        async with database.writing() as connection:
            await connection.execute(insert(entries), [*map(row, range(start, min(start + BATCH, count)))])


async def measure(folder: str, count: int) -> None:
    async with open_database(f"sqlite:///{folder}/records.db") as database:
        await fill(database, count)
        began = time.perf_counter()
        while not await catch_up(database):
            pass
        print(f"Listing {count:,} entries for the first time took {time.perf_counter() - began:.0f} s.")
        site = DeskSite(web.Application(), database, Identity(PASSWORD), "Desk", ZoneInfo("UTC"), "http://localhost")
        for pages in (ArchivePages(site), EntryPages(site), RatingWordPages(site)):
            pages.add_pages()
        await site.accounts.set_password("ana", PASSWORD)
        cookies = {COOKIE: await site.accounts.sign_in("ana", PASSWORD) or ""}
        async with TestClient(TestServer(site.app), cookies=cookies) as client:
            for path in PATHS:
                times = []
                for _ in range(RUNS):
                    began = time.perf_counter()
                    async with client.get(f"/desk/archive{path}", raise_for_status=True) as response:
                        await response.read()
                    times.append(time.perf_counter() - began)
                print(f"{median(times) * 1000:6.0f} ms  /desk/archive{path}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--entries", type=int, default=150_000)
    with TemporaryDirectory(prefix="tipline-pages-") as folder:
        asyncio.run(measure(folder, parser.parse_args().entries))


if __name__ == "__main__":
    main()
