"""When a publisher's verdict may be lent to a claim, and what is said when it may not."""

import datetime
from collections.abc import Sequence
from typing import Literal

from tipline.core.claims.claim import Claim
from tipline.core.claims.parsing import parsed
from tipline.core.claims.recency import FRESH
from tipline.core.domain.check import ClaimCheck, Decider, Method, Path
from tipline.core.domain.entries import FactCheck
from tipline.core.domain.evidence import Evidence, Stance
from tipline.core.domain.verdict import OPPOSITE, Verdict
from tipline.core.matching.desk_verdicts import quoted, with_desks_reason
from tipline.core.matching.matcher import Matching
from tipline.core.matching.relation import Neighbour, Relation
from tipline.core.reports.notes import library_wording, with_note
from tipline.core.reports.phrases import NAME_LIMIT, dated, verdict_word
from tipline.core.text.catalogues import say
from tipline.core.text.countries import country_name
from tipline.core.text.language import Language

INFERRED_RATING_RELIABILITY = 0.97
RELATED_KEPT = 3
RULE_LIFE = datetime.timedelta(days=365)
STANCES = {Verdict.TRUE: Stance.SUPPORTS, Verdict.FALSE: Stance.REFUTES, Verdict.MISLEADING: Stance.DIFFERS}


def reuse_verdict(matching: Matching, language: Language, today: datetime.date) -> ClaimCheck | None:
    """The publishers' answer, or None when the claim needs research."""
    lenders = [one for one in matching.recognised if _lent(one) and not _stale(matching.claim, one, today)]
    if not lenders:
        return None
    first, check = lenders[0], undecided(matching, language, today)
    others = tuple(fact_check for fact_check in check.related if all(fact_check != one.fact_check for one in lenders))
    answer = {"path": Path.FAST, "related": others, "match": check.match and first.fact_check.url}
    if rival := next((one for one in lenders if (_lent(one) == Verdict.TRUE) != (_lent(first) == Verdict.TRUE)), None):
        findings = {"one": _finding(language, first.fact_check), "other": _finding(language, rival.fact_check)}
        sources = _sources([first, rival, *lenders])
        return check.model_copy(
            update=answer | {"explanation": say(language, "match.disagree", **findings), "sources": sources}
        )
    fact_check = first.fact_check
    if first.relation == Relation.DENIAL:
        reason = f"match.denial.{_lent(first)}"
    else:
        reason = f"match.{'media' if first.checked.about_media else 'same'}.{fact_check.verdict}"
    checked = library_wording(language, fact_check) or fact_check.claim
    explanation = say(language, reason, publisher=_name(fact_check), claim=quoted(checked))
    if other := next((one for one in lenders if _lent(one) != _lent(first)), None):
        lenders.insert(1, other)
        explanation += " " + say(language, "match.also", finding=_finding(language, other.fact_check))
    return check.model_copy(
        update=answer
        | {
            "verdict": _lent(first),
            "reliability": round(first.probability * (INFERRED_RATING_RELIABILITY**fact_check.rating_inferred), 3),
            "explanation": with_note(with_desks_reason(explanation, fact_check, language), fact_check, language),
            "sources": _sources(lenders),
            "decided_by": decider(fact_check),
            # Only what was checked is confirmed, never the rest of the message.
            "claim": fact_check.claim if confirms_only_part(matching, _lent(first)) else check.claim,
        }
    )


def confirms_only_part(matching: Matching, verdict: Verdict | None) -> bool:
    same = matching.of(Relation.SAME)
    return verdict == Verdict.TRUE and bool(same) and all(one.says_more for one in same)


def undecided(matching: Matching, language: Language, today: datetime.date) -> ClaimCheck:
    """What matching alone can say. Its explanation is empty when it has nothing to add to research."""
    claim, same = matching.claim, matching.of(Relation.SAME)
    return ClaimCheck(
        claim=claim.text,
        verdict=Verdict.UNVERIFIED,
        language=language,
        path=Path.AUGMENTED if matching.neighbours else Path.AGENTIC,
        explanation=_why_not_lent(matching, language, today),
        match=same[0].fact_check.url if same else None,
        candidates=matching.candidates,
        related=tuple(one.fact_check for one in matching.neighbours[:RELATED_KEPT]),
        kind=claim.kind,
        recent=claim.recent,
        method=Method(same_claim_probability=round(same[0].probability, 3) if same else None),
    )


