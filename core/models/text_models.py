"""The text models: embedders, natural language inference (NLI) and the reranker."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Literal

import numpy as np
import regex

from tipline.core.models.network import Matrix, Network, Output
from tipline.core.models.priority import ModelPriority

Role = Literal["query", "passage"]
Pair = tuple[str, str]
QUERIES_KEPT = 64
PROBED_LAYER = 10
"""The NLI model's layer, out of twelve, whose hidden states best show which words a premise supports. The last two
layers keep only the overall label."""


class Embedder:
    def __init__(self, name: str, cache: Path, priority: ModelPriority | None = None) -> None:
        self.name = name
        self.network = Network("embedder", name, cache, max_tokens=128, priority=priority)
        self._prefixed = bool(regex.search(r"\be5\b", Path(name).name, regex.IGNORECASE))
        self.embed_query = lru_cache(QUERIES_KEPT)(self._embed_query)
        """The vector of one text. The triage and the matcher ask for the same ones, moments apart."""

    def embed(self, texts: Sequence[str], role: Role = "query") -> Matrix:
        """Unit vectors, one a row. The E5 family is told each text's role, as it was in training."""
        return self.network.run([f"{role}: {text}" if self._prefixed else text for text in texts])

    def _embed_query(self, text: str) -> Matrix:
        vector: Matrix = self.embed([text])[0]
        return vector


@dataclass(frozen=True)
class Inference:
    entailment: float
    neutral: float
    contradiction: float
    states: Matrix | None = field(default=None, compare=False, repr=False)
    """The hidden state of each token of the hypothesis, in `PROBED_LAYER`."""
    premise_states: Matrix | None = field(default=None, compare=False, repr=False)


class Nli:
    def __init__(self, name: str, cache: Path, priority: ModelPriority | None = None) -> None:
        self.network = Network("classifier", name, cache, max_tokens=256, priority=priority, layer=PROBED_LAYER)

    def infer(self, pairs: Sequence[Pair]) -> list[Inference]:
        """For each (premise, hypothesis): does the one follow from the other?"""
        return [*map(self._inference, self.network.outputs(pairs))] if pairs else []

    def _inference(self, output: Output) -> Inference:
        odds = np.exp(output.values)
        chances = dict(zip(self.network.load().labels, (odds / odds.sum()).tolist(), strict=True))
        return Inference(**chances, states=output.states, premise_states=output.first_states)


class Reranker:
    def __init__(self, name: str, cache: Path, priority: ModelPriority | None = None) -> None:
        self.network = Network("classifier", name, cache, max_tokens=192, priority=priority)

    def score(self, pairs: Sequence[Pair]) -> list[float]:
        """For each (query, passage): the log-odds that the passage is about the query."""
        return [float(row[0]) for row in self.network.run(pairs)] if pairs else []


@dataclass(frozen=True)
class TextModels:
    multilingual: Embedder
    english: Embedder
    nli: Nli
    reranker: Reranker
    priority: ModelPriority = field(default_factory=ModelPriority)

    def load(self) -> None:
        """Loads every model now, instead of on first use."""
        for model in (self.multilingual, self.english, self.nli, self.reranker):
            model.network.load()
