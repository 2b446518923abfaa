"""The review rules. What matching and research found is set here, so no model is needed."""

from dataclasses import replace
from datetime import date

import pytest

from tests.core.reports.samples import debunked, nearby, source
from tipline.core.claims.understanding import understand
from tipline.core.domain.check import Decider, Path
from tipline.core.domain.evidence import Stance
from tipline.core.domain.media_results import PictureCheck
from tipline.core.domain.message import Message
from tipline.core.domain.verdict import Verdict
from tipline.core.image_verification.attachment_contents import AttachmentContents
from tipline.core.image_verification.claims import MessageClaims
from tipline.core.image_verification.origin import Origin, OriginComparison
from tipline.core.image_verification.verdict_rules import CaptionFindings, Provenance
from tipline.core.matching.matcher import Matching
from tipline.core.matching.message import MatchedMessage
from tipline.core.matching.relation import Neighbour, Relation
from tipline.core.pipeline.conclusion import conclude
from tipline.core.pipeline.review import RULES, JudgedClaim, review_claims, unchecked_parts
from tipline.core.pipeline.state import CheckRequest, CheckState, MessageContents
from tipline.core.safety.brakes import Brake
from tipline.core.safety.screening import Screening
from tipline.core.text.cleaning import clean

TEXT = "All schools will close tomorrow"
AUTOMATIC = Decider(kind="automatic", date=date(2026, 3, 10))
RESEARCHED = debunked(
    claim=TEXT,
    verdict=Verdict.TRUE,
    path=Path.AGENTIC,
    match=None,
    decided_by=AUTOMATIC,
    sources=(source(url="https://news.example.mx/schools", stance=Stance.SUPPORTS),),
)
FACT_CHECK = nearby()
PUBLISHED = debunked(claim=TEXT, match=FACT_CHECK.url, related=(FACT_CHECK,))
PAUSED = (Brake(topic="schools"),)


def judged(check=RESEARCHED, *, checked=None, probability=0.95, **caption):
    same = (Neighbour(FACT_CHECK, understand(checked), Relation.SAME, probability),) if checked else ()
    return JudgedClaim(check, Matching(understand(TEXT), neighbours=same), CaptionFindings(**caption))


def state_of(claim, **screening):
    cleaned, matchings = clean(TEXT), (claim.matching,)
    return CheckState(
        CheckRequest(Message(TEXT), match_only=False, offline=True),
        MessageContents(cleaned, AttachmentContents(), "en"),
        Screening(**screening),
        MessageClaims(MatchedMessage(matchings), captions=matchings if claim.caption != CaptionFindings() else ()),
        (0, 0),
    )


def reviewed(claim, **screening):
    (check,) = review_claims(state_of(claim, **screening), [claim])
    return check


def test_an_open_claim_gets_a_quote_unless_a_rule_fired_or_someone_is_accused():
    def reason(quote="It was finished in April.", **screening):
        sources = (source(quote=quote, stance=Stance.CONTEXT),)
        check = RESEARCHED.model_copy(update={"verdict": Verdict.UNVERIFIED, "sources": sources})
        claim = JudgedClaim(check, Matching(understand("The bridge was built by a Dutch firm")), CaptionFindings())
        return review_claims(state_of(claim, **screening), [claim])[0].explanation

    assert "“It was finished in April.” [1]" in reason()
    assert "April" not in reason(brakes=(Brake(topic="bridge"),))
    assert "April" not in reason(chances={"accusation": 0.9})
    theft = "Nimal Perera stole the school's money."
    assert "Perera" not in reason(theft, accusations={theft})


