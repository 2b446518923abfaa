"""What every reader yields, whatever the format."""

from dataclasses import dataclass
from typing import Literal

from tipline.core.domain.entries import Entry
from tipline.core.domain.verdict import Verdict


class Unreadable(Exception):
    """The file, or the rest of it, cannot be read. The text names the cause."""


@dataclass(frozen=True)
class Row:
    """An entry as it was written, under our names for the fields."""

    place: str
    kind: type[Entry]
    fields: dict[str, str]
    form: Literal["json", "table", "markup"]
    is_summary: bool = False
    """An article whose text only sums up a fact-checker's page, without its rating."""
    verdict: Verdict | None = None
    """What the rating means in the program that wrote the file, for words that no rating file maps."""

    @property
    def from_markup(self) -> bool:
        return self.form == "markup"


@dataclass(frozen=True)
class Restored:
    """An entry that `tipline export` wrote, and nobody has edited."""

    place: str
    entry: Entry


@dataclass(frozen=True)
class RestoredPicture:
    place: str
    kind: str
    url: str
    data: bytes


@dataclass(frozen=True)
class Skipped:
    place: str
    cause: str


@dataclass(frozen=True)
class Note:
    place: str
    text: str


Read = Row | Restored | RestoredPicture | Skipped | Note
