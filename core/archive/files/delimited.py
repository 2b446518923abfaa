"""CSV and TSV. The separator is the one under which the file has a header."""

import csv
import io
from collections.abc import Iterator

import ftfy

from tipline.core.archive.files.columns import ColumnMapping
from tipline.core.archive.files.limits import LARGEST_RECORD, MOST_BROKEN_QUOTES, MOST_LINES
from tipline.core.archive.files.rows import Read, Skipped, Unreadable
from tipline.core.archive.files.table import Cells, NoHeader, find_header, rows_below
from tipline.core.domain.entries import Entry

SEPARATORS = ",;\t|"


def read_delimited(content: bytes, kind: type[Entry], mapping: ColumnMapping) -> Iterator[Read]:
    text, _ = ftfy.guess_bytes(content)
    if max(text.count("\n"), text.count("\r")) > MOST_LINES:
        raise Unreadable(f"it has more than {MOST_LINES:,} lines; split it")
    lines = io.StringIO(text.removeprefix("\ufeff"), newline=None).readlines()
    csv.field_size_limit(LARGEST_RECORD)
    failures = []
    for separator in SEPARATORS:
        table = _records(lines, separator)
        try:
            header = find_header(table, kind, mapping)
        except NoHeader as failure:
            failures.append(failure)
        else:
            return rows_below(header, table, typed=True)
    raise max(failures, key=lambda failure: failure.nearness)


def _records(lines: list[str], separator: str) -> Iterator[Cells | Skipped]:
    """Yields the non-empty records. An unclosed quote loses only its own line, not the lines after it."""
    start = broken = 0
    while start < len(lines):
        place = f"line {start + 1}"
        rest = (lines[number] for number in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            texts: list[str] | None = next(reader)
            start += reader.line_num
        except csv.Error:
            broken += reader.line_num > 1
            if broken > MOST_BROKEN_QUOTES:
                raise Unreadable(
                    f"by {place}, over {MOST_BROKEN_QUOTES} quotes are not closed; save it again"
                ) from None
            texts = _as_excel_reads(lines[start], separator)
            start += 1
        if texts is None:
            yield Skipped(place, f"a quote is never closed, or a cell is longer than {LARGEST_RECORD:,} characters")
        elif any(text.strip() for text in texts):
            yield Cells(place, texts)


def _as_excel_reads(line: str, separator: str) -> list[str] | None:
    """Parses one line leniently, as Excel does: text may follow a closing quote."""
    if len(line) > LARGEST_RECORD:
        return None
    texts = next(csv.reader([line.rstrip("\n") + "\n"], delimiter=separator, skipinitialspace=True))
    return None if texts[-1].endswith("\n") else texts
