"""Evidence: a verbatim quote, its source and its stance."""

import datetime
from enum import StrEnum

from pydantic import Field

from tipline.core.domain.entries import Tier
from tipline.core.value import Value


class Stance(StrEnum):
    SUPPORTS = "supports"
    REFUTES = "refutes"
    DIFFERS = "differs"
    """The event is real, but with another figure, date, place or scope."""
    CONTEXT = "context"


class Chart(Value):
    """An official series, with the value that the claim gave."""

    title: str
    unit: str
    points: tuple[tuple[str, float], ...]
    """Period and value, oldest first."""
    claimed_value: float | None = None
    claimed_period: str | None = None


class Evidence(Value):
    url: str
    quote: str
    stance: Stance
    tier: Tier
    publisher: str
    title: str = ""
    date: datetime.date | None = None
    verbatim: bool = True
    """False where `quote` is our wording (a figure from a table, a restated claim): show it without quotation marks."""
    quotes_claim: bool = Field(default=False, exclude_if=lambda given: not given)
    """`quote` is the rumour that the page checks, since nothing else of the page is held."""
    chart: Chart | None = None
