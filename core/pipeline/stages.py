"""What each stage of the method does. `checker.py` runs them in order."""

import asyncio
import datetime
from collections.abc import Sequence
from dataclasses import dataclass, replace

from tipline.core.archive.model_texts import ModelTexts
from tipline.core.archive.store import Archive
from tipline.core.domain.check import Check, ClaimCheck, Path
from tipline.core.domain.message import Message
from tipline.core.domain.verdict import Verdict
from tipline.core.image_verification.claims import ClaimTexts, MessageClaims, claim_texts, match_texts
from tipline.core.image_verification.lazy_verifier import LazyImageVerifier
from tipline.core.matching.matcher import Matcher, Matching
from tipline.core.matching.verdict_reuse import forwarded_fact_check, undecided
from tipline.core.pipeline.conclusion import conclude, researched, with_suggestions
from tipline.core.pipeline.follow_ups import as_follow_up
from tipline.core.pipeline.linked_pages import fact_check_at, with_linked_pages
from tipline.core.pipeline.lone_addresses import answer_lone_address
from tipline.core.pipeline.rereading import Rereader, with_new_finds
from tipline.core.pipeline.review import JudgedClaim, may_accuse, review_claims, unchecked_parts, with_address_caution
from tipline.core.pipeline.state import CheckState, MessageContents
from tipline.core.pipeline.topics import answer_topic
from tipline.core.pipeline.translated_reasons import with_translated_reason
from tipline.core.research.finding import Finding
from tipline.core.research.researcher import Researcher
from tipline.core.safety.country_scope import scope_to_country
from tipline.core.safety.cues import compile_cues
from tipline.core.safety.links import defanged
from tipline.core.safety.safeguards import Safeguards, localised
from tipline.core.safety.screening import Screening
from tipline.core.safety.warnings import with_listed_warnings
from tipline.core.statistics.lookup import Statistics
from tipline.core.text.catalogues import say
from tipline.core.text.cleaning import clean
from tipline.core.text.detection import detect
from tipline.core.text.masking import handles_in
from tipline.core.web.links import LinkReader


@dataclass(frozen=True)
class ResearchedClaim:
    matching: Matching
    """With any fact-checks that research found."""
    finding: Finding | None = None
    """None where no research was needed, or wanted."""


