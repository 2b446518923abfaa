"""A new claim and a photo while one chat sends four voice notes of five minutes."""

import asyncio
from collections.abc import Sequence

import numpy as np

from benchmarks.speed.bench import Bench, Figure
from benchmarks.speed.bystanders import (
    flood_has_begun,
    forget_repeats,
    new_claims,
    one_by_one,
    serving_library,
    slowdown,
)
from benchmarks.speed.crowd import Crowd, Forward, answered
from tests.core.media_extraction.making import RATE, photo, recording, saved, spoken, write

NOTES = 4
LONGEST_SECONDS = 295
PATIENCE_SECONDS = 3600
SETTINGS = {"TIPLINE_SPEECH_MODEL": "openai/whisper-base", "TIPLINE_LOG_FORMAT": "json"}


async def measure(bench: Bench) -> list[Figure]:
    folder, claims = bench.folder(), new_claims(bench.count(5))
    seconds = min(LONGEST_SECONDS, bench.count(LONGEST_SECONDS))
    notes = [_note(number, seconds) for number in range(NOTES)]
    photos = [saved(write(photo(at), (20, 60), text, 18, "white"), "JPEG") for at, text in enumerate(claims)]
    async with serving_library(folder, **SETTINGS) as (crowd, serve):
        await answered([crowd.forward_file(saved(photo(99), "JPEG"), "image/jpeg")])
        idle = await _ask(crowd, claims, photos)
        await forget_repeats(folder)
        flood = crowd.forward_files(notes, "audio/ogg")
        await flood_has_begun()
        loaded = await _ask(crowd, claims, photos)
        unanswered = NOTES - len(flood)
        async with asyncio.timeout(PATIENCE_SECONDS):
            while len(flood) < NOTES:  # noqa: ASYNC110
                await asyncio.sleep(0.5)
    runs = serve.err.count('"lane": "speech"') + serve.err.count("on try")
    load = f"while one chat sends {NOTES} voice notes of {seconds} s"
    return [
        slowdown(f"A new claim {load}", loaded[0], idle[0], 4),
        slowdown(f"A photo {load}", loaded[1], idle[1], 4),
        Figure(
            "Transcriptions and failed tries",
            f"{runs}; {unanswered} notes were still open after the last photo",
            "",
            f"{NOTES}, with some still open",
            runs == NOTES and unanswered > 0,
        ),
    ]


async def _ask(crowd: Crowd, claims: Sequence[str], photos: Sequence[bytes]) -> tuple[list[Forward], list[Forward]]:
    texts = await one_by_one(map(crowd.forward, claims))
    return texts, await one_by_one(crowd.forward_file(one, "image/jpeg") for one in photos)


def _note(number: int, seconds: int) -> bytes:
    speech = spoken(" ".join(new_claims(20, first=100 + 20 * number)), "en-us")
    return bytes(recording("ogg", sound=np.resize(speech, seconds * RATE)))
