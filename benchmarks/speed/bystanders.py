"""People who ask ordinary things while something else loads the bot. They need no data set."""

import asyncio
import json
import statistics
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager
from itertools import cycle
from pathlib import Path
from typing import Any

from sqlalchemy import delete

from benchmarks.speed.bench import Figure, settings_of
from benchmarks.speed.crowd import Crowd, Forward, answered, serving
from tipline.assembly.records import open_records
from tipline.bot.telegram.intake import QUIET_SECONDS
from tipline.core.data_files import shipped
from tipline.core.jobs.repeats import repeats

TOWNS = ("Kandy", "Galle", "Jaffna", "Lima", "Quito", "Toledo", "Leeds")
THINGS = ("post offices", "bus depots", "fish markets", "tea factories", "libraries")


def known_rumours(count: int) -> list[str]:
    """From the starter library."""
    rows = shipped("tipline.core.archive", "library/health.jsonl").read_bytes().splitlines()
    return [json.loads(row)["claim"] for row in rows[:count]]


def new_claims(count: int, first: int = 10) -> list[str]:
    numbers = zip(range(first, first + count), cycle(TOWNS), cycle(THINGS))
    return [f"The council of {town} sold {number} {things} to a hotel chain." for number, town, things in numbers]


@asynccontextmanager
async def serving_library(folder: Path, **settings: str) -> AsyncIterator[tuple[Crowd, Any]]:
    """Warm, and with no limit on a sender."""
    settings |= {"TIPLINE_STARTER": "true", "TIPLINE_SENDER_LIMIT": "1000", "TIPLINE_CLIP_WEIGHTS": "off"}
    async with serving(folder, limits=False, **settings) as (crowd, running):
        await crowd.all_forward([*known_rumours(1), *new_claims(1)])
        await forget_repeats(folder)
        yield crowd, running


async def forget_repeats(folder: Path) -> None:
    """So that the same messages can be timed again."""
    async with open_records(settings_of(folder)) as database, database.writing() as connection:
        await connection.execute(delete(repeats))


async def one_by_one(forwards: Iterable[Forward]) -> list[Forward]:
    """`forwards` is lazy, so that each is sent when the one before it has been answered."""
    done = []
    for forward in forwards:
        await answered([forward])
        done.append(forward)
    return done


async def flood_has_begun() -> None:
    await asyncio.sleep(QUIET_SECONDS * 2)


def slowdown(what: str, loaded: Sequence[Forward], idle: Sequence[Forward], limit: float | None) -> Figure:
    """Of the median wait, less that for the burst's end."""
    waits, usual = ([one.answered_at - one.sent_at - QUIET_SECONDS for one in own] for own in (loaded, idle))
    ratio = statistics.median(waits) / statistics.median(usual)
    return Figure(
        f"{what}, median of {len(waits)}",
        f"{statistics.median(waits):.2f} s ({ratio:.1f} times; worst {max(waits):.2f} s)",
        f"Alone: {statistics.median(usual):.2f} s (worst {max(usual):.2f} s)",
        f"At most {limit} times" if limit else "",
        ratio <= limit if limit else None,
    )
