"""A forwarded message without what chat apps and forwarders wrap around it."""

import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache

import ftfy
import regex

from tipline.core.data_files import read_toml, shipped
from tipline.core.text.chat_exports import without_headers, without_system_lines
from tipline.core.text.folding import fold, words
from tipline.core.text.legacy_font import in_unicode
from tipline.core.text.sinhala_typing import mended

HIDDEN = "×××"
"""Stands for a secret that was masked. Cleaning keeps it."""
TEXTS_REMEMBERED = 1024
"""Several steps ask about each message, some before its wait in the inbox and some after."""
_SIGN_OFF = regex.compile(r"(?<=[—–-] ?[^\n]{0,60})\(@\w{1,20}\) (?:\p{L}+ \d{1,2}, |\d{1,2} de \p{L}+ de )\d{2,4}")
_LINK = regex.compile(
    r"(?:https?://|\bwww\.|pic\.twitter\.com/|(?<![\w.@-])(?:[a-z0-9-]{1,40}\.){1,3}"
    r"(?:com|org|net|lk|es|ly|be|me|co|gl|info|io)/)[^\s<>\"”»]+",
    regex.I,
)
_MARKDOWN_LINK = regex.compile(r"\[([^\[\]\n]{1,200})\]\((https?://[^\s()]{1,2000})\)")
_FANCY = regex.compile(r"[\U0001d400-\U0001d7ff\u2102-\u2120\u2124-\u2134\u24b6-\u24e9\U0001f130-\U0001f149]+")
_PLAIN = str.maketrans(
    dict(zip("ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘǫʀꜱᴛᴜᴠᴡʏᴢ", "abcdefghijklmnopqrstuvwyz", strict=True))
    | {chr(first + place): chr(ord("A") + place) for first in (0x1F150, 0x1F170) for place in range(26)}
    | {"‼": "!", "⁉": "?", "❓": "?", "❔": "?", "❗": "!", "❕": "!", "🔟": "10"}
)
# A joiner means something only inside a Sinhala word.
_UNSEEN = regex.compile(r"[[\p{Cf}\p{Cs}\ufe00-\ufe0f\u20e3\u0336]--\u200d]|(?<![\u0d80-\u0dff])\u200d", regex.V1)
_EMOJI = regex.compile(r"[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{Regional_Indicator}\u2500-\u27bf•]+")
_MARKUP = regex.compile(r"(?<!\d)\*+|\*+(?!\d)|`+|~+(?!\d)|(?<![^\W_])_+|_+(?![^\W_])|\|\||^(?:> |#+ |- )", regex.M)
_TAG = regex.compile(r"(?<![\w&])[#@](?=\d*\p{L})(\w+)")
_TAG_JOINT = regex.compile(r"_|(?<=\p{Ll})(?=[\p{Lu}\d])|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})")
_PIECE = regex.compile(r"\S+")
_LINE = regex.compile(r"[^\n]*\n|[^\n]+")
_MAY_BE_GARBLED = regex.compile(r"[^\n -~áéíóúüñÁÉÍÓÚÜÑ¿¡\u0d80-\u0dff\u200d\ufe0f\p{Extended_Pictographic}]|&")
_SPACES = regex.compile(r"[^\S\n]{2,}|[^\S\n ]")
_EMPTY_LINES = regex.compile(r"\n{3,}")
_REPEATED_MARK = regex.compile(r"([!?¡¿])\1+")
_PAUSE = "\x1f"
_CLAUSE = regex.compile(rf"[^.,;:!?\n{_PAUSE}]+[.,;:!?]*")


@dataclass(frozen=True)
class Cleaned:
    text: str
    """Empty when the message held only links, emoji or filler."""
    links: tuple[str, ...] = ()


def clean(text: str) -> Cleaned:
    body, links = _unwrapped(text)
    return Cleaned(_without_filler(body), links)


def clean_with_plain_tags(text: str) -> Cleaned:
    """`clean` splits #FakeNews at its capitals. This reads a tag alike in any case, and still drops pleas."""
    body, links = _unwrapped(text)
    body = _TAG.sub(lambda tag: tag[0] if _is_filler(_tag_words(tag)) else tag[0].lower(), body)
    return Cleaned(_without_filler(body), links)


