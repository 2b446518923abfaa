"""Applies the desk's corrections to earlier checks."""

from tipline.core.archive.keys import picture_key, text_key
from tipline.core.domain.check import Check, ClaimCheck, Outcome
from tipline.core.domain.overall_verdict import overall_verdict
from tipline.core.domain.verdict import Verdict
from tipline.core.matching.desk_verdicts import no_verdict
from tipline.core.reports.phrases import claims_of
from tipline.core.rumours.editing import Correction
from tipline.core.text.catalogues import say
from tipline.core.text.language import Language


def corrected_claim(correction: Correction, claim: str, language: Language, desk: str, *, accuses: bool) -> Check:
    """Returns the new check for a claim that is one of the correction's own variants."""
    if correction.verdict:
        news = correction.verdict.check(claim or correction.verdict.claim, language)
    else:
        news = no_verdict(claim, language, say(language, "desk.news.unmatched", desk=desk))
    return _hidden(news) if accuses else news


def revised(old: Check, correction: Correction, desk: str) -> Check | None:
    """Returns `old` with the correction applied, or None if it is unaffected. The message's other claims keep their
    verdicts."""
    picture = picture_key(old.previews.sent) if old.previews.sent else None
    changes = [_change(claim, picture, correction, desk) for claim in claims_of(old)]
    if not any(changes):
        return None
    claims = tuple(now.claims[0] if now else old.claims[at] for at, now in enumerate(changes))
    top, news = overall_verdict(claims, unchecked=_left_unchecked(old)), next(filter(None, changes))
    kept = {name: getattr(old, name) for name in ("claims_left_out", "unread_links", "cautions", "previews")}
    whole = {"claims": claims, "withheld": "accusation" if any(claim.accusation for claim in claims) else None}
    return news.model_copy(update={name: getattr(top, name) for name in Outcome.model_fields} | kept | whole)


def _left_unchecked(check: Check) -> tuple[str, ...]:
    """Returns the reasons why the message could not be headlined "true", under the review's names for them."""
    held_back = check.verdict != Verdict.TRUE and all(claim.verdict == Verdict.TRUE for claim in claims_of(check))
    reasons = {
        "claims_left_out": check.claims_left_out,
        "unread_link": check.unread_links,
        "unread_file": any(file.problem for file in check.media),
        "only_part_confirmed": held_back,
    }
    return tuple(name for name, holds in reasons.items() if holds)


def _change(claim: Outcome, picture: str | None, correction: Correction, desk: str) -> Check | None:
    now, language = correction.verdict, claim.language
    accuses = isinstance(claim, ClaimCheck) and claim.is_accusation
    pictures = {one.picture for one in correction.variants if one.picture}
    cites = any(source.url == correction.withdrawn for source in claim.sources)
    is_ours = (
        text_key(claim.wording) in {one.wording for one in correction.variants}
        if claim.wording
        else picture in pictures
    )
    if now is None:
        mismatched = is_ours and cites and (picture in pictures or not pictures)
        return corrected_claim(correction, claim.wording, language, desk, accuses=accuses) if mismatched else None
    ratings = {now.verdict, *(one.verdict for one in now.earlier)}
    borrowed = cites and claim.reviewed and claim.match == correction.withdrawn
    if borrowed or (is_ours and (cites or ratings - {Verdict.UNVERIFIED} != {claim.verdict})):
        return corrected_claim(correction, claim.wording, language, desk, accuses=accuses)
    if cites and claim.verdict.decided and len(ratings) > 1:
        # A denial, or a claim for which it was evidence. The desk's new verdict is not theirs.
        news = no_verdict(claim.wording, language, say(language, "desk.news.rested", desk=desk))
        return _hidden(news) if accuses else news
    return None


def _hidden(news: Check) -> Check:
    """Hides an accusation in news of a desk ruling, since the words may be a sender's and the verdict may have been
    withdrawn."""
    claims = tuple(one.model_copy(update={"claim": "", "accusation": one.claim}) for one in news.claims)
    return news.model_copy(update={"claim": "", "claims": claims, "withheld": "accusation"})
