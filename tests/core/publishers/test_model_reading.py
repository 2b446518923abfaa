import pytest

from tipline.assembly.ratings import load_ratings
from tipline.core.domain.entries import Article
from tipline.core.publishers.model_reading import PostRating, checked_reading

CLAIM, RULING = "Garlic water cures dengue", "The message is false."
POST = Article(
    url="https://desk.example/garlic",
    title="Garlic water does not cure dengue",
    text=f"A message says that garlic water cures dengue, and adds “Doctors never test garlic”.\n{RULING}",
    tier=1,
)


def checked(**answer):
    answer = {"claim": CLAIM, "words": RULING, "verdict": "false"} | answer
    return checked_reading(POST, PostRating(**answer), load_ratings())


@pytest.mark.parametrize("claim", [CLAIM, "Doctors never test garlic"])
def test_a_reading_keeps_its_quote_and_is_never_shown_as_the_publishers_words(claim):
    check = checked(claim=claim)
    assert (check.claim, check.verdict, check.summary) == (claim, "false", RULING)
    assert check.rating_inferred and check.claim_model_written and check.as_published.read_by == "model"


@pytest.mark.parametrize(
    "answer",
    [
        {"verdict": "none"},
        {"verdict": "true"},
        {"verdict": "true", "words": "A message says that garlic water cures dengue"},
        {"verdict": "misleading", "words": "false"},
        {"words": "We rate it false."},
        {"words": ""},
        {"words": "A message says"},
        {"claim": POST.title},
        {"claim": "Does garlic water cure dengue?"},
        {"claim": "Garlic water cures dengue in 3 days"},
        {"claim": "Garlic"},
    ],
)
def test_a_reading_that_the_post_does_not_bear_out_is_refused(answer):
    assert checked(**answer) is None
