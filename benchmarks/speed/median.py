"""The fast path against the obvious stack: LaBSE in torch, qdrant-client's local mode, and one NLI pass in torch."""

import time
from collections.abc import Callable
from statistics import median

import torch
from qdrant_client import QdrantClient, models
from sentence_transformers import SentenceTransformer
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from benchmarks.speed.bench import Bench, Figure, takes_fast_path
from tipline.assembly.models import NLI
from tipline.core.models.vector_cache import VectorCache
from tipline.settings import Settings


async def measure(bench: Bench) -> list[Figure]:
    folder, ours, theirs = await bench.with_snopes(), [], []
    obvious = _obvious_stack(bench)
    obvious("The first call is slow.")
    async with bench.checker(folder) as checker:
        # Messages that the earlier rows have not used, and that no cache in this process has seen.
        for row in bench.rows("snopes-en", "messages")[-bench.count(80) :]:
            began = time.perf_counter()
            if await takes_fast_path(checker, row["text"]):
                ours.append((between := time.perf_counter()) - began)
                obvious(row["text"])
                theirs.append(time.perf_counter() - between)
    return [
        Figure(
            f"Fast path on {len(bench.snopes()):,} entries, median of {len(ours)}",
            f"{median(ours) * 1000:.0f} ms ({median(ours) / median(theirs):.2f} of the baseline)",
            f"The obvious stack: {median(theirs) * 1000:.0f} ms",
            "At most 0.30",
            median(ours) <= median(theirs) * 0.3,
        )
    ]


def _obvious_stack(bench: Bench) -> Callable[[str], int]:
    claims = [" ".join(row["claim"].split()) for row in bench.snopes()]
    # The same vectors as torch's, which `ingest` has cached.
    vectors = VectorCache(Settings.load().cache).embed(bench.models.multilingual, claims)
    index = QdrantClient(":memory:")
    index.create_collection("claims", models.VectorParams(size=len(vectors[0]), distance=models.Distance.COSINE))
    index.upsert("claims", models.Batch(ids=[*range(len(claims))], vectors=[vector.tolist() for vector in vectors]))
    embedder = SentenceTransformer(bench.models.multilingual.name, device="cpu")
    tokenizer, nli = AutoTokenizer.from_pretrained(NLI), AutoModelForSequenceClassification.from_pretrained(NLI).float()

    def check(text: str) -> int:
        nearest = index.query_points("claims", embedder.encode(text).tolist(), limit=5).points[0]
        with torch.inference_mode():
            return int(nli(**tokenizer(text, claims[nearest.id], truncation=True, return_tensors="pt")).logits.argmax())

    return check
