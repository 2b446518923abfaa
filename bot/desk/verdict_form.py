"""The form in which an editor writes a verdict, and the checks that it must pass."""

from dataclasses import dataclass
from datetime import datetime

from tipline.bot.desk.page_request import PageRequest
from tipline.core.domain.verdict import Verdict
from tipline.core.matching.desk_verdicts import SCORES, DeskVerdict
from tipline.core.rumours.attaching import EVIDENCE_SHOWN
from tipline.core.rumours.editing import Objection
from tipline.core.rumours.queue import Rumour
from tipline.core.text.detection import detect
from tipline.core.text.display import one_line, shortened
from tipline.core.text.language import LANGUAGES, Language
from tipline.core.text.typed_links import typed_links

LIMITS = {"claim": 500, "reason": 3000, "sources": 4000}


@dataclass(frozen=True)
class VerdictForm:
    """What stands in its fields, valid or not."""

    claim: str
    verdict: str
    reason: str
    translations: dict[Language, str]
    sources: str
    pictured: bool

    @classmethod
    def sent(cls, visit: PageRequest) -> "VerdictForm":
        """The evidence that was ticked joins the typed sources."""
        typed = visit.field("sources")
        ticked = [url for url in visit.form.getall("cite", [])[:EVIDENCE_SHOWN] if isinstance(url, str)]
        return cls(
            claim=one_line(visit.field("claim")),
            verdict=visit.field("verdict"),
            reason=visit.field("reason"),
            translations={one: text for one in LANGUAGES if (text := visit.field(f"reason_{one}"))},
            sources=with_links(typed, ticked),
            pictured=bool(visit.field("pictured")),
        )

    @classmethod
    def of(cls, rumour: Rumour) -> "VerdictForm":
        """The form as it first appears."""
        if (ours := rumour.desk_verdict) is None:
            return cls(shortened(rumour.wording, LIMITS["claim"]), "", "", {}, "", not rumour.wording)
        reason = ours.reason if ours.stands else ""
        return cls(ours.claim, ours.verdict, reason, ours.translations, "\n".join(ours.sources), ours.pictured)

    def require_within_limits(self) -> None:
        too_long = any(len(getattr(self, name)) > limit for name, limit in LIMITS.items())
        if too_long or any(len(text) > LIMITS["reason"] for text in self.translations.values()):
            raise Objection("too_long")

    def draft(self, visit: PageRequest) -> DeskVerdict:
        """Returns the verdict to publish, or objects."""
        if not (self.claim and self.reason and self.sources and self.verdict in SCORES):
            raise Objection("incomplete")
        self.require_within_limits()
        if not (sources := typed_links(self.sources)):
            raise Objection("source")
        return DeskVerdict(
            url=f"{visit.site.address}/verdicts",
            desk=visit.site.name,
            claim=self.claim,
            verdict=Verdict(self.verdict),
            reason=self.reason,
            translations=self.translations,
            sources=sources,
            language=detect(self.claim).language,
            date=datetime.now(visit.site.zone).date(),
            pictured=self.pictured,
        )


def with_links(typed: str, urls: list[str]) -> str:
    """Adds a line to the typed sources for each of `urls` that they lack."""
    return "\n".join([typed, *(url for url in dict.fromkeys(urls) if url not in typed.split())]).strip()
