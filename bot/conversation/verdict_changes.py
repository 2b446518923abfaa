"""When a new check is news to someone who follows a claim."""

from tipline.bot.channels.messages import Address
from tipline.core.domain.check import Check, ClaimCheck, Outcome, Path
from tipline.core.domain.verdict import Verdict
from tipline.core.text.language import Language
from tipline.core.value import Value


class Followed(Value):
    """A claim, and what its follower was told."""

    address: Address
    language: Language
    claim: str
    verdict: Verdict
    reviewed: bool
    """True if people decided the verdict."""
    matched: bool
    accuses: bool | None = None
    """None if it was followed before this was kept."""


def followed(address: Address, claim: Outcome) -> Followed:
    return Followed(
        address=address,
        language=claim.language,
        claim=claim.wording,
        verdict=claim.verdict,
        reviewed=claim.reviewed,
        matched=claim.match is not None,
        accuses=isinstance(claim, ClaimCheck) and claim.is_accusation,
    )


def is_news(before: Followed, now: Outcome, *, thorough: bool) -> bool:
    """Whether a follower should be told of the new check. One that is not `thorough` saw only the archive, so it
    cannot overturn one that searched further."""
    if now.reviewed:
        return now.verdict != before.verdict or not before.reviewed
    if not before.verdict.decided:
        return now.verdict.decided or (now.match is not None and not before.matched)
    publishers_disagree = now.path == Path.FAST and not now.verdict.decided
    overturned = thorough and not before.reviewed and now.verdict.decided and now.verdict != before.verdict
    return publishers_disagree or overturned


def only(check: Check, claim: ClaimCheck) -> Check:
    """The check of one claim, with nothing else of the message that it came in."""
    fields = {name: getattr(claim, name) for name in Outcome.model_fields}
    withheld = check.withheld if claim.accusation else None
    cautions = tuple(one for one in check.cautions if one.kind in ("scam", "health", "notice"))
    own = {"id": check.id, "checked_at": check.checked_at, "cautions": cautions, "withheld": withheld}
    return Check.model_validate(fields | own | {"claims": (claim,)})
