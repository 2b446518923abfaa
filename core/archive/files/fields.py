"""Parsers for single values of a row. Each raises ValueError with the cause."""

import html
import re
import unicodedata
from functools import cache
from urllib.parse import urlsplit

from babel import Locale

from tipline.core.text.folding import fold
from tipline.core.text.language import LANGUAGES

LONGEST_URL = 2_000
LONGEST_CLAIM = 5_000

_BARE_ADDRESS = re.compile(r"(?:[a-z0-9-]+\.)+[a-z]{2,}/|www\.[a-z0-9-]+\.", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w{1,10};")
_INLINE_TAG = re.compile(r"</?(?:a|b|i|u|em|strong|span)(?:\s+[\w-]+=[^<>]{0,500})?>", re.IGNORECASE)
_BLOCK_TAG = re.compile(r"</?(?:p|br|div)(?:\s[^<>]{0,500})?/?>", re.IGNORECASE)
_UNPRINTABLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\ufeff\ud800-\udfff]")


def shown(value: str, width: int = 60) -> str:
    """Formats a value for an error message: shortened, quoted and free of terminal control characters."""
    short = value if len(value) <= width else value[:width] + "…"
    return "'" + "".join(letter if letter.isprintable() or letter == "\u200d" else " " for letter in short) + "'"


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("", text).strip()


def prose(text: str) -> str:
    """Returns the text on one line, without the HTML that publishing systems leave in it."""
    # Whole entities only: html.unescape alone makes "Q&notes" into "Q¬es".
    text = _ENTITY.sub(lambda found: html.unescape(found[0]), text)
    text = printable(_BLOCK_TAG.sub(" ", _INLINE_TAG.sub("", text)))
    return " ".join(unicodedata.normalize("NFC", text).split())


def web_address(text: str) -> str:
    """Parses a web URL. A missing "https://" is added, and non-web schemes are refused."""
    url = text.strip()
    if len(url) > LONGEST_URL:
        raise ValueError(f"the URL is longer than {LONGEST_URL:,} characters")
    if _BARE_ADDRESS.match(url):
        url = f"https://{url}"
    try:
        parts = urlsplit(url)
    except ValueError:
        raise ValueError(f"{shown(text)} is not a valid URL") from None
    if parts.scheme not in ("http", "https") or not parts.hostname or " " in parts.netloc:
        raise ValueError(f"{shown(text)} is not an http or https URL")
    if re.search(r"[\x00-\x1f]|\shttps?://", url):
        raise ValueError(f"{shown(text)} is not a single URL")
    return parts.scheme + url[len(parts.scheme) :].replace(" ", "%20")


def site_name(url: str) -> str:
    return (urlsplit(url).hostname or "").removeprefix("www.")


def language_code(text: str) -> str | None:
    """Parses "es", "es-AR", "Spanish" or "Español" into a language code. Returns None for anything else, so that the
    language is detected from the text."""
    plain = fold(text)
    return _language_codes().get(re.split(r"[-_(]", plain)[0].strip(" ."))


@cache
def _language_codes() -> dict[str, str]:
    codes = {"castellano": "es", "sinhalese": "si", "sin": "si", "spa": "es", "eng": "en"}
    for language in LANGUAGES:
        for code, name in Locale(language).languages.items():
            if len(code) == 2:
                codes |= {code: code, fold(name): code}
    return codes
