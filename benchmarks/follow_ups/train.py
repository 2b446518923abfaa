"""Fits the classifier of follow-ups: `python -m benchmarks.follow_ups.train WORK_FOLDER`.

`written/*.txt` has `INTENT|WAY OF WRITING|TEXT` on each line, model-written and model-labelled. `unread.txt` has a
writer of its own, and is only measured on. So is a sample of the triage's examples, none of which is a follow-up.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from zlib import crc32

import numpy as np
from scipy.sparse import csr_matrix, hstack
from sklearn.linear_model import LogisticRegression

from benchmarks.remembered import remember
from benchmarks.text_classifiers import classifier, ngram_matrix
from benchmarks.triage.examples import own_examples
from tipline.assembly.models import load_models, load_triage
from tipline.core.domain.message import LONGEST_FOLLOW_UP
from tipline.core.models.text_classifier import BUCKETS
from tipline.core.pipeline.follow_ups import NEW_MESSAGE, WEIGHTS, intent_of, meaning
from tipline.settings import Settings

FOLDER = Path(__file__).with_name("written")
STRENGTH = 300
MEANING_WEIGHT = 1.5
NEW_MESSAGE_WEIGHT = 0.3


def written(path: Path) -> Iterator[tuple[str, str]]:
    for line in path.read_text("utf-8").splitlines():
        intent, _, text = line.split("|", 2)
        yield text, intent


def main(work: Path) -> None:
    encoder = load_triage(settings := Settings.load(), load_models(settings)).encoder
    remember(encoder.network, work)
    unread = FOLDER / "unread.txt"
    others = [(one.text, crc32(one.group.encode()) % 8) for one in own_examples() if len(one.text) <= LONGEST_FOLLOW_UP]
    seen = [one for path in sorted(FOLDER.glob("*.txt")) if path != unread for one in written(path)]
    seen += [(text, NEW_MESSAGE) for text, part in others if part in (1, 2, 3) or (part and len(text.split()) < 7)]
    texts, intents = zip(*seen, strict=True)
    vectors = np.array([meaning(text, encoder) for text in texts]) * MEANING_WEIGHT
    shares = [NEW_MESSAGE_WEIGHT if intent == NEW_MESSAGE else 1 for intent in intents]
    model = LogisticRegression(C=STRENGTH, max_iter=300)
    model.fit(hstack([ngram_matrix(texts), csr_matrix(vectors)]).tocsr(), intents, shares)
    model.coef_[:, BUCKETS:] *= MEANING_WEIGHT
    (fitted := classifier(model.classes_, model.coef_, model.intercept_)).save(WEIGHTS)
    tests = [("look-alike" if due == NEW_MESSAGE else "follow-up", text, due) for text, due in written(unread)]
    tests += [("other message", text, NEW_MESSAGE) for text, part in others if not part]
    results = Counter(
        (kind, _outcome(due, intent_of(text, meaning(text, encoder), fitted))) for kind, text, due in tests
    )
    print(*(f"{kind}, {outcome}: {count}" for (kind, outcome), count in sorted(results.items())), sep="\n")


def _outcome(due: str, given: str | None) -> str:
    return "checked" if given is None else "understood" if given == due else "misunderstood"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    main(parser.parse_args().work)
