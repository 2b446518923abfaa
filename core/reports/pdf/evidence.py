"""Each piece of evidence with its quote, stance, tier, date and link; then the related fact-checks."""

from reportlab.platypus import Flowable, KeepTogether

from tipline.core.domain.check import Check, Outcome, Path
from tipline.core.domain.entries import FactCheck
from tipline.core.domain.evidence import Evidence
from tipline.core.reports import phrases
from tipline.core.reports.pdf import theme
from tipline.core.reports.pdf.blocks import INSIDE, gap, heading, link, panel
from tipline.core.reports.pdf.chart import SeriesChart, plottable
from tipline.core.reports.pdf.summary import claim_title
from tipline.core.reports.pdf.text import lines
from tipline.core.text.catalogues import say
from tipline.core.text.display import shortened
from tipline.core.text.language import Language

QUOTE_LIMIT = 1200
TITLE_LIMIT = 200


def evidence(check: Check) -> list[Flowable]:
    language, claims = check.language, phrases.claims_of(check)
    story = heading(say(language, "pdf.evidence"))
    for number, claim in enumerate(claims, 1):
        if len(claims) > 1:
            story += heading(claim_title(check, claim, number), theme.SUBHEADING)
            story += [*lines(shortened(claim.claim, TITLE_LIMIT), theme.NOTE, theme.WIDTH), gap(6)]
        story += _about_claim(language, claim)
    return story


def _about_claim(language: Language, claim: Outcome) -> list[Flowable]:
    story: list[Flowable] = []
    verdict_reused = claim.path == Path.FAST or bool(claim.decided_by and claim.decided_by.publisher)
    for number, source in enumerate(claim.sources, 1):
        story += [KeepTogether([_source(language, number, source, verdict_reused=verdict_reused)]), gap(8)]
    if not claim.sources:
        story += lines(say(language, "pdf.evidence.none"), theme.BODY, theme.WIDTH)
    for title, fact_checks in phrases.related_groups(language, claim):
        story += heading(title, theme.LABEL)
        for fact_check in fact_checks:
            story += [KeepTogether([_related(language, fact_check)]), gap(8)]
    return story


def _source(language: Language, number: int, source: Evidence, *, verdict_reused: bool) -> Flowable:
    colour = theme.STANCE_COLOURS[source.stance]
    quote = shortened(source.quote, QUOTE_LIMIT)
    if source.verbatim and quote and not source.quotes_claim:
        quote = say(language, "pdf.quote", quote=quote)
    elif (verdict_reused or source.quotes_claim) and quote:
        # All that we hold of this fact-check is the rumour, which must not read as the publisher's finding.
        quote = say(language, "pdf.their_claim", claim=quote)
    page_title = "" if source.title == source.quote else shortened(source.title, TITLE_LIMIT)
    content: list[Flowable] = [
        *lines(f"[{number}] {phrases.stance(language, source)}", theme.strong(colour), INSIDE),
        *lines(phrases.publisher(source), theme.STRONG, INSIDE),
        *lines(_standing(language, source), theme.NOTE, INSIDE),
        gap(4),
        *lines(quote, theme.BODY, INSIDE),
    ]
    if quote and not source.verbatim:
        content += lines(say(language, "pdf.our_wording"), theme.SMALL, INSIDE)
    if source.chart and plottable(source.chart):
        title = shortened(source.chart.title, TITLE_LIMIT)
        unit = shortened(source.chart.unit, 60)
        content += [gap(6), *lines(f"{title} ({unit})" if unit else title, theme.LABEL, INSIDE)]
        content.append(SeriesChart(source.chart, language, INSIDE))
    content += [gap(4), *lines(page_title, theme.NOTE, INSIDE), *link(source.url, INSIDE)]
    return panel(content, colour)


def _related(language: Language, fact_check: FactCheck) -> Flowable:
    """Lays out a related fact-check. It is always grey, since its rating is not a verdict on the reader's claim."""
    claim = shortened(fact_check.claim, QUOTE_LIMIT) + phrases.country(language, fact_check)
    content: list[Flowable] = [*lines(claim, theme.BODY, INSIDE)]
    if fact_check.claim_model_written:
        content += lines(say(language, "pdf.model_written"), theme.SMALL, INSIDE)
    content += [
        gap(4),
        *lines(f"{phrases.publisher(fact_check)} · {phrases.rating(language, fact_check)}", theme.LABEL, INSIDE),
        *lines(_standing(language, fact_check), theme.NOTE, INSIDE),
        *link(fact_check.url, INSIDE),
    ]
    return panel(content, theme.RULE)


def _standing(language: Language, item: Evidence | FactCheck) -> str:
    return f"{phrases.capitalised(phrases.dated(language, item.date))} · {say(language, f'pdf.tier.{item.tier}')}"
