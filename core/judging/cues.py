"""The words that the verdict rule and the filter for hidden orders look for, from data/cues.toml."""

from functools import cache
from typing import Literal

from tipline.core.data_files import read_toml, shipped
from tipline.core.text.folding import words

Cue = Literal["government", "wrongdoing", "instruction", "changing", "retelling"]


def cues(kind: Cue, text: str) -> set[str]:
    """The entries of one list that stand in the text."""
    spaced = f" {' '.join(words(text))} "
    return {entry for entry in _entries(kind) if entry in spaced}


@cache
def _entries(kind: Cue) -> tuple[str, ...]:
    written = ",".join(read_toml(shipped("tipline.core.judging", "cues.toml"))[kind].values()).split(",")
    return tuple(f" {' '.join(words(entry))}{'' if entry.endswith('*') else ' '}" for entry in written if words(entry))
