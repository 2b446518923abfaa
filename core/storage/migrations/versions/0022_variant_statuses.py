"""Each variant's own status, from which its rumour's is derived; merges that can be undone; and the repair of rumours
that the desk and the chat disagreed on."""

import json
from typing import Any

from alembic import op
from sqlalchemy import (
    Boolean,
    Column,
    Connection,
    Integer,
    PrimaryKeyConstraint,
    Row,
    Text,
    column,
    exists,
    false,
    select,
    table,
)

from tipline.core.storage.schema import Moment

revision = "0022"
down_revision = "0021"

UNVERIFIED = '{"verdict":"unverified","reviewed":false,"match":null}'
AS_JSON = json.JSONEncoder(ensure_ascii=False).encode
PAGE = 500

rumours = table("rumours", column("reviewed", Boolean), *map(column, ("id", "verdict", "match", "merged_into")))
variants = table(
    "variants",
    *(column(name, Boolean) for name in ("placed", "rematch")),
    *map(column, ("id", "rumour_id", "wording", "result", "status", "own_status")),
)
desk_verdicts = table("desk_verdicts", *map(column, ("rumour_id", "url", "body", "claim")))
rulings = table("rulings", column("key"), column("url"), column("holds", Boolean))
actions = table("desk_actions", *map(column, ("rumour_id", "action", "done_at")))
sightings = table("rumour_sightings", column("variant_id"), column("seen_at"))


def upgrade() -> None:
    for name in ("status", "own_status"):
        op.add_column("variants", Column(name, Text, nullable=False, server_default=UNVERIFIED))
    op.add_column("variants", Column("rematch", Boolean, nullable=False, server_default=false()))
    op.create_index("ix_variants_rematch", "variants", ["rematch"])
    op.add_column("desk_verdicts", Column("claim", Text))
    op.create_table(
        "rumour_merges",
        Column("id", Integer, nullable=False),
        Column("source", Integer, nullable=False),
        Column("target", Integer, nullable=False),
        Column("body", Text, nullable=False),
        Column("merged_at", Moment, nullable=False),
        PrimaryKeyConstraint("id", name="pk_rumour_merges"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_rumour_merges_target", "rumour_merges", ["target"])
    connection = op.get_bind()
    ours = _restore_verdicts(connection)
    _place_merged(connection)
    _fill_statuses(connection, ours)


def _restore_verdicts(connection: Connection) -> dict[str, str]:
    """Gives each standing verdict its rumour back. Returns the desk's present verdicts by URL."""
    verdicts = {}
    for row in connection.execute(select(desk_verdicts)).all():
        body = json.loads(row.body)
        verdicts[row.url] = body["verdict"]
        connection.execute(desk_verdicts.update().where(desk_verdicts.c.url == row.url).values(claim=body["claim"]))
        if body["verdict"] != "unverified":
            lost = rumours.update().where(rumours.c.id == row.rumour_id, rumours.c.merged_into.is_not(None))
            connection.execute(lost.values(merged_into=None, verdict=body["verdict"], reviewed=True, match=row.url))
    return verdicts


def _place_merged(connection: Connection) -> None:
    """A merge marked only the variants that it moved as placed by the desk, and not those that they joined."""
    merged_since = exists().where(
        actions.c.action == "merge",
        actions.c.rumour_id == variants.c.rumour_id,
        sightings.c.variant_id == variants.c.id,
        sightings.c.seen_at <= actions.c.done_at,
    )
    connection.execute(variants.update().where(merged_since).values(placed=True))


def _fill_statuses(connection: Connection, ours: dict[str, str]) -> None:
    """A worker matches again the variants that the desk has touched or that differ from their rumour, and then derives
    the rumour's status anew."""
    query = (
        select(variants, *rumours.c["verdict", "reviewed", "match"], rulings.c.url.label("ruled_to"))
        .join(rumours, rumours.c.id == variants.c.rumour_id)
        .outerjoin(rulings, (rulings.c.key == variants.c.wording) & rulings.c.holds)
        .order_by(variants.c.id)
        .limit(PAGE)
    )
    last = 0
    while rows := connection.execute(query.where(variants.c.id > last)).all():
        last = rows[-1].id
        for row in rows:
            own = _last_answer(row)
            if own["match"] in ours:
                own = _desks(None if row.ruled_to else own["match"], ours)
            status = _desks(row.ruled_to, ours) if row.ruled_to else own
            rematch = row.placed or (status["verdict"], status["reviewed"]) != (row.verdict, row.reviewed)
            filled = {"status": AS_JSON(status), "own_status": AS_JSON(own), "rematch": rematch}
            connection.execute(variants.update().where(variants.c.id == row.id).values(filled))


def _last_answer(row: Row[Any]) -> dict[str, Any]:
    if row.result is None:
        rumours_own = {"verdict": row.verdict, "reviewed": row.reviewed, "match": row.match}
        return dict(json.loads(UNVERIFIED)) if row.placed else rumours_own
    check = json.loads(row.result)
    by_people = (check.get("decided_by") or {}).get("kind") == "publisher"
    reviewed = by_people and check["verdict"] in ("true", "false", "misleading")
    return {"verdict": check["verdict"], "reviewed": reviewed, "match": check.get("match")}


def _desks(url: str | None, ours: dict[str, str]) -> dict[str, Any]:
    verdict = ours.get(url or "", "unverified")
    return {"verdict": verdict, "reviewed": verdict != "unverified", "match": None if verdict == "unverified" else url}
