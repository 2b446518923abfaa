"""The bot's and the worker's memory over ten thousand messages, and over the next ten thousand."""

import random
from itertools import pairwise

from benchmarks.speed.bench import Bench, Figure
from benchmarks.speed.crowd import echoing, retouched, serving
from benchmarks.speed.processes import megabytes

ROUNDS = 10
WARMING_ROUNDS = 3
NEW_A_ROUND = 8
MODEL_LIBRARIES = ("torch", "onnxruntime", "tokenizers", "qdrant", "sklearn", "ctranslate2")
NOISE = 0.05


async def measure(bench: Bench) -> list[Figure]:
    async with echoing() as (_, pid):
        bare = megabytes(pid)
    chance, each, new = random.Random(3), bench.count(1000), bench.count(NEW_A_ROUND)
    rumours = [row["text"] for row in bench.rumours(new * (WARMING_ROUNDS + 2 * ROUNDS))]
    async with serving(await bench.with_snopes(), limits=False) as (crowd, serve):
        bot, (worker,) = serve.process.pid, [pid for command, pid in serve.children().items() if "worker" in command]
        own = []
        for start in range(0, len(rumours), new):
            await crowd.all_forward(retouched(chance.choice(rumours[start : start + new]), chance) for _ in range(each))
            own.append([megabytes(pid, "RssAnon") for pid in (bot, worker)])
        bot_peak, worker_peak = (megabytes(pid, "VmHWM") for pid in (bot, worker))
        loaded = [name for name in MODEL_LIBRARIES if f"/{name}" in serve.libraries()]
    stretches = zip(("first", "next"), pairwise(own[WARMING_ROUNDS - 1 :: ROUNDS]), strict=True)
    return [
        Figure(
            "Bot's peak memory",
            f"{bot_peak:.0f} MB; model libraries: {', '.join(loaded) or 'none'}",
            f"Echo bot: {bare:.0f} MB",
            "Under 300 MB; none",
            bot_peak < 300 and not loaded,
        ),
        Figure("Text worker's peak memory", f"{worker_peak / 1000:.2f} GB", "", "Under 4 GB", worker_peak < 4000),
        *(
            Figure(
                f"Own memory before and after the {which} {each * ROUNDS:,} messages",
                f"Bot {before[0]:.0f} and {after[0]:.0f} MB; worker {before[1]:.0f} and {after[1]:.0f} MB",
                "",
                f"No growth (within {NOISE:.0%})",
                all(late <= early * (1 + NOISE) for early, late in zip(before, after, strict=True)),
            )
            for which, (before, after) in stretches
        ),
    ]
