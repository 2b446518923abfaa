"""A card as a square PNG. Text is shaped and set in lines as for the PDF, and HarfBuzz fills the outlines."""

from dataclasses import dataclass
from io import BytesIO

import uharfbuzz
from PIL import Image, ImageDraw
from reportlab.lib.colors import Color, Whiter, white

from tipline.core.domain.verdict import Verdict
from tipline.core.reports.pdf import theme
from tipline.core.reports.pdf.document import ONE_AT_A_TIME
from tipline.core.reports.pdf.fonts import drawable
from tipline.core.reports.pdf.text import Line, Style, fitted, label, lines, plain
from tipline.core.reports.phrases import verdict_word
from tipline.core.text.language import Language

SIDE, MARGIN = 1080, 48
WIDTH = SIDE - 2 * MARGIN
BANNER, FOOTER = 290, 150
PADDING, GAP = 22, 20
VERDICT_SIZE, CLAIM_SIZE, REASON_SIZE, LABEL_SIZE, STAMP_SIZE = 190, 58, 38, 27, 36
STAMP_ANGLE, STAMP_STRENGTH = 7, 0.45
LARGEST_SCALE, SHRINK = 1.25, 0.95


@dataclass(frozen=True)
class Card:
    """The words on a card, in the order in which they stand."""

    language: Language
    verdict: Verdict
    claim_label: str
    claim: str
    reason_label: str
    reason: str
    limits: str
    """What the verdict does not cover; often empty."""
    source: str
    """The publisher and the date."""
    source_note: str


def render_card(card: Card) -> bytes | None:
    """None if the fonts lack one of its letters. Blocking and thread-safe."""
    with ONE_AT_A_TIME:
        if not drawable(plain(" ".join((card.claim, card.reason, card.source, card.source_note)))):
            return None
        picture, output = Image.new("RGB", (SIDE, SIDE), "white"), BytesIO()
        word, colour = verdict_word(card.language, card.verdict).upper(), theme.VERDICT_COLOURS[card.verdict]
        _banner(picture, word, colour)
        _body(picture, card, word, colour)
        _footer(picture, card)
    picture.save(output, "PNG")
    return output.getvalue()


def _banner(picture: Image.Image, word: str, colour: Color) -> None:
    """Nothing shares the verdict's width, so that the longest word can still be read in a thumbnail."""
    picture.paste(_rgb(colour), (0, 0, SIDE, BANNER))
    line = fitted(word, Style(VERDICT_SIZE, white, bold=True), WIDTH)
    _write(picture, [line], (SIDE - line.width) / 2, (BANNER - line.height) / 2)


def _body(picture: Image.Image, card: Card, word: str, colour: Color) -> None:
    claim, reason = _fitting_lines(card)
    heading = fitted(card.claim_label, Style(LABEL_SIZE, theme.GREY, bold=True), WIDTH)
    top = round(_write(picture, [heading], MARGIN, BANNER + GAP)) + 4
    panel = _stamped((WIDTH, round(_height(claim)) + 2 * PADDING), word, colour)
    _write(panel, claim, PADDING, PADDING)
    if card.verdict == Verdict.FALSE:
        for number, line in enumerate(claim):
            y = PADDING + line.height * (number + 0.54)
            ImageDraw.Draw(panel).line((PADDING, y, PADDING + line.width, y), _rgb(colour), 3)
    picture.paste(panel, (MARGIN, top))
    _write(picture, reason, MARGIN, top + panel.height + GAP)


def _fitting_lines(card: Card, scale: float = LARGEST_SCALE) -> tuple[list[Line], list[Line]]:
    """The claim's lines and those below it, in the largest type that fits between the banner and the footer."""
    claim = lines(card.claim, Style(CLAIM_SIZE * scale, theme.INK), WIDTH - 2 * PADDING)
    reason = [
        fitted(card.reason_label, Style(LABEL_SIZE, theme.GREY, bold=True), WIDTH),
        *lines(card.reason, Style(REASON_SIZE * scale, theme.INK), WIDTH),
        *lines(card.limits, Style(REASON_SIZE * scale * 0.85, theme.NAVY, bold=True), WIDTH),
    ]
    room = SIDE - BANNER - FOOTER - 3 * GAP - 2 * PADDING - reason[0].height
    return (claim, reason) if _height(claim + reason) <= room else _fitting_lines(card, scale * SHRINK)


def _stamped(size: tuple[int, int], word: str, colour: Color) -> Image.Image:
    """The claim's background: the verdict, repeated so closely that no crop of the claim leaves it out."""
    sheet = Image.new("RGB", (2 * SIDE, SIDE), _rgb(Whiter(colour, 0.06)))
    style = Style(STAMP_SIZE, Whiter(colour, STAMP_STRENGTH), bold=True)
    row = label(f"{word} · " * int(sheet.width / label(word, style).width), style)
    _write(sheet, [row] * int(SIDE / row.height), 0, 0)
    left, top = (sheet.width - size[0]) // 2, (sheet.height - size[1]) // 2
    panel = sheet.rotate(STAMP_ANGLE, Image.Resampling.BICUBIC).crop((left, top, left + size[0], top + size[1]))
    ImageDraw.Draw(panel).rectangle((0, 0, size[0] - 1, size[1] - 1), outline=_rgb(colour), width=4)
    return panel


def _footer(picture: Image.Image, card: Card) -> None:
    picture.paste(_rgb(theme.NAVY), (0, SIDE - FOOTER, SIDE, SIDE))
    source = [
        fitted(card.source, Style(40, white, bold=True), WIDTH),
        fitted(card.source_note, Style(LABEL_SIZE, white), WIDTH),
    ]
    _write(picture, source, MARGIN, SIDE - (FOOTER + _height(source)) / 2)


def _write(picture: Image.Image, text: list[Line], x: float, top: float) -> float:
    """Draws the lines downwards from `top`, and returns where they end."""
    for line in text:
        raster, size = uharfbuzz.RasterDraw(), line.style.size
        for glyph, left in line.glyphs_from(x):
            glyph.font.trace(raster, glyph.index, size, left, top + size * (1.1 - glyph.y))
        if (ink := raster.render()) and (box := ink.extents).width:
            mask = Image.frombytes("L", (box.width, box.height), ink.buffer, "raw", "L", box.stride)
            picture.paste(_rgb(line.style.colour), (box.x_origin, box.y_origin), mask)
        top += line.height
    return top


def _height(text: list[Line]) -> float:
    return sum(line.height for line in text)


def _rgb(colour: Color) -> tuple[int, ...]:
    return tuple(colour.bitmap_rgb())
