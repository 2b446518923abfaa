"""The reply and the card that a sender would get from a verdict which is not yet published."""

import asyncio
from base64 import b64encode
from dataclasses import dataclass

from tipline.core.matching.desk_verdicts import DeskVerdict
from tipline.core.reports.reply import compose_reply
from tipline.core.reports.rich_text import Reply
from tipline.core.text.language import Language

UNASSIGNED_PAGE = "0" * 12
"""Stands for the end of a verdict's address, which it gets when it is first published."""


@dataclass(frozen=True)
class Preview:
    language: Language
    reply: Reply
    card: str | None
    """A PNG in base64; None if no bundled font has its letters."""


async def preview_of(draft: DeskVerdict, earlier: DeskVerdict | None, language: Language) -> Preview:
    verdict = draft.model_copy(update={"url": earlier.url if earlier else f"{draft.url}/{UNASSIGNED_PAGE}"})
    return await asyncio.to_thread(_rendered, verdict, language)


def _rendered(verdict: DeskVerdict, language: Language) -> Preview:
    # The bot needs reportlab only now.
    from tipline.bot.conversation.card_words import compose_card
    from tipline.core.reports.card.picture import render_card

    png = render_card(compose_card(verdict.fact_check, verdict.verdict, language, recent=False))
    return Preview(language, compose_reply(verdict.answer(language)), b64encode(png).decode() if png else None)
