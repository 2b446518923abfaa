"""The safety rules, grouped by the pipeline step that applies them."""

import asyncio
import datetime
from collections.abc import Sequence
from dataclasses import dataclass, replace

from tipline.core.domain.caution import HARMS
from tipline.core.domain.check import Check
from tipline.core.domain.message import Message
from tipline.core.domain.verdict import Verdict
from tipline.core.image_verification.attachment_contents import AttachmentContents
from tipline.core.image_verification.claims import MessageClaims
from tipline.core.matching.matcher import Matching
from tipline.core.safety import cautions
from tipline.core.safety.accusation_replies import without_attachments_words
from tipline.core.safety.brakes import Brake, in_force
from tipline.core.safety.country_scope import scope_to_country
from tipline.core.safety.harm_advice import harm_cautions, victims_advice
from tipline.core.safety.helplines import Helplines, only_saying
from tipline.core.safety.screening import SURE, Screening, screen, sentence_by_sentence
from tipline.core.safety.triage import Triage
from tipline.core.safety.warnings import as_alert, with_listed_warnings
from tipline.core.safety.who_would_know import who_would_know
from tipline.core.storage.database import Database
from tipline.core.text.catalogues import say
from tipline.core.text.cleaning import Cleaned, clean
from tipline.core.text.language import Language


@dataclass(frozen=True)
class Safeguards:
    help: Helplines
    triage: Triage
    database: Database

    async def warm_up(self) -> None:
        """Compiles the cues and loads the triage now, rather than on first use."""
        message = Message("Look at this: the mayor stole a free prize from www.example.org")
        await asyncio.to_thread(self.help.if_needed, message)
        await self.screen(message, clean(message.text), AttachmentContents())

    async def screen(self, message: Message, cleaned: Cleaned, sent: AttachmentContents) -> Screening:
        found = await asyncio.to_thread(
            screen, self.triage, cleaned, sent.shown, sent.heard, has_files=bool(message.attachments)
        )
        return replace(found, country=message.country or self.help.country, brakes=await self.brakes())

    async def brakes(self) -> tuple[Brake, ...]:
        async with self.database.reading() as connection:
            return tuple(active.brake for active in await in_force(connection))

    def help_instead(self, screening: Screening, claims: MessageClaims, language: Language) -> Check | None:
        """Returns the reply to someone who is surely in danger, or has fallen for a scam. It holds none of their
        words. A known rumour that only reads that way is checked as usual, under a caution."""
        if any(one.recognised for one in claims.matched.claims):
            return None
        if (danger := screening.danger) and screening.shows(danger, SURE):
            return only_saying(self.help.directory.help(danger, language, screening.country), language, "danger")
        if screening.shows("victim", SURE) and not danger:
            return only_saying(victims_advice(language, self.help.directory, screening.country), language, "scam")
        return None

    def declined(
        self, screening: Screening, claims: MessageClaims, sent: AttachmentContents, language: Language
    ) -> Check | None:
        """Returns the reply for a message that is not checked: an unsupported language, or text that needs its
        missing picture. None for any other."""
        known = any(one.recognised for one in claims.matched.claims)
        if screening.unread and not (sent.files or known):
            check = only_saying(cautions.which_languages(screening, language), language, "language", Verdict.UNVERIFIED)
        elif screening.only_points and not known:
            check = only_saying(say(language, "safety.picture"), language, "picture")
        else:
            return None
        said = (*harm_cautions(screening, language, self.help.directory), *cautions.of_links(screening, language))
        return check.model_copy(update={"candidates": claims.matched.candidates[:5], "cautions": said})

    async def before_vouching(self, screening: Screening, text: str) -> Screening:
        """A closer look at a message that is about to be called true."""
        return await asyncio.to_thread(sentence_by_sentence, screening, self.triage, text)

    async def with_accusations(self, screening: Screening, texts: Sequence[str]) -> Screening:
        return replace(screening, accusations=await asyncio.to_thread(self.triage.accusations, texts))

    def cautioned(self, screening: Screening, check: Check, matchings: Sequence[Matching] = ()) -> Check:
        claims, directory = [one.claim for one in matchings], self.help.directory
        harms = harm_cautions(screening, check.language, directory)
        harmful = any(one.kind in HARMS for one in harms)
        said = (
            *harms,
            *cautions.of_notices(screening, claims, check.language),
            *cautions.of_links(screening, check.language),
            # What may be a scam is never said to be perhaps real.
            *([] if harmful else cautions.of_warnings(screening, check, claims, directory, _today())),
            *cautions.of_what_was_not_read(screening, check, claims),
        )
        accuses = any(claim.accusation for claim in check.claims)
        withheld = "accusation" if accuses else None
        check = check.model_copy(
            update={"cautions": said, "withheld": withheld, "only_mentions": screening.only_mentions(claims)}
        )
        body = who_would_know(check, claims, directory, screening.country)
        check = check.model_copy(update={"who_would_know": body})
        if accuses or screening.hide_attachments:
            check = without_attachments_words(check)
        return cautions.without_addresses(check) if screening.scam or screening.private_links else check


def localised(claims: MessageClaims, sent: AttachmentContents, screening: Screening) -> MessageClaims:
    """Keeps the fact-checks of other countries, and old ones of a warning, from lending their verdicts."""
    pictured = {fact_check.url for _, fact_check in sent.checked}
    # With several claims, the triage does not say which one warns.
    warns = screening.shows("warning", SURE) and len(claims.matched.claims) == 1

    def marked(matching: Matching) -> Matching:
        matching = with_listed_warnings(matching, _today())
        return replace(matching, claim=as_alert(matching.claim)) if warns else matching

    def placed(matchings: Sequence[Matching]) -> tuple[Matching, ...]:
        each = (one if one in claims.pictured else marked(one) for one in matchings)
        return tuple(scope_to_country(one, screening.country, pictured) for one in each)

    matched = replace(claims.matched, claims=placed(claims.matched.claims))
    return replace(claims, matched=matched, captions=placed(claims.captions), pictured=placed(claims.pictured))


def _today() -> datetime.date:
    return datetime.datetime.now(datetime.UTC).date()
