"""Every rule that may lower or withdraw a verdict, in the order in which they apply.

Each is a pure function. The name of each one that changes a check is recorded in its `rules_fired`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from rapidfuzz import fuzz

from tipline.core.domain.caution import Caution
from tipline.core.domain.check import Check, ClaimCheck, Path, withdraw
from tipline.core.domain.verdict import Verdict
from tipline.core.image_verification.verdict_reuse import of_caption, of_picture
from tipline.core.image_verification.verdict_rules import CaptionFindings, by_analyses, by_origin, with_explanation
from tipline.core.judging.explanation import with_best_quote
from tipline.core.matching.matcher import Matching
from tipline.core.matching.relation import Relation
from tipline.core.matching.verdict_reuse import confirms_only_part
from tipline.core.pipeline.addresses import Addresses, vouched_for
from tipline.core.pipeline.state import CheckState
from tipline.core.safety.accusation_replies import cited, with_stray_accusation, without_accusation
from tipline.core.safety.country_scope import without_foreign_verdict
from tipline.core.safety.languages import unread_language
from tipline.core.safety.warnings import warning_topic
from tipline.core.text.catalogues import say
from tipline.core.text.cleaning import Cleaned

COPIED = 80
CONFIDENT_ACROSS_LANGUAGES = 0.8
"""The same-claim probability needed in an unsupported language. It is higher than usual, because the rules that catch a
changed figure or a "not" cannot read such text."""


@dataclass(frozen=True)
class JudgedClaim:
    check: ClaimCheck
    matching: Matching
    caption: CaptionFindings


def picture_origin(claim: JudgedClaim, state: CheckState) -> ClaimCheck:
    """A caption is misleading if the picture was published earlier with another place or date."""
    if _is_published_check_of_picture(claim.check, state):
        return claim.check
    return by_origin(claim.check, claim.caption.provenance, state.request.today)


def picture_analyses(claim: JudgedClaim, state: CheckState) -> ClaimCheck:
    """A vision model's reading of the picture may count against its caption."""
    if claim.caption.analyses is None or _is_published_check_of_picture(claim.check, state):
        return claim.check
    return by_analyses(claim.check, claim.caption.analyses, claim.caption.published, state.request.today)


def picture_unplaced(claim: JudgedClaim, state: CheckState) -> ClaimCheck:
    """When a caption is true but the picture is unknown, says that only the words were confirmed."""
    check = claim.check
    if claim.caption.leading and check.verdict == Verdict.TRUE and not state.contents.attachments.sightings:
        return with_explanation(check, say(check.language, "media.words_only"), check.explanation)
    return check


def picture_fact_check(claim: JudgedClaim, state: CheckState) -> ClaimCheck:
    """Limits a photo's fact-check to that photo: its verdict may not hold for an altered copy or another picture."""
    claims, attachments = state.claims, state.contents.attachments
    if claim.matching in claims.pictured:
        return of_picture(claim.check, claim.matching, attachments)
    if claim.matching in claims.captions:
        held = claim.caption.checked_picture_held
        return of_caption(claim.check, claim.matching, attachments, overlaid=claims.overlaid, held=held)
    return claim.check


def brake(claim: JudgedClaim, state: CheckState) -> ClaimCheck:
    """Withdraws an automatic verdict on a topic that the desk has paused."""
    check = claim.check
    paused = any(one.pauses and one.covers(claim.matching.claim) for one in state.screening.brakes)
    from_publishers = check.reviewed or (check.path == Path.FAST and not check.verdict.decided)
    return withdraw(check, say(check.language, "safety.paused")) if paused and not from_publishers else check


def unsupported_language(claim: JudgedClaim, state: CheckState) -> ClaimCheck:
    """For a message in an unsupported language, keeps a verdict only from a confident match, and does not repeat the
    sender's words, which could say anything."""
    check, recognised = claim.check, claim.matching.recognised
    if not state.screening.unread:
        return check
    if check.verdict.decided and not check.reviewed:
        check = withdraw(check, say(check.language, "safety.languages"))
    if not recognised:
        return check.model_copy(update={"claim": ""}) if unread_language(claim.matching.claim.text) else check
    if check.reviewed and recognised[0].probability < CONFIDENT_ACROSS_LANGUAGES:
        check = withdraw(check, say(check.language, "safety.languages.unsure"))
    return check.model_copy(update={"claim": recognised[0].fact_check.claim if check.match else ""})


def foreign_sources(claim: JudgedClaim, state: CheckState) -> ClaimCheck:
    """An automatic verdict may not rest on reports about another country."""
    check = claim.check
    return check if check.reviewed else without_foreign_verdict(check, claim.matching, state.screening.country)


def other_address(claim: JudgedClaim, state: CheckState) -> ClaimCheck:
    """A true notice with its link or number replaced is how a scam borrows trust."""
    check = claim.check
    if check.verdict in (Verdict.FALSE, Verdict.MISLEADING) or not _address_replaced(claim.matching, state):
        return check
    return withdraw(check, say(check.language, "match.other_address"))


