"""What a group's admins have chosen, and when the bot speaks unasked."""

from typing import Literal, get_args

from tipline.core.claims.recency import FRESH
from tipline.core.domain.caution import VERY_SURE
from tipline.core.domain.check import Check, ClaimCheck, Path
from tipline.core.domain.verdict import Verdict
from tipline.core.text.language import Language
from tipline.core.value import Value

Mode = Literal["request", "watch", "quiet"]
MODES: tuple[Mode, ...] = get_args(Mode)
# Where a reply starts to call its reliability high.
CONFIDENT = 0.85


class Rules(Value):
    language: Language | None = None
    country: str | None = None
    mode: Mode = "request"
    mode_chosen: str = ""
    """Different each time that an admin chooses, so that what must be explained is explained once each time."""
    admins_only: bool = False
    deletes_scams: bool = False
    muted: frozenset[str] = frozenset()
    """Rumours' keys."""


def worth_correcting(check: Check) -> ClaimCheck | None:
    """A confident match to a published rating of false or misleading. A denial of one has no match, and someone
    who only mentions or doubts one is not corrected."""
    for claim in () if check.only_mentions else check.claims:
        rated = claim.path == Path.FAST and claim.match and claim.verdict in (Verdict.FALSE, Verdict.MISLEADING)
        if rated and claim.reliability >= CONFIDENT and (not claim.warning or _is_fresh(claim, check)):
            return claim
    return None


def worth_warning(check: Check, *, has_link: bool) -> str | None:
    """Returns "scam" for a scam's link and "health" for dangerous advice, if the triage is very sure of it."""
    kinds = ("scam", "health") if has_link else ("health",)
    sure = (one.kind for one in check.cautions if one.kind in kinds and one.confidence >= VERY_SURE)
    return None if check.only_mentions else next(sure, None)


def _is_fresh(claim: ClaimCheck, check: Check) -> bool:
    """Unasked, only a new fact-check may speak against a warning."""
    published = claim.decided_by.date if claim.decided_by else None
    return published is not None and abs(check.checked_at.date() - published) <= FRESH
