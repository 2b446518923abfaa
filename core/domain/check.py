"""A check: our result. One value feeds the reply, the JSON and the PDF."""

import datetime
from enum import StrEnum
from typing import Annotated, Any, Literal

from pydantic import PlainSerializer

from tipline.core.claims.claim import Kind
from tipline.core.domain.caution import HARMS, Caution, Topic, Withheld
from tipline.core.domain.entries import FactCheck
from tipline.core.domain.evidence import Evidence, Stance
from tipline.core.domain.media_results import PictureCheck, Previews, Received
from tipline.core.domain.verdict import Verdict
from tipline.core.text.language import Language
from tipline.core.value import Value

EXPLANATION_WORDS = 79
"""The longest explanation, so that a reply fits on a phone."""
UNPRINTED: dict[str, Any] = {
    "previews": True,
    "only_mentions": True,
    "follow_up": True,
    "scam_text": True,
    "cautions": {"__all__": {"confidence"}},
    "claims": {"__all__": {"accusation", "accuses"}},
}
"""What a check's JSON leaves out."""
QUESTION_DAYS = 7
"""For so long after a check, its "Is this what you mean?" can be answered."""

CitedFactCheck = Annotated[
    FactCheck, PlainSerializer(lambda cited: cited.model_copy(update={"wordings": ()}), return_type=FactCheck)
]
"""Printed and stored without its wordings, which are many, and may be other senders' words."""


class Path(StrEnum):
    REPEAT = "repeat"
    FAST = "fast"
    AUGMENTED = "augmented"
    AGENTIC = "agentic"
    NONE = "none"


class Decider(Value):
    """Who gave the verdict, and when."""

    kind: Literal["publisher", "automatic"]
    publisher: str | None = None
    rating: str | None = None
    """The publisher's own words; None when we inferred the rating."""
    date: datetime.date | None = None


class Method(Value):
    """How a claim was checked, for the last part of the PDF."""

    same_claim_probability: float | None = None
    """The probability that the nearest fact-check is about the same claim."""
    queries: tuple[str, ...] = ()
    searched: tuple[str, ...] = ()
    """Names of the live sources that answered."""
    unanswered: tuple[str, ...] = ()
    """Names of the live sources that failed or were too slow."""
    language_model: str | None = None
    fell_back: tuple[str, ...] = ()
    """Steps ("claims", "match", "queries", "stances", "explanation") at which the default path stood in for it."""


class SuggestionScope(Value):
    """What a suggested fact-check can settle, should the sender say that it is of their claim."""

    about_media: bool = False
    """It is about one photo or video."""
    stale_from: datetime.date | None = None
    """The day from which it shows only that the rumour has run before."""

    def stale_on(self, day: datetime.date) -> bool:
        return self.stale_from is not None and self.stale_from <= day


class Outcome(Value):
    """The fields that a message and each of its claims have alike."""

    claim: str
    """The claim as we understood it; empty when the message held none."""
    verdict: Verdict
    reliability: float = 0.0
    """The estimated chance that the verdict is right; 0 when there is no verdict."""
    language: Language
    """The reader's language, in which the explanation is written."""
    path: Path
    explanation: str
    """Plain text, under 80 words. [2] cites the second of `sources`."""
    match: str | None = None
    candidates: tuple[str, ...] = ()
    sources: tuple[Evidence, ...] = ()
    """The evidence, strongest first."""
    related: tuple[CitedFactCheck, ...] = ()
    """Fact-checks of nearby claims, which did not decide this one."""
    suggestion: CitedFactCheck | None = None
    """A fact-check that is likely, but not sure, to be of this claim. The sender is asked whether it is."""
    decided_by: Decider | None = None
    rules_fired: tuple[str, ...] = ()
    """The review rules that lowered the verdict, or changed what is said with it."""
    elapsed_ms: float = 0.0

    @property
    def reviewed(self) -> bool:
        """Whether people decided the verdict, rather than the automatic check."""
        return self.verdict.decided and self.decided_by is not None and self.decided_by.kind != "automatic"

    @property
    def wording(self) -> str:
        """Returns the claim's text for the desk and for rechecks. Never show it to a reader."""
        return self.claim


