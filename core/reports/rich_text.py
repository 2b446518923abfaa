"""A reply as data. Each channel adds its own markup and escaping."""

from tipline.core.value import Value


class Span(Value):
    """Plain text with no line break. `url`, where set, is http or https."""

    text: str
    bold: bool = False
    url: str | None = None


Line = tuple[Span, ...]
Paragraph = tuple[Line, ...]


class Reply(Value):
    """A reply as paragraphs of lines. Channels put a line break between lines and an empty line between paragraphs."""

    paragraphs: tuple[Paragraph, ...]

    def plain(self) -> str:
        """Returns plain text for a terminal or a channel with no markup, with each link's URL at the end of its
        line."""
        return "\n\n".join("\n".join(_plain(line) for line in paragraph) for paragraph in self.paragraphs)


def _plain(line: Line) -> str:
    return " ".join(["".join(span.text for span in line), *(span.url for span in line if span.url)])
