"""Candidates in order of the chance that a message is about their story."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from heapq import nlargest

import numpy as np

from tipline.core.matching.fitted import Scorer, chance
from tipline.core.matching.query import MatchQuery
from tipline.core.matching.signals import STRANGER, Candidate, Signals, add_leads, find_twins, likeness
from tipline.core.models.network import Matrix
from tipline.core.models.text_models import Pair, Reranker
from tipline.core.text.detection import detect
from tipline.core.text.transliteration import for_encoders

SHORTLIST = 5
RERANKED = 3
RERANKED_FROM = 0.015
"""A candidate with less chance than this on the cheap signals is not worth a model's time."""
CONTENDS_FROM = 0.01
"""Below this, with no reranker to lift it, a candidate stays under the least chance that is compared."""
MOVED_FROM = 0.02
MESSAGE_CHARACTERS = 500

Judge = Callable[[Sequence[Pair]], list[float]]


@dataclass(frozen=True)
class Ranked:
    candidate: Candidate
    signals: Signals
    chance: float


def shortlisted(
    query: MatchQuery, pool: Sequence[Candidate], scorer: Scorer, twins_from: float, reranker: Reranker
) -> list[tuple[Candidate, Signals]]:
    """The best few by the cheap signals, with the reranker's opinion added."""
    if not pool:
        return []
    twins = find_twins(pool, twins_from)
    return rerank(query, pool, likeness(query, pool, twins), twins, scorer, reranker.score)


def is_swayed(
    query: MatchQuery, pool: Sequence[Candidate], changed: Collection[str], scorer: Scorer, twins_from: float
) -> bool:
    """Whether a candidate whose URL is among `changed` is in contention, or as a rival moves another's chance. It
    goes by the cheap signals alone."""

    def chances(own: Sequence[Candidate]) -> dict[str, float]:
        odds = scorer.odds(likeness(query, own, find_twins(own, twins_from))) if own else []
        return {one.fact_check.url: chance(its) for one, its in zip(own, odds, strict=True)}

    now = chances(pool)
    if any(url in changed and now[url] >= CONTENDS_FROM for url in nlargest(SHORTLIST, now, key=now.__getitem__)):
        return True
    before = chances([one for one in pool if one.fact_check.url not in changed])
    return any(abs(now[url] - before[url]) >= MOVED_FROM for url in before)


def rerank(
    query: MatchQuery, pool: Sequence[Candidate], rows: list[Signals], twins: Matrix, scorer: Scorer, judge: Judge
) -> list[tuple[Candidate, Signals]]:
    odds = scorer.odds(rows)
    best = sorted(range(len(pool)), key=lambda at: (-odds[at], pool[at].fact_check.url))[:SHORTLIST]
    asked = [at for at in best[:RERANKED] if chance(odds[at]) >= RERANKED_FROM]
    pairs = [(_described(pool[at]), query.readable[:MESSAGE_CHARACTERS]) for at in asked]
    scores = dict(zip(asked, judge(pairs), strict=True))
    chosen = [
        rows[at]
        | {"shortlist": odds[at], "reranker": scores.get(at, STRANGER["reranker"]), "reranked": float(at in scores)}
        for at in best
    ]
    for name in ("shortlist", "reranker"):
        add_leads(chosen, name, twins[np.ix_(best, best)])
    return [(pool[at], row) for at, row in zip(best, chosen, strict=True)]


def ranked(shortlist: Sequence[tuple[Candidate, Signals]], scorer: Scorer) -> list[Ranked]:
    odds = scorer.odds([row for _, row in shortlist])
    scored = [
        Ranked(candidate, row | {"story": own}, chance(own))
        for (candidate, row), own in zip(shortlist, odds, strict=True)
    ]
    return sorted(scored, key=lambda one: -one.chance)


def _described(candidate: Candidate) -> str:
    return for_encoders(candidate.wording[:300], romanised=detect(candidate.wording).romanised)
