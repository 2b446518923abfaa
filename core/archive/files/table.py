"""The rows of a table, below a header that may have a title above it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import ftfy

from tipline.core.archive.files.columns import (
    REQUIRED,
    ColumnMapping,
    articles_hint,
    field_named,
    fields_of,
    find_columns,
    lacking,
    mapping_advice,
    rivals,
)
from tipline.core.archive.files.fields import printable, shown
from tipline.core.archive.files.limits import HEADER_WITHIN, MOST_COLUMNS
from tipline.core.archive.files.meedan_check import STATUSES, CheckExport, check_export, unpublished
from tipline.core.archive.files.rows import Note, Read, Row, Skipped, Unreadable
from tipline.core.domain.entries import Article, Entry, FactCheck
from tipline.core.text.folding import fold

_SPREADSHEET_ERRORS = {"#N/A", "#N/D", "#REF!", "#¡REF!", "#VALUE!", "#¡VALOR!", "#NAME?", "#¿NOMBRE?", "#ERROR!"}


class Cells(NamedTuple):
    place: str
    texts: Sequence[str]
    links: dict[int, str] | None = None
    """The target of each hyperlink cell, by column position."""


class Header(NamedTuple):
    """A row of names, and how the rows below it would be read."""

    place: str
    names: Sequence[str]
    kind: type[Entry]
    mapping: ColumnMapping
    columns: dict[str, int]
    export: CheckExport | None

    @property
    def missing(self) -> list[str]:
        """The fields that are required or mapped, and have no column."""
        mapped = [field for field, name in self.mapping.columns.items() if name and field not in self.columns]
        return [*dict.fromkeys([*lacking(self.columns, self.kind, self.mapping), *mapped])]

    @property
    def nearness(self) -> tuple[bool, int, int]:
        """Ranks rows by how like a header they are: a title has one cell, and a row of data a URL."""
        width = 0 if any("://" in name for name in self.names) else sum(bool(name.strip()) for name in self.names)
        return width > 1, len(self.columns), width


class NoHeader(Unreadable):
    def __init__(self, nearest: Header) -> None:
        self.nearest, self.nearness = nearest, nearest.nearness
        names, kind, missing = nearest.names, nearest.kind, nearest.missing
        if not self.nearness[0]:
            super().__init__(
                f"none of its first {HEADER_WITHIN} rows is a header that names {', '.join(REQUIRED[kind])}"
            )
            return
        mapped = nearest.mapping.columns
        wanted = " or ".join(f"{field} ({shown(mapped[field])})" if mapped.get(field) else field for field in missing)
        advice = mapping_advice(names, missing, nearest.mapping)
        super().__init__(f"the header has no column for the {wanted}{articles_hint(names, kind)}: {advice}")


def find_header(table: Iterator[Cells | Skipped], kind: type[Entry], mapping: ColumnMapping) -> Header:
    """Finds the header row, and leaves the `table` iterator at the row after it."""
    nearest = _as_header(Cells("", ()), kind, mapping)
    for cells in islice(table, HEADER_WITHIN):
        if isinstance(cells, Cells):
            header = _as_header(cells, kind, mapping)
            if not header.missing:
                return header
            nearest = max(nearest, header, key=lambda each: each.nearness)
    raise NoHeader(nearest)


def rows_below(header: Header, table: Iterable[Cells | Skipped], *, typed: bool) -> Iterator[Read]:
    """Yields the data rows. In a `typed` table, such as CSV, a cell beyond the header's width means that a stray
    separator has shifted the others."""
    names, columns, export = header.names, header.columns, header.export
    if len(names) > MOST_COLUMNS and names[-1].strip():
        raise Unreadable(f"it has more than {MOST_COLUMNS} columns")
    if doubt := rivals(names, header.kind, header.mapping):
        raise Unreadable(f"the columns {doubt}")
    if export:
        yield Note(header.place, export.note)
    if unused := [name for position, name in enumerate(names) if name.strip() and position not in columns.values()]:
        yield Note(header.place, f"ignoring {', '.join(map(shown, unused))}")
    for cells in table:
        if isinstance(cells, Skipped):
            yield cells
        elif typed and any(text.strip() for text in cells.texts[len(names) :]):
            yield Skipped(cells.place, "more cells than the header has; put quotes around text that holds a separator")
        else:
            fields = {field: _cell(cells, field, position) for field, position in columns.items()}
            if not any(fields.values()) or _repeats(header, fields):
                continue
            if not export:
                yield Row(cells.place, header.kind, fields, "table")
            elif cause := unpublished(export, fields):
                yield Skipped(cells.place, cause)
            else:
                verdict = STATUSES.get(fold(fields.get("rating", "")).strip())
                yield Row(cells.place, header.kind, fields, "table", is_summary=header.kind is Article, verdict=verdict)


def _as_header(cells: Cells, kind: type[Entry], mapping: ColumnMapping) -> Header:
    names = [ftfy.fix_encoding(name[:200]) for name in cells.texts[: MOST_COLUMNS + 1]]
    if export := check_export(names, kind, mapping):
        kind = export.kind
        mapping = replace(mapping, columns={**dict.fromkeys(fields_of(kind), ""), **export.columns})
    columns = find_columns(names, kind, mapping)
    if kind is FactCheck:
        columns.pop("tier", None)
    return Header(cells.place, names, kind, mapping, columns, export)


def _repeats(header: Header, fields: dict[str, str]) -> bool:
    """Whether a row is a header too. Files that were joined keep each one's."""
    return all(
        field_named(fields[field], header.kind) == field or fold(fields[field]) == fold(header.names[position])
        for field, position in header.columns.items()
        if field in REQUIRED[header.kind]
    )


def _cell(cells: Cells, field: str, position: int) -> str:
    if field in ("url", "image") and cells.links and position in cells.links:
        text = cells.texts[position].strip() if position < len(cells.texts) else ""
        # Typing over a link leaves the old target behind it, so an address that is shown wins.
        return text if text.lower().startswith(("http://", "https://")) else cells.links[position]
    # A UTF-8 file that Excel opened as Windows-1252 and saved again has "Ã³" for "ó".
    text = printable(ftfy.fix_encoding(cells.texts[position])) if position < len(cells.texts) else ""
    return "" if text in _SPREADSHEET_ERRORS else text
