"""Opening a file, and choosing its reader by what it holds."""

import gzip
import io
import json
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from tipline.core.archive.files.columns import NO_MAPPING, ColumnMapping
from tipline.core.archive.files.delimited import read_delimited
from tipline.core.archive.files.json_files import read_json, read_scripts
from tipline.core.archive.files.json_values import JsonRows
from tipline.core.archive.files.limits import LARGEST_FILE, LARGEST_TABLE
from tipline.core.archive.files.rows import Read, Row, Unreadable
from tipline.core.archive.files.workbook import read_workbook
from tipline.core.domain.entries import Entry

_TOO_LARGE = f"it is larger than {LARGEST_FILE // 10**9} GB; split it"
_GZIP, _ZIP = b"\x1f\x8b", b"PK\x03\x04"
_REFUSED = {
    b"\xd0\xcf\x11\xe0": "it is an old .xls workbook, or has a password; save it as xlsx or CSV",
    b"%PDF": "it is a PDF; bring the table as xlsx or CSV",
}


def read_file(path: Path, kind: type[Entry], mapping: ColumnMapping = NO_MAPPING) -> Iterator[Read]:
    """Yields a file's rows. May raise Unreadable, even after yielding some."""
    try:
        if path.exists() and not path.is_file():
            raise Unreadable("it is a folder or a pipe, not a file")
        if path.stat().st_size > LARGEST_FILE:
            raise Unreadable(_TOO_LARGE)
        with ExitStack() as stack:
            stream: Any = stack.enter_context(path.open("rb"))
            if stream.peek(2).startswith(_GZIP):
                stream = stack.enter_context(_Unpacked(fileobj=stream))
            for read in _read(stream, Path(path.name.lower().removesuffix(".gz")).suffix, kind, mapping):
                if mapping.publisher and isinstance(read, Row) and not read.fields.get("publisher", "").strip():
                    read = replace(read, fields=read.fields | {"publisher": mapping.publisher})
                yield read
    except (gzip.BadGzipFile, zlib.error, EOFError):
        raise Unreadable("the gzip file is damaged or cut short") from None
    except OSError as error:
        raise Unreadable(str(error.strerror).lower()) from None
    except UnicodeError:
        raise Unreadable("its text is damaged; save it again as UTF-8") from None


def _read(stream: Any, suffix: str, kind: type[Entry], mapping: ColumnMapping) -> Iterator[Read]:
    head = stream.read(4096)
    stream.seek(0)
    if refusal := _REFUSED.get(head[:4]):
        raise Unreadable(refusal)
    if head.startswith(_ZIP):
        return read_workbook(_whole(stream), kind, mapping)
    encoding = json.detect_encoding(head)
    opening = head.decode(encoding, errors="ignore").lstrip()[:1]
    named_lines = suffix in (".jsonl", ".ndjson")
    named_json = named_lines or suffix in (".json", ".jsonld")
    if not opening and len(head) < 4096:
        return iter(())
    if suffix in (".csv", ".tsv") or not (named_json or opening in "{[<"):
        return read_delimited(_whole(stream), kind, mapping)
    # A byte that is not UTF-8 costs only its own record.
    text = io.TextIOWrapper(stream, encoding, errors="surrogateescape")
    if opening == "<":
        return read_scripts(text, JsonRows(kind, mapping))
    return read_json(text, JsonRows(kind, mapping), named_lines=named_lines)


def _whole(stream: Any) -> bytes:
    content: bytes = stream.read(LARGEST_TABLE + 1)
    if len(content) > LARGEST_TABLE:
        raise Unreadable(f"a table may be up to {LARGEST_TABLE // 10**6} MB; split it, or bring it as JSON Lines")
    return content


class _Unpacked(gzip.GzipFile):
    def read1(self, size: int = -1) -> bytes:
        return self._within_limit(super().read1(size))

    def read(self, size: int | None = -1) -> bytes:
        return self._within_limit(super().read(size))

    def _within_limit(self, chunk: bytes) -> bytes:
        if self.tell() > LARGEST_FILE:
            raise Unreadable(f"unpacked, {_TOO_LARGE}")
        return chunk
