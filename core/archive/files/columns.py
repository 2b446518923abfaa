"""Maps column headers and JSON keys to our field names."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from dataclasses import field as dataclass_field
from functools import cache, lru_cache
from typing import Any

import regex

from tipline.core.archive.files.fields import prose, shown
from tipline.core.data_files import read_toml, shipped
from tipline.core.domain.entries import Article, Entry, FactCheck
from tipline.core.errors import TiplineError
from tipline.core.text.folding import fold

REQUIRED: dict[type[Entry], tuple[str, ...]] = {
    FactCheck: ("claim", "rating", "publisher", "url"),
    Article: ("text", "url"),
}
_LONGEST_NAME = 100
_NAMES_SHOWN = 30
_IGNORED = regex.compile(r"\([^()]*\)|\[[^\[\]]*\]|[^\p{L}\p{M}\p{N}]")


@dataclass(frozen=True)
class ColumnMapping:
    """What the operator says about a file, beyond what its header shows."""

    columns: Mapping[str, str] = dataclass_field(default_factory=dict)
    """The name of each field's column or JSON key. An empty name leaves that field unread."""
    publisher: str = ""
    """For the rows that name none."""


NO_MAPPING = ColumnMapping()


def fields_of(kind: type[Entry]) -> list[str]:
    """The fields that a column can be mapped to, the required ones first."""
    fields = dict.fromkeys([*REQUIRED[kind], *_lists()["both"], *_lists()[kind.kind]])
    return [field for field in fields if field != "tier" or kind is Article]


def parse_mapping(pairs: Iterable[str], kind: type[Entry], publisher: str | None = None) -> ColumnMapping:
    """Parses pairs such as "claim=What was said". Raises TiplineError with the cause."""
    fields, columns = {name_key(field): field for field in fields_of(kind)}, dict[str, str]()
    for pair in pairs:
        written, equals, name = pair.partition("=")
        if not equals or not (field := fields.get(name_key(written))):
            raise TiplineError(
                f"--column {shown(pair)} must be FIELD=NAME; the fields are {', '.join(fields.values())}."
            )
        if columns.setdefault(field, name.strip()) != name.strip():
            raise TiplineError(f"--column names two columns for the {field}; give one.")
    if publisher is not None and not 0 < len(prose(publisher)) <= _LONGEST_NAME:
        raise TiplineError(f"--publisher takes a name of up to {_LONGEST_NAME} characters.")
    return ColumnMapping(columns, prose(publisher or ""))


def field_named(name: str, kind: type[Entry]) -> str | None:
    return meaning[1] if (meaning := _meanings(kind).get(name_key(name[:_LONGEST_NAME]))) else None


def find_columns(names: Sequence[str], kind: type[Entry], mapping: ColumnMapping = NO_MAPPING) -> dict[str, int]:
    """Each field's position among the names."""
    return {field: positions[0] for field, positions in _candidates(names, kind, mapping).items()}


def rivals(names: Sequence[str], kind: type[Entry], mapping: ColumnMapping) -> str | None:
    """Returns an error message if two columns match a field equally well, as "Date (claim)" and "Date (check)" do."""
    for field, positions in _candidates(names, kind, mapping).items():
        if len(positions) > 1:
            one, other = (names[position] for position in positions[:2])
            fix = "rename one" if fold(one) == fold(other) else f"choose one with --column {field}=NAME"
            return f"{shown(one)} and {shown(other)} could both be the {field}; {fix}"
    return None


def lacking(fields: Collection[str], kind: type[Entry], mapping: ColumnMapping = NO_MAPPING) -> list[str]:
    """The required fields that neither `fields` nor the mapping's publisher supplies."""
    return [
        field for field in REQUIRED[kind] if field not in fields and not (field == "publisher" and mapping.publisher)
    ]


def mapping_advice(names: Sequence[str], missing: Sequence[str], mapping: ColumnMapping) -> str:
    """Lists the names that a file has, and the flags that would supply its missing fields."""
    seen = [shown(name.strip()) for name in names if name.strip()]
    listed = ", ".join(seen[:_NAMES_SHOWN]) + " and more" * (len(seen) > _NAMES_SHOWN)
    flags = ("--publisher NAME" if field == "publisher" else f"--column {field}=NAME" for field in missing)
    advice = f"it has {listed or 'none'}; give {' '.join(flags)}"
    position = find_columns(names, FactCheck, mapping).get("publisher")
    if position is not None and "publisher" not in mapping.columns and name_key(names[position]) in _vague_publishers():
        advice += f", and --publisher NAME unless {shown(names[position])} names the fact-checker"
    return advice


def articles_hint(names: Sequence[str], kind: type[Entry]) -> str:
    like_articles = not lacking(find_columns(names, Article), Article) and "rating" not in find_columns(names, kind)
    if kind is FactCheck and like_articles:
        return " (for articles, add --articles)"
    if kind is Article and not lacking(find_columns(names, FactCheck), FactCheck):
        return " (for fact-checks, leave out --articles)"
    return ""


def _candidates(names: Sequence[str], kind: type[Entry], mapping: ColumnMapping) -> dict[str, list[int]]:
    """For each field, the positions of the names that fit it best. A mapped column loses its usual meaning."""
    keys = [name_key(name[:_LONGEST_NAME]) for name in names]
    mapped = {field: _positions(name, names, keys) for field, name in mapping.columns.items()}
    taken = {position for positions in mapped.values() for position in positions}
    vague = _vague_publishers() if mapping.publisher else ()
    known: dict[str, list[int]] = {}
    for position, key in enumerate(keys):
        if key in _meanings(kind) and position not in taken and key not in vague:
            known.setdefault(key, []).append(position)
    best_last = sorted(known, key=_meanings(kind).__getitem__, reverse=True)
    usual = {_meanings(kind)[key][1]: known[key] for key in best_last}
    return {field: positions for field, positions in (usual | mapped).items() if positions}


def _positions(wanted: str, names: Sequence[str], keys: Sequence[str]) -> list[int]:
    """The names that are spelt as `wanted`, else those that differ from it only in punctuation."""
    spelt = [position for position, name in enumerate(names) if wanted and fold(name) == fold(wanted)]
    if spelt or "(" in wanted or "[" in wanted:
        return spelt
    return [position for position, key in enumerate(keys) if key and key == name_key(wanted)]


@lru_cache(maxsize=1024)
def name_key(name: str) -> str:
    """A column's name without case, accents, spaces, punctuation or words in brackets."""
    return _IGNORED.sub("", fold(name))


@cache
def _lists() -> dict[str, Any]:
    return read_toml(shipped("tipline.core.archive", "columns.toml"))


@cache
def _vague_publishers() -> frozenset[str]:
    return frozenset(map(name_key, _lists()["vague"]["publisher"]))


@cache
def _meanings(kind: type[Entry]) -> dict[str, tuple[int, str]]:
    """Maps each known column name to its rank among its field's aliases, and to that field."""
    return {
        name_key(name): (rank, field)
        for field, names in (_lists()["both"] | _lists()[kind.kind]).items()
        for rank, name in enumerate(names)
    }
