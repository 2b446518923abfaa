"""A reply as Telegram's HTML, keyboards and inline results."""

import re
from collections.abc import Sequence
from html import escape
from typing import Any

from telegram import (
    InlineKeyboardMarkup,
    InlineQueryResultArticle,
    InputTextMessageContent,
    LinkPreviewOptions,
)
from telegram.constants import ParseMode

from tipline.bot.channels.messages import Button, Text
from tipline.core.reports.rich_text import Reply, Span

# A preview would put the rumour's own picture under the verdict.
NO_PREVIEW = LinkPreviewOptions(is_disabled=True)
BUTTONS_A_ROW = 3
BARE_COMMAND = re.compile(r"(?<!\S)/[a-z]+")


def html(reply: Reply) -> str:
    return "\n\n".join("\n".join("".join(map(_marked, line)) for line in paragraph) for paragraph in reply.paragraphs)


def with_addressed_commands(notice: Text, username: str) -> Text:
    """Writes /check as /check@bot. In privacy mode, a bare command goes only to the group's last bot to post."""

    def addressed(span: Span) -> Span:
        return span.model_copy(update={"text": BARE_COMMAND.sub(rf"\g<0>@{username}", span.text)})

    paragraphs = tuple(tuple(tuple(map(addressed, line)) for line in lines) for lines in notice.reply.paragraphs)
    return notice.model_copy(update={"reply": Reply(paragraphs=paragraphs)})


def keyboard(buttons: Sequence[Button], bot_link: str) -> dict[str, Any] | None:
    rows: list[list[Button]] = []
    for button in buttons:
        if not rows or button.wide or rows[-1][0].wide or len(rows[-1]) == BUTTONS_A_ROW:
            rows.append([])
        rows[-1].append(button)
    return {"inline_keyboard": [[_key(button, bot_link) for button in row] for row in rows]} if rows else None


def article(text: Text, bot_link: str) -> InlineQueryResultArticle:
    title, _, description = (text.summary or text.reply.plain()).partition(": ")
    content = InputTextMessageContent(html(text.reply), ParseMode.HTML, link_preview_options=NO_PREVIEW)
    keys = keyboard(text.buttons, bot_link)
    buttons = InlineKeyboardMarkup.de_json(keys) if keys else None
    return InlineQueryResultArticle(text.about or "notice", title, content, buttons, description=description or None)


def _key(button: Button, bot_link: str) -> dict[str, str]:
    if button.in_private:
        # A bot may not write first, so the reader is led to press Start, which sends the command.
        return {"text": button.label, "url": f"{bot_link}?start={button.sends[1:].replace(' ', '_')}"}
    return {"text": button.label, "callback_data": button.sends}


def _marked(span: Span) -> str:
    text = escape(span.text, quote=False)
    text = f"<b>{text}</b>" if span.bold else text
    return f'<a href="{escape(span.url)}">{text}</a>' if span.url else text
