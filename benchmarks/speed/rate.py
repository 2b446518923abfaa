"""Repeats answered a second with the send limits lifted, against the echo bot."""

import random

from benchmarks.speed.bench import Bench, Figure
from benchmarks.speed.crowd import echoing, retouched, serving
from benchmarks.speed.processes import cpu_seconds

RUMOURS = 20


async def measure(bench: Bench) -> list[Figure]:
    chance, count = random.Random(1), bench.count(5000)
    forms = [retouched(row["text"], chance) for row in bench.rumours(RUMOURS) for _ in range(count // RUMOURS)]
    chance.shuffle(forms)
    async with echoing() as (crowd, pid):
        before = cpu_seconds(pid)
        echoes = await crowd.all_forward(forms, pdfs=False)
        echo_cpu = (cpu_seconds(pid) - before) / len(forms) * 1000
    bare = len(forms) / (max(one.answered_at for one in echoes) - echoes[0].sent_at)
    async with serving(await bench.with_rumours(), limits=False) as (crowd, serve):
        # A sample first, and then again, so that each rumour has its check and each repeat its PDF.
        for _ in range(2):
            await crowd.all_forward(forms[: RUMOURS * 20])
        before = cpu_seconds(serve.process.pid)
        forwards = await crowd.all_forward(forms)
        cpu = (cpu_seconds(serve.process.pid) - before) / len(forms) * 1000
    verdicts = len(forms) / (max(one.answered_at for one in forwards) - forwards[0].sent_at)
    whole = len(forms) / (max(max(one.answered_at, one.pdf_at) for one in forwards) - forwards[0].sent_at)
    return [
        Figure(
            "Repeats answered a second",
            f"{verdicts:.0f} ({verdicts / bare:.2f} of the baseline)",
            f"Echo bot: {bare:.0f}",
            "At least 0.70",
            verdicts >= bare * 0.7,
        ),
        Figure(
            "The same, until the last PDF is sent too",
            f"{whole:.0f}, at {cpu:.1f} ms of the bot's CPU each",
            f"{echo_cpu:.1f} ms each",
        ),
    ]
