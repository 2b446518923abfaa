"""How long the desk's pages and the public ones take with many rumours. It loads no model.

    python -m benchmarks.desk_pages [--rumours 50000] [--days 6 365]

The rumours are invented, and spread evenly over each number of `--days` in turn. It exits with 1 if a page's median
misses the target. The CPU time includes the client's, and is the figure to read on a busy machine.
"""

import argparse
import asyncio
import os
import re
import time
from contextlib import chdir
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from aiohttp import ClientSession, CookieJar

from benchmarks.invented_rumours import fill, slug_of
from tipline.assembly.bot import running_bot
from tipline.assembly.bot_settings import BotSettings
from tipline.assembly.listener import address_of, take_port
from tipline.bot.desk.accounts import Accounts
from tipline.core.storage.database import open_database
from tipline.settings import Settings

TARGET_SECONDS = 0.5
VISITS = 3
PASSWORD = "a benchmark's password"
PAGES = (
    "/desk", "/desk?days=365", "/desk?q=water+price", "/desk?status=desk&order=newest", "/desk/rumours/1",
    "/desk?view=mine", "/desk?view=unassigned", "/desk?view=feedback", "/desk?progress=in_review",
    "/desk/rumours/1/merge", "/desk/rumours/1/merge?q=water+price", "/desk/digest", "/desk/history", "/desk/brake",
    "/verdicts", "/verdicts?q=water+price", f"/verdicts/{slug_of(10)}", "/verdicts/feed.xml", "/sitemap.xml",
)  # fmt: skip


async def measure(folder: Path, count: int, days: int) -> bool:
    """Prints each page's times, and returns whether all met the target."""
    # The week ends at midnight, so that the digest's page holds all of the last six days.
    tomorrow = time.strftime("%A", time.gmtime(time.time() + 24 * 3600)).lower()
    os.environ |= {"TIPLINE_HOME": str(folder), "TIPLINE_OFFLINE": "true", "TIPLINE_TIME_ZONE": "UTC"}
    os.environ |= {"TIPLINE_DIGEST_DAY": tomorrow, "TIPLINE_DIGEST_HOUR": "0"}
    own = BotSettings(port=0)
    async with open_database(f"sqlite:///{folder}/records.db") as database:
        sightings = await fill(database, count, days)
        print(f"{count:,} rumours and {sightings:,} sightings in {days} days")
        await Accounts(database).set_password("editor", PASSWORD)
        with take_port(own) as listener:
            async with (
                running_bot(Settings.load(), own, listener, database, None),
                ClientSession(address_of(listener), cookie_jar=CookieJar(unsafe=True), raise_for_status=True) as client,
            ):
                (token, *_) = re.findall(r'name="csrf" value="(.*?)"', await (await client.get("/desk")).text())
                await client.post("/desk/login", data={"csrf": token, "name": "editor", "password": PASSWORD})
                return max([await _timed(client, page) for page in PAGES]) < TARGET_SECONDS


async def _timed(client: ClientSession, page: str) -> float:
    elapsed, cpu = [], []
    for _ in range(VISITS):
        began, cpu_began = time.perf_counter(), time.process_time()
        async with client.get(page, allow_redirects=False) as response:
            await response.read()
        if response.status != 200:
            raise SystemExit(f"{page} answered {response.status}.")
        elapsed.append(time.perf_counter() - began)
        cpu.append(time.process_time() - cpu_began)
    print(f"  {page:40} {median(elapsed):5.2f} s, {median(cpu):5.2f} s of CPU", flush=True)
    return median(elapsed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rumours", type=int, default=50_000)
    parser.add_argument("--days", type=int, nargs="+", default=[6, 365])
    given, met = parser.parse_args(), []
    # An installation's channels and recipients, in the environment or in .env, must not get invented rumours.
    for name in [name for name in os.environ if name.startswith("TIPLINE_")]:
        del os.environ[name]
    for days in given.days:
        with TemporaryDirectory() as folder, chdir(folder):
            met.append(asyncio.run(measure(Path(folder), given.rumours, days)))
    raise SystemExit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
