"""Hides accusations in replies. One is printed only in a publisher's words, together with their verdict."""

from collections.abc import Collection, Sequence

from tipline.core.domain.check import Check, ClaimCheck, Method, Path, withdraw
from tipline.core.domain.entries import FactCheck
from tipline.core.domain.media_results import Previews
from tipline.core.domain.verdict import Verdict
from tipline.core.matching.matcher import Matching
from tipline.core.matching.message import MOST_CLAIMS
from tipline.core.text.catalogues import say
from tipline.core.text.language import Language


def without_accusation(check: ClaimCheck, matching: Matching) -> ClaimCheck:
    """Rewords an accusation as the publisher did, or hides it if no one reviewed it."""
    return _in_their_words(check, cited(check, matching)) if check.reviewed else _hidden(check, matching.claim.text)


def with_stray_accusation(
    checks: Sequence[ClaimCheck],
    matchings: Sequence[Matching],
    accusing: Collection[str],
    text: str,
    language: Language,
) -> list[ClaimCheck]:
    """For a message that accuses someone: adds a hidden claim of its `text`, unless a claim is hidden already or cites
    a fact-check of an accusation."""
    published = [(check, matching) for check, matching in zip(checks, matchings, strict=True) if check.reviewed]
    examined = any(one.claim in accusing for check, matching in published for one in cited(check, matching))
    if examined or any(check.accusation for check in checks):
        return list(checks)
    alone = ClaimCheck(
        claim="",
        verdict=Verdict.UNVERIFIED,
        language=language,
        path=Path.NONE,
        explanation="",
        rules_fired=("accusation",),
    )
    return [*checks[: MOST_CLAIMS - 1], _hidden(alone, text)]


def without_attachments_words(check: Check) -> Check:
    """Removes the attachments' content from a check. Otherwise the reply would show what was read or heard, and the
    PDF would print the picture."""
    return check.model_copy(
        update={
            "media": tuple(file.model_copy(update={"text": ""}) for file in check.media),
            "picture": check.picture and check.picture.model_copy(update={"analyses": (), "summary": ""}),
            "previews": Previews(evidence=check.previews.evidence),
        }
    )


def cited(check: ClaimCheck, matching: Matching) -> list[FactCheck]:
    urls = {source.url for source in check.sources}
    return [one.fact_check for one in matching.neighbours if one.fact_check.url in urls]


def _in_their_words(check: ClaimCheck, theirs: Sequence[FactCheck]) -> ClaimCheck:
    """Replaces the claim's text with the matched fact-check's. A denial has no match and gets no text, since its
    verdict is not the verdict on the publisher's claim."""
    wording = next((one.claim for one in theirs if one.url == check.match), "")
    method = check.method.model_copy(update={"queries": ()})
    return check.model_copy(update={"claim": wording, "accuses": True, "method": method})


def _hidden(check: ClaimCheck, text: str) -> ClaimCheck:
    """Returns the check without a verdict, and with the sender's words moved to a field that is never printed."""
    # Publishers who disagree have said so in their own words, which may stay.
    if check.path != Path.FAST:
        check = withdraw(check, say(check.language, "safety.accusation")).model_copy(update={"sources": ()})
    return check.model_copy(
        update={
            "claim": "",
            "accusation": text,
            "related": tuple(one for one in check.related if one.url == check.match),
            "method": Method(same_claim_probability=check.method.same_claim_probability),
        }
    )
