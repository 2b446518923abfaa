"""Text as positioned glyphs of the bundled fonts.

reportlab shapes a whole word in the font of its first letter, so "COVID-19වලට" loses glyphs. Here a word is cut
into runs of one font each, HarfBuzz shapes each run, and reportlab only embeds and places the glyphs.
"""

from dataclasses import dataclass
from functools import cache, lru_cache
from io import BytesIO
from itertools import groupby

import regex
import uharfbuzz
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont

from tipline.core.data_files import shipped

# In order of preference. Only the first two have a bold weight.
FAMILIES = ("Sans", "SansSinhala", "SansTamil", "SansDevanagari", "SansArabic", "Emoji", "SansMath")
BOLD_FAMILIES = FAMILIES[:2]
REPLACEMENT = "\ufffd"
PRIVATE_USE = 0xE000
# Unicode's letter ends at a joiner, but a Sinhala conjunct goes on past it.
_LETTER = regex.compile(r"\X(?:(?<=\u200d)(?=\p{Sinhala})\X){0,3}")
_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")
_DIRECTED = regex.compile(r"(?P<backwards>[\p{Bidi_Class=R}\p{Bidi_Class=AL}])|\p{Bidi_Class=L}")
_TOWER_OF_MARKS = regex.compile(r"(\p{M}{4})\p{M}+")


@dataclass(frozen=True)
class Glyph:
    """A positioned glyph. Lengths are fractions of the font size."""

    font: "Font"
    index: int
    """Its number in the font."""
    advance: float
    x: float
    y: float

    @property
    def code(self) -> str:
        """The character under which reportlab knows the glyph."""
        return chr(self.font.codes[self.index])


class Font:
    def __init__(self, name: str) -> None:
        content = shipped(__package__, f"{name}.ttf").read_bytes()
        face = uharfbuzz.Face(uharfbuzz.Blob(content))
        self.name = f"Tipline-{name}"
        self._shaper, self._em = uharfbuzz.Font(face), face.upem
        self._characters = frozenset(map(chr, face.unicodes))
        embedded = TTFont(self.name, BytesIO(content), asciiReadable=False)
        # reportlab knows glyphs only by character, and a conjunct has none: each glyph gets a private one.
        known = {glyph: code for code, glyph in embedded.face.charToGlyph.items() if code < 0x250}
        self.codes = [known.get(glyph, PRIVATE_USE + glyph) for glyph in range(face.glyph_count)]
        for glyph, code in enumerate(self.codes):
            embedded.face.charToGlyph[code] = glyph
            embedded.face.charWidths[code] = self._shaper.get_glyph_h_advance(glyph) * 1000 / self._em
        registerFont(embedded)

    def has(self, letter: str) -> bool:
        return self._characters.issuperset(_INVISIBLE.sub("", letter))

    def shape(self, text: str) -> list[Glyph]:
        buffer = uharfbuzz.Buffer()
        buffer.add_str(text)
        buffer.direction = "rtl" if runs_backwards(text) else "ltr"
        buffer.guess_segment_properties()
        buffer.flags = uharfbuzz.BufferFlags.REMOVE_DEFAULT_IGNORABLES
        uharfbuzz.shape(self._shaper, buffer, {"liga": not text.isascii()})
        em = self._em
        return [
            Glyph(self, glyph.codepoint, at.x_advance / em, at.x_offset / em, at.y_offset / em)
            for glyph, at in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True)
        ]

    def trace(self, raster: uharfbuzz.RasterDraw, index: int, size: float, x: float, y: float) -> None:
        """Adds a glyph's outline to a bitmap whose y runs downwards."""
        raster.transform = (size / self._em, 0, 0, -size / self._em, x, y)
        raster.draw_glyph(self._shaper, index)


@cache
def font(family: str = "Sans", weight: str = "Regular") -> Font:
    return Font(f"Noto{family}-{weight}")


def letters(text: str) -> list[str]:
    """Splits text into clusters that must stay whole: a letter with its marks, a conjunct, an emoji."""
    return _LETTER.findall(_TOWER_OF_MARKS.sub(r"\1", text))


def drawable(text: str) -> bool:
    return all(_font_for(letter, bold=False) for letter in set(letters(text)))


def shape(word: str, bold: bool = False) -> list[Glyph]:
    """Shapes a word into glyphs. A letter that no font has is drawn as the replacement character, never dropped."""
    runs = [
        found.shape("".join(run)) if found else font().shape(REPLACEMENT * len(list(run)))
        for (found, _), run in groupby(letters(word), lambda letter: (_font_for(letter, bold), runs_backwards(letter)))
    ]
    return [glyph for run in (reversed(runs) if runs_backwards(word) else runs) for glyph in run]


def runs_backwards(text: str) -> bool | None:
    """Whether the first letter is of a right-to-left script; None for figures and signs, which have no direction."""
    first = _DIRECTED.search(text)
    return first["backwards"] is not None if first else None


@lru_cache(maxsize=4096)
def _font_for(letter: str, bold: bool) -> Font | None:
    for family in FAMILIES:
        candidate = font(family, "Bold" if bold and family in BOLD_FAMILIES else "Regular")
        if candidate.has(letter):
            return candidate
    return None