def forwarded_fact_check(fact_check: FactCheck, language: Language) -> ClaimCheck:
    """Someone sent only the address of a fact-check that we hold."""
    verdict = fact_check.verdict or Verdict.UNVERIFIED
    return ClaimCheck(
        claim=fact_check.claim,
        verdict=verdict,
        reliability=0.99 * INFERRED_RATING_RELIABILITY**fact_check.rating_inferred if verdict.decided else 0.0,
        language=language,
        path=Path.FAST,
        explanation=with_note(say(language, "match.link", publisher=_name(fact_check)), fact_check, language),
        match=fact_check.url,
        candidates=(fact_check.url,),
        sources=(_evidence(fact_check, verdict),),
        decided_by=decider(fact_check),
    )


def decider(fact_check: FactCheck) -> Decider:
    rating = None if fact_check.rating_inferred or fact_check.in_doubt else fact_check.rating
    return Decider(kind="publisher", publisher=fact_check.publisher, rating=rating, date=fact_check.date)


def _lent(neighbour: Neighbour) -> Verdict | None:
    verdict = neighbour.fact_check.verdict
    if verdict is None or not neighbour.fact_check.lends:
        return None
    return OPPOSITE.get(verdict) if neighbour.relation == Relation.DENIAL else verdict


def _stale(claim: Claim, neighbour: Neighbour, today: datetime.date) -> Literal["stale", "stale_rule"] | None:
    """Old is not now: last year's false tsunami warning says nothing about today's, and a visa rule can change."""
    fact_check, checked = neighbour.fact_check, neighbour.checked
    age = abs(today - fact_check.date) if fact_check.date else datetime.timedelta.max
    past = any(when.year and when.year < today.year for when in claim.dates)
    about_now = [one for one in ((claim,) if past else (claim, checked)) if one.recent]
    if age > FRESH and any(one.alert or not fact_check.timeless for one in about_now):
        return "stale"
    # "VAT was cut in 2019" stays as true or false as it was, but "since 2019 there is no VAT" may not.
    history = past and all(term.key != "from" and term.folded != "since" for term in parsed(claim).terms)
    changeable = (claim.rule or checked.rule) and not (history or fact_check.timeless or checked.about_media)
    return "stale_rule" if changeable and fact_check.date and age > RULE_LIFE else None


def _why_not_lent(matching: Matching, language: Language, today: datetime.date) -> str:
    if matching.recognised:
        first = matching.recognised[0]
        reason = (_lent(first) and _stale(matching.claim, first, today)) or "unsettled"
        fact_check = first.fact_check
        return say(language, f"match.{reason}", publisher=_name(fact_check), date=dated(language, fact_check.date))
    for abroad in matching.of(Relation.ABROAD):
        country = country_name(abroad.fact_check.country or "", language)
        return say(language, "safety.abroad", publisher=_name(abroad.fact_check), country=country)
    for near in matching.of(Relation.NEAR):
        difference = max(near.differences, key=lambda one: bool(one.ours and one.theirs))
        if difference.aspect in ("polarity", "direction"):
            how = say(language, "match.differs.opposite")
        elif difference.ours and difference.theirs:
            how = say(language, "match.differs.words", ours=quoted(difference.ours), theirs=quoted(difference.theirs))
        else:
            how = say(language, "match.differs.detail")
        return f"{say(language, 'match.near', publisher=_name(near.fact_check))} {how}"
    return ""


def _sources(lenders: Sequence[Neighbour]) -> tuple[Evidence, ...]:
    return tuple({one.fact_check.url: _evidence(one.fact_check, _lent(one)) for one in lenders}.values())


def _evidence(fact_check: FactCheck, verdict: Verdict | None) -> Evidence:
    ours = fact_check.claim_model_written and bool(fact_check.summary or not fact_check.title)
    return Evidence(
        url=fact_check.url,
        quote=fact_check.summary or fact_check.title or fact_check.claim,
        stance=STANCES.get(verdict or Verdict.UNVERIFIED, Stance.CONTEXT),
        tier=fact_check.tier,
        publisher=fact_check.publisher,
        title=fact_check.title,
        date=fact_check.date,
        verbatim=not ours,
        quotes_claim=not (fact_check.summary or fact_check.title),
    )


def _finding(language: Language, fact_check: FactCheck) -> str:
    return f"{_name(fact_check)}: {verdict_word(language, fact_check.verdict or Verdict.UNVERIFIED).lower()}"


def _name(fact_check: FactCheck) -> str:
    return quoted(fact_check.publisher, NAME_LIMIT)
