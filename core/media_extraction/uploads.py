"""Messages that come as files: a folder with a picture and its caption, or a zip of many. No zip is written to disk."""

import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import ftfy

from tipline.core.domain.message import MAX_CHARACTERS, MOST_ATTACHMENTS, Message
from tipline.core.errors import TiplineError
from tipline.core.media_extraction.attachments import MAX_BYTES, received
from tipline.core.text.catalogues import say
from tipline.core.text.display import shortened
from tipline.core.text.language import Language

# Windows hides the ending, so people type it a second time.
CAPTIONS = ("query_cap.txt", "query_cap.txt.txt")
CLUTTER = ("thumbs.db", "desktop.ini")
PICTURES = (".jpg", ".jpeg", ".png", ".webp", ".gif", ".bmp", ".heic", ".heif", ".avif", ".tif", ".tiff", ".jfif")
LARGEST_ZIP = 50_000_000
LARGEST_UNPACKED = 200_000_000
LARGEST_CAPTION = 8 * MAX_CHARACTERS
MOST_UPLOADS = 200
MOST_FILES = 2000
MOST_ENTRIES = 20 * MOST_FILES
"""Of a zip's directory, which also lists folders and clutter. The directory of a stored .docx looks the same."""
LIMITS = {
    "zip": LARGEST_ZIP // 10**6,
    "unpacked": LARGEST_UNPACKED // 10**6,
    "parcels": MOST_UPLOADS,
    "files": MOST_FILES,
    "picture": MAX_BYTES // 10**6,
    "album": MOST_ATTACHMENTS,
}
DIRECTORY_ENTRY = b"PK\x01\x02"
ENCRYPTED = 1


class Unusable(TiplineError):
    def __init__(self, problem: str) -> None:
        self.problem = problem
        super().__init__(self.said("en"))

    def said(self, language: Language) -> str:
        return say(language, f"desk.unusable.{self.problem}", characters=MAX_CHARACTERS, **LIMITS)


@dataclass(frozen=True)
class Upload:
    name: str
    caption: bytes = field(default=b"", repr=False)
    pictures: tuple[bytes, ...] = field(default=(), repr=False)
    problem: str | None = None

    def message(self, language: Language | None = None) -> Message:
        """Builds the upload's Message. Blocks while its pictures are decoded."""
        text = ftfy.guess_bytes(self.caption)[0].lstrip("\ufeff").replace("\r\n", "\n").replace("\0", "").strip()
        if self.problem or not (text or self.pictures):
            raise Unusable(self.problem or "empty")
        if len(text) > MAX_CHARACTERS:
            raise Unusable("long")
        if len(self.pictures) > MOST_ATTACHMENTS:
            raise Unusable("album")
        attachments = tuple(received("image", data) for data in self.pictures)
        if problem := next((one.problem for one in attachments if one.problem), None):
            raise Unusable("large_picture" if problem == "too_large" else "picture")
        return Message(text, language, attachments)


def label(name: str) -> str:
    return shortened(name, 120)


def unzip(file: IO[bytes]) -> Iterator[Upload]:
    """Yields the messages in a zip. A folder with `query_cap.txt` is one message; elsewhere, a picture is paired
    with the text file of the same name. Files of other kinds come last, as one unusable upload."""
    try:
        _require_few_files(file)
        archive = ZipFile(file)
    except (BadZipFile, ValueError, NotImplementedError, OSError):
        raise Unusable("zip") from None
    with archive:
        if sum(member.file_size for member in archive.infolist()) > LARGEST_UNPACKED:
            raise Unusable("large_zip")
        paths = _files(archive.infolist())
        groups, others = _grouped(paths)
        if len(paths) > MOST_FILES or len(groups) > MOST_UPLOADS:
            raise Unusable("large_zip")
        if not (groups or others):
            raise Unusable("empty_zip")
        for name, members in sorted(groups.items()):
            yield _read(archive, label(name), members)
        if others:
            yield Upload(label(", ".join(sorted(others))), problem="kind")


def _require_few_files(file: IO[bytes]) -> None:
    """Refuses a zip with too many files, before zipfile loads its whole directory into memory."""
    entries = 0
    while chunk := file.read(1 << 20):
        entries += chunk.count(DIRECTORY_ENTRY)
        if entries > MOST_ENTRIES or file.tell() > LARGEST_ZIP:
            raise Unusable("large_zip")


def _files(members: list[ZipInfo]) -> dict[ZipInfo, PurePosixPath]:
    """Returns the files that a person put in the zip, without folders or what their system added."""
    paths = {one: PurePosixPath(one.filename.replace("\\", "/")) for one in members if one.filename[-1:] not in "/\\"}
    return {
        member: path
        for member, path in paths.items()
        if not (path.name.startswith(".") or path.name.lower() in (*CLUTTER, "") or "__MACOSX" in path.parts)
    }


def _grouped(paths: dict[ZipInfo, PurePosixPath]) -> tuple[dict[str, list[ZipInfo]], list[str]]:
    """Returns each message's files by its name, and the names of loose files that are no message."""
    captioned = {path.parent for path in paths.values() if path.name.lower() in CAPTIONS}
    groups: dict[str, list[ZipInfo]] = defaultdict(list)
    others = []
    for member, path in paths.items():
        if path.parent in captioned:
            if _ends(member, *PICTURES) or path.name.lower() in CAPTIONS:
                groups[str(path.parent) if path.parent.name else "query_cap"].append(member)
        elif _ends(member, ".txt", *PICTURES):
            groups[str(path.with_suffix(""))].append(member)
        else:
            others.append(str(path))
    return groups, others


def _ends(member: ZipInfo, *endings: str) -> bool:
    return member.filename.lower().endswith(endings)


def _read(archive: ZipFile, name: str, members: list[ZipInfo]) -> Upload:
    captions = [one for one in members if _ends(one, ".txt")][:1]
    pictures = [one for one in members if _ends(one, *PICTURES)]
    if any(one.file_size > LARGEST_CAPTION for one in captions):
        return Upload(name, problem="long")
    if sum(one.file_size for one in pictures) > MAX_BYTES:
        return Upload(name, problem="large_picture")
    # Only with these two does zipfile stop at the size that it is asked for.
    if any(one.flag_bits & ENCRYPTED or one.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for one in members):
        return Upload(name, problem="zip")

    def read(member: ZipInfo) -> bytes:
        with archive.open(member) as packed:
            return packed.read(member.file_size + 1)

    try:
        return Upload(name, b"".join(map(read, captions)), tuple(map(read, pictures)))
    except (BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OSError):
        return Upload(name, problem="zip")
