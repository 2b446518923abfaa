"""Plain text set in lines. Nothing here reads markup, so nothing needs escaping."""

import string
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from math import dist
from urllib.parse import quote

import regex
from reportlab.lib.colors import Color
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable

from tipline.core.reports.pdf.fonts import Glyph, letters, runs_backwards, shape
from tipline.core.text.display import one_line

SPACE = 0.26
LEADING = 1.5
NEAR_ENOUGH = 0.02
"""In points."""
# A citation or a percent sign stays with the word before it.
_BREAK = regex.compile(r" (?!%|\[\d)")
# Mathematical and full-width alphabets, which forwards use as bold type.
_FANCY = regex.compile(r"[\p{Decomposition_Type=Font}\p{Decomposition_Type=Wide}]")


@dataclass(frozen=True)
class Style:
    size: float
    colour: Color
    bold: bool = False


@dataclass(frozen=True)
class Word:
    text: str
    glyphs: list[Glyph]

    @property
    def ems(self) -> float:
        return sum(glyph.advance for glyph in self.glyphs)


class Line(Flowable):
    """One line is one flowable, so a page can end after any of them and no text is too long to fit."""

    def __init__(self, words: list[Word], style: Style, url: str | None = None) -> None:
        super().__init__()
        self.words, self.style, self.url = words, style, url
        self.width = max(0.0, sum(word.ems + SPACE for word in words) - SPACE) * style.size
        self.height = style.size * LEADING

    def draw(self) -> None:
        self.put(self.canv, 0, self.style.size * 0.4)
        if self.url:
            # A link in a PDF is ASCII.
            self.canv.linkURL(
                quote(self.url, safe=string.punctuation), (0, 0, self.width, self.height), relative=1, thickness=0
            )

    def put(self, canvas: Canvas, x: float, baseline: float, align: float = 0.0) -> None:
        """Draws the line. `align` is 0 to start at x, 0.5 to centre on it and 1 to end there."""
        size, pen, font = self.style.size, canvas.beginText(), None
        pen.setFillColor(self.style.colour)
        for glyph, left in self.glyphs_from(x - self.width * align):
            if glyph.font.name != font:
                pen.setFont(font := glyph.font.name, size)
            # Most glyphs stand where the one before leaves the pen, and each move makes the file larger.
            if dist(pen.getCursor(), at := (left, baseline + glyph.y * size)) > NEAR_ENOUGH:
                pen.setTextOrigin(round(at[0], 2), round(at[1], 2))
            pen.textOut(glyph.code)
        # Shaped glyphs are out of order and have no characters: this is what a viewer copies, finds and reads aloud.
        written = " ".join(word.text for word in self.words).encode("utf-16-be").hex()
        canvas.addLiteral(f"/Span <</ActualText <feff{written}>>> BDC")
        canvas.drawText(pen)
        canvas.addLiteral("EMC")

    def glyphs_from(self, x: float) -> Iterator[tuple[Glyph, float]]:
        """Each glyph with its own x, for a line that starts at `x`."""
        for word in _left_to_right(self.words):
            for glyph in word.glyphs:
                yield glyph, x + glyph.x * self.style.size
                x += glyph.advance * self.style.size
            x += SPACE * self.style.size


def plain(text: str) -> str:
    line = _FANCY.sub(lambda found: unicodedata.normalize("NFKC", found[0]), one_line(text))
    return unicodedata.normalize("NFC", line)


def label(text: str, style: Style) -> Line:
    """A line that is never wrapped."""
    return Line([Word(word, shape(word, style.bold)) for word in _BREAK.split(plain(text)) if word], style)


def lines(text: str, style: Style, width: float, url: str | None = None) -> list[Line]:
    rows: list[list[Word]] = []
    room, left = width / style.size, 0.0
    for whole in label(text, style).words:
        for word in _broken(whole, room, style.bold):
            if not rows or word.ems > left:
                rows.append([])
                left = room
            rows[-1].append(word)
            left -= word.ems + SPACE
    return [Line(row, style, url) for row in rows]


def fitted(text: str, style: Style, width: float) -> Line:
    """Returns the text as one line, in smaller type if it would not otherwise fit `width`."""
    line = label(text, style)
    return line if line.width <= width else Line(line.words, replace(style, size=style.size * width / line.width))


def _broken(word: Word, room: float, bold: bool) -> Iterator[Word]:
    """A word wider than the line, such as a URL, is cut between letters."""
    if word.ems <= room:
        yield word
        return
    piece, used = "", 0.0
    for letter in letters(word.text):
        ems = Word(letter, shape(letter, bold)).ems
        # Letters are measured alone, and kerning may widen them a little.
        if piece and used + ems > room * 0.98:
            yield Word(piece, shape(piece, bold))
            piece, used = "", 0.0
        piece, used = piece + letter, used + ems
    yield Word(piece, shape(piece, bold))


def _left_to_right(words: list[Word]) -> list[Word]:
    """Returns the words in drawing order: a run of Arabic or Urdu is reversed, with the figures that follow it."""
    backwards, marked = False, []
    for word in words:
        if (own := runs_backwards(word.text)) is not None:
            backwards = own
        marked.append((backwards, word))
    stretches = groupby(marked, lambda pair: pair[0])
    return [word for turn, stretch in stretches for _, word in list(stretch)[:: -1 if turn else 1]]
