"""What is shown to a sender who answers yes to "Is this what you mean?"."""

from datetime import date

from tipline.core.domain.check import Check, ClaimCheck
from tipline.core.domain.entries import FactCheck
from tipline.core.domain.verdict import Verdict
from tipline.core.reports import phrases
from tipline.core.reports.notes import note_on
from tipline.core.reports.reply import CLAIM_LIMIT
from tipline.core.reports.reply_lines import MARKS, caution_paragraphs, labelled_line, rated_publication
from tipline.core.reports.rich_text import Line, Reply, Span
from tipline.core.text.catalogues import say
from tipline.core.text.display import shortened, web_address
from tipline.core.text.language import Language


def compose_confirmation(
    check: Check, claim: ClaimCheck, fact_check: FactCheck, language: Language, today: date
) -> Reply:
    """The verdict is given as the publisher's on the claim that they checked, never as ours on the message."""
    stale = claim.suggestion_scope.stale_on(today)
    heading, *rest = (_ran_before if stale else _finding)(claim, fact_check, language)
    # A yes may be mistaken, so it lifts no caution. The one about an unseen picture is said in other words.
    cautions = [lines for one in check.cautions if one.kind != "picture" for lines in caution_paragraphs(one)]
    return Reply(paragraphs=tuple(tuple(lines) for lines in (*cautions, heading, *rest) if lines))


def _ran_before(claim: ClaimCheck, fact_check: FactCheck, language: Language) -> list[list[Line]]:
    """With no rating, headline or note, any of which could be taken for an answer about today."""
    name, day = phrases.publisher(fact_check), phrases.dated(language, fact_check.date)
    advice = [say(language, f"report.advice.{one}") for one in ("unverified", "urgent")[: 2 if claim.recent else 1]]
    heading = f"{MARKS[Verdict.UNVERIFIED]} {say(language, 'report.confirmed.ran_before')}"
    return [
        [(Span(text=heading, bold=True),), _checked_claim(fact_check, language)],
        [(Span(text=say(language, "report.suggestion.stale")),)],
        [(Span(text=name, url=web_address(fact_check.url)), Span(text=f", {day}"))],
        [labelled_line(language, "advice", " ".join(advice))],
    ]


def _finding(claim: ClaimCheck, fact_check: FactCheck, language: Language) -> list[list[Line]]:
    verdict, about_media = fact_check.verdict or Verdict.UNVERIFIED, claim.suggestion_scope.about_media
    heading = say(
        language,
        "report.confirmed.media" if about_media else "report.confirmed.claim",
        verdict=f"{MARKS[verdict]} {phrases.verdict_word(language, verdict).upper()}",
    )
    # A model that restates a claim may also write its summary. A title is always the publisher's own.
    summary = "" if fact_check.claim_model_written else fact_check.summary_in(language)
    quotes = {"headline": fact_check.title, "summary": summary}
    words = [
        labelled_line(language, label, say(language, "pdf.quote", quote=shortened(text, CLAIM_LIMIT)))
        for label, text in quotes.items()
        if text
    ]
    note = note_on(fact_check, language)
    limit = say(language, "report.suggestion.media" if about_media else "report.confirmed.limit")
    advice = "report.confirmed.share" if about_media or verdict == Verdict.TRUE else f"report.advice.{verdict}"
    return [
        [(Span(text=heading, bold=True),), _checked_claim(fact_check, language)],
        [*words[:1], rated_publication(language, fact_check)],
        [labelled_line(language, "note", note)] if note else [],
        [(Span(text=limit),)],
        [labelled_line(language, "advice", say(language, advice))],
    ]


def _checked_claim(fact_check: FactCheck, language: Language) -> Line:
    return labelled_line(language, "their_claim", shortened(fact_check.claim, CLAIM_LIMIT))
