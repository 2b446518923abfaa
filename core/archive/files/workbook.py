"""xlsx workbooks: every visible sheet that has a header."""

import datetime
import io
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from typing import Any
from xml.etree.ElementTree import iterparse

import openpyxl
from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.utils.cell import coordinate_to_tuple
from openpyxl.utils.escape import unescape
from openpyxl.xml.constants import REL_NS

from tipline.core.archive.files.columns import ColumnMapping
from tipline.core.archive.files.fields import shown
from tipline.core.archive.files.limits import LARGEST_TABLE, MOST_COLUMNS, MOST_LINES
from tipline.core.archive.files.rows import Note, Read, Skipped, Unreadable
from tipline.core.archive.files.table import Cells, NoHeader, find_header, rows_below
from tipline.core.domain.entries import Entry

_LINK_FORMULA = re.compile(r'HYPERLINK\(\s*"([^"]+)"\s*[,;)]', re.IGNORECASE)


def read_workbook(content: bytes, kind: type[Entry], mapping: ColumnMapping) -> Iterator[Read]:
    try:
        sheets = _sheets(content)
    except Unreadable:
        raise
    except Exception:  # openpyxl passes on whatever its zip and XML readers raise.
        raise Unreadable("it is not an xlsx workbook, or it is damaged; save it again as xlsx or CSV") from None
    failures: dict[str, NoHeader] = {}
    for title, cells in sheets.items():
        table: Iterator[Cells | Skipped] = iter(cells)
        try:
            header = find_header(table, kind, mapping)
        except NoHeader as failure:
            failures[title] = failure
        else:
            yield from rows_below(header, table, typed=False)
    if failures and len(failures) == len(sheets):
        raise max(failures.values(), key=lambda failure: failure.nearness)
    for title, why in failures.items():
        yield Note(f"sheet {shown(title)}", f"not read, since {why}")


def _sheets(content: bytes) -> dict[str, list[Cells]]:
    with zipfile.ZipFile(io.BytesIO(content)) as package, warnings.catch_warnings(action="ignore"):
        # Pictures are never opened, so only the rest counts.
        if sum(part.file_size for part in package.infolist() if "/media/" not in part.filename) > LARGEST_TABLE:
            raise Unreadable(f"unpacked, the workbook is larger than {LARGEST_TABLE // 10**6} MB; split it")
        with closing(openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)) as book:
            visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            return {sheet.title: cells for sheet in visible if (cells := list(_cells(sheet, package)))}


def _cells(sheet: Any, package: zipfile.ZipFile) -> Iterator[Cells]:
    links = _links(package, sheet._worksheet_path)
    sheet.reset_dimensions()  # Some programs state them wrongly.
    for number, values in enumerate(sheet.iter_rows(values_only=True, max_col=MOST_COLUMNS + 1), 1):
        if number > MOST_LINES:
            raise Unreadable(f"it has more than {MOST_LINES:,} rows; split it")
        if values.count(None) < len(values):
            texts = [_text(value) for value in values]
            while texts and not texts[-1].strip():
                texts.pop()
            if texts:
                yield Cells(f"sheet {shown(sheet.title)}, row {number}", texts, links.get(number))


def _text(value: object) -> str:
    if isinstance(value, datetime.date):
        return value.isoformat()[:10]
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else unescape(str(value))


def _links(package: zipfile.ZipFile, path: str) -> dict[int, dict[int, str]]:
    """Returns a sheet's hyperlinks by row and column. openpyxl gives these only in the mode where one stray cell can
    use up all memory."""
    relations = get_rels_path(path)
    targets = (
        {one.Id: one.Target for one in get_dependents(package, relations)} if relations in package.NameToInfo else {}
    )
    links: dict[int, dict[int, str]] = defaultdict(dict)
    with package.open(path) as sheet:
        for _, element in iterparse(sheet):
            name, target = element.tag.rpartition("}")[2], None
            if name == "hyperlink" and (target := targets.get(element.get(f"{{{REL_NS}}}id"))):
                target += f"#{element.get('location')}" if element.get("location") else ""
            elif name == "c" and (formula := _LINK_FORMULA.match(element.findtext("{*}f") or "")):
                target = formula[1]
            elif name == "row":
                element.clear()
            if target and (cell := element.get("ref") or element.get("r")):
                row, column = coordinate_to_tuple(cell.partition(":")[0])
                links[row][column - 1] = target
    return links
