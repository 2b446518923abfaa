"""What a card and its caption say. All of it comes from the fact-check, and none from the sender's message."""

from tipline.bot.channels.splitting import units
from tipline.core.claims.understanding import understand
from tipline.core.domain.entries import FactCheck
from tipline.core.domain.verdict import Verdict
from tipline.core.matching.desk_verdicts import PAGE, REASON_SHOWN
from tipline.core.reports import phrases
from tipline.core.reports.card.picture import Card
from tipline.core.reports.notes import library_wording, note_label, note_on
from tipline.core.reports.reply import CLAIM_LIMIT
from tipline.core.safety.links import defanged
from tipline.core.text.catalogues import say
from tipline.core.text.display import shortened, web_address
from tipline.core.text.language import Language
from tipline.core.web.addresses import host_of

CAPTION_LIMIT = 1024
"""Telegram's, the tighter of the channels'."""


def compose_card(fact_check: FactCheck, verdict: Verdict, language: Language, *, recent: bool) -> Card:
    """`recent` says that the sender's claim is about the present."""
    claim = library_wording(language, fact_check) or fact_check.claim
    reason_label, reason = _reason(fact_check, verdict, language)
    checked = understand(fact_check.claim)
    limits = {
        "media": checked.about_media or bool(PAGE.search(fact_check.url) and fact_check.image),
        "recent": checked.alert or ((recent or checked.recent) and not fact_check.timeless),
    }
    rating = say(language, "card.inferred") if fact_check.rating_inferred else phrases.rating(language, fact_check)
    return Card(
        language=language,
        verdict=verdict,
        claim_label=say(language, "card.label.restated" if fact_check.claim_model_written else "card.label.claim"),
        claim=shortened(defanged(claim), CLAIM_LIMIT) + phrases.country(language, fact_check),
        reason_label=reason_label,
        reason=reason,
        limits=" ".join(say(language, f"card.limit.{name}") for name, holds in limits.items() if holds),
        source=f"{phrases.publisher(fact_check)}, {phrases.dated(language, fact_check.date)}",
        source_note=" · ".join(filter(None, (host_of(fact_check.url), defanged(rating), "Tipline"))),
    )


def caption(card: Card, fact_check: FactCheck) -> str:
    """The polite text, in the voice of whoever forwards it. It leaves the claim out, since text can be copied alone."""
    language, key = card.language, "card.caption.true" if card.verdict == Verdict.TRUE else "card.caption.untrue"
    greeting = say(language, key, finding=_finding(fact_check, card.verdict, language))
    day, url = phrases.dated(language, fact_check.date), web_address(fact_check.url)
    linked = f"{greeting}\n\n{say(language, 'card.caption.source', date=day, url=url)}"
    return linked if url and units(linked) <= CAPTION_LIMIT else greeting


def _reason(fact_check: FactCheck, verdict: Verdict, language: Language) -> tuple[str, str]:
    """With its label. A publisher's headline or summary is never used: it may only repeat the rumour, unstamped."""
    if fact_check.summary and PAGE.search(fact_check.url):
        return say(language, "card.label.reason"), shortened(defanged(fact_check.summary_in(language)), REASON_SHOWN)
    if fact_check.note:
        return note_label(language), defanged(note_on(fact_check, language))
    return say(language, "card.label.finding"), _finding(fact_check, verdict, language)


def _finding(fact_check: FactCheck, verdict: Verdict, language: Language) -> str:
    return say(language, f"card.found.{verdict}", publisher=phrases.publisher(fact_check))
