"""Sinhala typed in FM Abhaya or a font of its family, which draws Latin letters as Sinhala ones.

Copied out of a document, "කොරෝනා වෛරසය" arrives as "fldfrdakd ffjrih".
"""

from functools import cache

import regex
from pandukabhaya import Converter

from tipline.core.text.folding import fold, words
from tipline.core.text.frequencies import frequencies, sinhala_frequencies

FEWEST_LETTERS = 6
"""Of listed Sinhala words in a line. Fewer can come out of any Latin letters by chance."""
_TYPED = regex.compile(r"(?<!\S)(?!https?://|www\.)[^\s\u0d80-\u0dff]+(?!\S)")
_PLAIN_WORD = regex.compile(r"[¿¡(\"“]?(\p{L}{3,})[.,:;!?)\"”]*")


def in_unicode(line: str) -> str:
    """The line converted, if that makes Sinhala words of it. Links and English or Spanish words stay."""
    pieces = _TYPED.findall(line)
    unknown = [typed for typed in pieces if not _is_known(typed)]
    if 2 * sum(map(len, unknown)) <= sum(map(len, pieces)):
        return line
    found = [word for word in words(_converter().convert(" ".join(unknown))) if not word.isascii()]
    listed = sum(len(word) for word in found if len(word) > 2 and word in sinhala_frequencies())
    if listed < max(FEWEST_LETTERS, sum(map(len, found)) / 3):
        return line
    return _TYPED.sub(lambda typed: _converted(typed[0]), line)


def _converted(typed: str) -> str:
    sinhala: str = _converter().convert(typed)
    return typed if _is_known(typed) and not any(word in sinhala_frequencies() for word in words(sinhala)) else sinhala


def _is_known(typed: str) -> bool:
    word = fold(plain[1]) if (plain := _PLAIN_WORD.fullmatch(typed)) else None
    return word in frequencies("en") or word in frequencies("es")


@cache
def _converter() -> Converter:
    return Converter("fm_abhaya")
