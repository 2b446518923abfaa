"""The digest as a PDF."""

from reportlab.lib.colors import Color
from reportlab.platypus import Flowable, KeepTogether

from tipline.core.digest.outline import Bars, Item, Outline
from tipline.core.reports.pdf import theme
from tipline.core.reports.pdf.blocks import INSIDE, gap, heading, panel, title
from tipline.core.reports.pdf.sheets import render_sheets
from tipline.core.reports.pdf.text import fitted, label, lines
from tipline.core.text.catalogues import say

BAR_HEIGHT, NAME_WIDTH, COUNT_WIDTH = 19.0, 110.0, 50.0
COLUMN_WIDTH, COLUMN_HEIGHT, LABEL_HEIGHT = 36.0, 28.0, 14.0


class Bar(Flowable):
    def __init__(self, name: str, count: int, longest: int) -> None:
        super().__init__()
        self.name, self.count, self.longest = name, count, longest
        self.width, self.height = theme.WIDTH, BAR_HEIGHT

    def draw(self) -> None:
        length = (theme.WIDTH - NAME_WIDTH - COUNT_WIDTH) * self.count / self.longest
        fitted(self.name, theme.NOTE, NAME_WIDTH - 8).put(self.canv, 0, 5)
        label(str(self.count), theme.LABEL).put(self.canv, NAME_WIDTH + length + 6, 5)
        self.canv.setFillColor(theme.BLUE)
        self.canv.rect(NAME_WIDTH, 2, length, 13, stroke=0, fill=1)


class Columns(Flowable):
    """A rumour's sightings, a column a day."""

    def __init__(self, chart: Bars, colour: Color) -> None:
        super().__init__()
        self.chart, self.colour = chart, colour
        self.width, self.height = INSIDE, COLUMN_HEIGHT + 2 * LABEL_HEIGHT

    def draw(self) -> None:
        for place, (name, count) in enumerate(self.chart.bars):
            left, height = place * (COLUMN_WIDTH + 3), COLUMN_HEIGHT * count / self.chart.longest
            for text, y in ((name, 3.0), (str(count), LABEL_HEIGHT + height + 3)):
                line = fitted(text, theme.SMALL, COLUMN_WIDTH)
                line.put(self.canv, left + (COLUMN_WIDTH - line.width) / 2, y)
            self.canv.setFillColor(self.colour)
            self.canv.rect(left, LABEL_HEIGHT, COLUMN_WIDTH, max(height, 0.5), stroke=0, fill=1)


def render_document(outline: Outline) -> bytes:
    """Blocks while it works."""
    story: list[Flowable] = [
        *lines(outline.title, theme.strong(theme.NAVY, 24), theme.WIDTH),
        *lines(outline.period, theme.NOTE, theme.WIDTH),
        gap(8),
        *lines(outline.summary, theme.BODY, theme.WIDTH),
        *(line for sentence in outline.people for line in lines(sentence, theme.STRONG, theme.WIDTH)),
    ]
    for part in outline.parts:
        story += heading(part.title, theme.strong(theme.NAVY, 14))
        for item in part.items:
            story += [KeepTogether(_item(item, outline)), gap(6)]
        story += lines(part.note, theme.NOTE, theme.WIDTH)
    story += [*map(_chart, outline.charts), gap(14), *lines(outline.footnote, theme.SMALL, theme.WIDTH)]
    return render_sheets(story, outline.language, outline.desk, outline.title)


def _item(item: Item, outline: Outline) -> Flowable:
    colour, to_desk = theme.VERDICT_COLOURS[item.verdict], say(outline.language, "digest.open")
    content = [
        *lines(item.heading, theme.strong(colour, 9.5), INSIDE),
        *lines(item.quote, theme.STRONG, INSIDE),
        *lines(item.figures, theme.NOTE, INSIDE),
        *lines(item.decision, theme.LINK if item.source_url else theme.NOTE, INSIDE, item.source_url),
        *(lines(to_desk, theme.LINK, INSIDE, item.desk_url) if item.desk_url else ()),
        *([Columns(item.chart, colour)] if item.chart else ()),
    ]
    return panel(content, colour)


def _chart(chart: Bars) -> Flowable:
    bars = (Bar(name, count, chart.longest) for name, count in chart.bars)
    return KeepTogether([*title(chart.title, theme.strong(theme.NAVY, 14)), *bars])
