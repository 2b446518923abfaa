"""Fits the triage: `python -m benchmarks.triage.train BENCH_FOLDER WORK_FOLDER`.

It takes about ten minutes on two cores. The encoder's outputs are kept in WORK_FOLDER for the next run.
`measure.py` measures the result.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix, hstack
from sklearn.linear_model import LogisticRegression

from benchmarks.remembered import remember
from benchmarks.text_classifiers import classifier, ngram_matrix
from benchmarks.triage.examples import LABELS, Example, own_examples, public_examples
from tipline.assembly.models import load_models, load_triage
from tipline.core.models.text_classifier import BUCKETS
from tipline.core.safety.triage import WEIGHTS
from tipline.core.text.cleaning import clean
from tipline.core.text.masking import without_secrets
from tipline.settings import Settings

STRENGTH = 20
NGRAM_WEIGHT = 1.5
SOURCE_WEIGHTS = {"rumours": 0.2, "sms": 0.2, "disaster news": 0.2, "appended": 0.5}
"""These are many, and alike. Every other example counts as one."""
LEANINGS = {"self_harm": 1, "emergency": 1.5, "scam": 0.65, "victim": 1.25, "health": 1, "accusation": 1.75}
LEANINGS |= {"warning": 1, "mention": 1.25}
"""Added to the log-odds, since a miss costs more than a false alarm."""


def main(bench: Path, work: Path) -> None:
    triage = load_triage(settings := Settings.load(), load_models(settings))
    remember(triage.encoder.network, work)
    examples = [*own_examples(), *public_examples(bench)]
    texts, vectors = zip(*(triage.features(clean(without_secrets(one.text))) for one in examples), strict=True)
    fit(examples, ngram_matrix(texts), np.array(vectors))


def fit(examples: Sequence[Example], ngrams: csr_matrix, vectors: np.ndarray) -> None:
    features = hstack([ngrams * NGRAM_WEIGHT, csr_matrix(vectors)]).tocsr()
    weights, bias = [], []
    for label in LABELS:
        rows = [at for at, one in enumerate(examples) if label in one.judged]
        model = LogisticRegression(C=STRENGTH, solver="liblinear", dual=True, tol=1e-3, max_iter=1000, random_state=0)
        shares = [SOURCE_WEIGHTS.get(examples[at].source, 1.0) for at in rows]
        model.fit(features[rows], [label in examples[at].labels for at in rows], shares)
        model.coef_[0, :BUCKETS] *= NGRAM_WEIGHT
        weights.append(model.coef_[0])
        bias.append(model.intercept_[0] + LEANINGS.get(label, 0))
    classifier(LABELS, np.array(weights), np.array(bias)).save(WEIGHTS)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bench", type=Path)
    parser.add_argument("work", type=Path)
    main(**vars(parser.parse_args()))
