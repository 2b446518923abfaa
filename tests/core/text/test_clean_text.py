import ftfy
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tipline.core.text.cleaning import clean
from tipline.core.text.sentences import split_sentences

CLAIM = "Garlic cures cancer"
texts = st.text() | st.text("aB1 .!?\n*_#@🙏ක්\u200dර")


@pytest.mark.parametrize(
    "sent",
    [
        "*Garlic* cures _cancer_ 🙏🙏",
        "[12/03/2024, 10:15] Nimal: Garlic cures cancer",
        "Forwarded from Health Tips\nGarlic cures cancer",
        "𝐆𝐚𝐫𝐥𝐢𝐜 cures\u00a0can\u200bcer",
        "Garlic cures #cancer",
        "Garlic cures cancer\nPlease share with everyone",
        "Garlic cures cancer Garlic cures cancer Garlic cures cancer",
    ],
)
def test_a_forward_reads_as_the_plain_message(sent):
    assert clean(sent).text == CLAIM


def test_links_are_set_apart_once_and_without_the_full_stop():
    cleaned = clean("Garlic cures cancer https://example.org/a. www.example.org/b https://example.org/a")
    assert (cleaned.text, cleaned.links) == (CLAIM, ("https://example.org/a", "https://www.example.org/b"))


def test_emoji_alone_leave_no_text():
    assert clean("🙏🙏 👍").text == ""


def test_the_sinhala_joiner_is_kept_for_display():
    assert clean("ශ්\u200dරී ලංකාව").text == "ශ්\u200dරී ලංකාව"


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Silva paid Rs. 1,200.50 in the U.S. on Monday.", "He left."],
        ["¿Lo dijo la Sra. Gómez?", "¡No!"],
        ["මිල රු. 50කින් වැඩි විය.", "පාසල් වසා ඇත."],
    ],
)
def test_abbreviations_and_decimals_end_no_sentence(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


@given(texts)
def test_sentences_lose_nothing_but_space(text):
    assert "".join("".join(split_sentences(text)).split()) == "".join(text.split())


@given(texts)
def test_clean_text_is_trimmed_and_can_be_stored(text):
    cleaned = clean(text).text
    assert cleaned.encode().decode() == cleaned.strip()
    assert "\x00" not in cleaned


@given(st.text("aN ñáéÉÑ¿¡🙏⚠\ufe0fකෝ\u200dර"))
def test_our_letters_and_emoji_are_left_as_ftfy_would_leave_them(text):
    if not ftfy.badness.is_bad(text):
        assert clean(text) == clean(ftfy.fix_text(text))


@pytest.mark.parametrize("text", ["¿El niño está aquí? 🙏", "සුදු ළූණු පිළිකා සුව කරයි"])
@pytest.mark.parametrize("misread_as", ["latin-1", "sloppy-windows-1252"])
def test_text_that_was_decoded_wrongly_is_mended(text, misread_as):
    assert clean(text.encode().decode(misread_as)) == clean(text)
