"""The lines that replies have in common: a verdict, a source, a caution."""

from collections.abc import Sequence

from tipline.core.domain.caution import Caution
from tipline.core.domain.entries import FactCheck
from tipline.core.domain.evidence import Evidence
from tipline.core.domain.verdict import Verdict
from tipline.core.reports import phrases
from tipline.core.reports.citations import (
    CitedPage,
)
from tipline.core.reports.rich_text import Line, Paragraph, Span
from tipline.core.text.catalogues import say
from tipline.core.text.display import one_line, shortened, web_address
from tipline.core.text.language import Language

MARKS = {
    Verdict.TRUE: "✅",
    Verdict.FALSE: "❌",
    Verdict.MISLEADING: "⚠️",
    Verdict.UNVERIFIED: "❓",
    Verdict.NO_CLAIM: "💬",
}
CAUTION_MARK = "❗"
ALARM_MARK = "🚨"
RELATED_CLAIM_LIMIT = 120


def marked_verdict(language: Language, verdict: Verdict) -> str:
    return f"{MARKS[verdict]} {phrases.verdict_word(language, verdict)}"


def labelled_line(language: Language, label: str, text: str = "") -> Line:
    title = Span(text=say(language, f"report.label.{label}") + ":", bold=True)
    return (title, Span(text=f" {text}")) if text else (title,)


def plain_line(text: str) -> Line:
    return (Span(text=one_line(text)),)


def plain_paragraphs(text: str) -> list[Paragraph]:
    return [tuple(map(plain_line, paragraph.split("\n"))) for paragraph in text.split("\n\n")]


def caution_paragraphs(caution: Caution) -> list[Paragraph]:
    if not caution.heading:
        return plain_paragraphs(f"{CAUTION_MARK} {caution.text}")
    opening, *rest = plain_paragraphs(caution.text)
    return [((Span(text=f"{ALARM_MARK} {caution.heading.upper()}", bold=True),), *opening), *rest]


def source_line(language: Language, page: CitedPage, with_stance: bool) -> Line:
    numbers = "".join(f"[{number}]" for number in page.numbers)
    stance = [Span(text=f" — {phrases.stance(language, page.source)}")] if with_stance else []
    return (Span(text=f"{numbers} "), *_publication(language, page.source), *stance)


def related_line(language: Language, fact_check: FactCheck) -> Line:
    claim = shortened(fact_check.claim, RELATED_CLAIM_LIMIT) + phrases.country(language, fact_check)
    return (Span(text=f"• {claim} — {phrases.rating(language, fact_check)}. "), *_publication(language, fact_check))


def related_list(language: Language, title: str, fact_checks: Sequence[FactCheck]) -> list[Line]:
    return [(Span(text=f"{title}:", bold=True),), *(related_line(language, one) for one in fact_checks)]


def rated_publication(language: Language, fact_check: FactCheck) -> Line:
    return (Span(text=f"{phrases.rating(language, fact_check)}. "), *_publication(language, fact_check))


def _publication(language: Language, item: Evidence | FactCheck) -> Line:
    name = Span(text=phrases.publisher(item), url=web_address(item.url))
    return (name, Span(text=f", {phrases.dated(language, item.date)}"))
