"""Turns texts into the features of a `TextClassifier`, and fitted weights into one."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_matrix

from tipline.core.models.network import Matrix
from tipline.core.models.text_classifier import BUCKETS, TextClassifier, ngram_buckets

STEPS = 31
"""Each n-gram's weight is rounded to one of this many steps either side of zero, which keeps the file small."""


def ngram_matrix(texts: Sequence[str]) -> csr_matrix:
    rows = [*map(ngram_buckets, texts)]
    values = [len(row) ** -0.5 for row in rows for _ in row]
    return csr_matrix((values, np.concatenate(rows), np.cumsum([0, *map(len, rows)])), (len(rows), BUCKETS))


def classifier(labels: Sequence[str], weights: Matrix, bias: Matrix) -> TextClassifier:
    """`weights` has a row for each label: the n-grams' weights, then the sentence vector's."""
    ngrams, dense = weights[:, :BUCKETS].T, weights[:, BUCKETS:].T
    scale = np.abs(ngrams).max(0) / STEPS
    return TextClassifier(
        np.array(labels),
        np.round(ngrams / scale).astype(np.int8),
        *(one.astype(np.float32) for one in (scale, dense, bias)),
    )
