"""A reply that is too long for one send goes in several, and nothing of it is dropped."""

from collections.abc import Iterator

import regex

from tipline.bot.channels.messages import Text
from tipline.core.reports.rich_text import Line, Paragraph, Reply, Span


def units(text: str) -> int:
    """UTF-16 units, which is the strictest way in which a channel counts."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def split(text: Text, limit: int) -> list[Text]:
    """Parts end with a paragraph where they can. Each fits with its links written out; the last has the buttons."""
    if units(text.reply.plain()) <= limit:
        return [text.model_copy(update={"shorter": ()})]
    parts: list[tuple[Paragraph, ...]] = [()]
    for paragraph in text.reply.paragraphs:
        for piece in _fitting_paragraphs(paragraph, limit):
            if _size(*parts[-1], piece) > limit:
                parts.append(())
            parts[-1] += (piece,)
    *early, last = [text.model_copy(update={"reply": Reply(paragraphs=part), "shorter": ()}) for part in parts]
    return [*(part.model_copy(update={"buttons": (), "post": None}) for part in early), last]


def _fitting_paragraphs(paragraph: Paragraph, limit: int) -> Iterator[Paragraph]:
    lines: Paragraph = ()
    for line in paragraph:
        for piece in _fitting_lines(line, limit):
            if _size((*lines, piece)) > limit:
                yield lines
                lines = ()
            lines += (piece,)
    yield lines


def _fitting_lines(line: Line, limit: int) -> Iterator[Line]:
    if _size((line,)) <= limit:
        yield line
        return
    # No character takes more than two units.
    room = limit // 2
    for piece in regex.findall(rf"(?s).{{1,{room}}}(?:(?<=\s)|$)|.{{1,{room}}}", Reply(paragraphs=((line,),)).plain()):
        yield (Span(text=piece),)


def _size(*paragraphs: Paragraph) -> int:
    return units(Reply(paragraphs=paragraphs).plain())
