"""Published collections of fact-checks: where each is, and the rows in its file."""

import csv
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import ijson

from tipline.core.archive.files.limits import LARGEST_RECORD
from tipline.core.publishers.posts import SourceError


class DatasetRow(NamedTuple):
    url: str
    claim: str
    rating: str
    """The publisher's own words. A collection's normalised label is partly a model's, and is never read."""
    date: str = ""
    title: str = ""
    publisher: str = ""


@dataclass(frozen=True)
class Dataset:
    url: str
    terms: str
    rows: Callable[[Path], Iterator[DatasetRow]]
    non_commercial: bool = False


def factors_rows(path: Path) -> Iterator[DatasetRow]:
    columns = ("url", "claim", "original_verdict", "date_published", "title", "organisation")
    csv.field_size_limit(LARGEST_RECORD)
    with path.open(encoding="utf-8-sig", newline="") as file:
        try:
            table = csv.reader(file, strict=True)
            # The data set's own description spells them with spaces and capitals.
            header = [name.strip().lower().replace(" ", "_") for name in next(table, [])]
            if missing := [name for name in columns if name not in header]:
                raise SourceError(f"The file is not FACTors.csv: it has no column {', '.join(missing)}.")
            for cells in filter(None, table):
                row = dict(zip(header, cells, strict=False))
                yield DatasetRow(*(row.get(name, "") for name in columns))
        except (csv.Error, UnicodeError):
            raise SourceError("The file is not FACTors.csv, or is cut short.") from None


def claimreview_data_rows(path: Path) -> Iterator[DatasetRow]:
    try:
        with zipfile.ZipFile(path) as release:
            members = [name for name in release.namelist() if Path(name).name == "claim_reviews.json"]
            if not members:
                raise SourceError("The file is not a claimreview-data release: it holds no claim_reviews.json.")
            with release.open(members[0]) as file:
                yield from (_record_row(record) for record in ijson.items(file, "item") if isinstance(record, dict))
    except (zipfile.BadZipFile, zlib.error, ijson.JSONError, UnicodeError):
        raise SourceError("The file is not a claimreview-data release's zip, or is cut short.") from None


def _record_row(record: dict[str, Any]) -> DatasetRow:
    """A record does not say which of several ratings is of which claim, so it must have one of each."""
    reviews = [review for review in _each(record.get("reviews")) if isinstance(review, dict)]
    return DatasetRow(
        url=_only([record.get("review_url")]),
        claim=_only(_each(record.get("claim_text"))),
        rating=_only([review.get("original_label") for review in reviews]),
        date=min((str(review["date_published"]) for review in reviews if review.get("date_published")), default=""),
    )


def _each(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _only(values: list[Any]) -> str:
    texts = {value.strip() if isinstance(value, str) else "" for value in values}
    return texts.pop() if len(texts) == 1 else ""


def release_zip(url: str) -> str:
    """The file of a claimreview-data release, from its page's address. Any other address is returned as it is."""
    return re.sub(r"/releases/tag/(\w+)/?$", r"/releases/download/\1/\1.zip", url)


DATASETS = {
    "factors": Dataset(
        "https://raw.githubusercontent.com/altuncu/FACTors/f5730e21ff9d93789931ded225f5a4cf0fef49bc/data/FACTors.csv",
        "FACTors, by Altuncu, Başkent, Bhattacherjee, Li and Roy (2025), is under the MIT licence.",
        factors_rows,
    ),
    "claimreview-data": Dataset(
        "https://github.com/MartinoMensio/claimreview-data/releases/latest",
        "claimreview-data, by Martino Mensio, is under CC BY-NC-SA 4.0 (https://creativecommons.org/licenses/by-nc-sa/4.0/):"
        " no commercial use, give credit, and share what you make of it, such as an export, under the same terms.",
        claimreview_data_rows,
        non_commercial=True,
    ),
}
