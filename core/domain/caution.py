"""What the safety rules add to a check."""

from typing import Literal

from tipline.core.value import Value

Topic = Literal["hazard", "curfew", "closure", "voting"]
"""The subject of a warning or public notice."""
Withheld = Literal["danger", "scam", "accusation", "language", "picture"]
"""Why a message gets no ordinary answer, and no PDF. With "scam", its sender has fallen for one."""
IN_NEED = ("danger", "scam")
"""Withheld because the sender needs help. Their words are erased."""
VERY_SURE = 0.97
"""A confidence at which the bot may speak unasked."""
HARMS = ("danger", "scam", "health")
LEADING = (*HARMS, "secret")
"""The cautions that come before the verdict."""


class Caution(Value):
    """A warning that is shown with the verdict, whatever the verdict is."""

    kind: Literal[
        "danger", "scam", "health", "secret", "private_link", "address", "warning", "notice", "language", "picture"
    ]
    text: str
    heading: str = ""
    """Set when the caution is sure enough to head the reply."""
    confidence: float = 0.0
    """The triage's score from 0 to 1, for a caution that it gave."""
