"""The rows in a JSON value: our own rows, ClaimReview markup, or a list or wrapper of either."""

import json
import re
from collections.abc import Iterator
from typing import Any

from tipline.core.archive.claim_review import DEEPEST_NESTING, is_review, nodes_in, review_rows
from tipline.core.archive.files.columns import (
    ColumnMapping,
    articles_hint,
    find_columns,
    lacking,
    mapping_advice,
    rivals,
)
from tipline.core.archive.files.exported import kind_named, restored_entry, restored_picture
from tipline.core.archive.files.fields import shown
from tipline.core.archive.files.rows import Note, Read, Restored, RestoredPicture, Row, Skipped
from tipline.core.archive.files.wordings import NOT_TEXTS
from tipline.core.domain.entries import Entry, FactCheck
from tipline.core.text.language import LANGUAGES

TOO_DEEP = f"the JSON is nested more than {DEEPEST_NESTING} levels deep"

_UNDECODED = re.compile("[\udc80-\udcff]")
_EXPORT_ONLY = {"kind", "checksum", "verdict", "as_published", "awaits_rating", "quoted_claims"}
_MOST_NAMES = 20


def parse(text: str) -> object:
    """Parses JSON, or raises ValueError with the cause. A JSONDecodeError also has the position."""
    if _UNDECODED.search(text):
        raise ValueError("the text is not UTF-8; save the file as UTF-8")
    try:
        return json.loads(text, strict=False)
    except RecursionError:
        raise ValueError(TOO_DEEP) from None


class JsonRows:
    """Extracts rows from JSON values. Use one instance per file, so that an unused key is reported once."""

    def __init__(self, kind: type[Entry], mapping: ColumnMapping) -> None:
        self._kind, self._mapping = kind, mapping
        self._advised = False
        self._unused: set[str] = set()

    def in_text(self, text: str, place: str, page_url: str = "") -> Iterator[Read]:
        try:
            value = parse(text)
        except json.JSONDecodeError as error:
            yield Skipped(place, f"not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno})")
        except ValueError as error:
            yield Skipped(place, str(error))
        else:
            yield from self.in_value(value, place, page_url)

    def in_value(self, value: Any, place: str, page_url: str = "") -> Iterator[Read]:
        try:
            nodes = list(nodes_in(value))
        except ValueError as error:
            yield Skipped(place, str(error))
            return
        if any("@type" in node or "@context" in node or is_review(node) for node in nodes) and not self._is_row(value):
            yield from self._reviews(review_rows(value, page_url), place)
            return
        items = self._items(value)
        for number, item in enumerate(items, 1):
            own_place = _within(place, "item", number, len(items))
            try:
                yield from self._row(item, own_place)
            except ValueError as error:
                yield Skipped(own_place, str(error))

    def _reviews(self, rows: list[dict[str, str]], place: str) -> Iterator[Read]:
        for number, fields in enumerate(rows, 1):
            own_place = _within(place, "review", number, len(rows))
            if self._kind is FactCheck:
                yield Row(own_place, FactCheck, fields, "markup")
            else:
                yield Skipped(own_place, "a ClaimReview is not an article (for fact-checks, leave out --articles)")

    def _is_row(self, value: object) -> bool:
        """Whether the value is in our own row format, even if one of its keys holds ClaimReview markup."""
        if isinstance(value, list):
            return any(isinstance(item, dict) and self._is_row(item) for item in value)
        if not isinstance(value, dict) or is_review(value):
            return False
        columns = find_columns([*value], self._kind, self._mapping)
        return "rating" in columns or not lacking(columns, self._kind, self._mapping)

    def _items(self, value: object) -> list[Any]:
        if isinstance(value, list):
            return value
        if isinstance(value, dict) and not self._is_row(value):
            # A wrapper, such as {"count": 2, "rows": [...]}.
            return next((inner for inner in value.values() if isinstance(inner, list) and self._is_row(inner)), [value])
        return [value]

    def _row(self, item: object, place: str) -> Iterator[Read]:
        if not isinstance(item, dict):
            raise ValueError('not a JSON object, such as {"url": ...}')
        if entry := restored_entry(item):
            yield Restored(place, entry)
            return
        if picture := restored_picture(item):
            yield RestoredPicture(place, *picture)
            return
        item = _with_flat_note(item)
        kind, names = kind_named(item) or self._kind, [*item]
        columns = {field: names[position] for field, position in find_columns(names, kind, self._mapping).items()}
        if missing := lacking(columns, kind, self._mapping):
            cause = f"no {' or '.join(missing)}{articles_hint(names, kind)}"
            # A flag can help only if some key is still unused, or the publisher is all that is missing.
            if not self._advised and (len(names) > len(columns) or missing == ["publisher"]):
                self._advised, cause = True, f"{cause}: {mapping_advice(names, missing, self._mapping)}"
            raise ValueError(cause)
        if doubt := rivals(names, kind, self._mapping):
            raise ValueError(doubt)
        if kind is FactCheck and not kind_named(item):
            columns.pop("tier", None)
        unused = [name for name in names if name not in {*columns.values(), *_EXPORT_ONLY, *self._unused}]
        if unused := unused[: max(0, _MOST_NAMES - len(self._unused))]:
            self._unused.update(unused)
            yield Note(place, f"ignoring {', '.join(map(shown, unused))}")
        yield Row(place, kind, {field: _text(field, item[name]) for field, name in columns.items()}, "json")


def _with_flat_note(item: dict[str, Any]) -> dict[str, Any]:
    """A note in several languages gets a key for each, as it has a column for each in a table."""
    if "note" not in item or not isinstance(note := item["note"] or dict.fromkeys(LANGUAGES), dict):
        return item
    rest = {name: value for name, value in item.items() if name != "note"}
    return rest | {f"note_{language}": text for language, text in note.items()}


def _text(field: str, value: object) -> str:
    if field == "wordings" and not isinstance(value, str | None):
        if not isinstance(value, list):
            raise ValueError(NOT_TEXTS)
        return json.dumps(value)
    if isinstance(value, dict | list):
        raise ValueError(f"the {field} is a list or an object, not text")
    if field in ("claim", "text") and not isinstance(value, str | None):
        raise ValueError(f"the {field} is not text")
    return "" if value is None else str(value)


def _within(place: str, noun: str, number: int, count: int) -> str:
    return place if place and count == 1 else ", ".join(filter(None, (place, f"{noun} {number}")))
