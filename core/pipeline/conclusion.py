"""Assembles the check of a message from the results for each of its claims."""

import time
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from uuid import uuid4

from tipline.core.claims.claim import Attitude, Claim
from tipline.core.domain.check import EXPLANATION_WORDS, Check, ClaimCheck, Decider, Outcome, Path
from tipline.core.domain.evidence import Stance
from tipline.core.domain.overall_verdict import overall_verdict
from tipline.core.domain.verdict import OPPOSITE, Verdict
from tipline.core.matching.matcher import Matching
from tipline.core.matching.message import MatchedMessage
from tipline.core.matching.suggestions import as_if_confirmed, with_suggestion
from tipline.core.pipeline.state import CheckState
from tipline.core.research.finding import Finding
from tipline.core.safety.country_scope import scope_to_country
from tipline.core.text.catalogues import say
from tipline.core.text.language import Language

OTHER_SIDE = {Stance.SUPPORTS: Stance.REFUTES, Stance.REFUTES: Stance.SUPPORTS}


def researched(known: ClaimCheck, claim: Claim, finding: Finding) -> ClaimCheck:
    """Merges a research finding into `known`, the result of matching alone. The finding is about the bare statement, so
    its verdict and stances are reversed if the sender denies that statement."""
    verdict, sources, reasons = finding.verdict, finding.evidence, [finding.explanation, known.explanation]
    if claim.attitude == Attitude.DENIES:
        verdict = OPPOSITE.get(verdict, Verdict.UNVERIFIED)
        sources = tuple(one.model_copy(update={"stance": OTHER_SIDE.get(one.stance, one.stance)}) for one in sources)
        reasons = [f"{say(known.language, 'match.denied_claim')} {finding.explanation}", known.explanation]
    elif not verdict.decided:
        reasons.reverse()
    explanation = " ".join(filter(None, reasons))
    return known.model_copy(
        update={
            "verdict": verdict,
            "reliability": finding.reliability if verdict.decided else 0.0,
            "explanation": explanation
            if len(explanation.split()) <= EXPLANATION_WORDS
            else next(filter(None, reasons)),
            "sources": sources,
            "decided_by": Decider(kind="automatic", date=datetime.now(UTC).date()),
            "method": finding.method.model_copy(update={"same_claim_probability": known.method.same_claim_probability}),
        }
    )


def with_suggestions(
    claims: Sequence[ClaimCheck], matchings: Sequence[Matching], state: CheckState
) -> list[ClaimCheck]:
    """Gives each unsettled claim its likely fact-check, unless the message's words are hidden or cannot be read."""
    if state.screening.unread or any(claim.accusation for claim in claims):
        return list(claims)
    if any("other_address" in claim.rules_fired for claim in claims):
        # A yes would show "true" under a link or number that was swapped in.
        return list(claims)
    shown = {claim.match for claim in claims}
    suggested = []
    for claim, matching in zip(claims, matchings, strict=True):
        confirmed = scope_to_country(as_if_confirmed(matching), state.screening.country)
        new = tuple(one for one in confirmed.neighbours if one.fact_check.url not in shown)
        suggested.append(with_suggestion(claim, replace(confirmed, neighbours=new), state.request.today))
    return suggested


def conclude(
    claims: Sequence[ClaimCheck],
    language: Language,
    started: float,
    matched: MatchedMessage = MatchedMessage(),  # noqa: B008 (it is frozen)
    unread_links: tuple[str, ...] = (),
    unchecked: Sequence[str] = (),
) -> Check:
    """Builds the check of a whole message. `claims` come best-matched first. `unchecked` names the reasons why the
    message may not be called true."""
    elapsed = {"elapsed_ms": round((time.perf_counter() - started) * 1000, 1)}
    ordered = sorted(claims, key=lambda claim: claim.match is None)
    top = overall_verdict(ordered, unchecked=unchecked) if ordered else _no_claim(language, unread_links)
    candidates = [*filter(None, [top.match]), *matched.candidates, *top.candidates]
    fields = {name: getattr(top, name) for name in Outcome.model_fields}
    fields |= elapsed | {"candidates": tuple(dict.fromkeys(candidates))[:5]}
    fields["suggestion"] = next((claim.suggestion for claim in ordered if claim.suggestion), None)
    return Check(
        **fields,
        id=uuid4().hex,
        checked_at=datetime.now(UTC),
        claims=tuple(claim.model_copy(update=elapsed) for claim in ordered),
        claims_left_out=matched.left_out,
        unread_links=unread_links,
    )


def _no_claim(language: Language, unread_links: tuple[str, ...]) -> Outcome:
    """The outcome of a message without claims. It is unverified if a link went unread, since that page may hold one."""
    return Outcome(
        claim="",
        verdict=Verdict.UNVERIFIED if unread_links else Verdict.NO_CLAIM,
        language=language,
        path=Path.NONE,
        explanation=say(language, "match.unread_link" if unread_links else "report.no_claim"),
    )
