"""The desk's edit of an entry, and the entry that results. It lies over whatever the entry's source gives later."""

import datetime
from collections.abc import Sequence
from typing import Any

from tipline.core.archive.keys import text_key
from tipline.core.domain.entries import FactCheck, Note, Published
from tipline.core.domain.verdict import Verdict
from tipline.core.text.catalogues import say, say_date
from tipline.core.text.detection import detect
from tipline.core.text.display import shortened
from tipline.core.text.language import LANGUAGES, Language
from tipline.core.value import Value

WORLDWIDE = "worldwide"
NAME_LIMIT = 80


class DeskRating(Value):
    verdict: Verdict
    desk: str
    date: datetime.date


class Edit(Value):
    """Only what differs from the source. None leaves a field as the source gives it."""

    seen_claim: str
    seen_verdict: Verdict | None
    """With `seen_claim`, what the source said when the edit was made."""
    claim: str | None = None
    rating: DeskRating | None = None
    scope: str | None = None
    """A country's code, WORLDWIDE, or "" for neither."""
    added_wordings: tuple[str, ...] = ()
    removed_wordings: tuple[str, ...] = ()


def scope_of(check: FactCheck) -> str:
    return check.country or (WORLDWIDE if check.worldwide else "")


def edit_towards(
    source: FactCheck, claim: str, rating: DeskRating | None, scope: str, wordings: Sequence[str]
) -> Edit | None:
    """The edit that gives the fact-check these values; None if it has them."""
    nothing = Edit(seen_claim=source.claim, seen_verdict=source.verdict)
    differences = {
        "claim": None if claim.split() == source.claim.split() else claim,
        "rating": rating,
        "scope": None if scope == scope_of(source) else scope,
        "added_wordings": tuple(one for one in wordings if one not in source.wordings),
        "removed_wordings": tuple(one for one in source.wordings if one not in wordings),
    }
    edit = nothing.model_copy(update=differences)
    return None if edit == nothing else edit


def edited(source: FactCheck, edit: Edit | None) -> FactCheck:
    if edit is None:
        return source
    kept = [one for one in source.wordings if one not in edit.removed_wordings]
    changes: dict[str, Any] = {"wordings": tuple(dict.fromkeys([*kept, *edit.added_wordings]))}
    if edit.scope is not None:
        worldwide = edit.scope == WORLDWIDE
        changes |= {"worldwide": worldwide, "country": None if worldwide else edit.scope or None}
    if edit.claim or edit.rating or edit.added_wordings:
        changes |= _claim(source, edit)
    if edit.rating:
        changes |= _as_the_desks(source, edit.rating, changes.get("language", source.language))
    return source.model_copy(update=changes)


def _claim(source: FactCheck, edit: Edit) -> dict[str, Any]:
    """The desk's rating and wordings are of the claim that it saw, so that claim stays when the source restates it."""
    restated = text_key(source.claim) != text_key(edit.seen_claim)
    if not (edit.claim or restated):
        return {}
    claim = edit.claim or edit.seen_claim
    published = source.as_published or Published(claim=source.claim, verdict=source.verdict, read_by="editor")
    changes: dict[str, Any] = {"claim": claim, "as_published": published}
    if (language := detect(claim).language) != detect(source.claim).language:
        changes["language"] = language
    if restated:
        changes["wordings"] = edit.added_wordings
        if source.verdict != edit.seen_verdict:
            # It may now be rating the opposite claim.
            changes |= {"verdict": None, "as_published": published.model_copy(update={"read_by": None})}
    return changes


def _as_the_desks(source: FactCheck, rating: DeskRating, written_in: str | None) -> dict[str, Any]:
    """The desk takes the publisher's place, so that nothing which shows a fact-check can credit the rating to the
    publisher. The headline and summary go, since they argue for another. The date stays: an old check is still old."""
    names = {"desk": rating.desk, "publisher": shortened(source.publisher, NAME_LIMIT)}
    note = {one: say(one, "match.desk_rating", date=say_date(one, rating.date), **names) for one in LANGUAGES}
    language: Language = next((one for one in LANGUAGES if one == written_in), detect(source.claim).language)
    return {
        "publisher": rating.desk,
        "verdict": rating.verdict,
        "rating": say(language, f"report.verdict.{rating.verdict}"),
        "rating_inferred": False,
        "as_published": None,
        "tier": 1,
        "title": "",
        "summary": "",
        "note": Note(**note),
    }
