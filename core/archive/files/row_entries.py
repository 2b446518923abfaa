"""Converts a raw row into an archive entry."""

import datetime
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tipline.core.archive.dates import AmbiguousDate, Order, read_date
from tipline.core.archive.files.columns import lacking
from tipline.core.archive.files.fields import (
    LONGEST_CLAIM,
    language_code,
    printable,
    prose,
    shown,
    site_name,
    web_address,
)
from tipline.core.archive.files.limits import LONGEST_ARTICLE, LONGEST_FIELD, LONGEST_NOTE
from tipline.core.archive.files.rows import Row
from tipline.core.archive.files.wordings import read_wordings
from tipline.core.archive.ratings import Ratings
from tipline.core.domain.entries import Article, Entry, FactCheck, Note, Tier
from tipline.core.text.countries import country_code
from tipline.core.text.folding import fold
from tipline.core.text.language import LANGUAGES
from tipline.core.web.credibility import Credibility

DETAILS = ("title", "summary", "date", "language", "image", "country")
"""Where a table has no column for one of these, the entry leaves it unset and the archive keeps its own."""

_NOTE_FIELDS = {f"note_{language}": language for language in LANGUAGES}
_LONGEST = {"claim": LONGEST_CLAIM, "text": LONGEST_ARTICLE} | dict.fromkeys(_NOTE_FIELDS, LONGEST_NOTE)
_NOTHING = {"", "-", "--", "–", "—", "?", "n/a", "na", "n/d", "s/f", "null", "none", "nan", "unknown", "sin fecha"}
_TIERS: dict[str, Tier] = {"1": 1, "2": 2, "3": 3}
_YES, _NO = ("true", "1", "verdadero", "yes", "sí", "ඔව්"), ("false", "0", "falso", "no", "නැත", "")
_FLAGS = {fold(word): word in _YES for word in (*_YES, *_NO)}
_WORLDWIDE = {*map(fold, ("worldwide", "global", "mundial", "todo el mundo", "ලොව පුරා"))}
# What Excel's plain CSV leaves of Sinhala: every letter a question mark.
_LOST_LETTERS = re.compile(r"\?{2,} \?{2,}")


@dataclass(frozen=True)
class EntryMaker:
    ratings: Ratings
    domains: Credibility
    local_images: bool = True
    """False for a file from the browser, whose rows must not name or probe this machine's files."""

    def entry(self, row: Row, folder: Path, order: Order | None) -> tuple[Entry, list[str]]:
        """Returns the row's entry and any warnings for the operator. Raises ValueError with the cause."""
        fields = _tidy(row)
        address, notes = web_address(fields["url"]), []
        # A program that wrote a row will look for its URL in our results, letter for letter.
        url = fields["url"] if row.form == "json" else address
        if not url.lower().startswith(("http://", "https://")):
            notes.append("the URL is kept as written, and readers get no link unless it starts with https://")
        try:
            date = _date(fields.get("date", ""), order)
        except ValueError as error:
            if not row.from_markup:
                raise
            # Nobody can mend a publisher's markup, and an undated fact-check is never taken for a fresh one.
            date = None
            notes.append(f"stored without a date, since {error}")
        details: dict[str, Any] = {
            "title": fields.get("title", ""),
            "date": date,
            "language": language_code(fields.get("language", "")),
            "image": _image(fields.get("image", ""), folder if self.local_images else None, notes),
        }
        if row.kind is FactCheck:
            details |= {"summary": fields.get("summary", ""), "country": None}
        if row.form == "table":
            details = {name: value for name, value in details.items() if name in row.fields}
        tier = _tier(fields.get("tier", ""))
        if row.kind is Article:
            return Article(
                url=url,
                text=fields["text"],
                tier=tier or self.domains.tier(address),
                publisher=fields.get("publisher") or self.domains.publisher(address),
                awaits_rating=row.is_summary,
                **details,
            ), notes
        return FactCheck(
            url=url,
            claim=fields["claim"],
            rating=fields["rating"],
            verdict=self.ratings.verdict(fields["rating"]) or row.verdict,
            publisher=fields.get("publisher") or site_name(url),
            tier=tier or 1,
            rating_inferred=_flag(fields, "rating_inferred"),
            claim_model_written=_flag(fields, "claim_model_written"),
            **_wordings(row, notes),
            **_note(row, fields, notes),
            **details | _scope(fields, notes),
        ), notes


