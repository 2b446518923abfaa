"""Reads a list of links as people type or paste one."""

import regex

from tipline.core.text.display import web_address

# A comma may be a part of a link, so it parts two only where the second plainly begins.
_SEPARATOR = regex.compile(r"\s+|[,;|](?=https?://|www\.)|\]\((?=https?://)", regex.I)
_LIST_MARK = regex.compile(r"\W*|\W?\d{1,2}\W")
_OPENING = regex.compile(r"^\W+")
_BARE = regex.compile(r"(?:[\w-]+\.)+\p{L}{2,}(?:[:/?#]|$)")
_CLOSING = ".,;:!?…|*'\"’”»>"
_BRACKETS = {")": "(", "]": "["}


def typed_links(typed: str) -> tuple[str, ...]:
    """Returns each link once, without the punctuation around it. Returns none if any item is not a web address."""
    items = _SEPARATOR.split(regex.sub(r"[\p{Cf}--\u200d]", "", typed, flags=regex.V1))
    links = [_link(item) for item in items if not _LIST_MARK.fullmatch(item)]
    return tuple(dict.fromkeys(filter(None, links))) if all(links) else ()


def _link(item: str) -> str | None:
    link = _OPENING.sub("", item).rstrip(_CLOSING)
    # Wikipedia's addresses end in a bracket of their own.
    while (last := link[-1:]) in _BRACKETS and link.count(last) > link.count(_BRACKETS[last]):
        link = link[:-1].rstrip(_CLOSING)
    return web_address(f"https://{link}" if _BARE.match(link) else link)
