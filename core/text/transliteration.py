"""Romanised Sinhala into Sinhala script, which the encoders can read. English words in it stay as they are.

A typed word is looked up by its consonants in a Sinhala frequency list, and the likeliest spelling wins.
`benchmarks/matching/sinhala_words.py` makes the list.
"""

import json
from functools import cache, lru_cache

import regex
from rapidfuzz.distance import Levenshtein

from tipline.core.data_files import shipped
from tipline.core.text.frequencies import frequencies
from tipline.core.text.romanised import skeleton

SLIP = 0.15
"""How much less likely a spelling is for each vowel that was left out. Any other difference counts three times."""
UNLISTED = 3e-8
"""The chance of a Sinhala word that the list lacks."""
BORROWED_AT_MOST = 8e-5
"""People mix in English nouns and verbs, and seldom its small words: "me" and "one" are Sinhala here."""

_CONSONANTS = {
    "k": "කඛ", "g": "ගඝ", "ch": "චඡ", "j": "ජඣ", "t": "ටඨ", "th": "තථ", "d": "දධඩඪ", "n": "නණඤඥ", "p": "පඵ", "f": "ෆ",
    "b": "බභ", "m": "ම", "y": "ය", "r": "ර", "l": "ලළ", "w": "ව", "s": "ස", "sh": "ෂශ", "h": "හ", "nd": "ඳඬ",
    "mb": "ඹ", "ng": "ඟ",
}  # fmt: skip
_VOWELS = {
    "a": ("අ", ""), "aa": ("ආ", "ා"), "ae": ("ඇඈ", "ැෑ"), "i": ("ඉ", "ි"), "ee": ("ඊ", "ී"), "u": ("උ", "ු"),
    "oo": ("ඌ", "ූ"), "e": ("එඒ", "ෙේ"), "o": ("ඔඕ", "ොෝ"), "ai": ("ඓ", "ෛ"), "au": ("ඖ", "ෞ"),
}  # fmt: skip
"""Each as a letter that opens a word, and as a sign on a consonant."""
_VIRAMA = "්"
_TO_LATIN = str.maketrans(
    {letter: f"{sound}a" for sound, letters in _CONSONANTS.items() for letter in letters}
    | {letter: sound for sound, (letters, _) in _VOWELS.items() for letter in letters}
    | {sign: f"<{sound}" for sound, (_, signs) in _VOWELS.items() for sign in signs}
    | {_VIRAMA: "<", "ං": "n", "ෘ": "<ru", "\u200d": ""}
)
_OTHER_LETTERS = str.maketrans({"v": "w", "q": "k", "z": "s", "x": "ks"})
_SYLLABLE = regex.compile(r"(?:(ch|[ts]h|[kgdbp]h?|[^aeiou])(aa|ee|oo|[aeiou])?|(aa|ae|ee|oo|[aeiou]))")
_DOUBLED_OR_ASPIRATED = regex.compile(r"([aiu])\K\1|(?<=[sdkgbp])h")
_LATIN_WORD = regex.compile(r"(?<![\w@/])[A-Za-z]+(?![\w/])")
_HEARSAY = regex.compile(r"([\u0d80-\u0dff\u200d]{3,})ලු(?![\u0d80-\u0dff])")


def for_encoders(text: str, *, romanised: bool) -> str:
    """The text as the models should read it. It is never shown."""
    return without_hearsay(to_sinhala_script(text) if romanised else text)


def to_sinhala_script(text: str) -> str:
    return _LATIN_WORD.sub(lambda word: _in_script(word[0]), text)


def without_hearsay(text: str) -> str:
    """Without the spoken ending -ලු ("they say"), wherever a commoner word is left: වෙනවලු becomes වෙනවා."""
    return _HEARSAY.sub(lambda word: max((word[0], word[1], f"{word[1]}ා"), key=_listed_chance), text)


def romanised_chance(word: str) -> float:
    """The share of romanised Sinhala that this folded word makes up, English loans aside."""
    return _likeliest(word)[0]


def _in_script(word: str) -> str:
    lower = word.lower()
    chance, spelling = _likeliest(lower)
    if min(frequencies("en").get(lower, 0), BORROWED_AT_MOST) > chance:
        return word
    if not spelling and lower.endswith("lu") and (stem := _likeliest(lower[:-2])[1]):
        return f"{stem.removesuffix('ා')}ලු"
    return spelling or (word if word.isupper() else _sounded_out(lower))


def _likeliest(word: str) -> tuple[float, str]:
    """A listed word and its chance, or no word."""
    typed, best = _plain(word), (UNLISTED, "")
    for spelling, share in _words().get(skeleton(word), {}).items():
        if share < best[0]:
            continue
        slips = min(
            _distance(typed, one) + _distance(typed.replace("e", "a"), one.replace("e", "a"))
            for one in _readings(spelling)
        )
        best = max(best, (share * SLIP ** (slips / 2), spelling))
    return best


@lru_cache(maxsize=4096)
def _readings(spelling: str) -> tuple[str, ...]:
    """People type ඇ as "a" or as "e", and the vowel that a bare consonant carries too."""
    latin = spelling.translate(_TO_LATIN).replace("a<", "")
    return (*{_plain(latin.replace("ae", vowel)) for vowel in "ae"},)


def _distance(typed: str, latin: str) -> int:
    return Levenshtein.distance(typed, latin, weights=(1, 3, 3))


def _plain(latin: str) -> str:
    latin = latin.translate(_OTHER_LETTERS).replace("ee", "i").replace("oo", "u").replace("ae", "e")
    return _DOUBLED_OR_ASPIRATED.sub("", latin).replace("yi", "i")


def _sounded_out(word: str) -> str:
    def syllable(found: regex.Match[str]) -> str:
        consonant, sign, vowel = found.groups()
        if vowel:
            return _VOWELS[vowel][0][0] if found.start() == 0 else f"ය{_VOWELS[vowel][1][:1]}"
        letters = _CONSONANTS.get(consonant) or _CONSONANTS.get(consonant[0], "ක")
        return letters[0] + (_VOWELS[sign][1][:1] if sign else _VIRAMA)

    return _SYLLABLE.sub(syllable, word.translate(_OTHER_LETTERS))


def _listed_chance(word: str) -> float:
    return _words().get(skeleton(word), {}).get(word, 0.0)


@cache
def _words() -> dict[str, dict[str, float]]:
    """By consonant skeleton, each word's share of running text."""
    listed: dict[str, dict[str, float]] = json.loads(shipped("tipline.core.text", "sinhala_words.json").read_bytes())
    return listed
