"""The numbers from which the fitted model tells whether a fact-check is about a message's story."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from math import log, log1p

import numpy as np

from tipline.core.archive.vectors import Part, claim_parts
from tipline.core.domain.entries import FactCheck
from tipline.core.matching.overlap import Distinctness, TermWeights, cosine, covered, shared, stored_wording, wording
from tipline.core.matching.query import MatchQuery
from tipline.core.models.network import Matrix
from tipline.core.text.detection import detect, foreign_share

Signals = dict[str, float]
CROWD = 8
OWN_LANGUAGE = 0.1
"""Added to a wording's cosine, since shared words, figures and negations are best compared in one language."""
SOUNDS = 1.5
"""The weight of shared consonants between Sinhala texts, whose spoken words the embedder knows poorly."""
COMPARED = ("multilingual", "english", "english_sentence", "grams", "stems", "claim_covered", "sounds")
STRANGER = {"multilingual": 0.3, "english": 0.15, "english_sentence": 0.15, "shortlist": -6.0, "reranker": -6.0}
"""How an unrelated fact-check scores. It stands in where the archive holds no rival."""


@dataclass(frozen=True)
class Candidate:
    fact_check: FactCheck
    parts: Sequence[Part]
    """The wording that is compared, then the title and summary if there are any."""

    @property
    def wording(self) -> str:
        return self.parts[0].text


def candidate_for(query: MatchQuery, fact_check: FactCheck, parts: Sequence[Part]) -> Candidate:
    """The fact-check, in whichever of its wordings is nearest to the message."""
    nearest = nearest_wording(query, claim_parts(fact_check, parts)) if fact_check.wordings else parts[0]
    return Candidate(fact_check, [nearest, *parts[1 : len(parts) - len(fact_check.wordings)]])


def nearest_wording(query: MatchQuery, wordings: Sequence[Part]) -> Part:
    def nearness(part: Part) -> float:
        meaning = _cosine(query.probes[0].multilingual, part.multilingual)
        if not _in_language(part, query):
            return meaning
        sounds = cosine(query.sounds, stored_wording(part.text, sounds=True).sounds) if query.sounds else 0
        return meaning + OWN_LANGUAGE + SOUNDS * sounds

    return max(wordings, key=nearness)


def likeness(query: MatchQuery, pool: Sequence[Candidate], twins: Matrix) -> list[Signals]:
    """The cheap signals, for every candidate."""
    asked = [wording(probe.text, romanised=probe.romanised) for probe in query.probes]
    sounds = bool(asked[0].sounds)
    held = [[stored_wording(part.text, sounds=sounds) for part in candidate.parts] for candidate in pool]
    distinct = {
        kind: Distinctness({piece for part in parts for piece in getattr(part, kind)} for parts in held)
        for kind in ("stems", "pairs", "grams", "sounds")
    }

    def weighed(plain: TermWeights) -> TermWeights:
        return TermWeights(**{kind: weigh(getattr(plain, kind)) for kind, weigh in distinct.items()})

    asked = [*map(weighed, asked)]
    foreign = foreign_share(query.claim.statement)
    rows = [
        _meaning(query, candidate.parts) | _wording(asked, [*map(weighed, parts)]) | _setting(query, candidate, foreign)
        for candidate, parts in zip(pool, held, strict=True)
    ]
    for name in COMPARED:
        add_leads(rows, name, twins)
    return rows


def find_twins(pool: Sequence[Candidate], least: float) -> Matrix:
    """1 where two candidates check nearly the same claim, as two publishers of one rumour do."""
    vectors = np.array([candidate.parts[0].multilingual for candidate in pool], dtype=np.float32)
    # With `@`, BLAS would leave a thread spinning on the core that the reranker needs next.
    return np.asarray(np.einsum("ik,jk->ij", vectors, vectors) >= least, np.float32)


def add_leads(rows: list[Signals], name: str, twins: Matrix) -> None:
    """How far each candidate is ahead of the next, and of the crowd. A twin is no rival."""
    order = sorted(range(len(rows)), key=lambda at: -rows[at][name])
    for row, own_twins in zip(rows, twins.tolist(), strict=True):
        rivals = [*islice((rows[at][name] for at in order if not own_twins[at]), CROWD)]
        rivals = rivals or [min(row[name], STRANGER.get(name, 0.0))]
        row[f"{name}_lead"] = row[name] - rivals[0]
        row[f"{name}_above_crowd"] = row[name] - sum(rivals) / len(rivals)


def _meaning(query: MatchQuery, parts: Sequence[Part]) -> Signals:
    whole = query.probes[0]
    english = [[_cosine(probe.english, part.english) for part in parts] for probe in query.probes]
    return {
        "multilingual": max(_cosine(whole.multilingual, part.multilingual) for part in parts),
        "english": max(english[0]),
        "english_claim": english[0][0],
        "english_sentence": max(map(max, english)),
    }


def _cosine(one: Matrix | None, other: Matrix | None) -> float:
    return 0.0 if one is None or other is None else float(one @ other)


def _wording(asked: Sequence[TermWeights], parts: Sequence[TermWeights]) -> Signals:
    whole, claim = asked[0], parts[0]
    stems = {**parts[-1].stems, **claim.stems}
    return {
        "grams": max(cosine(whole.grams, part.grams) for part in parts),
        "grams_sentence": max(cosine(sentence.grams, part.grams) for sentence in asked for part in parts),
        "stems": cosine(whole.stems, stems),
        "stems_shared": log1p(shared(whole.stems, stems)),
        "pairs_shared": log1p(max(shared(whole.pairs, part.pairs) for part in parts)),
        "claim_covered": covered(claim.grams, whole.grams),
        "message_covered": covered(whole.stems, stems),
        "sounds": cosine(whole.sounds, claim.sounds),
        "sounds_shared": log1p(shared(whole.sounds, claim.sounds)),
        "sounds_covered": covered(claim.sounds, whole.sounds),
    }


def _setting(query: MatchQuery, candidate: Candidate, foreign: float) -> Signals:
    claim = query.claim
    same_language = foreign < 0.5 and _in_language(candidate.parts[0], query)
    return {
        "foreign": foreign,
        "both_english": float(same_language and claim.language == "en"),
        "both_sinhala": float(same_language and claim.language == "si"),
        "translated": float(not same_language),
        "romanised": float(claim.romanised),
        "message_length": log(min(len(claim.statement), 1500) + 10),
        "claim_length": log(min(len(candidate.wording), 400) + 10),
    }


def _in_language(part: Part, query: MatchQuery) -> bool:
    """Detection is slow, so for an English message a part that was stored as English is taken to be so. For others
    it is detected, since publishers label romanised Sinhala as English too."""
    language = query.claim.language
    return (language == "en" and part.english is not None) or detect(part.text).language == language
