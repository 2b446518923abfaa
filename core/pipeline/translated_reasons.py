"""Adds the stored translation of a publisher's reason to their verdict. The language model is never asked here."""

from collections.abc import Sequence

from tipline.core.archive.model_texts import ModelTexts
from tipline.core.domain.check import EXPLANATION_WORDS, ClaimCheck
from tipline.core.matching.desk_verdicts import without_desks_reason
from tipline.core.matching.matcher import Matching
from tipline.core.text.catalogues import say
from tipline.core.text.display import unbracketed


async def with_translated_reason(check: ClaimCheck, matchings: Sequence[Matching], texts: ModelTexts) -> ClaimCheck:
    """A check that a review rule has changed gets none, since the reason may no longer fit it."""
    if not (check.reviewed and check.sources) or check.rules_fired:
        return check
    matched = {one.fact_check.url: one.fact_check for matching in matchings for one in matching.recognised}
    cited = matched.get(check.sources[0].url)
    translation = await texts.translation(cited, check.language) if cited else ""
    if not translation:
        return check
    labelled = say(check.language, "match.translation", text=unbracketed(translation))
    explanation = f"{without_desks_reason(check.explanation, check.language)} {labelled}"
    # Whole or not at all: its first half may only repeat the rumour.
    fits = len(explanation.split()) <= EXPLANATION_WORDS
    return check.model_copy(update={"explanation": explanation}) if fits else check
