"""Which checks get a card, and how it looks: whole, as a thumbnail, and cropped."""

from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from rapidfuzz import fuzz
from reportlab.lib.colors import Whiter

from tests.core.reports.pages import ocr
from tests.core.reports.samples import WORDS, check_of, confirmed, debunked, every_kind, open_alert
from tipline.core.domain.verdict import Verdict
from tipline.core.reports.card.eligibility import NoCard, card_claim
from tipline.core.reports.card.picture import BANNER, FOOTER, SIDE, STAMP_STRENGTH, Card, render_card
from tipline.core.reports.pdf import theme
from tipline.core.reports.phrases import verdict_word

OCR = {"en": "eng", "es": "spa", "si": "sin"}


def card(language="en", verdict=Verdict.FALSE, **changes):
    words = WORDS[language]
    return replace(
        Card(language, verdict, "", words["nearby"], "", words["quote"], "", "Example Checks", ""), **changes
    )


def drawn(one):
    return Image.open(BytesIO(render_card(one)))


def long_text(length):
    letters = st.sampled_from(["W", " ", "ශ්\u200dරී", "🙏", "<b>", "\u202em"])
    return st.lists(letters, min_size=length, max_size=length).map(lambda own: "W" + "".join(own))


def where(image, colour):
    return (np.abs(np.asarray(image).astype(int) - colour.bitmap_rgb()) <= 2).all(axis=2)


def test_only_a_verdict_that_people_gave_on_the_claim_itself_gets_a_card():
    answers = {name: card_claim(check) for name, check in every_kind().items()}
    refused = {name: answer for name, answer in answers.items() if isinstance(answer, NoCard)}
    assert answers.keys() - refused.keys() == {"fact_checked", "inferred_rating", "three_claims"}
    assert (refused["denial"], refused["confirmed"], refused["old_rumour"]) == ("denial", "automatic", "unverified")
    assert card_claim(check_of(debunked(), withheld="accusation")) == NoCard.WITHHELD


def test_a_true_claim_gets_no_card_unless_the_whole_message_is_true():
    true = debunked(verdict=Verdict.TRUE)
    assert card_claim(check_of(true, confirmed())) == true
    assert card_claim(check_of(true, open_alert(), verdict=Verdict.UNVERIFIED)) == NoCard.PARTLY_TRUE
    assert card_claim(check_of(true, debunked(), verdict=Verdict.MISLEADING)) == debunked()


@pytest.mark.parametrize("language", OCR)
def test_the_reason_is_shaped_so_that_it_reads_back(language):
    read = ocr(drawn(card(language)).crop((0, BANNER, SIDE, SIDE - FOOTER)), OCR[language])
    assert fuzz.partial_ratio(WORDS[language]["quote"], read) > 92


@pytest.mark.parametrize("verdict", [Verdict.FALSE, Verdict.MISLEADING, Verdict.TRUE])
@pytest.mark.parametrize("language", OCR)
def test_the_verdict_reads_in_a_thumbnail(language, verdict):
    thumbnail = drawn(card(language, verdict)).resize((100, 100), Image.Resampling.LANCZOS)
    enlarged = thumbnail.crop((0, 0, 100, 26)).resize((400, 104), Image.Resampling.LANCZOS)
    read = ocr(enlarged.getchannel("B").point(lambda level: 255 - level), OCR[language])
    assert fuzz.ratio(verdict_word(language, verdict).upper(), read) > 80


@pytest.mark.parametrize("verdict", [Verdict.FALSE, Verdict.MISLEADING])
@pytest.mark.parametrize("language", OCR)
def test_no_word_of_the_claim_can_be_cropped_free_of_the_stamp(language, verdict):
    image = drawn(card(language, verdict, reason=""))
    stamp = where(image, Whiter(theme.VERDICT_COLOURS[verdict], STAMP_STRENGTH))
    ys, xs = where(image, theme.INK).nonzero()
    assert len(ys) and all(
        stamp[y - 30 : y + 30, x - 60 : x + 60].any() for y, x in zip(ys[::50], xs[::50], strict=True)
    )


@settings(max_examples=5, deadline=None, derandomize=True)
@given(long_text(200), long_text(300))
def test_the_longest_words_stay_between_the_margins_and_above_the_footer(claim, reason):
    ys, xs = where(drawn(card(claim=claim, reason=reason, limits=reason[:200])), theme.INK).nonzero()
    assert ys.min() > BANNER and ys.max() < SIDE - FOOTER and xs.min() > 40 and xs.max() < SIDE - 40


def test_letters_that_no_font_has_give_no_card():
    assert render_card(card(claim="热柠檬水能治登革热")) is None
