"""What a check can conclude."""

from enum import StrEnum


class Verdict(StrEnum):
    TRUE = "true"
    FALSE = "false"
    MISLEADING = "misleading"
    UNVERIFIED = "unverified"
    NO_CLAIM = "no_claim"

    @property
    def decided(self) -> bool:
        return self in (Verdict.TRUE, Verdict.FALSE, Verdict.MISLEADING)


OPPOSITE = {Verdict.TRUE: Verdict.FALSE, Verdict.FALSE: Verdict.TRUE}
"""The verdict on a denial. That of a misleading claim has none."""
