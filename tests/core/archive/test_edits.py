import datetime

from hypothesis import given
from hypothesis import strategies as st

from tipline.core.archive.edits import DeskRating, Edit, edit_towards, edited, scope_of
from tipline.core.archive.rating_words import unknown_rating_key, with_meaning
from tipline.core.archive.ratings import RATED
from tipline.core.domain.entries import FactCheck, Published
from tipline.core.domain.verdict import Verdict

CLAIMS = st.sampled_from(["Garlic cures dengue", "Garlic does not cure dengue", "El ajo cura el dengue"])
WORDINGS = st.lists(st.sampled_from(["Eat garlic against dengue", "සුදු ලූනු ඩෙංගු සුව කරයි", "ajo"]), unique=True)
SCOPES = st.sampled_from(["", "worldwide", "LK", "ES"])
RATINGS = st.none() | st.builds(
    DeskRating, verdict=st.sampled_from(RATED), desk=st.just("Our desk"), date=st.just(datetime.date(2025, 1, 2))
)
SOURCES = st.builds(
    FactCheck,
    url=st.just("https://checks.example/garlic"),
    claim=CLAIMS,
    rating=st.just("Their words"),
    verdict=st.none() | st.sampled_from(RATED),
    publisher=st.just("Lanka Checks"),
    summary=st.just("Their reason"),
    date=st.dates(),
    country=st.sampled_from([None, "LK"]),
    wordings=WORDINGS.map(tuple),
)
CHECK = FactCheck(url="https://checks.example/a", claim="A claim", rating="Bunk", verdict=None, publisher="P")


@given(SOURCES, CLAIMS, RATINGS, SCOPES, WORDINGS)
def test_an_edit_gives_what_was_asked_and_never_makes_a_check_newer(source, claim, rating, scope, wordings):
    edit = edit_towards(source, claim, rating, scope, wordings)
    check = edited(source, edit and Edit.model_validate_json(edit.model_dump_json()))
    assert (check.claim, scope_of(check), {*check.wordings}) == (claim, scope, {*wordings})
    assert (check.verdict, check.date) == (rating.verdict if rating else source.verdict, source.date)
    assert edit_towards(source, source.claim, None, scope_of(source), source.wordings) is None


@given(SOURCES, SOURCES, CLAIMS, RATINGS, WORDINGS)
def test_whatever_the_source_says_later_each_rating_stays_with_its_own_claim_and_author(
    source, later, claim, rating, wordings
):
    edit = edit_towards(source, claim, rating, "ES", wordings)
    check = edited(later, edit)
    assert check.country == "ES"
    if rating:
        assert (check.claim, check.verdict, check.publisher) == (claim, rating.verdict, "Our desk")
        assert "Their" not in check.model_dump_json() and "not from Lanka Checks" in check.note.en
    elif later.claim == source.claim:
        assert (check.claim, check.verdict, check.publisher) == (claim, later.verdict, "Lanka Checks")
    elif edit.claim or edit.added_wordings:
        assert (check.claim, check.verdict) == (claim, source.verdict if later.verdict == source.verdict else None)
    else:
        assert (check.claim, check.verdict) == (later.claim, later.verdict)


def test_a_score_and_a_claim_in_doubt_have_no_rating_words_to_map():
    in_doubt = Published(claim="No, a claim", verdict=None, read_by=None)
    others = [{"rating": "3/5"}, {"as_published": in_doubt}, {"verdict": Verdict.FALSE}]
    assert unknown_rating_key(CHECK) and not any(unknown_rating_key(CHECK.model_copy(update=one)) for one in others)


def test_a_claim_read_out_of_a_denial_is_not_made_true_by_a_rating_of_that_denial():
    read = CHECK.model_copy(update={"as_published": Published(claim="No, a claim", verdict=None, read_by="rule")})
    assert [with_meaning(read, one).verdict for one in (Verdict.TRUE, Verdict.FALSE)] == [None, Verdict.FALSE]
