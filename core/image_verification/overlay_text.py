"""The words on two versions of one picture. On a meme template or a news card, the words are the claim."""

from collections import Counter
from functools import cache

from rapidfuzz import fuzz

from tipline.core.data_files import read_toml, shipped
from tipline.core.text.folding import words
from tipline.core.text.phrase_lists import folded_phrases

FEWEST_WORDS = 3
"""Fewer are a watermark or a stamp."""
MISREAD_FROM = 80
"""The likeness, out of 100, from which two long words are one word read two ways."""


def content_words(text: str) -> list[str]:
    """Its words, without those that banners and stamps are made of."""
    return [word for word in words(text) if word not in _banner_words() and (len(word) > 1 or word.isdigit())]


def replaced(sent_there: str, known_there: str, known_whole: str) -> bool:
    """Whether the claim changed, from what each picture says where their pixels differ."""
    ours, theirs, whole = content_words(sent_there), content_words(known_there), content_words(known_whole)
    lost, gained = _missing(theirs, ours), _missing(ours, theirs)
    bannered = _banner_words() & {*words(sent_there)} - {*words(known_there)}
    if not theirs or (bannered and ours == theirs[: len(ours)] and len(lost) != 1):
        # A banner hides a credit or a shop sign at the foot, and says nothing else in its place.
        return False
    if not ours:
        # A line may be covered. With most of the words gone, only the template is left.
        return len(lost) > FEWEST_WORDS and len(lost) * 2 > len(whole)
    # Every word may be the same, and yet who does what to whom has been swapped.
    return bool(lost or gained) or [word for word in ours if word in theirs] != [
        word for word in theirs if word in ours
    ]


def figures_in(text: str) -> dict[tuple[str, str], str]:
    """Each figure's digits, by the words before and after it. A place that occurs twice is left out."""
    found = ["", *words(text), ""]
    placed = [
        ((before, after), "".join(filter(str.isdigit, word)))
        for before, word, after in zip(found, found[1:], found[2:], strict=False)
        if word[0].isdigit() and before + after
    ]
    places = Counter(place for place, _ in placed)
    return {place: digits for place, digits in placed if places[place] == 1}


def added(sent: str, known: str) -> str:
    """The lines of the sent picture that the known one does not have."""
    theirs = content_words(known)
    return "\n".join(
        line for line in sent.splitlines() if len(_missing(content_words(line), theirs)) * 2 > len(content_words(line))
    )


def _missing(these: list[str], those: list[str]) -> list[str]:
    return [word for word in these if not any(_same(word, other) for other in those)]


def _same(one: str, other: str) -> bool:
    """A figure, a short word or an ending must be exact: "safe" is not "unsafe"."""
    misread = one.isalpha() and len(one) == len(other) > 5 and fuzz.ratio(one, other) >= MISREAD_FROM
    return one == other or (misread and one[:2] == other[:2])


@cache
def _banner_words() -> frozenset[str]:
    return folded_phrases(read_toml(shipped("tipline.core.image_verification", "banners.toml"))["words"])
