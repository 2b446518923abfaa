"""The conversation's own sentences, from locales/*/chat.po."""

from functools import cache

from babel.numbers import format_decimal

from tipline.bot.channels.messages import Address, Button, Text
from tipline.core.domain.message import MAX_CHARACTERS
from tipline.core.reports.rich_text import Paragraph, Reply, Span
from tipline.core.text.catalogues import say
from tipline.core.text.language import Language


def notice(address: Address, language: Language, name: str, *buttons: Button, **values: object) -> Text:
    reply = Reply(paragraphs=paragraphs(phrase(language, name, **values)))
    return Text(address=address, language=language, reply=reply, buttons=buttons, notice=name)


def phrase(language: Language, name: str, /, **values: object) -> str:
    return say(language, f"chat.{name}", limit=_limit(language), **values)


@cache
def _limit(language: Language) -> str:
    return format_decimal(MAX_CHARACTERS, locale=language)


def paragraphs(text: str) -> tuple[Paragraph, ...]:
    return tuple(tuple((Span(text=line),) for line in paragraph.split("\n")) for paragraph in text.split("\n\n"))
