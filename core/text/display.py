"""Text and addresses from users and the web, made fit to show."""

from urllib.parse import quote, urlsplit

import regex

# Controls, lone surrogates and direction overrides can rewrite a terminal or reverse a line.
# The zero-width joiner is not among them: Sinhala and emoji are spelled with it.
_UNSHOWN = regex.compile(r"[\p{Cc}\p{Cs}\p{Bidi_Control}\p{Noncharacter_Code_Point}\ufeff]")
_NOT_IN_A_URL = regex.compile(r'[\s\p{C}<>"]')


def one_line(text: str) -> str:
    return _UNSHOWN.sub("", " ".join(text.split())).strip()


def shortened(text: str, limit: int) -> str:
    """One line of at most `limit` characters, with an ellipsis where it was cut."""
    line = one_line(text)
    if len(line) <= limit:
        return line
    whole_letters = "".join(regex.findall(r"\X", line[:limit])[:-1])
    whole_words = whole_letters.rpartition(" ")[0]
    return (whole_words if len(whole_words) > limit // 2 else whole_letters).rstrip(" ,;:.") + "…"


def unbracketed(text: str) -> str:
    """Square brackets in an explanation are citations, so others' words may hold none."""
    return text.translate(str.maketrans("[]", "()"))


def web_address(url: str) -> str | None:
    """The URL as something safe to link to; None unless it is http or https."""
    address = _NOT_IN_A_URL.sub(lambda found: quote(found[0], errors="replace"), url.strip())
    try:
        parts = urlsplit(address)
    except ValueError:
        return None
    return address if parts.scheme in ("http", "https") and parts.hostname else None
