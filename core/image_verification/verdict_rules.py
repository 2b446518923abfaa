"""The judge's rules for a picture. A picture can count against a caption, and never proves one true."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass

from tipline.core.claims.claim import Claim
from tipline.core.claims.understanding import understand
from tipline.core.domain.check import EXPLANATION_WORDS, ClaimCheck, Decider, Path, withdraw
from tipline.core.domain.entries import Article, Entry, FactCheck
from tipline.core.domain.evidence import Evidence, Stance
from tipline.core.domain.media_results import Analysis, PictureCheck, Point
from tipline.core.domain.verdict import Verdict
from tipline.core.image_verification.origin import Origin, OriginComparison, compare, origin_of
from tipline.core.reports.phrases import dated, publisher
from tipline.core.text.catalogues import say
from tipline.core.text.display import shortened, unbracketed
from tipline.core.text.language import Language

UNSUPPORTED_BELOW = 0.35
RELIABILITY_BY_FACT_CHECK, RELIABILITY_BY_ARTICLE, RELIABILITY_BY_MODEL = 0.9, 0.75, 0.7
UNTRUE = (Verdict.FALSE, Verdict.MISLEADING)


@dataclass(frozen=True)
class Provenance:
    """What one publication of the picture says of a caption."""

    entry: Entry
    origin: Origin
    comparison: OriginComparison


@dataclass(frozen=True)
class CaptionFindings:
    """What comparing the picture with one claim showed. It is empty for a claim that is no caption."""

    leading: bool = False
    """This is the caption that was analysed."""
    provenance: Provenance | None = None
    analyses: PictureCheck | None = None
    """Left out once any caption is borne out by where the picture was published."""
    published: Entry | None = None
    """A reliable page that carries this very picture."""
    checked_picture_held: bool = False
    """We hold the picture that the matched fact-check is about."""


def provenance(caption: Claim, published: Sequence[Entry], today: datetime.date) -> Provenance | None:
    """One source that bears the caption out outweighs any that do not. Otherwise the earliest speaks."""
    reliable = sorted((one for one in published if one.tier < 3), key=lambda one: one.date or today)
    origins = [(entry, origin_of(entry)) for entry in reliable if not _file_photo(caption, entry)]
    found = [Provenance(entry, origin, compare(caption, origin, today)) for entry, origin in origins]
    agreeing = [one for one in found if one.comparison.agrees]
    contradicting = sorted((one for one in found if one.comparison.contradicted), key=lambda one: not one.origin.quote)
    return next(iter(agreeing or contradicting), None)


def origin_analysis(found: Provenance, language: Language) -> Analysis:
    origin, comparison = found.origin, found.comparison
    points = []
    if comparison.place or comparison.same_place:
        words = _contrast(language, comparison.place, ", ".join(place.text for place in origin.places[:2]))
        points.append(Point(aspect="place", agreement="mismatch" if comparison.place else "aligned", rationale=words))
    if comparison.date or comparison.same_date:
        known = (
            origin.periods[0].text
            if origin.periods
            else say(language, "media.by", date=dated(language, origin.published))
        )
        words = _contrast(language, comparison.date, known)
        points.append(Point(aspect="date", agreement="mismatch" if comparison.date else "aligned", rationale=words))
    return Analysis(kind="origin", points=tuple(points))


def by_origin(check: ClaimCheck, found: Provenance | None, today: datetime.date) -> ClaimCheck:
    if found is None:
        return check
    language, contradicted = check.language, found.comparison.contradicted
    source = as_evidence(found.entry, found.origin.quote, Stance.DIFFERS if contradicted else Stance.CONTEXT)
    if not contradicted:
        check, number = _citing(check, source)
        agrees = say(language, "media.origin.agrees", publisher=plain(publisher(source)), number=number)
        return with_explanation(check, agrees, check.explanation)
    if check.verdict in UNTRUE:
        check, number = _citing(check, source)
        return with_explanation(check, check.explanation, whereabouts(found.origin, source, number, language))
    claimed = " / ".join(f"“{plain(words)}”" for words in (found.comparison.place, found.comparison.date) if words)
    reliability = RELIABILITY_BY_ARTICLE if isinstance(found.entry, Article) else RELIABILITY_BY_FACT_CHECK
    return with_explanation(
        _misleading(check, source, reliability, today),
        f"{whereabouts(found.origin, source, 1, language)} {say(language, 'media.origin.caption', claimed=claimed)}",
        say(language, "media.event_true" if check.verdict == Verdict.TRUE else "media.event_open"),
    )


def by_analyses(check: ClaimCheck, picture: PictureCheck, own: Entry | None, today: datetime.date) -> ClaimCheck:
    """`own` is a reliable page that carries this very picture. CLIP and FraudNet have no say."""
    if picture.support is None or picture.support >= UNSUPPORTED_BELOW or check.verdict in UNTRUE:
        return check
    language, points = check.language, [point for one in picture.analyses for point in one.points]
    if "vision" in picture.without:
        return check
    notes = say(language, "media.model_notes", summary=plain(picture.summary, 200)) if picture.summary else ""
    if own and any(point.url == own.url and point.agreement == "mismatch" for point in points):
        source = as_evidence(own, "", Stance.DIFFERS)
        reason = say(language, "media.other_story", publisher=plain(publisher(source)))
        return with_explanation(_misleading(check, source, RELIABILITY_BY_MODEL, today), reason, notes)
    if check.verdict == Verdict.TRUE:
        return withdraw(check, with_explanation(check, say(language, "media.unsupported.true"), notes).explanation)
    return with_explanation(check, say(language, "media.unsupported"), check.explanation, notes)


def whereabouts(origin: Origin, source: Evidence, number: int, language: Language) -> str:
    known = [*(place.text for place in origin.places[:2]), *(period.text for period in origin.periods[:1])]
    who = {"publisher": plain(publisher(source)), "number": number}
    sentences = [say(language, "media.origin.from", origin=plain(", ".join(known)), **who)] if known else []
    if not origin.periods and origin.published:
        sentences.append(say(language, "media.origin.published", date=dated(language, origin.published), **who))
    return " ".join(sentences)


def with_explanation(check: ClaimCheck, reason: str, *more: str) -> ClaimCheck:
    """Each of `more` is added if there is room."""
    for sentence in more:
        longer = f"{reason} {sentence}".strip()
        reason = longer if len(longer.split()) <= EXPLANATION_WORDS else reason
    return check.model_copy(update={"explanation": reason})


def _file_photo(caption: Claim, entry: Entry) -> bool:
    """A portrait beside any story about that person claims no date or place."""
    if isinstance(entry, FactCheck) or caption.about_media:
        return False
    people = {entity.key for entity in understand(entry.title or entry.text[:200]).entities if entity.kind == "person"}
    return any(entity.key in people for entity in caption.entities)


def _misleading(check: ClaimCheck, source: Evidence, reliability: float, today: datetime.date) -> ClaimCheck:
    return check.model_copy(
        update={
            "verdict": Verdict.MISLEADING,
            "reliability": reliability,
            "path": Path.AUGMENTED,
            "sources": (source, *(one for one in check.sources if one.url != source.url)),
            "related": tuple(one for one in check.related if one.url != source.url),
            "decided_by": Decider(kind="automatic", date=today),
        }
    )


def _citing(check: ClaimCheck, source: Evidence) -> tuple[ClaimCheck, int]:
    urls = [one.url for one in check.sources]
    if source.url in urls:
        return check, urls.index(source.url) + 1
    return check.model_copy(update={"sources": (*check.sources, source)}), len(urls) + 1


def as_evidence(entry: Entry, quote: str = "", stance: Stance = Stance.CONTEXT) -> Evidence:
    own = entry.text[:300] if isinstance(entry, Article) else entry.summary or entry.title or entry.claim
    shared = entry.model_dump(include={"url", "tier", "publisher", "title", "date"})
    return Evidence(quote=quote or own, stance=stance, **shared)


def _contrast(language: Language, claimed: str | None, known: str) -> str:
    return say(language, "media.point.differs" if claimed else "media.point.agrees", claimed=claimed, known=known)


def plain(text: str, limit: int = 80) -> str:
    """Square brackets in an explanation are citations."""
    return unbracketed(shortened(text, limit))
