"""The learned triage: how likely a text is to be a scam, an emergency, harmful advice, an accusation or a warning.

`benchmarks/triage/train.py` fits it, and sets each label's bias so that a chance of one half is where to act.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal, get_args

import numpy as np

from tipline.core.claims.claim import Claim
from tipline.core.claims.understanding import understand
from tipline.core.data_files import shipped
from tipline.core.models.network import Matrix
from tipline.core.models.text_classifier import TextClassifier, read_classifier
from tipline.core.models.text_models import Embedder
from tipline.core.safety.links import LINK_TRAITS, addresses_in, link_traits
from tipline.core.text.cleaning import Cleaned
from tipline.core.text.transliteration import for_encoders
from tipline.core.web.addresses import host_of

ENCODER = "sentence-transformers/LaBSE"
WEIGHTS = shipped("tipline.core.safety", "triage.npz")
LIKELY = 0.5
MOST_LINKS = 3
LINK_WEIGHT = 0.3
WINDOW_WORDS = 70
"""About as much as the encoder reads."""

Sign = Literal["parcel", "account", "prize", "job", "relative", "investment", "secret", "payment", "pressure"]
SIGNS: tuple[Sign, ...] = get_args(Sign)
Chances = dict[str, float]
"""By label. The signs of a scam and the topics of a warning mean something only where that is likely."""


@dataclass(frozen=True)
class Triage:
    encoder: Embedder

    def chances(self, cleaned: Cleaned) -> Chances:
        if not cleaned.text:
            return {}
        odds = _classifier().odds(*self.features(cleaned))
        return {label: float(1 / (1 + np.exp(-value))) for label, value in odds.items()}

    def accusations(self, texts: Sequence[str]) -> frozenset[str]:
        """Returns the texts that accuse a person, or smear a group."""
        return frozenset(text for text in set(texts) if self.chances(Cleaned(text)).get("accusation", 0) >= LIKELY)

    def features(self, cleaned: Cleaned) -> tuple[str, Matrix]:
        """The text for the n-grams, and a vector of its meaning and of its links' traits."""
        links = [*cleaned.links, *addresses_in(cleaned.text)][:MOST_LINKS]
        traits = np.max([*map(link_traits, links), (False,) * LINK_TRAITS], axis=0) * LINK_WEIGHT
        text = " ".join([cleaned.text, *map(host_of, cleaned.links[:MOST_LINKS])])
        return text, np.concatenate([self._meaning(understand(cleaned.text)), traits], dtype=np.float32)

    def _meaning(self, claim: Claim) -> Matrix:
        """Starts from the very text that matching embeds, so that a short message is embedded once. A long one's end
        counts as well."""
        words = (readable := for_encoders(claim.statement, romanised=claim.romanised)).split()
        end = [" ".join(words[-WINDOW_WORDS:])] if len(words) > WINDOW_WORDS * 1.5 else []
        total: Matrix = np.sum([*map(self.encoder.embed_query, (readable, *end))], axis=0)
        return total / np.linalg.norm(total)


@cache
def _classifier() -> TextClassifier:
    return read_classifier(WEIGHTS)
