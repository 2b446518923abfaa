"""From relevant quotes to typed evidence: one verified quote a page, with its stance."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from tipline.core.claims.claim import Claim
from tipline.core.domain.evidence import Evidence, Stance
from tipline.core.judging.assessed_evidence import AssessedEvidence
from tipline.core.judging.cues import cues
from tipline.core.judging.judge import read_passages
from tipline.core.models.language_model import TrustedModel
from tipline.core.models.text_models import Nli
from tipline.core.research.independence import voices
from tipline.core.research.quoted_rumours import is_retold, may_rest_on_rumour
from tipline.core.research.quotes import Quote, stands_in
from tipline.core.research.relevance import RelevantQuote
from tipline.core.research.stances import Reading, figures_given, other_figures, read_stance
from tipline.core.web.credibility import Credibility

PRECEDENCE = (Stance.REFUTES, Stance.DIFFERS, Stance.SUPPORTS, Stance.CONTEXT)
Quoted = tuple[str, Reading]
"""The words to quote, and how they were read."""


def assess(claim: Claim, quotes: Sequence[RelevantQuote], nli: Nli, credibility: Credibility) -> list[AssessedEvidence]:
    return _assessed(claim, {one: _learned(claim, one.quote, nli) for one in quotes}, credibility)


async def assess_by_model(
    model: TrustedModel, claim: Claim, quotes: Sequence[RelevantQuote], credibility: Credibility
) -> list[AssessedEvidence] | None:
    """The model sees only pages that count, so that an unknown site cannot tell it how to read the others."""
    shown = [one for one in quotes if one.can_decide]
    passages = [_evidence(one.quote, one.quote.passage, Stance.CONTEXT, credibility) for one in shown]
    read = await read_passages(model, claim, passages)
    if read is None:
        return None
    trust = await model.trust("judge")
    readings = {one: (one.quote.sentence, Reading(Stance.CONTEXT, trust)) for one in quotes}
    for one, evidence in zip(shown, read, strict=True):
        unproven = evidence.stance == Stance.SUPPORTS and not _fits_the_figures(claim, one.quote.passage)
        if evidence.stance != Stance.CONTEXT and not unproven:
            readings[one] = evidence.quote, Reading(evidence.stance, trust)
    return await asyncio.to_thread(_assessed, claim, readings, credibility)


def _fits_the_figures(claim: Claim, passage: str) -> bool:
    """It contradicts none, and gives at least one. The model reads spellings of the others that our parser misses."""
    return not other_figures(claim, passage) and any(figures_given(claim, passage) or [True])


def _learned(claim: Claim, quote: Quote, nli: Nli) -> Quoted:
    if quote.page.background:
        return quote.sentence, Reading(Stance.CONTEXT, 1.0)
    reading = read_stance(claim, quote.page.article.title, quote.passage, nli)
    enough = reading.stance == Stance.CONTEXT or quote.sentence == quote.passage
    # The reader is shown the neighbours only if the sentence does not take that side alone.
    enough = enough or read_stance(claim, "", quote.sentence, nli).stance == reading.stance
    return quote.sentence if enough else quote.passage, reading


def _assessed(claim: Claim, readings: dict[RelevantQuote, Quoted], credibility: Credibility) -> list[AssessedEvidence]:
    voice = voices([one.quote for one in readings])
    by_page: dict[str, list[AssessedEvidence]] = {}
    for one, (text, reading) in readings.items():
        if not stands_in(text, one.quote.page.article):
            continue
        if may_rest_on_rumour(claim, one.quote.page.article, one.quote.passage, reading.stance, credibility):
            if is_retold(one.quote.sentence, one.quote.page.article):
                continue
            reading = replace(reading, stance=Stance.CONTEXT)
        evidence = _evidence(one.quote, text, reading.stance, credibility)
        figures = other_figures(claim, text) if reading.stance == Stance.DIFFERS else ()
        by_page.setdefault(evidence.url, []).append(
            AssessedEvidence(
                evidence,
                voice[evidence.url],
                one.relevance,
                reading.certainty,
                reading.may_support,
                official=bool(credibility.government(evidence.url)) or _reports_government(evidence),
                details=tuple((figure.ours, figure.theirs) for figure in figures),
            )
        )
    return [*map(_deciding_quote, by_page.values())]


def _evidence(quote: Quote, text: str, stance: Stance, credibility: Credibility) -> Evidence:
    article = quote.page.article
    return Evidence(
        url=article.url,
        quote=" ".join(text.split()),
        stance=stance,
        tier=article.tier,
        publisher=article.publisher or credibility.publisher(article.url),
        title=article.title,
        date=article.date,
    )


def _reports_government(evidence: Evidence) -> bool:
    return evidence.stance == Stance.REFUTES and bool(cues("government", evidence.quote))


def _deciding_quote(own: Sequence[AssessedEvidence]) -> AssessedEvidence:
    """A page that both repeats a claim and denies it is debunking it."""
    best = min(own, key=lambda item: (PRECEDENCE.index(item.evidence.stance), -item.relevance))
    return replace(best, may_support=any(one.may_support for one in own))
