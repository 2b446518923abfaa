"""Measures each row of docs/performance.md, and prints the table in Markdown.

python -m benchmarks.speed BENCH [ROW...] [--size 0.2] [--keep FOLDER]
"""

import argparse
import asyncio
import os
import sys
import time
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed.bench import Bench

# Those that load torch come last, so that the stand-ins run in a small process.
UNDER_LOAD = ("dense_pictures", "long_recordings", "during_ingest")
ROWS = ("storm", "rate", "latency", "memory", "start", *UNDER_LOAD, "replay", "stored", "scale", "median", "ingest")


async def measure(bench: Bench, rows: list[str]) -> bool:
    print("| What | Tipline | Baseline | Target | Met |\n|---|---|---|---|---|", flush=True)
    all_met = True
    for row in rows:
        began = time.monotonic()
        for figure in await import_module(f"benchmarks.speed.{row}").measure(bench):
            met = {True: "yes", False: "**no**", None: ""}[figure.met]
            print(f"| {figure.what} | {figure.ours} | {figure.baseline} | {figure.target} | {met} |", flush=True)
            all_met &= figure.met is not False
        print(f"{row}: {time.monotonic() - began:.0f} s, load {os.getloadavg()[0]:.1f}", file=sys.stderr)
    return all_met


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("bench", type=Path, help="the folder that holds sets/")
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"of {', '.join(ROWS)}; default: all")
    parser.add_argument("--size", type=float, default=1, help="scales every count of messages, for a quick trial")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the ingested archives here for the next run")
    arguments = parser.parse_args()
    if unknown := set(arguments.rows) - set(ROWS):
        parser.error(f"there is no row {min(unknown)}")
    for name in [name for name in os.environ if name.startswith("TIPLINE_") and name != "TIPLINE_CACHE"]:
        del os.environ[name]
    with TemporaryDirectory(prefix="tipline-speed-") as scratch:
        bench = Bench(
            arguments.bench.resolve(), Path(scratch), Path(arguments.keep or scratch).resolve(), arguments.size
        )
        # Away from any .env.
        os.chdir(scratch)
        return 0 if asyncio.run(measure(bench, arguments.rows or list(ROWS))) else 1


if __name__ == "__main__":
    sys.exit(main())
