"""A language model reads a message again when the learned matcher is not sure of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tipline.core.archive.keys import text_key
from tipline.core.claims.claim import Attitude, Claim
from tipline.core.claims.conflicts.polarity import opposite_polarity
from tipline.core.claims.differences import differences
from tipline.core.claims.restating import MESSAGE_CHARACTERS, Restated, restate
from tipline.core.claims.understanding import understand
from tipline.core.domain.entries import FactCheck
from tipline.core.judging.cues import cues
from tipline.core.matching.agreement import PASSAGE_CHARACTERS, aligned
from tipline.core.matching.matcher import COMPARED, Matcher, Matching
from tipline.core.matching.message import MOST_CLAIMS, distinct
from tipline.core.matching.relation import Neighbour, Relation
from tipline.core.matching.second_opinion import is_sure, opinions_on, with_opinion
from tipline.core.models.language_model import TrustedModel
from tipline.core.pipeline.state import CheckState
from tipline.core.safety.safeguards import localised

FEWEST_WORDS = 4


@dataclass(frozen=True)
class Rereader:
    matcher: Matcher
    model: TrustedModel | None

    def wants(self, state: CheckState) -> bool:
        """A picture's claims are tied to its words, so a message with attachments keeps the default reading."""
        text, screening = state.contents.cleaned.text, state.screening
        if self.model is None or state.contents.attachments.files or screening.unread or screening.danger:
            return False
        in_doubt = not all(map(is_sure, state.matchings)) if state.matchings else len(text.split()) >= FEWEST_WORDS
        return in_doubt and not cues("instruction", text)

    async def reread(self, state: CheckState) -> CheckState:
        if self.model is None or not self.wants(state):
            return state
        restated = await restate(self.model, state.contents.cleaned.text)
        screening = state.screening.reread(restated.harms) if restated else state.screening
        state = replace(state, language_model=self.model.name, screening=screening)
        if screening.danger:
            return state
        doubted, first = [one for one in state.matchings if not is_sure(one)], state
        # An accusation is recognised by the sender's own words, and must not be printed in others.
        if not screening.shows("accusation"):
            state, doubted = await self._restated(restated, state, doubted)
        compared = await self._compared(self.model, state.contents.cleaned.text, doubted)
        if compared is None:
            # With no second look at the message, a restated claim could borrow a verdict that is not the message's.
            return replace(first, fell_back=(*state.fell_back, "match"))
        ruled = [await self.matcher.ruled(one) for one in compared]
        claims, matched = distinct([*filter(is_sure, state.matchings), *ruled]), state.claims.matched
        left_out = matched.left_out + len(claims[MOST_CLAIMS:])
        reread = replace(state.claims, matched=replace(matched, claims=claims[:MOST_CLAIMS], left_out=left_out))
        return replace(state, claims=localised(reread, state.contents.attachments, screening))

    async def _restated(
        self, restated: Restated | None, state: CheckState, doubted: list[Matching]
    ) -> tuple[CheckState, list[Matching]]:
        message = state.contents.cleaned.text
        if restated is None or not restated.faithful or any(_reverses(claim, message) for claim in restated.claims):
            return replace(state, fell_back=("claims",)), doubted
        if not restated.claims:
            return state, [one for one in doubted if one.recognised]
        claims = restated.claims
        if len(claims) == 1 and any(one.claim.alert for one in state.matchings):
            claims = (replace(claims[0], alert=True, recent=True),)
        matched = replace(state.claims.matched, left_out=int(restated.incomplete))
        state = replace(state, claims=replace(state.claims, matched=matched))
        return state, [await self._candidates(claim, state.matchings) for claim in claims]

    async def _candidates(self, claim: Claim, before: Sequence[Matching]) -> Matching:
        """What comes close to the claim, to its English, or to the sender's own words. What the guards or the desk
        refused for those words stays refused, whatever the restatement leaves out."""
        own = await self.matcher.match(claim)
        english = [await self.matcher.match(understand(claim.english, "en"))] if claim.english else []
        refused = {url for one in before for url in await self.matcher.barred(text_key(one.claim.text))}
        guarded = [near for one in before for near in one.of(Relation.NEAR)]
        found = sorted(
            (near for one in (own, *english, *before) for near in one.neighbours), key=lambda one: -one.probability
        )
        once: dict[str, Neighbour] = {}
        for near in (*guarded, *found):
            if near.fact_check.url not in refused:
                once.setdefault(near.fact_check.url, near)
        return replace(own, neighbours=tuple(sorted(once.values(), key=lambda one: -one.probability)))

    async def _compared(self, model: TrustedModel, message: str, doubted: list[Matching]) -> list[Matching] | None:
        asked = [[near for near in one.neighbours if near.relation != Relation.NEAR][:COMPARED] for one in doubted]
        pairs = [
            (one.claim.text, near.fact_check.claim) for one, own in zip(doubted, asked, strict=True) for near in own
        ]
        if not pairs:
            return doubted
        if (opinions := await opinions_on(model, message, pairs)) is None:
            return None
        trust, given = await model.trust("same_claim"), iter(opinions)
        compared = []
        for one, own in zip(doubted, asked, strict=True):
            judged = {near.fact_check.url: with_opinion(one.claim, near, next(given), trust) for near in own}
            neighbours = [
                judged.get(near.fact_check.url) or with_opinion(one.claim, near, "different", trust)
                for near in one.neighbours
            ]
            compared.append(replace(one, neighbours=tuple(sorted(neighbours, key=lambda near: -near.probability))))
        return compared


def with_new_finds(reread: Matching, again: Matching, finds: Sequence[FactCheck]) -> Matching:
    """Matching `again` after research adds only what research found, so that it cannot undo the model's reading."""
    new = {one.url for one in finds} - {near.fact_check.url for near in reread.neighbours}
    neighbours = [*reread.neighbours, *(near for near in again.neighbours if near.fact_check.url in new)]
    return replace(again, neighbours=tuple(sorted(neighbours, key=lambda near: -near.probability)))


def _reverses(claim: Claim, message: str) -> bool:
    """Whether a restatement drops or adds a negation. "It is a lie that it works" may become "it does not work"."""
    whole = understand(message[:MESSAGE_CHARACTERS])
    said = aligned(whole, claim, PASSAGE_CHARACTERS)
    opposed = (Attitude.DENIES in (said.attitude, whole.attitude)) != (claim.attitude == Attitude.DENIES)
    return bool(differences(said, claim, (opposite_polarity,))) != opposed
