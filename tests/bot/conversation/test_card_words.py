"""What a card and its caption say."""

from dataclasses import astuple

import pytest

from tests.core.reports.samples import nearby
from tipline.bot.conversation.card_words import caption, compose_card
from tipline.bot.conversation.notices import phrase
from tipline.core.archive.library import read_library
from tipline.core.domain.verdict import Verdict
from tipline.core.reports.card.eligibility import NoCard
from tipline.core.text.catalogues import say
from tipline.core.text.detection import detect
from tipline.core.text.language import LANGUAGES

DESK_PAGE = "https://desk.example/verdicts/0123456789ab"


def composed(recent=False, **changes):
    return compose_card(nearby(**{"claim": "Lemons cure dengue"} | changes), Verdict.FALSE, "en", recent=recent)


def test_links_are_defanged_in_the_claim_and_the_reason():
    card = composed(url=DESK_PAGE, claim="Get it at https://gift.example/a?key=1", summary="gift.example is a fraud.")
    assert (card.claim, card.reason) == ("Get it at gift[.]example", "gift[.]example is a fraud.")


def test_a_publishers_headline_and_summary_stay_off_the_card_and_the_claim_out_of_the_caption():
    card = composed(title="Miracle cure found", summary="Miracle lemons heal in a day")
    assert "Miracle" not in str(astuple(card)) and "found it false" in card.reason
    assert "dengue" not in (text := caption(card, nearby())) and text.endswith(nearby().url)


@pytest.mark.parametrize("url", ["https://checks.example/" + "%E0%B6%85" * 120, "javascript:alert(1)"])
def test_a_link_that_is_too_long_or_not_a_page_is_left_out_of_the_caption(url):
    assert caption(composed(), nearby(url=url)).endswith("🙏")


def test_a_verdict_on_one_picture_or_one_day_says_so():
    media, recent = (say("en", f"card.limit.{name}") for name in ("media", "recent"))
    assert composed().limits == composed(recent=True, timeless=True).limits == ""
    assert composed(claim="This video shows a cat driving a bus").limits == media
    assert composed(url=DESK_PAGE, image="desk-0.jpg").limits == media
    assert composed(recent=True).limits == composed(claim="A tsunami will hit Galle tonight").limits == recent


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_library_claim_is_in_the_readers_language_and_said_to_be_our_words(language):
    entry = read_library()[0]
    card = compose_card(entry, entry.verdict, language, recent=False)
    assert detect(card.claim).language == language and card.reason == getattr(entry.note, language)
    assert "Tipline" in card.claim_label and "Tipline" in card.reason_label


def test_each_refusal_has_its_own_sentence():
    assert len({phrase("en", f"card.none.{why}") for why in NoCard}) == len(NoCard)