def _tidy(row: Row) -> dict[str, str]:
    fields = {}
    for field, written in row.fields.items():
        if field == "wordings":
            continue
        if len(written) > (longest := _LONGEST.get(field, LONGEST_FIELD)):
            raise ValueError(f"the {field} is longer than {longest:,} characters")
        # An article's quotes must stand in it letter for letter, as a path must on disk.
        if text := re.sub(r"\r\n?", "\n", printable(written)) if field in ("text", "url", "image") else prose(written):
            fields[field] = text
    if missing := lacking({*fields, "publisher"} if row.from_markup else fields, row.kind):
        raise ValueError(f"no {' or '.join(missing)}")
    _require_letters(fields.get("claim") or fields["text"])
    return fields


def _require_letters(words: str) -> None:
    if _LOST_LETTERS.search(words) and words.count("?") * 2 > len(words):
        raise ValueError('the letters were saved as question marks; save the sheet again as xlsx or "CSV UTF-8"')


def _wordings(row: Row, notes: list[str]) -> dict[str, Any]:
    """An empty cell clears the wordings that the archive holds, and a missing column leaves them."""
    if "wordings" not in row.fields:
        return {}
    wordings = tuple(one for one in read_wordings(row.fields["wordings"], notes) if fold(one) not in _NOTHING)
    for wording in wordings:
        _require_letters(wording)
    return {"wordings": wordings}


def _note(row: Row, fields: dict[str, str], notes: list[str]) -> dict[str, Any]:
    texts = {code: fields[name] for name, code in _NOTE_FIELDS.items() if fold(fields.get(name, "")) not in _NOTHING}
    for text in texts.values():
        _require_letters(text)
    if not (missing := [language for language in LANGUAGES if language not in texts]):
        return {"note": Note(**texts)}
    if texts:
        notes.append(f"the note is ignored, since it has no text in {' or '.join(missing)}")
    return {"note": None} if not texts and row.fields.keys() & _NOTE_FIELDS else {}


def _scope(fields: dict[str, str], notes: list[str]) -> dict[str, Any]:
    """Where and when the verdict holds, as far as the row says. A named country overrules `worldwide`."""
    scope: dict[str, Any] = {name: _flag(fields, name) for name in ("timeless", "worldwide") if name in fields}
    if fold(written := fields.get("country", "")) in _WORLDWIDE:
        return scope | {"worldwide": True}
    if country := _country(written, notes):
        return scope | {"country": country, "worldwide": False}
    return scope


def _date(text: str, order: Order | None) -> datetime.date | None:
    try:
        return None if fold(text) in _NOTHING else read_date(text, order)
    except AmbiguousDate as error:
        raise ValueError(f"{error}, or give --date-order") from None


def _image(text: str, folder: Path | None, notes: list[str]) -> str | None:
    if fold(text) in _NOTHING:
        return None
    try:
        if re.match(r"https?://|www\.", text, re.IGNORECASE):
            return web_address(text)
        if folder is None:
            notes.append(f"stored without an image, since {shown(text)} is not a URL")
            return None
        path = (folder / text.replace("\\", "/")).resolve()
        if not path.is_file():
            notes.append(f"there is no image at {shown(text)}")
    except (OSError, ValueError, RuntimeError):
        notes.append(f"stored without an image, since {shown(text)} is not a path or a URL")
        return None
    return str(path)


def _country(text: str, notes: list[str]) -> str | None:
    if fold(text) in _NOTHING:
        return None
    if (code := country_code(text)) is None:
        notes.append(f"stored without a country, since {shown(text)} is not one country's code or name")
    return code


def _tier(text: str) -> Tier | None:
    if fold(text) in _NOTHING:
        return None
    if found := re.fullmatch(r"(?:tier|nivel)? ?([123])(?:[.,]0+)?", fold(text)):
        return _TIERS[found[1]]
    raise ValueError(f"the tier is {shown(text)}, not 1, 2 or 3")


def _flag(fields: dict[str, str], field: str) -> bool:
    if (flag := _FLAGS.get(fold(fields.get(field, "")))) is None:
        raise ValueError(f"{field} is {shown(fields[field])}, not true or false")
    return flag
