"""Which checks get a card. One cannot be recalled, so it carries only a verdict that people gave."""

from enum import StrEnum, auto

from tipline.core.domain.check import Check, ClaimCheck
from tipline.core.domain.verdict import Verdict


class NoCard(StrEnum):
    """Why there is none. Each has a sentence under `chat.card.none.`."""

    UNVERIFIED = auto()
    AUTOMATIC = auto()
    WITHHELD = auto()
    DENIAL = auto()
    """The message denies the checked claim, so the card's verdict would be the opposite of the reply's."""
    PARTLY_TRUE = auto()
    OLD = auto()
    """The claim is about the present, and its check has expired."""
    CHANGED = auto()
    NOT_HELD = auto()
    """The fact-check, or the check itself, is not in our records."""
    SCRIPT = auto()
    """No bundled font has its letters."""


def card_claim(check: Check) -> ClaimCheck | NoCard:
    """The first claim with a publisher's or the desk's verdict. "True" needs the whole message to be true."""
    if check.withheld:
        return NoCard.WITHHELD
    if not (reviewed := [claim for claim in check.claims if claim.reviewed]):
        return NoCard.AUTOMATIC if any(claim.verdict.decided for claim in check.claims) else NoCard.UNVERIFIED
    if not (matched := [claim for claim in reviewed if claim.match]):
        return NoCard.DENIAL
    fitting = (claim for claim in matched if claim.verdict != Verdict.TRUE or check.verdict == Verdict.TRUE)
    return next(fitting, NoCard.PARTLY_TRUE)
