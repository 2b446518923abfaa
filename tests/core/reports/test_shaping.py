"""The PDF's text layer is right whatever is drawn, so these tests read the picture."""

from io import BytesIO

import pytest
from reportlab.pdfgen.canvas import Canvas

from tests.core.reports.pages import ocr, picture
from tests.core.reports.samples import WORDS, check_of, debunked
from tipline.core.reports.pdf import fonts, render_pdf, theme
from tipline.core.reports.pdf.text import Line, Word, label
from tipline.core.text.catalogues import catalogue

# Vowel signs that go before or around their consonant, and conjuncts spelled with a joiner.
SINHALA = "ශ්‍රී ලංකාවේ කොරෝනා වෛරසය ප්‍රවෘත්ති අසත්‍ය පොලිසිය"


def drawn(line):
    file = BytesIO()
    canvas = Canvas(file, (line.width + 40, 50))
    line.put(canvas, 20, 20)
    canvas.save()
    return picture(file.getvalue(), dpi=250)


@pytest.mark.parametrize("style", [theme.BODY, theme.CLAIM], ids=["regular", "bold"])
def test_sinhala_is_read_back_from_the_picture(style):
    assert ocr(drawn(label(SINHALA, style)), "sin") == SINHALA


def test_the_same_letters_unshaped_are_not_read_back():
    sinhala = fonts.font("SansSinhala")
    words = [Word(word, [sinhala.shape(sign)[-1] for sign in word if sign != "\u200d"]) for word in SINHALA.split()]
    read = ocr(drawn(Line(words, theme.BODY)), "sin")
    assert not set(read.split()) & set(SINHALA.split())


@pytest.mark.parametrize(
    ("word", "sinhala", "latin"),
    [("COVID-19වෛරසය", "වෛරසය", "COVID"), ("කොරෝනා2020", "කොරෝනා", "2020"), ("🙏පොලිසියFacebook🙏", "පොලිසිය", "Facebook")],
)
def test_a_word_of_several_scripts_keeps_them_all(word, sinhala, latin):
    image = drawn(label(word, theme.BODY))
    assert sinhala in ocr(image, "sin")
    assert latin in ocr(image, "eng")


def test_each_part_of_a_mixed_word_is_shaped_as_it_would_be_alone():
    parts = ["5G", "ක්‍රෝ", "👨‍👩‍👧", "ශ්‍රී", "19", "කොළ"]
    assert fonts.shape("".join(parts)) == [glyph for part in parts for glyph in fonts.shape(part)]
    assert [glyph.font.name for glyph in fonts.shape("👨‍👩‍👧")] == [fonts.font("Emoji").name]


def test_a_conjunct_is_never_cut():
    assert fonts.letters("ශ්‍රීක්‍රෝ") == ["ශ්‍රී", "ක්‍රෝ"]


def test_arabic_runs_from_the_right_and_its_figures_from_the_left():
    assert fonts.shape("٢٤") == fonts.shape("٢") + fonts.shape("٤")
    assert fonts.shape("دار.") == [glyph for sign in ".راد" for glyph in fonts.shape(sign)]


@pytest.mark.parametrize(("language", "tesseract"), [("si", "sin+eng"), ("es", "spa"), ("en", "eng")])
def test_the_summary_page_is_read_back(language, tesseract):
    page = picture(render_pdf(check_of(debunked(language))), dpi=200)
    read = ocr(page.crop((0, 450, page.width, 900)), tesseract)
    words = WORDS[language]["reason"].split()[:-1] + WORDS[language]["claim"].split()[:3]
    assert sum(word in read for word in words) >= 0.9 * len(words)


@pytest.mark.parametrize("language", WORDS)
def test_the_fonts_hold_every_letter_of_the_reports_own_words(language):
    ours = [words for key, words in catalogue(language).items() if key.startswith(("pdf.", "report."))]
    assert fonts.drawable(" ".join(ours))
