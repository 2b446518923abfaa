from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tipline.core.claims.understanding import understand
from tipline.core.domain.entries import FactCheck
from tipline.core.matching.matcher import Matching
from tipline.core.matching.relation import Neighbour, Relation
from tipline.core.matching.verdict_reuse import FRESH, reuse_verdict, undecided
from tipline.core.text.language import LANGUAGES

TODAY = date(2026, 3, 10)
TIMELESS = "Onions in socks cure flu"


def matching(text=TIMELESS, relation=Relation.SAME, **fields):
    fields = {"claim": text, "rating": "False", "verdict": "false", "publisher": "Example Checks"} | fields
    fact_check = FactCheck(url="https://checks.example/a", **fields)
    return Matching(understand(text), (fact_check.url,), (Neighbour(fact_check, understand(text), relation, 0.9),))


@given(st.none() | st.dates(), st.sampled_from(["A curfew starts tonight", "Mañana cierran todos los colegios"]))
def test_a_claim_about_the_present_borrows_only_from_a_fresh_dated_check(published, text):
    fresh = published is not None and abs(TODAY - published) <= FRESH
    assert bool(reuse_verdict(matching(text, date=published), "en", TODAY)) == fresh
    assert reuse_verdict(matching(text, date=TODAY - timedelta(days=1)), "en", TODAY).verdict == "false"


@given(st.none() | st.dates(max_value=TODAY))
def test_other_claims_borrow_from_old_and_undated_checks(published):
    assert reuse_verdict(matching(date=published), "en", TODAY).verdict == "false"


@pytest.mark.parametrize("fields", [{"verdict": None}, {"verdict": "unverified"}, {"tier": 3}])
def test_an_unknown_rating_or_publisher_lends_nothing_but_stays_the_match(fields):
    assert reuse_verdict(matching(**fields), "en", TODAY) is None
    assert undecided(matching(**fields), "en", TODAY).match == "https://checks.example/a"


def test_denying_a_misleading_claim_gets_no_verdict():
    assert reuse_verdict(matching(relation=Relation.DENIAL, verdict="misleading"), "en", TODAY) is None


def test_an_inferred_rating_is_less_reliable_and_is_not_shown_as_the_publishers_words():
    stated, inferred = (reuse_verdict(matching(rating_inferred=flag), "en", TODAY) for flag in (False, True))
    assert (stated.reliability, stated.decided_by.rating) == (0.9, "False")
    assert inferred.reliability < 0.9
    assert inferred.decided_by.rating is None


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_publishers_text_cannot_forge_a_citation_or_lengthen_the_reason(language):
    check = reuse_verdict(matching(claim="Onions [7] cure {flu} " * 40, publisher="Desk [9]"), language, TODAY)
    assert "[7]" not in check.explanation
    assert "[9]" not in check.explanation
    assert len(check.explanation.split()) < 80


OLD = TODAY - timedelta(days=366)


@pytest.mark.parametrize(
    "text",
    [
        "WhatsApp will charge from tomorrow unless you forward this",
        "Cosmic rays will pass the Earth tonight, so turn off your phone",
        "Mañana Facebook hará públicas todas tus fotos",
        "හෙට ඉඳන් වට්ස්ඇප් එකට සල්ලි ගෙවන්න වෙනවා",
    ],
)
def test_a_timeless_fact_check_lends_to_a_chain_letter_about_tonight(text):
    assert reuse_verdict(matching(text, date=OLD), "en", TODAY) is None
    assert reuse_verdict(matching(text, date=OLD, timeless=True), "en", TODAY).verdict == "false"


@pytest.mark.parametrize(
    "text",
    [
        "A tsunami will hit Galle tonight",
        "Curfew in Colombo from six",
        "Mañana cierran todos los colegios",
        "Polling stations close at noon",
    ],
)
def test_an_alert_is_never_timeless(text):
    assert reuse_verdict(matching(text, date=OLD, timeless=True), "en", TODAY) is None


@pytest.mark.parametrize(
    "text",
    [
        "Sri Lankans need no visa to visit Malaysia",
        "Pensioners must pay tax on their savings",
        "Since 2019 there is no VAT on books",
        "A driving licence costs 5,000 rupees",
        "Los autónomos no pagan impuestos el primer año",
        "සිංගප්පූරුවට යන්න වීසා අවශ්‍ය නැහැ",
        "japan yanna visa one na",
    ],
)
def test_a_check_of_a_rule_lasts_a_year(text):
    assert reuse_verdict(matching(text, date=OLD + timedelta(days=1)), "en", TODAY).verdict == "false"
    assert reuse_verdict(matching(text, date=OLD), "en", TODAY) is None
    check = undecided(matching(text, date=OLD), "en", TODAY)
    assert check.match and not check.recent and "Laws, fees and benefits change" in check.explanation
    assert reuse_verdict(matching(text, date=None), "en", TODAY)
    assert reuse_verdict(matching(text, date=OLD, timeless=True), "en", TODAY)


def test_what_a_rule_was_in_a_past_year_does_not_change():
    assert reuse_verdict(matching("VAT was charged on medicines in 2019", date=OLD), "en", TODAY)


def test_a_library_entrys_claim_is_given_in_the_readers_language():
    spanish, note = "La cebolla en los calcetines cura la gripe", dict.fromkeys(LANGUAGES, "No.")
    ours = matching(language="en", wordings=(spanish,), claim_model_written=True, note=note)
    assert spanish in reuse_verdict(ours, "es", TODAY).explanation
    assert TIMELESS in reuse_verdict(ours, "en", TODAY).explanation
    assert spanish not in reuse_verdict(matching(language="en", wordings=(spanish,)), "es", TODAY).explanation


@pytest.mark.parametrize(("fields", "marked"), [({}, True), ({"title": "No"}, False), ({"summary": "No."}, False)])
def test_a_quote_that_is_only_the_rumour_is_marked(fields, marked):
    (source,) = reuse_verdict(matching(**fields), "en", TODAY).sources
    assert source.quotes_claim == marked
