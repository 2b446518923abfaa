"""A fact-check that is likely, but not sure, to be of a claim: the one that its sender is asked about."""

from dataclasses import replace
from datetime import date, timedelta

from tipline.core.domain.check import QUESTION_DAYS, ClaimCheck, SuggestionScope
from tipline.core.domain.verdict import Verdict
from tipline.core.matching.matcher import Matching
from tipline.core.matching.relation import Relation
from tipline.core.matching.verdict_reuse import reuse_verdict
from tipline.core.reports.notes import library_wording


def as_if_confirmed(matching: Matching) -> Matching:
    """Only the likely neighbours, each taken as a match, so that the rules for matches can be put to them."""
    likely = [] if matching.recognised else matching.of(Relation.LIKELY)
    return replace(matching, neighbours=tuple(replace(one, relation=Relation.SAME) for one in likely))


def with_suggestion(check: ClaimCheck, confirmed: Matching, today: date) -> ClaimCheck:
    """`confirmed` comes from `as_if_confirmed`. The verdict and `match` stay as they are."""
    usable = [one for one in confirmed.of(Relation.SAME) if one.fact_check.lends]
    if check.verdict != Verdict.UNVERIFIED or check.match or not (check.claim and usable):
        return check
    likeliest = usable[0]
    alone = replace(confirmed, neighbours=(likeliest,))
    days = (today + timedelta(days=ahead) for ahead in range(QUESTION_DAYS + 1))
    scope = SuggestionScope(
        about_media=likeliest.checked.about_media,
        stale_from=next((day for day in days if reuse_verdict(alone, check.language, day) is None), None),
    )
    wording = library_wording(check.language, likeliest.fact_check)
    return check.model_copy(
        update={"suggestion": likeliest.fact_check, "suggestion_scope": scope, "suggestion_wording": wording}
    )
