"""The line that `tipline export` writes for an entry.

Its checksum tells an untouched line, which is restored as it stands, from an edited one, which is read like any
other row. Otherwise a rating corrected in the file would come back with its old verdict.
"""

import base64
import hashlib
import json
from typing import Any

from tipline.core.domain.entries import Article, Entry, FactCheck

KINDS: dict[str, type[Entry]] = {kind.kind: kind for kind in (FactCheck, Article)}


def exported_line(entry: Entry) -> bytes:
    row = {"kind": entry.kind} | entry.model_dump(mode="json")
    line = json.dumps(row | {"checksum": _checksum(row)}, ensure_ascii=False)
    # Some editors and readers break lines at these too.
    for separator in "\x85\u2028\u2029":
        line = line.replace(separator, f"\\u{ord(separator):04x}")
    return f"{line}\n".encode()


def exported_picture(entry: Entry, jpeg: bytes) -> bytes:
    """Returns the export line for an entry's picture. It is a separate line so that it still applies after the
    entry's line is edited."""
    row = {"kind": "image", "of": entry.kind, "url": entry.url, "jpeg": base64.b64encode(jpeg).decode()}
    return f"{json.dumps(row)}\n".encode()


def restored_picture(row: dict[str, Any]) -> tuple[str, str, bytes] | None:
    """Parses an exported picture line into its entry's kind, its entry's URL and its bytes. Raises ValueError with
    the cause."""
    if row.get("kind") != "image" or "jpeg" not in row:
        return None
    if not all(isinstance(row.get(name), str) for name in ("of", "url", "jpeg")) or row["of"] not in KINDS:
        raise ValueError("the image does not name its fact-check or article")
    try:
        return row["of"], row["url"].encode(errors="replace").decode(), base64.b64decode(row["jpeg"], validate=True)
    except ValueError:
        raise ValueError("the image is not valid base64") from None


def kind_named(row: dict[str, Any]) -> type[Entry] | None:
    return KINDS.get(row["kind"]) if isinstance(row.get("kind"), str) else None


def restored_entry(row: dict[str, Any]) -> Entry | None:
    kind = kind_named(row)
    if kind and row.get("checksum") == _checksum({key: value for key, value in row.items() if key != "checksum"}):
        return kind.model_validate(row)
    published = row.get("as_published")
    if isinstance(published, dict) and not published.get("read_by") and published.get("claim") == row.get("claim"):
        raise ValueError("its claim may be the publisher's denial; correct it, or remove as_published to vouch for it")
    return None


def _checksum(row: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(row, sort_keys=True).encode()).hexdigest()[:16]