def accusation(claim: JudgedClaim, state: CheckState) -> ClaimCheck:
    """An accusation is printed in a publisher's words, with their verdict, or not at all."""
    screening = state.screening
    # "Kasun runs our shop. He robs us" may accuse only as a whole.
    spread = screening.shows("accusation") and screening.accusations.isdisjoint(
        one.claim.text for one in state.matchings
    )
    accuses = spread or claim.matching.claim.text in screening.accusations
    return without_accusation(claim.check, claim.matching) if accuses else claim.check


RULES: tuple[Callable[[JudgedClaim, CheckState], ClaimCheck], ...] = (
    picture_origin,
    picture_analyses,
    picture_unplaced,
    picture_fact_check,
    brake,
    unsupported_language,
    foreign_sources,
    other_address,
    accusation,
)


def may_accuse(state: CheckState, claims: Sequence[JudgedClaim]) -> list[str]:
    """The texts of which the rules must know whether they accuse someone."""
    texts = [one.claim.text for one in (*state.matchings, *(claim.matching for claim in claims))]
    for claim in claims:
        if not claim.check.verdict.decided:
            texts += [source.quote for source in claim.check.sources]
        elif state.screening.shows("accusation"):
            texts += [one.claim for one in cited(claim.check, claim.matching)]
    return texts


def review_claims(state: CheckState, claims: Sequence[JudgedClaim]) -> list[ClaimCheck]:
    checks, contents = [_reviewed(claim, state) for claim in claims], state.contents
    if not state.screening.shows("accusation"):
        return checks
    text = "\n".join(filter(None, (contents.cleaned.text, contents.attachments.words)))
    return with_stray_accusation(checks, state.matchings, state.screening.accusations, text, contents.language)


def unchecked_parts(state: CheckState, claims: Sequence[JudgedClaim]) -> tuple[str, ...]:
    """The reasons for which a message may not be headlined "true", even if its claims are."""
    reasons = {
        "claims_left_out": state.claims.matched.left_out,
        "unread_link": state.unread_links,
        "unread_file": any(file.problem for file in state.contents.attachments.files),
        "scam": state.screening.scam,
        "only_part_confirmed": any(
            one.check.reviewed and confirms_only_part(one.matching, one.check.verdict) for one in claims
        ),
    }
    return tuple(name for name, holds in reasons.items() if holds)


def with_address_caution(check: Check) -> Check:
    if not any(other_address.__name__ in claim.rules_fired for claim in check.claims):
        return check
    caution = Caution(kind="address", text=say(check.language, "match.other_address.caution"))
    return check.model_copy(update={"cautions": (*check.cautions, caution)})


def _address_replaced(matching: Matching, state: CheckState) -> bool:
    """The address itself may be all that keeps a claim from matching, so near matches count, and so does a checked
    claim in nearly the same letters."""
    close, cleaned = (Relation.SAME, Relation.LIKELY, Relation.NEAR), state.contents.cleaned
    copied = [
        one for one in matching.of(Relation.RELATED) if fuzz.ratio(one.checked.text, matching.claim.text) >= COPIED
    ]
    matching = replace(
        matching, neighbours=(*matching.neighbours, *(replace(one, relation=Relation.NEAR) for one in copied))
    )
    # A link to the fact-check is no rival to the one in its claim.
    cited = Addresses(tuple(one.fact_check.url for one in matching.neighbours), ())
    sent = Addresses.of(Cleaned(f"{cleaned.text}\n{matching.claim.text}", cleaned.links))
    sent = replace(sent, links=tuple(link for link in sent.links if not cited.has_link(link)))
    return all(vouched_for(own, *close).replaced_in(sent) for own in ([matching], [matching, *state.matchings]))


def _reviewed(claim: JudgedClaim, state: CheckState) -> ClaimCheck:
    for rule in RULES:
        if (check := rule(claim, state)) != claim.check:
            claim = replace(claim, check=check.model_copy(update={"rules_fired": (*check.rules_fired, rule.__name__)}))
    check = _quoting(claim, state)
    return check.model_copy(update={"warning": warning_topic(claim.matching.claim, state.request.today)})


def _quoting(claim: JudgedClaim, state: CheckState) -> ClaimCheck:
    """Quotes a source only where research left the claim open, no rule stepped in, and nobody is accused."""
    check = claim.check
    automatic = check.decided_by is not None and check.decided_by.kind == "automatic"
    accuses = state.screening.accusations or state.screening.shows("accusation")
    if check.verdict.decided or not automatic or check.rules_fired or accuses:
        return check
    return with_best_quote(check, claim.matching.claim, state.request.today)


def _is_published_check_of_picture(check: ClaimCheck, state: CheckState) -> bool:
    return check.path == Path.FAST and state.contents.attachments.shows(check.match)
