"""A verdict of the desk's, and the forms that it takes: a fact-check, ClaimReview, and a check to tell people of."""

import datetime
import re
from typing import Any
from uuid import uuid4

from pydantic import Field

from tipline.core.domain.check import EXPLANATION_WORDS, Check, ClaimCheck, Decider, Outcome, Path
from tipline.core.domain.entries import FactCheck
from tipline.core.domain.evidence import Evidence, Stance
from tipline.core.domain.verdict import Verdict
from tipline.core.reports.phrases import NAME_LIMIT, verdict_word
from tipline.core.text.catalogues import say
from tipline.core.text.display import one_line, shortened, unbracketed
from tipline.core.text.folding import words
from tipline.core.text.language import Language
from tipline.core.value import Value

SCORES = {Verdict.FALSE: 1, Verdict.MISLEADING: 2, Verdict.TRUE: 3}
STANCES = {Verdict.TRUE: Stance.SUPPORTS, Verdict.FALSE: Stance.REFUTES, Verdict.MISLEADING: Stance.DIFFERS}
REASON_SHOWN = 300
CLAIM_QUOTED = 170
# As for any fact-check of the very same words.
RELIABILITY = 0.99
PAGE = re.compile(r"/verdicts/[0-9a-f]{12}$")


class Revision(Value):
    """A verdict that no longer stands."""

    verdict: Verdict
    date: datetime.date


class DeskVerdict(Value):
    url: str
    desk: str
    claim: str
    verdict: Verdict
    """Unverified once it is retracted, and `reason` then says why."""
    reason: str
    sources: tuple[str, ...]
    language: Language
    date: datetime.date
    pictured: bool = False
    earlier: tuple[Revision, ...] = ()
    translations: dict[Language, str] = Field(default_factory=dict)
    """The reason for readers of these languages. The others get `reason`."""

    def reason_in(self, language: Language) -> str:
        return self.translations.get(language, self.reason)

    @property
    def stands(self) -> bool:
        return self.verdict.decided

    @property
    def fact_check(self) -> FactCheck:
        return FactCheck(
            url=self.url,
            claim=self.claim,
            rating=verdict_word(self.language, self.verdict),
            verdict=self.verdict,
            publisher=self.desk,
            summary=self.reason,
            translations=tuple(sorted(self.translations.items())),
            date=self.date,
            language=self.language,
            # The gallery holds the picture itself. This only names it, and is never fetched.
            image=f"desk-{len(self.earlier)}.jpg" if self.pictured else None,
        )

    @property
    def headline(self) -> str:
        """The rating comes first, so that no title or link preview shows the claim alone."""
        rating = verdict_word(self.language, self.verdict) if self.stands else say(self.language, "desk.retracted")
        return f"{rating}: “{one_line(self.claim)}”"

    def listing(self) -> dict[str, Any]:
        """The columns to store with each new `body`, for the public index."""
        text = " ".join([self.claim, self.reason, *self.translations.values()])
        folded, now = " ".join(words(text)), datetime.datetime.now(datetime.UTC)
        return {"language": self.language, "folded": folded, "stands": self.stands, "changed_at": now}

    def claim_review(self) -> dict[str, Any]:
        rating = {"ratingValue": SCORES[self.verdict], "worstRating": 1, "bestRating": len(SCORES)}
        return {
            "@context": "https://schema.org",
            "@type": "ClaimReview",
            "url": self.url,
            "claimReviewed": self.claim,
            "reviewBody": self.reason,
            "inLanguage": self.language,
            "datePublished": str(self.earlier[0].date if self.earlier else self.date),
            "dateModified": str(self.date),
            "author": {"@type": "Organization", "name": self.desk},
            "itemReviewed": {"@type": "Claim"},
            "reviewRating": {"@type": "Rating", **rating, "alternateName": self.fact_check.rating},
            "citation": [*self.sources],
        }

    def check(self, claim: str, language: Language) -> Check:
        """The news of this verdict, for those who asked before it."""
        reason = _uncited(self.reason_in(language), REASON_SHOWN)
        key = "desk.news.verdict" if self.stands else "desk.news.retracted"
        return self._told(claim, language, say(language, key, desk=self.desk, reason=reason))

    def answer(self, language: Language) -> Check:
        """What matching will answer to the verdict's own claim, made without a model, for a preview."""
        names = {"publisher": quoted(self.desk, NAME_LIMIT), "claim": quoted(self.claim)}
        explanation = say(language, f"match.same.{self.verdict}", **names)
        return self._told(self.claim, language, with_desks_reason(explanation, self.fact_check, language))

    def _told(self, claim: str, language: Language, explanation: str) -> Check:
        stance = STANCES.get(self.verdict, Stance.CONTEXT)
        quote = self.reason_in(language)
        source = Evidence(url=self.url, quote=quote, stance=stance, tier=1, publisher=self.desk, date=self.date)
        told = no_verdict(claim, language, explanation).claims[0]
        rating = self.fact_check.rating if self.stands else None
        decider = Decider(kind="publisher", publisher=self.desk, rating=rating, date=self.date)
        told = told.model_copy(update={"sources": (source,), "decided_by": decider})
        decided = {"verdict": self.verdict, "reliability": RELIABILITY, "path": Path.FAST, "match": self.url}
        return _whole(told.model_copy(update=decided) if self.stands else told)


def with_desks_reason(explanation: str, fact_check: FactCheck, language: Language) -> str:
    """A desk writes its reason for the reader. A publisher's summary may do no more than repeat the hoax."""
    if not (fact_check.summary and PAGE.search(fact_check.url)):
        return explanation
    for limit in range(REASON_SHOWN, 40, -20):
        reason = _uncited(fact_check.summary_in(language), limit)
        whole = f"{explanation} {say(language, 'desk.news.reason', reason=reason)}"
        if len(whole.split()) <= EXPLANATION_WORDS:
            return whole
    return explanation


def without_desks_reason(explanation: str, language: Language) -> str:
    """Undoes `with_desks_reason`, to make room for a translation of the reason."""
    label = say(language, "desk.news.reason", reason="\0").partition("\0")[0]
    return explanation.partition(f" {label}")[0]


def quoted(text: str, limit: int = CLAIM_QUOTED) -> str:
    """A claim or a name, fit to stand inside an explanation."""
    return unbracketed(shortened(text, limit)).rstrip(".")


def _uncited(reason: str, limit: int) -> str:
    """Square brackets in an explanation are citations."""
    return unbracketed(shortened(reason, limit))


def no_verdict(claim: str, language: Language, explanation: str) -> Check:
    return _whole(
        ClaimCheck(claim=claim, verdict=Verdict.UNVERIFIED, language=language, path=Path.NONE, explanation=explanation)
    )


def _whole(claim: ClaimCheck) -> Check:
    fields = {name: getattr(claim, name) for name in Outcome.model_fields}
    return Check(**fields, id=uuid4().hex, checked_at=datetime.datetime.now(datetime.UTC), claims=(claim,))
