"""`tipline ingest` against sentence-transformers' `encode`, and its memory as the file grows."""

import time
from itertools import cycle, islice, pairwise

from sentence_transformers import SentenceTransformer

from benchmarks.speed.bench import Bench, Figure, without_vectors, write_rows
from benchmarks.speed.processes import timed


async def measure(bench: Bench) -> list[Figure]:
    rows, cache = bench.snopes(bench.count(1000)), without_vectors(bench.folder())
    folder = bench.folder()
    ours = len(rows) / (await timed("ingest", write_rows(folder, rows), folder=folder, TIPLINE_CACHE=cache)).seconds
    plain = SentenceTransformer(bench.models.multilingual.name, device="cpu")
    # A part of them is enough for a rate, since loading is not counted against it.
    sample = rows[: len(rows) // 3]
    whole, claims = (
        _rate(plain, [" ".join(row.get(name, "") for name in names) for row in sample])
        for names in (("claim", "title", "summary"), ("claim",))
    )
    real = len(bench.snopes())
    return [
        Figure(
            f"Ingest of {len(rows):,} new fact-checks, a second",
            f"{ours:.0f} ({ours / whole:.1f} times the baseline)",
            f"`encode` of the same words: {whole:.0f}; of the claims alone: {claims:.0f}",
            "At least 1.5 times",
            ours >= 1.5 * whole,
        ),
        *await _memory(bench, (real // 5, real, real * 5)),
    ]


async def _memory(bench: Bench, counts: tuple[int, ...]) -> list[Figure]:
    peaks = {}
    for count in counts:
        folder, repeated = bench.folder(), islice(cycle(bench.snopes()), count)
        rows = [row | {"url": f"https://filler.invalid/{number}"} for number, row in enumerate(repeated)]
        peaks[count] = (await timed("ingest", write_rows(folder, rows), folder=folder)).peak_mb
    return [
        Figure(
            f"Ingest's own memory for {more:,}, vectors cached",
            f"{peaks[more]:.0f} MB",
            f"For {fewer:,}: {peaks[fewer]:.0f} MB",
            "Flat (within 25%)",
            peaks[more] <= peaks[fewer] * 1.25,
        )
        for fewer, more in pairwise(counts)
    ]


def _rate(model: SentenceTransformer, texts: list[str]) -> float:
    model.encode(texts[:2])
    began = time.perf_counter()
    model.encode(texts)
    return len(texts) / (time.perf_counter() - began)