@lru_cache(TEXTS_REMEMBERED)
def _unwrapped(text: str) -> tuple[str, tuple[str, ...]]:
    """The text in plain letters, with no chat headers and a pause for each emoji or link; and its links."""
    text = _single_spaced(_UNSEEN.sub("", without_system_lines(_plain_letters(text))))
    text = _SIGN_OFF.sub("", without_headers(mended(text)))
    text = _EMOJI.sub(f" {_PAUSE} ", _MARKDOWN_LINK.sub(r"\1 \2", text))
    links = dict.fromkeys(filter(None, map(_address, _LINK.findall(text))))
    return _LINK.sub(f" {_PAUSE} ", text), tuple(links)


@lru_cache(maxsize=512)
def _without_filler(text: str) -> str:
    """Also without markup and repetition. Copies of a rumour that differ in emoji or spacing are one text by now."""
    text = _MARKUP.sub("", _TAG.sub(_tag_words, text))
    text = _CLAUSE.sub(lambda clause: " " if _is_filler(clause[0]) else clause[0], text)
    lines = (" ".join(line.split()) for line in _once(text.replace(_PAUSE, " ")).split("\n"))
    text = _REPEATED_MARK.sub(r"\1", _EMPTY_LINES.sub("\n\n", "\n".join(lines))).strip().strip(",;: \n")
    return text if "?" in text or HIDDEN in text or words(text) else ""


def _plain_letters(text: str) -> str:
    text = "".join(map(_decoded, _LINE.findall(text))).translate(_PLAIN)
    text = _FANCY.sub(lambda fancy: unicodedata.normalize("NFKC", fancy[0]), text)
    return _single_spaced(text)


def _single_spaced(text: str) -> str:
    return _SPACES.sub(" ", text)


@lru_cache(maxsize=512)
def _decoded(line: str) -> str:
    """ftfy works line by line too, and is slow to find that our languages' letters and emoji need nothing. Copies of a
    rumour share most of their lines."""
    line = in_unicode(line)
    if _MAY_BE_GARBLED.search(line):
        return ftfy.fix_text(line, unescape_html=True)
    return unicodedata.normalize("NFC", line)


def _address(link: str) -> str | None:
    link = link.rstrip(".,;:!?'*_~]…" if "(" in link else ".,;:!?'*_~]…)")
    if link.startswith("pic.twitter.com"):
        return None
    return link if "://" in link else f"https://{link}"


def _tag_words(tag: regex.Match[str]) -> str:
    return _TAG_JOINT.sub(" ", tag[1]) + " " * tag.string.startswith("#", tag.end())


def _is_filler(clause: str) -> bool:
    pleas, companions, app_notes = _filler()
    found = words(clause)
    return " ".join(found) in app_notes or (not pleas.isdisjoint(found) and set(found) - pleas <= companions)


def _once(text: str) -> str:
    """Drops the copies of a text, or of a line, that was pasted several times over."""
    pieces = list(_PIECE.finditer(text))
    found = [piece[0] for piece in pieces]
    for size in range(3, len(found) // 2 + 1):
        if found[size : size + 3] == found[:3] and found[size : 2 * size] == found[:size]:
            end = 2 * size
            while found[end : end + size] == found[:size]:
                end += size
            text = text[: pieces[size - 1].end()] + "\n" + text[pieces[end - 1].end() :]
            break
    seen: set[str] = set()
    lines = []
    for line in text.split("\n"):
        if (folded := fold(line)) not in seen or len(line.split()) < 4:
            lines.append(line)
        seen.add(folded)
    return "\n".join(lines)


@cache
def _filler() -> tuple[frozenset[str], frozenset[str], frozenset[str]]:
    lists = read_toml(shipped("tipline.core.text", "filler.toml"))
    pleas, companions = frozenset(words(lists["pleas"])), frozenset(words(lists["companions"]))
    return pleas, companions, frozenset(map(fold, lists["app_notes"]))
