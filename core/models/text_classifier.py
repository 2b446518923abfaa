"""Logistic regressions over a text's hashed n-grams and its sentence vector."""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from zlib import crc32

import numpy as np
import regex
from numpy.typing import NDArray

from tipline.core.models.network import Matrix
from tipline.core.text.folding import is_sinhala, words
from tipline.core.text.romanised import sound

BUCKETS = 2**15
_DIGIT = regex.compile(r"\d")


def ngram_buckets(text: str) -> list[int]:
    """Words, pairs of words and their letter n-grams. Each word is also spelt by its sound, which joins the two ways
    of writing Sinhala and forgives many typos."""
    written = [_DIGIT.sub("0", word) for word in words(text)]
    sounded = [*map(sound, written)]
    grams = {f"{one} {other}" for one, other in pairwise(["^", *sounded, "$"])} | {f"={word}" for word in written}
    for mark, row, sizes in (("", written, (3, 5)), ("~", sounded, (4,))):
        for word in (f" {word} " for word in row):
            own = (2, 4) if is_sinhala(word[1:]) else sizes
            grams |= {mark + word[at : at + size] for size in own for at in range(max(len(word) - size + 1, 1))}
    return sorted({crc32(gram.encode()) % BUCKETS for gram in grams | ({"?"} & set(text))})


@dataclass(frozen=True)
class TextClassifier:
    """Every array has one column for each label."""

    labels: NDArray[np.str_]
    ngrams: NDArray[np.int8]
    """A row for each bucket. Multiplied by `scale`, they are the weights."""
    scale: Matrix
    dense: Matrix
    """A row for each element of the sentence vector."""
    bias: Matrix

    def odds(self, text: str, vector: Matrix) -> dict[str, float]:
        """Returns each label's log-odds."""
        buckets = ngram_buckets(text)
        odds = self.bias + self.ngrams[buckets].sum(0) * self.scale / len(buckets) ** 0.5
        odds = odds + np.einsum("v,vl->l", vector, self.dense)
        return dict(zip(self.labels.tolist(), odds.tolist(), strict=True))

    def save(self, path: Path) -> None:
        np.savez_compressed(path, **vars(self))


def read_classifier(path: Path) -> TextClassifier:
    with np.load(path) as saved:
        return TextClassifier(**saved)
