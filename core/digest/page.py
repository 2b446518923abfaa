"""The digest as one HTML file that is also an email's body: styles inline, and charts made of table cells."""

from functools import partial

from jinja2 import Environment, PackageLoader, StrictUndefined

from tipline.core.digest.outline import Outline
from tipline.core.domain.verdict import Verdict
from tipline.core.text.catalogues import say

COLOURS = {
    Verdict.TRUE: "#1c7a46",
    Verdict.FALSE: "#b8262c",
    Verdict.MISLEADING: "#a85a00",
    Verdict.UNVERIFIED: "#526070",
}


def render_page(outline: Outline) -> str:
    templates = Environment(
        loader=PackageLoader("tipline.core.digest", "data"), autoescape=True, undefined=StrictUndefined
    )
    return templates.get_template("digest.html").render(
        digest=outline, colours=COLOURS, t=partial(say, outline.language)
    )


def render_plain(outline: Outline) -> str:
    """For a mail program that shows no HTML."""
    blocks = [f"{outline.title} · {outline.desk}\n{outline.period}", outline.summary, *outline.people]
    for part in outline.parts:
        blocks.append(f"== {part.title} ==")
        for item in part.items:
            lines = (item.heading, item.quote, item.figures, item.decision, item.source_url, item.desk_url)
            blocks.append("\n".join(filter(None, lines)))
        blocks.append(part.note)
    blocks += [
        "\n".join([chart.title, *(f"{name}: {count}" for name, count in chart.bars)]) for chart in outline.charts
    ]
    return "\n\n".join(filter(None, [*blocks, outline.footnote])) + "\n"