@dataclass(frozen=True)
class Stages:
    archive: Archive
    attachments: LazyImageVerifier
    safeguards: Safeguards
    matcher: Matcher
    links: LinkReader
    statistics: Statistics
    researcher: Researcher
    rereader: Rereader
    model_texts: ModelTexts | None
    """None without a language model."""

    async def read(self, message: Message) -> MessageContents:
        """Cleans the text, reads or hears the attachments, and picks the language of the reply."""
        cleaned, attachments = clean(message.text), await self.attachments.read(message, self.matcher)
        words = cleaned.text if any(map(str.isalpha, cleaned.text)) else attachments.prose
        fallback = message.usual_language if message.attachments else "en"
        return MessageContents(
            cleaned, attachments, message.language or (detect(words).language if words else fallback)
        )

    async def triage(self, message: Message, contents: MessageContents) -> Screening:
        """Looks for emergencies, scams, harmful advice, accusations, warnings and languages that we cannot read."""
        return await self.safeguards.screen(message, contents.cleaned, contents.attachments)

    def claims(self, contents: MessageContents) -> ClaimTexts:
        """Finds the checkable statements in what was typed, shown and said."""
        return claim_texts(contents.cleaned.text, contents.attachments)

    async def match(
        self, claims: ClaimTexts, contents: MessageContents, screening: Screening, today: datetime.date
    ) -> MessageClaims:
        """Looks each claim up in the archive."""
        matched = await match_texts(claims, contents.cleaned.links, contents.attachments, self.matcher, today)
        return localised(matched, contents.attachments, screening)

    async def reread(self, state: CheckState) -> CheckState:
        """Lets a language model restate and compare the claims that matching left in doubt."""
        return await self.rereader.reread(state)

    async def research(self, state: CheckState) -> tuple[CheckState, list[ResearchedClaim]]:
        """Reads the forwarded pages, and gathers evidence on each claim that no fact-check settles."""
        if state.needs_links:
            state = await with_linked_pages(state, self.links, self.matcher)
        return state, await asyncio.gather(*(self._research(state, matching) for matching in state.matchings))

    async def judge(self, state: CheckState, claims: Sequence[ResearchedClaim]) -> tuple[CheckState, list[JudgedClaim]]:
        """Gives each claim a publisher's verdict or that of the evidence, and compares pictures with captions."""
        checks, request = [_with_models_part(state, _verdict(state, claim)) for claim in claims], state.request
        pages = [page for claim in claims if claim.finding for page in claim.finding.pages]
        attachments, captions = await self.attachments.examine(
            state.contents.attachments,
            state.claims,
            checks,
            pages,
            request.today,
            analyse=state.needs_research and not state.stops_at_matching,
            offline=request.offline,
        )
        state = replace(state, contents=replace(state.contents, attachments=attachments))
        # A picture's claims are known by their first matching. The others take in what research found.
        pictures = (*state.claims.captions, *state.claims.pictured)
        matchings = [one if one in pictures else new.matching for one, new in zip(state.matchings, claims, strict=True)]
        return state, [*map(JudgedClaim, checks, matchings, captions)]

    async def review(self, state: CheckState, claims: Sequence[JudgedClaim]) -> Check:
        """Applies every rule that may lower a verdict, then puts the check together with its cautions."""
        if any(claim.check.verdict == Verdict.TRUE for claim in claims):
            text = state.contents.cleaned.text
            state = replace(state, screening=await self.safeguards.before_vouching(state.screening, text))
        texts = may_accuse(state, claims)
        state = replace(state, screening=await self.safeguards.with_accusations(state.screening, texts))
        checks = await asyncio.to_thread(review_claims, state, claims)
        checks = with_suggestions(checks, [claim.matching for claim in claims], state)
        if self.model_texts:
            checks = [await with_translated_reason(check, state.matchings, self.model_texts) for check in checks]
        unchecked, language = unchecked_parts(state, claims), state.contents.language
        check = conclude(checks, language, state.request.started, state.claims.matched, state.unread_links, unchecked)
        check = await self.attachments.attach(check, state.contents.attachments)
        check = check.model_copy(update={"handles": handles_in(state.request.message.text)})
        check = with_address_caution(self.safeguards.cautioned(state.screening, check, state.matchings))
        is_scam = state.screening.scam and not check.withheld
        return check.model_copy(update={"scam_text": defanged(state.request.message.text)}) if is_scam else check

    def help_instead(self, state: CheckState) -> Check | None:
        """The answer to someone who needs help, and no check."""
        heard = state.contents.attachments.heard
        plain = heard and self.safeguards.help.if_needed(state.request.message, clean(heard))
        return plain or self.safeguards.help_instead(state.screening, state.claims, state.contents.language)

    async def answer_unchecked(self, state: CheckState) -> Check | None:
        """The answer to a call for help, a follow-up, the bare address of a fact-check that we hold, a
        declined message, or a topic."""
        contents, request = state.contents, state.request
        if spoken_to := self.help_instead(state) or await as_follow_up(state, self.safeguards.triage.encoder):
            return spoken_to
        if held := None if state.matchings else await fact_check_at(contents.cleaned.links, self.archive):
            found = forwarded_fact_check(held, contents.language)
            unchecked = ("unread_link",) if len(contents.cleaned.links) > 1 else ()
            check = conclude([found], contents.language, request.started, unchecked=unchecked)
            return self.safeguards.cautioned(state.screening, check)
        if named := await answer_lone_address(state, self.archive):
            return self.safeguards.cautioned(state.screening, named)
        declined = self.safeguards.declined(state.screening, state.claims, contents.attachments, contents.language)
        if declined is None and (listed := await answer_topic(state, self.archive)):
            return self.safeguards.cautioned(state.screening, listed)
        return declined

    async def warm_up_research(self) -> None:
        await asyncio.to_thread(compile_cues)
        await self.researcher.warm_up()

    async def _research(self, state: CheckState, matching: Matching) -> ResearchedClaim:
        if state.stops_at_matching or state.published_answer(matching):
            return ResearchedClaim(matching)
        finding = await self._evidence(state, matching)
        if finding.fact_checks:
            again = await self.matcher.ruled(await self.matcher.match(matching.claim, live=finding.fact_checks))
            matching = with_new_finds(matching, again, finding.fact_checks) if state.language_model else again
            matching = scope_to_country(with_listed_warnings(matching, state.request.today), state.screening.country)
        return ResearchedClaim(matching, finding)

    async def _evidence(self, state: CheckState, matching: Matching) -> Finding:
        """Official statistics first; where they do not decide, the archive and the web as well."""
        language, offline = state.contents.language, state.request.offline
        official = None if offline else await self.statistics.look_up(matching.claim, language, state.screening.country)
        if official and official.verdict.decided:
            return official
        context = [neighbour.fact_check for neighbour in matching.neighbours]
        found = await self.researcher.research(
            matching.claim, language=language, context=context, forwarded=state.contents.cleaned.links, offline=offline
        )
        if official is None:
            return found
        first, second = (found, official) if found.verdict.decided else (official, found)
        evidence = first.evidence + second.evidence
        return replace(first, evidence=evidence, method=found.method, fact_checks=found.fact_checks, pages=found.pages)


def _with_models_part(state: CheckState, check: ClaimCheck) -> ClaimCheck:
    method = check.method
    read = {
        "language_model": method.language_model or state.language_model,
        "fell_back": state.fell_back + method.fell_back,
    }
    return check.model_copy(update={"method": method.model_copy(update=read)})


def _verdict(state: CheckState, claim: ResearchedClaim) -> ClaimCheck:
    matching, finding, language = claim.matching, claim.finding, state.contents.language
    if published := state.published_answer(matching):
        if finding is None:
            return published
        method = finding.method.model_copy(update=published.method.model_dump(include={"same_claim_probability"}))
        return published.model_copy(update={"path": Path.AGENTIC, "method": method})
    check = undecided(matching, language, state.request.today)
    if finding:
        return researched(check, matching.claim, finding)
    return check.model_copy(update={"path": Path.NONE, "explanation": check.explanation or say(language, "match.none")})