def case(rule):
    """A claim and a screening on which only this rule fires."""
    elsewhere = Provenance(FACT_CHECK, Origin(published=FACT_CHECK.date), OriginComparison(date="tomorrow"))
    of_another_photo = judged(PUBLISHED, checked="This photo shows a closed school", checked_picture_held=True)
    notice = FACT_CHECK.model_copy(update={"claim": "Schools answer on 011 200 0456", "verdict": Verdict.TRUE})
    same = Neighbour(notice, understand(notice.claim), Relation.SAME, 0.95)
    swapped = Matching(understand("Schools answer on 011 200 0999"), neighbours=(same,))
    return {
        "picture_origin": (judged(provenance=elsewhere), {}),
        "picture_analyses": (judged(analyses=PictureCheck(support=0.1)), {}),
        "picture_unplaced": (judged(leading=True), {}),
        "picture_fact_check": (of_another_photo, {}),
        "brake": (judged(), {"brakes": PAUSED}),
        "unsupported_language": (judged(), {"unread": "other"}),
        "unsupported_language, unsure match": (judged(PUBLISHED, checked=TEXT, probability=0.7), {"unread": "other"}),
        "foreign_sources": (judged(), {"country": "LK"}),
        "other_address": (JudgedClaim(RESEARCHED, swapped, CaptionFindings()), {}),
        "accusation": (judged(), {"accusations": {TEXT}}),
    }[rule]


@pytest.mark.parametrize("rule", [rule.__name__ for rule in RULES])
def test_each_rule_records_its_name_when_it_changes_a_check(rule):
    claim, screening = case(rule)
    assert reviewed(claim, **screening).rules_fired == (rule,)


@pytest.mark.parametrize(
    ("check", "screening"),
    [(RESEARCHED, {}), (RESEARCHED, {"brakes": (Brake(topic="vaccines"),)}), (PUBLISHED, {"brakes": PAUSED})],
    ids=["no rule applies", "a brake on another topic", "a brake spares a publisher's verdict"],
)
def test_a_rule_that_changes_nothing_is_not_recorded(check, screening):
    after = reviewed(judged(check), **screening)
    assert (after.rules_fired, after.verdict, after.explanation) == ((), check.verdict, check.explanation)


def test_rules_are_recorded_in_order_and_each_sees_what_the_last_left():
    # The brake leaves no verdict for `foreign_sources` to withdraw.
    after = reviewed(judged(leading=True), brakes=PAUSED, country="LK")
    assert after.rules_fired == ("picture_unplaced", "brake")


def test_the_whole_check_names_its_claims_rules_and_then_why_it_is_not_true():
    claim = judged(leading=True)
    state = replace(state_of(claim), unread_links=("https://news.example/gone",))
    check = conclude(review_claims(state, [claim]), "en", 0, unchecked=unchecked_parts(state, [claim]))
    assert (check.verdict, check.rules_fired) == (Verdict.UNVERIFIED, ("picture_unplaced", "unread_link"))
    assert (check.claims[0].verdict, check.claims[0].rules_fired) == (Verdict.TRUE, ("picture_unplaced",))


@pytest.mark.parametrize(
    ("rule", "also_hides"),
    [
        ("picture_analyses", set()),
        ("picture_fact_check", set()),
        ("brake", set()),
        ("unsupported_language", set()),
        ("unsupported_language, unsure match", {"claim"}),
        ("foreign_sources", set()),
        ("accusation", {"claim", "accusation", "sources"}),
    ],
)
def test_every_rule_withdraws_a_verdict_by_clearing_the_same_fields(rule, also_hides):
    claim, screening = case(rule)
    before, after = claim.check, reviewed(claim, **screening)
    expected = before.model_copy(
        update={
            "verdict": Verdict.UNVERIFIED,
            "reliability": 0.0,
            "sources": tuple(one.model_copy(update={"stance": Stance.CONTEXT}) for one in before.sources),
            "decided_by": None if before.reviewed else AUTOMATIC,
        }
    )
    own = {"explanation", "rules_fired", "warning"} | also_hides
    assert after.model_dump(exclude=own) == expected.model_dump(exclude=own)
    assert after.explanation not in ("", before.explanation)
    assert all(one.stance == Stance.CONTEXT for one in after.sources)
