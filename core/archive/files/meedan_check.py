"""The four tables that Meedan Check exports, each known by its header.

Check's title of a fact-check may state the rumour or its denial. So it is the claim only if the operator says so, and
it is not kept as an article's title either, which research would read as the publisher's own statement.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from tipline.core.archive.files.columns import ColumnMapping, find_columns, name_key
from tipline.core.archive.files.fields import shown
from tipline.core.domain.entries import Article, Entry, FactCheck
from tipline.core.domain.verdict import Verdict
from tipline.core.text.folding import fold

STATUSES = {"verified": Verdict.TRUE}
"""Check's own word for true. Elsewhere it may mean only that someone has checked the claim."""
_AS_ARTICLES = "so its summaries come in as unrated articles, which lend no verdict"


@dataclass(frozen=True)
class CheckExport:
    kind: type[Entry]
    columns: Mapping[str, str]
    """Each field's column. No other is read: a desk's custom fields may hold private remarks."""
    note: str
    """Tells the operator how it is read."""


_FACT_CHECKS = CheckExport(
    Article,
    # No entry has a report status: it only tells which rows to skip.
    {"text": "Summary", "url": "URL", "language": "Language", "report_status": "Report Status"},
    f"Meedan Check's fact-check export has no claim or rating, {_AS_ARTICLES}; its item export has both",
)
_EXPLAINERS = CheckExport(
    Article,
    {"text": "Description", "title": "Title", "url": "URL", "language": "Language"},
    f"Meedan Check's explainer export has no claim or rating, {_AS_ARTICLES}",
)
_ITEMS = CheckExport(
    FactCheck,
    {"claim": "Claim", "rating": "Status", "url": "Item page URL", "date": "Report Published at"},
    "read as Meedan Check's item export, whose own links need a login; --column url=NAME takes public ones",
)
# "Updated at" is not the date: an old fact-check that was retagged today would pass for a fresh one.
_FEED = CheckExport(
    Article,
    {"text": "Fact-check summary", "url": "Fact-check URL", "publisher": "Workspace"},
    f"Meedan Check's feed export has no claim, {_AS_ARTICLES}; if every title states the rumour and not its denial,"
    ' give --column "claim=Fact-check title"',
)
_RATED_FEED = CheckExport(
    FactCheck,
    {"summary": "Fact-check summary", "url": "Fact-check URL", "publisher": "Workspace", "rating": "Rating"},
    "read as Meedan Check's feed export, which does not say when a fact-check was published",
)


def check_export(names: Sequence[str], kind: type[Entry], mapping: ColumnMapping) -> CheckExport | None:
    """The export that has this header, with the operator's own columns laid over it."""
    header = {name_key(name) for name in names} - {""}
    # A desk may have added the claims to an export that has none.
    claim = find_columns(names, kind, mapping).get("claim")
    if header >= {"claim", "itempageurl", "status", "reportpublishedat"} and kind is FactCheck:
        export = _ITEMS
    elif header >= {"factchecktitle", "factchecksummary", "factcheckurl", "workspace", "rating"}:
        export = (
            _FEED if claim is None else replace(_RATED_FEED, columns={**_RATED_FEED.columns, "claim": names[claim]})
        )
    elif header >= {"summary", "url", "language", "reportstatus", "imported"} and claim is None:
        export = _FACT_CHECKS
    # These names are common, so one more column makes it some other table.
    elif header == {"id", "title", "description", "url", "language"} and claim is None:
        export = _EXPLAINERS
    else:
        return None
    return replace(export, columns={**export.columns, **mapping.columns})


def unpublished(export: CheckExport, fields: Mapping[str, str]) -> str | None:
    """Returns the cause if the row is a draft, or a report that the desk has taken back."""
    # Explainers that follow the fact-checks in one file have no status.
    if fold(status := fields.get("report_status", "")) not in ("", "published"):
        return f"its report is {shown(status)}, not published"
    if export.columns.get("date") == _ITEMS.columns["date"] and not fields["date"]:
        return 'its report is not published; to take such items too, give --column "date=Submitted at"'
    return None
