"""A week's rumours, and the one part of the digest that lists each."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import date, datetime

from tipline.core.digest.answers import People
from tipline.core.domain.entries import FactCheck
from tipline.core.domain.verdict import Verdict
from tipline.core.rumours.counts import urgency

MOST_LISTED = 10
FEW_LISTED = 5
UNRANKED = 0


@dataclass(frozen=True)
class Entry:
    id: int
    quote: str
    """Masked. Empty when nothing of it may be quoted."""
    verdict: Verdict
    fact_check: FactCheck | None
    reviewed: bool
    sightings: int
    senders: int
    senders_before: int
    new: bool
    came_back: bool
    disputes: int
    scam: bool
    """At least half of its sightings drew a scam warning."""

    @property
    def debunked(self) -> bool:
        return self.verdict in (Verdict.FALSE, Verdict.MISLEADING)

    @property
    def growth(self) -> int:
        return self.senders - self.senders_before

    @property
    def trend(self) -> str:
        if self.came_back or self.new:
            return "back" if self.came_back else "new"
        return "rising" if self.growth > 0 else "falling" if self.growth < 0 else "steady"

    @property
    def unquotable(self) -> bool:
        """One person sent it, in words of their own."""
        return not (self.quote or self.senders > 1 or self.disputes)


@dataclass(frozen=True)
class Rule:
    """Which rumours belong in a part, what ranks them, and how many are listed."""

    holds: Callable[[Entry], bool]
    rank: Callable[[Entry], int] = lambda one: one.senders
    most: int = FEW_LISTED


RULES = {
    "rising": Rule(lambda one: one.growth > 0 and one.senders > 1 and not one.scam, lambda one: one.growth),
    "unverified": Rule(
        lambda one: not (one.verdict.decided or one.scam),
        lambda one: urgency(one.senders, one.senders_before),
        MOST_LISTED,
    ),
    "scams": Rule(lambda one: one.scam, most=MOST_LISTED),
    "disputed": Rule(lambda one: one.disputes > 0, lambda one: one.disputes),
    "back": Rule(lambda one: one.came_back),
    "debunked": Rule(lambda one: one.debunked, most=MOST_LISTED),
    "confirmed": Rule(lambda one: one.verdict == Verdict.TRUE),
}


@dataclass(frozen=True)
class Part:
    entries: list[Entry]
    above: list[Entry]
    """Those that belong here too, but that an earlier part lists."""
    unquoted: int
    left_out: int
    """How many others there was no room for."""


@dataclass(frozen=True)
class Unranked:
    """The least sent rumours of a period that has too many. They count in the totals, and have no entry."""

    rumours: int = 0
    unverified: int = 0


@dataclass(frozen=True)
class Digest:
    start: datetime
    end: datetime
    """Both are in the desk's time zone."""
    entries: list[Entry]
    people: People
    by_day: dict[date, dict[int, int]]
    """Each day's sightings, by rumour. Those of the unranked ones are together under `UNRANKED`."""
    by_language: dict[str, int]
    by_channel: dict[str, int]
    unranked: Unranked = field(default_factory=Unranked)

    @property
    def published_debunks(self) -> list[Entry]:
        """For the public: only what people decided, in the fact-checker's words."""
        published = (one for one in self.entries if one.debunked and one.reviewed and one.fact_check)
        return _ranked(published, lambda one: one.senders)[:FEW_LISTED]

    def parts(self) -> dict[str, Part]:
        """A rumour is listed once, in the first part that it belongs in and that has room."""
        parts: dict[str, Part] = {}
        for name, rule in RULES.items():
            shown = {one.id for part in parts.values() for one in part.entries}
            members = _ranked(filter(rule.holds, self.entries), rule.rank)
            above, unquoted = [one for one in members if one.id in shown], sum(one.unquotable for one in members)
            rest = [one for one in members if not (one.id in shown or one.unquotable)]
            parts[name] = Part(rest[: rule.most], above, unquoted, len(rest[rule.most :]))
        return parts


def _ranked(entries: Iterable[Entry], by: Callable[[Entry], int]) -> list[Entry]:
    return sorted(entries, key=lambda one: (-by(one), -one.sightings, one.id))
