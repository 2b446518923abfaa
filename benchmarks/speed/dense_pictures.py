"""Known rumours while one chat sends eight pictures of dense text; the bot's memory for the largest legal picture."""

from PIL import Image

from benchmarks.speed.bench import Bench, Figure
from benchmarks.speed.bystanders import (
    flood_has_begun,
    forget_repeats,
    known_rumours,
    new_claims,
    one_by_one,
    serving_library,
    slowdown,
)
from benchmarks.speed.crowd import answered
from benchmarks.speed.processes import megabytes
from tests.core.media_extraction.making import saved, write

PICTURES = 8
LINES = 40
LARGEST_SIDE = 8062
MOST_MEGABYTES = 400


async def measure(bench: Bench) -> list[Figure]:
    folder, texts = bench.folder(), known_rumours(bench.count(10))
    pages = [_page(number) for number in range(PICTURES)]
    largest = saved(Image.new("RGBA", (LARGEST_SIDE, LARGEST_SIDE), "teal"), "PNG")
    async with serving_library(folder) as (crowd, serve):
        await answered([crowd.forward_file(largest, "image/png")])
        peak = megabytes(serve.process.pid, "VmHWM")
        idle = await one_by_one(map(crowd.forward, texts))
        await forget_repeats(folder)
        flood = crowd.forward_files(pages, "image/png")
        await flood_has_begun()
        loaded = await one_by_one(map(crowd.forward, texts))
        if len(flood) == PICTURES:
            raise RuntimeError("The pictures were answered before the rumours, so the figure would mean nothing.")
    return [
        slowdown(f"Known rumours while one chat sends {PICTURES} pictures of dense text", loaded, idle, 3),
        Figure(
            "The bot's peak memory after a PNG of 65 megapixels",
            f"{peak:.0f} MB",
            "",
            f"Under {MOST_MEGABYTES} MB",
            peak < MOST_MEGABYTES,
        ),
    ]


def _page(number: int) -> bytes:
    page = Image.new("RGB", (1100, 40 * LINES + 40), "white")
    for line, text in enumerate(new_claims(LINES, first=100 + number * LINES), 1):
        write(page, (20, 40 * line), text, 28)
    return bytes(saved(page, "PNG"))
