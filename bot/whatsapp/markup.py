"""A reply as one WhatsApp message."""

import re

from tipline.bot.channels.messages import Text
from tipline.bot.channels.splitting import split, units
from tipline.bot.conversation.notices import phrase
from tipline.bot.whatsapp.words import word_for
from tipline.core.reports.rich_text import Line, Paragraph, Reply, Span

LIMIT = 1600
# WhatsApp has no escapes, so a sign that could open a style becomes one that looks like it.
OPENS_A_STYLE = re.compile(r"https?://\S+|(?<![^\W_])([*_~`])(?=\S)")
LOOKALIKES = {"*": "∗", "_": "ˍ", "~": "∼", "`": "ˋ"}
# Room for the asterisks, in the rare reply that has to be split.
MARKUP_ROOM = 100


def fitted(text: Text, report_link: str | None) -> list[Text]:
    """The fullest wording that fits, with its buttons as words. Sources are left out whole, never cut."""
    ending = _ending(text, report_link)
    for reply in (text.reply, *text.shorter):
        paragraphs = reply.paragraphs if text.about else _with_words(reply, text)
        whole = text.model_copy(update={"reply": Reply(paragraphs=paragraphs + ending), "buttons": (), "shorter": ()})
        if units(body(whole.reply)) <= LIMIT:
            return [whole]
    return split(whole, LIMIT - MARKUP_ROOM)


def body(reply: Reply) -> str:
    return "\n\n".join("\n".join(map(_line, paragraph)) for paragraph in reply.paragraphs)


def _line(line: Line) -> str:
    return " ".join(["".join(map(_marked, line)), *(span.url for span in line if span.url)])


def _marked(span: Span) -> str:
    text = OPENS_A_STYLE.sub(lambda found: LOOKALIKES.get(found[0], found[0]), span.text)
    return f"*{text}*" if span.bold else text


def _ending(text: Text, report_link: str | None) -> tuple[Paragraph, ...]:
    link: list[Line] = [(Span(text=phrase(text.language, "report_link"), url=report_link),)] if report_link else []
    choices: list[Line] = []
    for button in text.buttons:
        if word := word_for(button.sends, text.language):
            rest = button.label[len(word) :] if button.label.upper().startswith(f"{word},") else f" – {button.label}"
            label = () if button.label.upper().endswith(word) else (Span(text=rest),)
            choices.append((Span(text=word, bold=True), *label))
    heading = (Span(text=phrase(text.language, "reply_with")),)
    return tuple(tuple(lines) for lines in (link, [heading, *choices] if choices else []) if lines)


def _with_words(reply: Reply, text: Text) -> tuple[Paragraph, ...]:
    """Our own sentences name commands as /help."""

    def worded(span: Span) -> Span:
        words = re.sub(r"(?<!\S)/[a-z]+", lambda found: word_for(found[0], text.language) or found[0], span.text)
        return span.model_copy(update={"text": words})

    return tuple(tuple(tuple(map(worded, line)) for line in paragraph) for paragraph in reply.paragraphs)
