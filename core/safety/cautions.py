"""What must be said of a message whatever its verdict."""

import datetime
from collections.abc import Sequence

from tipline.core.claims.claim import Claim
from tipline.core.domain.caution import Caution
from tipline.core.domain.check import Check, Outcome
from tipline.core.safety.country_scope import countries_in
from tipline.core.safety.directory import Directory
from tipline.core.safety.languages import TAMIL
from tipline.core.safety.links import defanged
from tipline.core.safety.screening import Screening
from tipline.core.safety.warnings import warning_topic
from tipline.core.text.catalogues import say
from tipline.core.text.language import Language


def of_links(screening: Screening, language: Language) -> list[Caution]:
    unopened = screening.private_links and not screening.scam
    return [Caution(kind="private_link", text=say(language, "safety.private_link"))] if unopened else []


def of_warnings(
    screening: Screening, check: Check, claims: Sequence[Claim], directory: Directory, today: datetime.date
) -> list[Caution]:
    """Returns a caution for each unsettled warning, naming the official body to ask. The body is that of the country
    which the warning names, else the reader's."""
    warnings = [claim for claim in claims if screening.warning or warning_topic(claim, today)]
    named = [code for claim in warnings for code in countries_in(claim)]
    country = screening.country if screening.country in named or not named else named[0]
    topics = dict.fromkeys(one.warning for one in check.claims if one.warning and not one.verdict.decided)
    if screening.alarm and not check.claims:
        topics = {screening.alarm: None}
    elif screening.warning and not (topics or check.verdict.decided or (check.related and not check.claims)):
        topics = {screening.warning: None}
    return [Caution(kind="warning", text=directory.whom_to_ask(one, check.language, country)) for one in topics]


def of_notices(screening: Screening, claims: Sequence[Claim], language: Language) -> list[Caution]:
    notices = (brake.notice(language) for brake in screening.brakes if any(map(brake.covers, claims)))
    return [Caution(kind="notice", text=say(language, "safety.notice", notice=one)) for one in notices if one]


def of_what_was_not_read(screening: Screening, check: Check, claims: Sequence[Claim]) -> list[Caution]:
    if screening.unread:
        return [Caution(kind="language", text=which_languages(screening, check.language))]
    unseen = not (check.media or check.verdict.decided) and any(claim.about_media for claim in claims)
    return [Caution(kind="picture", text=say(check.language, "safety.picture.too"))] if unseen else []


def which_languages(screening: Screening, language: Language) -> str:
    ours = say(language, "safety.languages")
    return f"{TAMIL}\n\n{ours}" if screening.unread == "tamil" else ours


def without_addresses(check: Check) -> Check:
    """Defangs every URL in the check's text, even in publishers' quotes, so that no app makes a link of it."""

    def words(outcome: Outcome) -> dict[str, object]:
        # A publisher's name may be a domain, and stays as they spell it.
        publishers = {one.publisher for one in outcome.sources} | {one.publisher for one in outcome.related}
        reason = defanged(outcome.explanation, publishers)
        related = tuple(one.model_copy(update={"claim": defanged(one.claim)}) for one in outcome.related)
        suggestion = (one := outcome.suggestion) and one.model_copy(
            update={name: defanged(getattr(one, name)) for name in ("claim", "title", "summary")}
        )
        return {"claim": defanged(outcome.claim), "explanation": reason, "related": related, "suggestion": suggestion}

    claims = tuple(
        one.model_copy(
            update=words(one)
            | {"method": one.method.model_copy(update={"queries": ()})}
            | {"suggestion_wording": defanged(one.suggestion_wording)}
        )
        for one in check.claims
    )
    media = tuple(file.model_copy(update={"text": defanged(file.text)}) for file in check.media)
    unread = tuple(map(defanged, check.unread_links))
    return check.model_copy(update=words(check) | {"claims": claims, "media": media, "unread_links": unread})