class ClaimCheck(Outcome):
    kind: Kind = Kind.OTHER
    recent: bool = False
    method: Method = Method()
    warning: Topic | None = None
    suggestion_scope: SuggestionScope = SuggestionScope()
    suggestion_wording: str = ""
    """The suggested claim in the reader's language, if it was checked in another and we have it."""
    accusation: str = ""
    """The sender's words, when they accuse someone. `claim` is then empty, so that nothing prints them."""
    accuses: bool = False
    """`claim` is an accusation in a publisher's words, to be printed only beside a verdict."""

    @property
    def is_accusation(self) -> bool:
        return self.accuses or bool(self.accusation)

    @property
    def wording(self) -> str:
        return self.claim or self.accusation


class Check(Outcome):
    """The result for a whole message. Its top-level fields are the leading claim's, except that "true" needs every
    part of the message to be true."""

    id: str
    checked_at: datetime.datetime
    claims: tuple[ClaimCheck, ...] = ()
    """The leading claim first. Empty when the message held none."""
    claims_left_out: int = 0
    unread_links: tuple[str, ...] = ()
    """Forwarded links whose pages could not be read."""
    handles: tuple[str, ...] = ()
    """The words of its claims that were @handles, for the digest to mask."""
    media: tuple[Received, ...] = ()
    picture: PictureCheck | None = None
    previews: Previews = Previews()
    cautions: tuple[Caution, ...] = ()
    withheld: Withheld | None = None
    scam_text: str = ""
    """A scam as it was sent, with its links defanged, for the desk. Its claims are only a part of it."""
    who_would_know: str = ""
    """Whom to ask about a claim that is left unverified, in the reader's language."""
    only_mentions: bool = False
    """The sender tells of the claim, doubts it or asks about it, and does not assert it."""
    follow_up: str | None = None
    """What the sender wants, such as "why" or "spanish", when their words are said to the bot and are no claim."""

    def content(self) -> str:
        """Returns the check as JSON that is identical for every repeat of the message."""
        return self.model_dump_json(exclude={"elapsed_ms": True, "claims": {"__all__": {"elapsed_ms"}}})

    @property
    def asked_about(self) -> ClaimCheck | None:
        """The claim whose suggestion the sender is asked about. There is one, so that a bare "yes" is clear."""
        return None if self.withheld else next((claim for claim in self.claims if claim.suggestion), None)

    @property
    def has_evidence(self) -> bool:
        """Whether there is a verdict, or a source that takes a side."""
        return any(
            one.verdict.decided or any(source.stance != Stance.CONTEXT for source in one.sources)
            for one in (self, *self.claims)
        )

    @property
    def warns_of_harm(self) -> bool:
        return any(caution.kind in HARMS for caution in self.cautions)

    @property
    def warns_of_scam(self) -> bool:
        return any(caution.kind == "scam" for caution in self.cautions)

    @property
    def has_report(self) -> bool:
        return self.verdict != Verdict.NO_CLAIM and self.withheld is None

    @property
    def wording(self) -> str:
        return self.claims[0].wording if self.claims else self.claim


def withdraw(check: ClaimCheck, reason: str) -> ClaimCheck:
    """Returns the check as unverified, with `reason` as its explanation. This is the only way to withdraw a verdict.
    Its sources are still shown, and no publisher is named as having decided."""
    automatic = check.decided_by is not None and check.decided_by.kind == "automatic"
    return check.model_copy(
        update={
            "verdict": Verdict.UNVERIFIED,
            "reliability": 0.0,
            "explanation": reason,
            "sources": tuple(one.model_copy(update={"stance": Stance.CONTEXT}) for one in check.sources),
            "decided_by": check.decided_by if automatic else None,
        }
    )
