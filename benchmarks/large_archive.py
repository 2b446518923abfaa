"""Whether a large archive raises false matches, and what it costs in time and disk.

    python -m benchmarks.large_archive BENCH [SET...] [--entries N] [--headlines N] [--messages N] [--keep FOLDER]

Each set's messages are asked with their own fact-checks absent: in the set's archive, and again among the distractors.
Those are real headlines, then filler mixed from them. A headline may be a true fact-check of a message, so the rise is
an upper bound for the headlines; `--show` prints each new match.
"""

import argparse
import asyncio
import os
import random
import time
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory

from benchmarks.headlines import headlines_in
from benchmarks.speed.bench import Bench, Row, ingest
from benchmarks.speed.scale import add_filler
from tipline.core.archive.keys import text_key
from tipline.core.domain.check import Check
from tipline.core.domain.message import Message
from tipline.core.publishers.headlines import Headlines
from tipline.core.text.language import LANGUAGES

SETS = ("snopes-en", "viral-en", "viral-es", "sinhala-to-en")
SEED = 7


def distractors(bench: Bench, names: list[str], most: int) -> list[Row]:
    """Headlines as fact-checks, less those that are word for word an answer's claim or title."""
    answers = [row for name in names for row in bench.rows(name, "answers")]
    known = {text_key(row.get(field) or "") for row in answers for field in ("claim", "title")}
    titles = [(title, language) for language in LANGUAGES for title in headlines_in(bench.data, language)]
    random.Random(SEED).shuffle(titles)
    rules, rows = Headlines(), list[Row]()
    for title, language in titles:
        claim = pair.claim if (pair := rules.read(title, language)) else title
        if known.isdisjoint((text_key(title), text_key(claim))):
            row = {"claim": claim, "title": title, "language": language, "rating": "False", "publisher": "Headlines"}
            rows.append(row | {"url": f"https://headlines.invalid/{len(rows)}"})
        if len(rows) == most:
            break
    return rows


async def fill(bench: Bench, folder: Path, rows: list[Row], entries: int) -> None:
    began = time.perf_counter()
    await ingest(folder, rows)
    seconds = time.perf_counter() - began
    print(f"{len(rows):,} headlines took {seconds:.0f} s (less if their vectors were cached), and {_disk(folder)}.")
    print(f"At that rate {entries:,} take {seconds / len(rows) * entries / 60:.0f} minutes.", flush=True)
    if entries > len(rows):
        await add_filler(bench, folder, entries - len(rows))
        print(f"With filler, {entries:,} take {_disk(folder)}.", flush=True)


async def score(bench: Bench, folder: Path, name: str, messages: list[Row]) -> tuple[str, list[Check]]:
    """The figures as cells of a table, and the checks made while the answers were absent."""
    runs = []
    for part in ("archive", "answers"):
        await ingest(folder, bench.rows(name, part))
        async with bench.checker(folder) as checker:
            runs.append([await checker.check(Message(row["text"]), match_only=True) for row in messages])
    absent, present = runs
    false_match = mean(bool(check.match) for check in absent)
    right = mean(check.match in row["gold"] for row, check in zip(messages, present, strict=True) if row["gold"])
    return f"{false_match:.3f} | {right:.3f} | {median(check.elapsed_ms for check in absent):.0f}", absent


async def measure(bench: Bench, options: argparse.Namespace) -> None:
    names, entries, most_messages, show = options.sets, options.entries, options.messages, options.show
    rows = distractors(bench, names, min(options.headlines or entries, entries))
    table = ["| Set | Distractors | `false_match` | `right` | Median ms |", "|---|---|---|---|---|"]
    for name in names:
        messages = bench.rows(name, "messages")[:most_messages]
        crowded = await bench.installation(
            f"crowd-{entries}-{len(rows)}", lambda folder: fill(bench, folder, rows, entries)
        )
        (alone, before), (among, after) = [await score(bench, one, name, messages) for one in (bench.folder(), crowded)]
        table += [f"| {name} | 0 | {alone} |", f"| {name} | {entries:,} | {among} |"]
        claims = {row["url"]: row["claim"] for row in (*rows, *bench.rows(name, "archive"))}
        for row, old, new in zip(messages, before, after, strict=True):
            if show and new.match and not old.match:
                print(
                    f"{name}: {row['text'][:200]!r}\n    now matches {claims.get(new.match, new.match)!r}", flush=True
                )
    print("\n".join(table))


def _disk(folder: Path) -> str:
    """Counted in blocks, since the index's files are sparse."""
    return f"{sum(path.stat().st_blocks for path in (folder / 'home').rglob('*')) * 512 / 1e6:,.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("bench", type=Path, help="the folder that holds sets/ and corpora/")
    parser.add_argument("sets", nargs="*", default=list(SETS), metavar="SET", help=f"default: {', '.join(SETS)}")
    parser.add_argument("--entries", type=int, default=150_000, help="how many distractors")
    parser.add_argument("--headlines", type=int, metavar="N", help="at most N of them real, which are slow to embed")
    parser.add_argument("--messages", type=int, metavar="N", help="ask only each set's first N")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the distractors here for the next run")
    parser.add_argument("--show", action="store_true", help="print each match that the distractors brought")
    arguments = parser.parse_args()
    for name in [name for name in os.environ if name.startswith("TIPLINE_") and name != "TIPLINE_CACHE"]:
        del os.environ[name]
    with TemporaryDirectory(prefix="tipline-large-") as scratch:
        bench = Bench(arguments.bench.resolve(), Path(scratch), Path(arguments.keep or scratch).resolve(), 1)
        # Away from any .env.
        os.chdir(scratch)
        asyncio.run(measure(bench, arguments))


if __name__ == "__main__":
    main()
