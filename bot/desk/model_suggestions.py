"""Fills a verdict's form with the language model's words. Nothing is published until the editor sends that form."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from tipline.bot.desk.verdict_form import VerdictForm, with_links
from tipline.core.domain.evidence import Evidence
from tipline.core.domain.verdict import Verdict
from tipline.core.matching.desk_verdicts import STANCES
from tipline.core.rumours.editing import Objection
from tipline.core.rumours.reason_requests import (
    DraftRequest,
    ReasonRequest,
    ReasonRequests,
    TranslationRequest,
    Written,
)
from tipline.core.text.detection import detect
from tipline.core.text.language import LANGUAGES, Language

WAIT_SECONDS = 45.0
"""Less than the minute after which proxies commonly give up."""
POLL_SECONDS = 0.25
QUOTES_READ = 3


async def suggested(
    requests: ReasonRequests, form: VerdictForm, evidence: Sequence[Evidence], language: Language
) -> VerdictForm:
    """Drafts an empty reason in `language`, or translates a written one into the languages that are empty. It never
    replaces what the editor typed."""
    form.require_within_limits()
    task = _translation(form) if form.reason else _draft(form, evidence, language)
    if (written := await _answer(requests, ReasonRequest(task=task))) == Written():
        raise Objection("model_refused")
    return replace(
        form,
        reason=form.reason or written.reason,
        translations=written.translations | form.translations,
        sources=with_links(form.sources, [*written.sources]),
    )


def _draft(form: VerdictForm, evidence: Sequence[Evidence], language: Language) -> DraftRequest:
    """The editor chooses the rating, and the model reads only the reliable evidence for it."""
    if not (form.claim and form.verdict in STANCES):
        raise Objection("model_unrated")
    verdict = Verdict(form.verdict)
    if not (grounds := [one for one in evidence if one.stance == STANCES[verdict] and one.tier < 3]):
        raise Objection("model_no_evidence")
    return DraftRequest(claim=form.claim, verdict=verdict, evidence=tuple(grounds[:QUOTES_READ]), language=language)


def _translation(form: VerdictForm) -> TranslationRequest:
    written = {detect(form.reason).language, *form.translations}
    if not (languages := tuple(one for one in LANGUAGES if one not in written)):
        raise Objection("model_nothing_empty")
    return TranslationRequest(reason=form.reason, languages=languages)


async def _answer(requests: ReasonRequests, request: ReasonRequest) -> Written:
    await requests.ask(request)
    for _ in range(round(WAIT_SECONDS / POLL_SECONDS)):
        await asyncio.sleep(POLL_SECONDS)
        if written := await requests.collect(request):
            return written
    raise Objection("model_slow")
