"""Answers to "why?", "are you sure?", "who says so?" and "more sources", made from the check alone."""

from collections.abc import Callable

from tipline.core.domain.caution import LEADING
from tipline.core.domain.check import Check, Outcome
from tipline.core.domain.evidence import Stance
from tipline.core.reports import phrases
from tipline.core.reports.citations import MOST_PAGES, CitedPage, explanation, pages_shown
from tipline.core.reports.reply import CLAIM_LIMIT, only_warns
from tipline.core.reports.reply_lines import (
    caution_paragraphs,
    labelled_line,
    marked_verdict,
    plain_line,
    related_list,
    source_line,
)
from tipline.core.reports.rich_text import Line, Reply, Span
from tipline.core.text.catalogues import say
from tipline.core.text.display import shortened

QUOTES_SHOWN = 2
QUOTE_LIMIT = 300
MOST_SOURCES = 8


def answer_follow_up(question: str, check: Check) -> Reply:
    """`question` is a key of `FOLLOW_UPS`. Each claim is answered under its verdict."""
    if only_warns(check):
        warnings = (lines for one in check.cautions if one.kind in LEADING for lines in caution_paragraphs(one))
        return Reply(paragraphs=(*warnings, (plain_line(say(check.language, "report.follow_up.signs")),)))
    paragraphs = []
    for claim in phrases.claims_of(check):
        heading = (Span(text=marked_verdict(check.language, claim.verdict), bold=True),)
        subject = [labelled_line(check.language, "claim", shortened(claim.claim, CLAIM_LIMIT))] if claim.claim else []
        paragraphs += [[heading, *subject], *FOLLOW_UPS[question](check, claim)]
    return Reply(paragraphs=tuple(tuple(lines) for lines in paragraphs if lines))


def _why(check: Check, claim: Outcome) -> list[list[Line]]:
    """The reason in full, then the words on which it rests."""
    pages = pages_shown(claim, MOST_PAGES)
    reason = explanation(claim, {number for page in pages for number in page.numbers})
    telling = [page for page in pages if page.source.stance != Stance.CONTEXT and page.source.quote not in reason]
    quoted = telling[:QUOTES_SHOWN]
    return [
        [plain_line(reason)],
        *([plain_line(f"“{shortened(page.source.quote, QUOTE_LIMIT)}”"), *_listed(check, [page])] for page in quoted),
        _listed(check, [page for page in pages if page not in quoted]),
        [] if claim.verdict.decided else [plain_line(say(check.language, "report.follow_up.undecided"))],
    ]


def _sure(check: Check, claim: Outcome) -> list[list[Line]]:
    if not claim.verdict.decided:
        return [[plain_line(say(check.language, "report.follow_up.undecided"))]]
    basis = "report.follow_up.reviewed" if claim.reviewed else "report.follow_up.automatic"
    return [
        [labelled_line(check.language, "reliability", phrases.reliability(check.language, claim))],
        [plain_line(phrases.decision(check, claim)), plain_line(say(check.language, basis))],
        _listed(check, pages_shown(claim, 1)),
    ]


def _who(check: Check, claim: Outcome) -> list[list[Line]]:
    sources = _listed(check, pages_shown(claim, MOST_PAGES))
    return [[plain_line(phrases.decision(check, claim))], sources or [_nothing_more(check, claim)]]


def _more(check: Check, claim: Outcome) -> list[list[Line]]:
    pages, language = pages_shown(claim, MOST_SOURCES // len(phrases.claims_of(check))), check.language
    related = [
        related_list(language, title, fact_checks[:MOST_PAGES])
        for title, fact_checks in phrases.related_groups(language, claim)
    ]
    return [_listed(check, pages), *related, [_nothing_more(check, claim)]]


def _listed(check: Check, pages: list[CitedPage]) -> list[Line]:
    return [source_line(check.language, page, with_stance=True) for page in pages]


def _nothing_more(check: Check, claim: Outcome) -> Line:
    sentences = [say(check.language, f"report.follow_up.{'no_more' if claim.sources else 'no_sources'}")]
    if check.who_would_know and not claim.verdict.decided:
        sentences.append(say(check.language, "report.advice.ask", body=check.who_would_know))
    return plain_line(" ".join(sentences))


FOLLOW_UPS: dict[str, Callable[[Check, Outcome], list[list[Line]]]] = {
    "why": _why,
    "sure": _sure,
    "who": _who,
    "more": _more,
}
