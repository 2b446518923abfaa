"""From a claim to the fact-checks that check it, or come close."""

import asyncio
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial

from tipline.core.archive.keys import text_key
from tipline.core.archive.search import ArchiveSearch
from tipline.core.archive.search_log import ClaimSearch, search_log
from tipline.core.archive.stored import Stored
from tipline.core.claims.claim import Attitude, Claim
from tipline.core.claims.understanding import understand
from tipline.core.domain.entries import FactCheck
from tipline.core.matching.agreement import compare, understood
from tipline.core.matching.desk_rulings import DeskRulings
from tipline.core.matching.fitted import Fitted
from tipline.core.matching.query import MatchQuery, prepare
from tipline.core.matching.ranking import SHORTLIST, Ranked, is_swayed, ranked, shortlisted
from tipline.core.matching.relation import LIKELY_FROM, RELATED_FROM, Neighbour, Relation, relate
from tipline.core.matching.same_claim import SameClaim, shipped_same_claim
from tipline.core.matching.signals import Candidate, candidate_for, nearest_wording
from tipline.core.models.text_models import Nli

POOL_DEPTH = 16
COMPARED = 3
VERBATIM = 0.99
CROWDED_FROM = 0.05
"""The ranking trusts a lead over the rivals. Among rumours with many wordings each, such as the library's dozens of
cures for COVID-19, even the right one has little lead."""


@dataclass(frozen=True)
class Matching:
    claim: Claim
    candidates: tuple[str, ...] = ()
    neighbours: tuple[Neighbour, ...] = ()
    """The likeliest first."""

    def of(self, relation: Relation) -> list[Neighbour]:
        return [neighbour for neighbour in self.neighbours if neighbour.relation == relation]

    @property
    def recognised(self) -> list[Neighbour]:
        """The fact-checks of this very claim, whether the sender asserts or denies it."""
        return self.of(Relation.SAME) or self.of(Relation.DENIAL)

    def repeats(self, other: "Matching") -> bool:
        if self.recognised and other.recognised:
            ours, theirs = self.recognised[0], other.recognised[0]
            return (ours.fact_check.url, ours.relation) == (theirs.fact_check.url, theirs.relation)
        return text_key(self.claim.text) == text_key(other.claim.text)


class Matcher:
    def __init__(self, search: ArchiveSearch, fitted: Fitted, rulings: DeskRulings | None = None) -> None:
        self._search, self._fitted, self._rulings = search, fitted, rulings
        self._archive = search.archive
        self._models = search.archive.vectoriser.models

    async def warm_up(self) -> None:
        # Side by side, since a model loads without Python's lock.
        _, claim, _ = await asyncio.gather(
            asyncio.to_thread(self._models.load),
            asyncio.to_thread(understand, "The first claim reads the word lists."),
            self._search.catch_up(),
        )
        await self.match(claim)

    async def catch_up(self) -> None:
        """Indexes what other processes have stored, which the next match would otherwise wait for."""
        await self._search.catch_up()

    async def match(self, claim: Claim, *, links: Collection[str] = (), live: Sequence[FactCheck] = ()) -> Matching:
        """`links` were forwarded with the claim; `live` fact-checks were found outside the archive."""
        keyed = await self._archive.exact(texts={claim.text, claim.statement}, urls=links)
        query = await asyncio.to_thread(prepare, claim, self._models)
        search_log().append(ClaimSearch(claim=claim, probes=query.probes, links=tuple(links)))
        found = [*keyed, *await self._search.fact_checks(query.probes, POOL_DEPTH)]
        pool = candidates_in(query, found)
        matching = await asyncio.to_thread(self._decide, query, pool, await self._archive.not_overridden(live))
        if matching.recognised or not any(one.unreviewed for one in found):
            return matching
        return await asyncio.to_thread(self._with_unreviewed, matching, query, pool, found)

    async def may_differ(self, search: ClaimSearch, since: int) -> bool:
        """Whether a fact-check stored after change number `since` may alter what `match` found. It runs no model."""
        claim, fitted = search.claim, self._fitted
        keyed = await self._archive.exact(texts={claim.text, claim.statement}, urls=search.links)
        query = MatchQuery(claim, search.probes, claim.statement)
        found = [*keyed, *await self._search.fact_checks(query.probes, POOL_DEPTH)]
        changed = {one.entry.url for one in found if one.entry and one.change > since}

        def swayed() -> bool:
            pool = candidates_in(query, found)
            if any(one.fact_check.url in changed for one in _verbatim(claim, pool)):
                return True
            pools = [pool, _reworded(query, pool, found)] if any(one.unreviewed for one in found) else [pool]
            return any(is_swayed(query, own, changed, fitted.shortlist, fitted.twins_from) for own in pools)

        return bool(changed) and (any(one.change > since for one in keyed) or await asyncio.to_thread(swayed))

    async def ruled(self, matching: Matching) -> Matching:
        """The desk has the last word on what a wording matches."""
        if self._rulings is None:
            return matching
        ruling = await self._rulings.on(text_key(matching.claim.text))
        neighbours = [one for one in matching.neighbours if one.fact_check.url not in ruling.barred]
        overruled = await self._rulings.overruled({one.fact_check.url for one in matching.recognised} - ruling.barred)
        neighbours = [
            replace(one, relation=Relation.RELATED) if ruling.overrules or one.fact_check.url in overruled else one
            for one in neighbours
        ]
        if own := ruling.fact_check:
            others = [one for one in neighbours if one.fact_check.url != own.url]
            neighbours = [Neighbour(own, checked_claim(own), Relation.SAME, VERBATIM), *others]
        return replace(matching, neighbours=tuple(neighbours))

    async def barred(self, key: str) -> frozenset[str]:
        """The fact-checks that the desk has ruled out for the picture or wording with this key."""
        return (await self._rulings.on(key)).barred if self._rulings else frozenset()

    def _decide(self, query: MatchQuery, pool: list[Candidate], live: Sequence[FactCheck]) -> Matching:
        claim = query.claim
        held = {candidate.fact_check.url for candidate in pool}
        if new := [fact_check for fact_check in live if fact_check.url not in held]:
            parts = self._archive.vectoriser.parts(new, keep=False)
            pool = [*pool, *map(partial(candidate_for, query), new, parts)]
        best = self._ranked(query, pool)
        neighbours = _verbatim(claim, pool)
        others = [one for one in best if all(one.candidate.fact_check != seen.fact_check for seen in neighbours)]
        neighbours += close_neighbours(claim, others, shipped_same_claim(), self._models.nli)
        neighbours.sort(key=lambda neighbour: -neighbour.probability)
        urls = [
            *(neighbour.fact_check.url for neighbour in neighbours if neighbour.relation == Relation.SAME),
            *(one.candidate.fact_check.url for one in best),
        ]
        return Matching(claim, tuple(dict.fromkeys(urls))[:SHORTLIST], tuple(neighbours))

    def _with_unreviewed(
        self, matching: Matching, query: MatchQuery, pool: Sequence[Candidate], found: Sequence[Stored]
    ) -> Matching:
        """Adds the fact-checks that the language model's wordings bring close, as merely related. Only a reading of
        the publisher's own claim can make more of them."""
        unreviewed = {one.entry.url: one.unreviewed for one in found if one.entry}
        reworded = _reworded(query, pool, found)
        known = {one.fact_check.url for one in matching.neighbours}
        close = [one.candidate.fact_check for one in self._ranked(query, reworded) if one.chance >= RELATED_FROM]
        new = [one for one in close if unreviewed[one.url] and one.url not in known]
        neighbours = (*matching.neighbours, *(Neighbour(one, checked_claim(one), Relation.RELATED, 0.0) for one in new))
        urls = [*(one.fact_check.url for one in neighbours), *matching.candidates]
        return Matching(matching.claim, tuple(dict.fromkeys(urls))[:SHORTLIST], neighbours) if new else matching

    def _ranked(self, query: MatchQuery, pool: Sequence[Candidate]) -> list[Ranked]:
        fitted, reranker = self._fitted, self._models.reranker
        return ranked(shortlisted(query, pool, fitted.shortlist, fitted.twins_from, reranker), fitted.story)


