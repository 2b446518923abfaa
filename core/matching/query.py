"""A message or a claim, made ready to be searched with and compared."""

from dataclasses import dataclass
from functools import cached_property

from tipline.core.archive.search_log import Probe
from tipline.core.claims.claim import Claim
from tipline.core.matching.overlap import Weights, wording
from tipline.core.models.text_models import TextModels
from tipline.core.text.sentences import split_sentences
from tipline.core.text.transliteration import for_encoders

SENTENCES_SEARCHED = 4
SHORTEST_SENTENCE = 25


@dataclass(frozen=True)
class MatchQuery:
    claim: Claim
    probes: tuple[Probe, ...]
    """The whole statement, then its longest sentences."""
    readable: str
    """The statement as the models read it: in Sinhala script if it was romanised."""

    @cached_property
    def sounds(self) -> Weights:
        """Empty unless the claim is in Sinhala."""
        return wording(self.claim.statement, romanised=self.claim.romanised).sounds


def prepare(claim: Claim, models: TextModels) -> MatchQuery:
    sentences = [sentence for sentence in split_sentences(claim.statement) if len(sentence) >= SHORTEST_SENTENCE]
    longest = sorted(sentences, key=len, reverse=True)[:SENTENCES_SEARCHED]
    texts = list(dict.fromkeys([claim.statement, *longest]))
    readable = for_encoders(claim.statement, romanised=claim.romanised)
    # The multilingual model is too slow to be asked about each sentence.
    multilingual = models.multilingual.embed_query(readable)
    english = models.english.embed(texts) if claim.language == "en" else None
    probes = [
        Probe(text, claim.romanised, None if at else multilingual, None if english is None else english[at])
        for at, text in enumerate(texts)
    ]
    return MatchQuery(claim, tuple(probes), readable)
