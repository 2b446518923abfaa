"""Maps a publisher's rating words to our verdicts. Only whole phrases match, so "not true" is never read as "true"."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Self

import regex

from tipline.core.data_files import read_toml
from tipline.core.domain.verdict import Verdict
from tipline.core.errors import TiplineError
from tipline.core.text.folding import fold

RATED = (Verdict.TRUE, Verdict.FALSE, Verdict.MISLEADING, Verdict.UNVERIFIED)

# Question marks and inner commas stay: "True?" is not "True", and "No, es verdad" is not "No es verdad".
_AROUND = regex.compile(r"^[^\p{L}\p{N}?¿]+|[^\p{L}\p{M}\p{N}?¿]+$")
_BETWEEN = regex.compile(r"[\s_\p{Pd}]+")
_EXPLAINED = regex.compile(r"[:.!]\s|\s\p{Pd}\s")
_TRANSLATED = regex.compile(r"[/|()]|\s\p{Pd}\s")
_LATIN = regex.compile(r"\p{Latin}")
_OTHER_SCRIPT = regex.compile(r"[^\P{L}\p{Latin}\p{Sinhala}]")
_LONGEST = 500


def _key(words: str) -> str:
    plain = fold(words[:_LONGEST]).replace("’", "'").replace("\ufe0f", "")
    return _BETWEEN.sub("", _AROUND.sub("", plain))


class Ratings:
    def __init__(self, meanings: Mapping[str, Verdict]) -> None:
        self._meanings = {_key(words): verdict for words, verdict in meanings.items()}

    @classmethod
    def read(cls, paths: Iterable[Path]) -> Self:
        """Loads rating files. A later file overrides an earlier one."""
        return cls({words: verdict for path in paths for words, verdict in _meanings_in(path).items()})

    def verdict(self, words: str) -> Verdict | None:
        """Returns the verdict for a publisher's rating, or None if the rating is unknown."""
        if known := self._meanings.get(_key(words)):
            return known
        if len(halves := self._halves(words)) == 1 and None not in halves:
            return halves.pop()
        # "False. The video is from 2015" is still false, but what follows "True." may take it back.
        opening, *explanation = _EXPLAINED.split(words, maxsplit=1)
        verdict = self._meanings.get(_key(opening))
        if not explanation or len(explanation[0].split()) < 2 or verdict is Verdict.TRUE:
            return None
        # "False - half true" is two ratings.
        return verdict if self._meanings.get(_key(explanation[0]), verdict) is verdict else None

    def _halves(self, words: str) -> set[Verdict | None]:
        """The verdicts of a rating in two languages, such as "අසත්‍යයි / False"; empty if it is no such thing. A half in a
        script that we do not read is taken for a translation."""
        halves = [half for half in _TRANSLATED.split(words[:_LONGEST]) if half.strip()]
        verdicts = {self._meanings.get(_key(half)) for half in halves if not _OTHER_SCRIPT.search(half)}
        two_scripts = len({bool(_LATIN.search(half)) for half in halves}) == 2
        return verdicts if len(halves) == 2 and (two_scripts or None not in verdicts) else set()


def _meanings_in(path: Path) -> dict[str, Verdict]:
    meanings: dict[str, Verdict] = {}
    for name, phrases in read_toml(path).items():
        if name.lower() not in RATED:
            raise TiplineError(f"{path} has a list named {name!r}; the lists are {', '.join(RATED)}.")
        if not isinstance(phrases, list) or not all(isinstance(words, str) for words in phrases):
            raise TiplineError(f'{path}: write {name} as a list of phrases, like {name} = ["one", "another"].')
        verdict = Verdict(name.lower())
        for words in phrases:
            if not any(letter.isalpha() for letter in words):
                raise TiplineError(f"{path}: {words!r} has no words, and a score alone is never a verdict.")
            if meanings.setdefault(_key(words), verdict) is not verdict:
                raise TiplineError(f"{path} lists {words!r} under two verdicts.")
    return meanings