def close_neighbours(claim: Claim, ranking: Sequence[Ranked], same_claim: SameClaim, nli: Nli) -> list[Neighbour]:
    """How the claim stands to each fact-check that may share its story."""
    neighbours = []
    for place, one in enumerate(filter(_worth_comparing, ranking)):
        fact_check = one.candidate.fact_check
        checked = checked_claim(fact_check)
        if place < COMPARED:
            agreement = compare(claim, one.candidate, nli)
            same = same_claim.chance(one.signals, agreement)
            if one.chance >= RELATED_FROM or same >= LIKELY_FROM:
                neighbours.append(relate(claim, fact_check, checked, one.chance, same, agreement))
        elif one.chance >= RELATED_FROM:
            neighbours.append(Neighbour(fact_check, checked, Relation.RELATED, 0.0))
    return neighbours


def _worth_comparing(one: Ranked) -> bool:
    return one.chance >= (CROWDED_FROM if one.candidate.fact_check.wordings else RELATED_FROM)


def candidates_in(query: MatchQuery, found: Sequence[Stored]) -> list[Candidate]:
    once = {stored.id: stored for stored in found}.values()
    return [candidate_for(query, one.entry, one.parts) for one in once if isinstance(one.entry, FactCheck)]


def _reworded(query: MatchQuery, pool: Sequence[Candidate], found: Sequence[Stored]) -> list[Candidate]:
    """Each candidate in the language model's wording, where that is the nearer."""
    unreviewed = {one.entry.url: one.unreviewed for one in found if one.entry}
    return [
        replace(one, parts=[nearest_wording(query, [one.parts[0], *unreviewed[one.fact_check.url]]), *one.parts[1:]])
        for one in pool
    ]


def checked_claim(fact_check: FactCheck) -> Claim:
    return understood(fact_check.claim)


def _verbatim(claim: Claim, pool: Sequence[Candidate]) -> list[Neighbour]:
    """The same words need no model."""
    whole, statement = text_key(claim.text), text_key(claim.statement)
    found = []
    for fact_check in (candidate.fact_check for candidate in pool):
        if not (keys := {*map(text_key, (fact_check.claim, *fact_check.wordings))}).isdisjoint((whole, statement)):
            denies = whole not in keys and claim.attitude == Attitude.DENIES
            relation = Relation.DENIAL if denies else Relation.SAME
            found.append(Neighbour(fact_check, checked_claim(fact_check), relation, VERBATIM))
    return found
