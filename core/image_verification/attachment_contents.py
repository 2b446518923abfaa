"""What a message's attachments hold, once they have been read, heard and looked up."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from tipline.core.domain.entries import FactCheck
from tipline.core.domain.media_results import PictureCheck, Received
from tipline.core.value import Value

if TYPE_CHECKING:
    from tipline.core.image_verification.gallery import KnownPicture
    from tipline.core.image_verification.recognition import Picture


@dataclass(frozen=True)
class PictureMatch:
    """The sent picture, as someone published it."""

    picture: "Picture"
    known: "KnownPicture"
    altered: bool = False
    """Something was drawn on it, or erased."""
    added: str = ""
    """Words that only the sent picture has."""


class SavedPictureMatch(Value):
    picture: int
    """Its place among the sent pictures."""
    known: int
    """The id of the archive's picture."""
    altered: bool
    added: str


class SavedAttachments(Value):
    """`AttachmentContents` without pixels, so that it can be stored with a job."""

    files: tuple[Received, ...]
    sightings: tuple[SavedPictureMatch, ...]
    near: tuple[int, ...]
    texts: tuple[str, ...]


@dataclass(frozen=True)
class AttachmentContents:
    files: tuple[Received, ...] = ()
    pictures: tuple["Picture", ...] = ()
    """Each image, and one frame of each video."""
    sightings: tuple[PictureMatch, ...] = ()
    """The surest first."""
    near: tuple["KnownPicture", ...] = ()
    """Archive pictures that look like the sent ones, the nearest first."""
    texts: tuple[str, ...] = ()
    """What is left to check as text: speech, and the words of pictures that no fact-check carries."""
    examined: PictureCheck | None = None

    @property
    def prose(self) -> str:
        """Its words, if they are enough to tell their language."""
        return self.words if len(self.words.split()) > 2 else ""

    @property
    def words(self) -> str:
        return " ".join(file.text for file in self.files).strip()

    @property
    def heard(self) -> str:
        """The words of its voice notes, which may be the sender's own."""
        return "\n".join(file.text for file in self.files if file.kind == "audio")

    @property
    def shown(self) -> str:
        return "\n".join(file.text for file in self.files if file.kind != "audio")

    @property
    def checked(self) -> list[tuple[PictureMatch, FactCheck]]:
        return [(one, one.known.entry) for one in self.sightings if isinstance(one.known.entry, FactCheck)]

    @property
    def leading(self) -> "Picture":
        """The one that is analysed and shown."""
        return self.sightings[0].picture if self.sightings else self.pictures[0]

    @property
    def evidence(self) -> list["KnownPicture"]:
        """The best first."""
        known = (*(one.known for one in self.sightings), *(one for one in self.near if one.entry.tier < 3))
        return list({one.entry.url: one for one in known}.values())

    def shows(self, url: str | None) -> bool:
        return any(one.known.entry.url == url for one in self.sightings)

    def saved(self) -> SavedAttachments:
        sightings = tuple(
            SavedPictureMatch(
                picture=self.pictures.index(one.picture), known=one.known.id, altered=one.altered, added=one.added
            )
            for one in self.sightings
            if one.known.id is not None
        )
        near = tuple(one.id for one in self.near if one.id is not None)
        return SavedAttachments(files=self.files, sightings=sightings, near=near, texts=self.texts)
