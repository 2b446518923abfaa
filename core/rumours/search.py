"""Finds rumours by what an editor types: words, with any punctuation or quotes around them, or a rumour's number."""

import re

from sqlalchemy import ColumnElement, func, select

from tipline.core.rumours.tables import rumours, variants
from tipline.core.text.folding import fold, words

MOST_WORDS = 12
SIGNS = re.compile("[%$€£₹]")
NUMBERED = re.compile(r"\W*(?:#\s*|\S*/desk/rumours/)([0-9]{1,9})\W*")


def rumour_number(typed: str) -> int | None:
    """Reads "#3", or the address of that rumour's page. A bare 3 is a word."""
    return int(found[1]) if (found := NUMBERED.fullmatch(fold(typed[:500]))) else None


def found_by(typed: str) -> ColumnElement[bool]:
    """Returns a condition for the numbered rumour, following merges, or else for those with every word in one
    wording."""
    if (number := rumour_number(typed)) is not None:
        asked = rumours.alias()
        return rumours.c.id.in_(select(func.coalesce(asked.c.merged_into, asked.c.id)).where(asked.c.id == number))
    wanted = ([*words(typed), *SIGNS.findall(typed)] or fold(typed).split())[:MOST_WORDS]
    holds_all = (variants.c.folded.contains(word, autoescape=True) for word in wanted)
    return rumours.c.id.in_(select(variants.c.rumour_id).where(*holds_all))
